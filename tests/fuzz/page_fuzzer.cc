// The pages of one Parquet column, headers included. The last bytes choose its type and codec, its
// number of rows, and how it is read. It gets a true footer without statistics.

#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <parquet/arrow/schema.h>
#include <parquet/encoding.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>

#include "tests/core/columnar/parquet/samples.h"
#include "tests/fuzz/data_files.h"
#include "tests/fuzz/target.h"
#include "tests/support/fixtures.h"

namespace scantoken::test {
namespace {

using Codec = arrow::Compression;

/// Mostly none, so that mutations reach the values.
constexpr Codec::type kCodecs[] = {Codec::UNCOMPRESSED, Codec::UNCOMPRESSED, Codec::UNCOMPRESSED,
                                   Codec::UNCOMPRESSED, Codec::UNCOMPRESSED, Codec::SNAPPY,
                                   Codec::ZSTD};

struct Shape {
  SchemaPtr schema;
  Style style = Style::kBare;
  bool decimal_as_integer = false;
  /// Of a file that Arrow wrote in this shape.
  std::shared_ptr<parquet::FileMetaData> metadata;

  [[nodiscard]] std::string Write(Random& random, int64_t rows, WriterOptions& options) const {
    if (decimal_as_integer) options.enable_store_decimal_as_integer();
    options.disable_write_page_index()->disable_statistics();
    return WriteParquet(RandomBatch(random, schema, rows), options, style);
  }
};

std::shared_ptr<parquet::FileMetaData> MetadataOf(const std::string& file) {
  return parquet::ReadMetaData(
      std::make_shared<arrow::io::BufferReader>(arrow::Buffer::FromString(file)));
}

std::vector<Shape> Shapes() {
  const SchemaPtr columns = MakeSchema(
      "a:bool,b:int8,c:int32,d:uint32,e:int64,f:float16,g:float32,h:float64,i:string,j:binary,"
      "k:binary(3),l:decimal(9,2),m:decimal(30,2),n:decimal(50,2),o:timestamp(ms),"
      "p:struct<x:int32>,q:list<string>");
  std::vector<Shape> shapes = {{MakeSchema("a:timestamp(ns)"), Style::kInt96},
                               {MakeSchema("a:decimal(15,2)"), Style::kBare, true}};
  for (const auto& field : columns->fields()) {
    shapes.push_back({arrow::schema({field})});
    if (shapes.size() % 3 == 0) shapes.push_back({arrow::schema({field->WithNullable(false)})});
  }
  for (Shape& shape : shapes) {
    Random random(1);
    WriterOptions options;
    shape.metadata = MetadataOf(shape.Write(random, 0, options));
  }
  return shapes;
}

std::string FooterFor(const Shape& shape, Codec::type codec, int64_t rows, int64_t size) {
  const auto builder = parquet::FileMetaDataBuilder::Make(
      shape.metadata->schema(), WriterOptions().compression(codec)->build());
  parquet::RowGroupMetaDataBuilder* group = builder->AppendRowGroup();
  const bool repeats = shape.metadata->schema()->Column(0)->max_repetition_level() > 0;
  group->NextColumnChunk()->Finish(repeats ? 1 << 16 : rows, 0, -1, 4, size, size, false, false, {},
                                   {});
  group->set_num_rows(rows);
  group->Finish(size);
  return builder->Finish()->SerializeToString();
}

std::string SeedOf(Random& random, const std::vector<Shape>& shapes, size_t shape,
                   parquet::Encoding::type encoding) {
  const int64_t rows = random.OneIn(3) ? 150 + random.Below(150) : 3 + random.Below(40);
  const int64_t codec = random.Below(std::ssize(kCodecs));
  WriterOptions options;
  options.compression(kCodecs[codec])->write_batch_size(8);
  if (encoding != parquet::Encoding::RLE_DICTIONARY) {
    options.disable_dictionary()->encoding(encoding);
  } else if (random.OneIn(3)) {
    options.dictionary_pagesize_limit(16);
  }
  if (random.OneIn(2)) options.max_rows_per_page(1 + rows / 3);
  if (random.OneIn(2)) options.data_page_version(parquet::ParquetDataPageVersion::V2);
  if (random.OneIn(12)) options.enable_page_checksum();
  const std::string file = shapes[shape].Write(random, rows, options);
  const int64_t size = MetadataOf(file)->RowGroup(0)->ColumnChunk(0)->total_compressed_size();
  return file.substr(4, size) + ChoiceBytes(shape) + ChoiceBytes(codec) + ChoiceBytes(rows, 2) +
         ChoiceBytes(random.Below(1 << 16), 2);
}

}  // namespace

Target MakeTarget() {
  static const std::vector<Shape> shapes = Shapes();
  Random random(1);
  std::vector<std::string> seeds;
  for (size_t shape = 0; shape < shapes.size(); ++shape) {
    const auto type = shapes[shape].metadata->schema()->Column(0)->physical_type();
    auto encodings = parquet::SupportedEncodings(type);
    if (type != parquet::Type::BOOLEAN)
      encodings.insert(encodings.end(), 2, parquet::Encoding::RLE_DICTIONARY);
    for (const auto encoding : encodings) seeds.push_back(SeedOf(random, shapes, shape, encoding));
  }
  return {.seeds = seeds, .run = [](std::string_view input) {
            const uint32_t choice = TakeChoice(&input, 2);
            const int64_t rows = TakeChoice(&input, 2) % 2048;
            const Codec::type codec = kCodecs[TakeChoice(&input) % std::size(kCodecs)];
            const Shape& shape = shapes[TakeChoice(&input) % shapes.size()];
            const std::string footer = FooterFor(shape, codec, rows, std::ssize(input));
            return CheckDataFile(ParquetKind(), ParquetBytes(input, footer), choice,
                                 /*has_hints=*/false);
          }};
}

}  // namespace scantoken::test
