#include "tests/core/columnar/parquet/samples.h"

#include <arrow/array/array_base.h>
#include <arrow/array/concatenate.h>
#include <arrow/array/util.h>
#include <arrow/io/memory.h>
#include <arrow/table.h>
#include <arrow/type_traits.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/arrow/writer.h>
#include <parquet/encoding.h>

#include "core/source/conform.h"
#include "tests/support/filter_fixtures.h"
#include "tests/support/fixtures.h"
#include "tests/support/memory_file.h"

namespace scantoken::test {
namespace {

using parquet::Encoding;

arrow::MemoryPool* Pool() { return arrow::default_memory_pool(); }

void ChooseEncoding(Random& random, const parquet::ColumnDescriptor& column,
                    WriterOptions& options) {
  const std::string path = column.path()->ToDotString();
  const bool is_boolean = column.physical_type() == parquet::Type::BOOLEAN;
  if (!is_boolean && random.OneIn(3)) options.enable_bloom_filter(path, {.ndv = 500, .fpp = 0.05});
  if (!is_boolean && random.OneIn(2)) return;
  std::vector<Encoding::type> encodings = parquet::SupportedEncodings(column.physical_type());
  options.disable_dictionary(path)->encoding(path, random.Pick(encodings));
}

}  // namespace

BatchPtr RandomRows(Random& random, int columns, int64_t rows) {
  std::vector<TypePtr> types = AllTypes();
  // Parquet has no seconds, and not all of them fit in milliseconds.
  std::erase_if(types, [](const TypePtr& type) {
    return type->ToString().find("timestamp[s") != std::string::npos;
  });
  arrow::FieldVector fields = RandomSchema(random, columns, types)->fields();
  for (auto& field : fields) {
    if (field->type()->id() != arrow::Type::NA && random.OneIn(4))
      field = field->WithNullable(false);
  }
  return RandomBatch(random, arrow::schema(fields), rows);
}

std::string WriteParquet(const BatchPtr& rows, WriterOptions& options, Style style) {
  parquet::ArrowWriterProperties::Builder arrow_options;
  if (style != Style::kBare) arrow_options.store_schema();
  if (style == Style::kInt96) arrow_options.enable_deprecated_int96_timestamps();
  const auto sink = Ok(arrow::io::BufferOutputStream::Create());
  const auto properties = options.build();
  Ok(parquet::arrow::WriteTable(*Ok(arrow::Table::FromRecordBatches({rows})), Pool(), sink,
                                properties->max_row_group_length(), properties,
                                arrow_options.build()));
  return Ok(sink->Finish())->ToString();
}

std::string WriteRandomly(Random& random, const BatchPtr& rows, bool checksums) {
  using Codec = arrow::Compression;
  const int64_t count = std::max<int64_t>(rows->num_rows(), 1);
  WriterOptions options;
  options.compression(random.Pick(std::vector{Codec::UNCOMPRESSED, Codec::SNAPPY, Codec::SNAPPY,
                                              Codec::LZ4, Codec::LZ4_HADOOP, Codec::ZSTD}));
  if (random.OneIn(20)) options.compression(random.OneIn(2) ? Codec::GZIP : Codec::BROTLI);
  options.max_row_group_length(random.OneIn(2) ? count : count / 5 + 1 + random.Below(count));
  options.write_batch_size(1 + random.Below(count / 8 + 1));
  options.max_rows_per_page(random.OneIn(3) ? count : count / 30 + 1 + random.Below(count / 3 + 1));
  if (random.OneIn(3)) options.data_pagesize(count + random.Below(4 * count));
  if (random.OneIn(3)) options.dictionary_pagesize_limit(1 + random.Below(200));
  if (random.OneIn(2)) options.data_page_version(parquet::ParquetDataPageVersion::V2);
  if (random.OneIn(2)) options.enable_store_decimal_as_integer();
  if (random.OneIn(3)) options.disable_write_page_index();
  if (random.OneIn(5)) options.disable_statistics();
  if (random.OneIn(5)) options.max_statistics_size(8);
  if (checksums || random.OneIn(2)) options.enable_page_checksum();

  std::shared_ptr<parquet::SchemaDescriptor> schema;
  Ok(parquet::arrow::ToParquetSchema(rows->schema().get(), *options.build(), &schema));
  for (int i = 0; i < schema->num_columns(); ++i)
    ChooseEncoding(random, *schema->Column(i), options);
  return WriteParquet(rows, options);
}

BatchPtr ReadByArrow(const std::string& bytes, const SchemaPtr& schema) {
  parquet::ArrowReaderProperties properties(false);
  properties.set_pre_buffer(false);
  properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
  parquet::arrow::FileReaderBuilder builder;
  Ok(builder.Open(std::make_shared<arrow::io::BufferReader>(arrow::Buffer::FromString(bytes))));
  const auto reader = Ok(builder.properties(properties)->Build());
  // One at a time, or Arrow carries the spare values of a damaged row group into the next.
  std::vector<std::shared_ptr<arrow::Table>> groups;
  for (int i = 0; i < reader->num_row_groups(); ++i) groups.push_back(Ok(reader->ReadRowGroup(i)));
  const auto table = Ok(groups.empty() ? reader->ReadTable() : arrow::ConcatenateTables(groups));
  const BatchPtr batch = Ok(table->CombineChunksToBatch());
  arrow::ArrayVector columns;
  for (const auto& field : schema->fields()) {
    columns.push_back(Ok(Conform(batch->GetColumnByName(field->name()), field->type(), Pool())));
  }
  return arrow::RecordBatch::Make(schema, batch->num_rows(), columns);
}

ArrayPtr Generate(std::string_view type, int count, const std::function<std::string(int)>& json) {
  std::string list = "[";
  for (int row = 0; row < count; ++row) list += (row > 0 ? "," : "") + json(row);
  return MakeArray(type, list + "]");
}

BatchPtr Columns(const std::vector<std::pair<std::string, ArrayPtr>>& columns) {
  arrow::FieldVector fields;
  arrow::ArrayVector arrays;
  for (const auto& [name, array] : columns) {
    fields.push_back(arrow::field(name, array->type()));
    arrays.push_back(array);
  }
  return arrow::RecordBatch::Make(arrow::schema(fields), arrays[0]->length(), arrays);
}

BatchPtr Outcome::Joined(const SchemaPtr& schema) const {
  arrow::ArrayVector columns;
  for (int i = 0; i < schema->num_fields(); ++i) {
    const TypePtr& type = schema->field(i)->type();
    arrow::ArrayVector pieces{Ok(arrow::MakeEmptyArray(type))};
    for (const BatchPtr& batch : batches) {
      const ArrayPtr column = batch->column(i);
      // Arrow's full check also refuses numbers beyond a type's range, which files may hold.
      const bool has_bytes = !arrow::is_fixed_width(type->id()) && !arrow::is_nested(type->id());
      Ok(has_bytes ? column->ValidateFull() : column->Validate());
      pieces.push_back(Ok(Conform(column, type, Pool())));
    }
    columns.push_back(Ok(arrow::Concatenate(pieces)));
  }
  return arrow::RecordBatch::Make(schema, std::ssize(row_numbers), columns);
}

Result<Sample> Sample::Open(std::string bytes, bool remote) {
  static const auto client = Ok(Environment::Make({}));
  Sample sample;
  sample.context.environment = client;
  sample.input_ = std::make_shared<MemoryFile>(std::move(bytes), remote);
  STK_ASSIGN(sample.file_, ParquetKind().open(sample.context, sample.input_, nullptr));
  return sample;
}

FileRequest Sample::Request(std::string_view filter,
                            std::optional<std::vector<std::string>> columns) const {
  const ScanConfig config{.columns = std::move(columns), .filter = Ok(Expression::Parse(filter))};
  return {.spec = Ok(ReadSpec::Make(config, *file_->schema()))};
}

Result<std::unique_ptr<FileReader>> Sample::Reader(FileRequest request, Counters* counters) const {
  return file_->Read(context, input_, std::move(request), counters);
}

Result<Outcome> Sample::Read(FileRequest request) const {
  Outcome outcome;
  const int64_t most_rows = request.spec.settings.batch_rows;
  STK_ASSIGN(const auto reader, Reader(std::move(request), &outcome.counters));
  for (;;) {
    const int64_t before = reader->position();
    STK_ASSIGN(const FileBatch batch, reader->Next(INT64_MAX));
    if (!batch.rows) return outcome;
    EXPECT_TRUE(batch.rows->num_rows() > 0 && batch.rows->num_rows() <= most_rows);
    for (int64_t i = 0; i < batch.rows->num_rows(); ++i) {
      outcome.row_numbers.push_back(batch.RowNumber(i));
    }
    EXPECT_LE(before, batch.RowNumber(0));
    EXPECT_GT(reader->position(), outcome.row_numbers.back());
    outcome.batches.push_back(batch.rows);
  }
}

testing::AssertionResult SameRows(const BatchPtr& actual, const BatchPtr& expected) {
  if (actual->num_rows() != expected->num_rows()) {
    return testing::AssertionFailure()
           << actual->num_rows() << " rows, not " << expected->num_rows();
  }
  const auto options = arrow::EqualOptions().nans_equal(true).signed_zeros_equal(false);
  for (int i = 0; i < expected->num_columns(); ++i) {
    if (actual->column(i)->Equals(*expected->column(i), options)) continue;
    return testing::AssertionFailure()
           << expected->schema()->field(i)->ToString()
           << expected->column(i)->Diff(*actual->column(i)).substr(0, 500);
  }
  return testing::AssertionSuccess();
}

}  // namespace scantoken::test
