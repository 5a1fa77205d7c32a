#include "core/columnar/parquet_writer.h"

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/io/memory.h>
#include <arrow/json/from_string.h>
#include <arrow/table.h>
#include <parquet/arrow/reader.h>
#include <parquet/metadata.h>

#include <algorithm>
#include <cstring>
#include <random>

#include "core/base/checksum.h"
#include "tests/support/check.h"
#include "tests/support/fault_file_system.h"
#include "tests/support/fixtures.h"

namespace scantoken::test {
namespace {

BatchPtr ManyRows(int64_t rows) {
  std::mt19937_64 random(1);
  arrow::Int64Builder key;
  arrow::Int64Builder noise;
  arrow::StringBuilder mode;
  for (int64_t row = 0; row < rows; ++row) {
    Ok(key.Append(row / 4));
    Ok(noise.Append(static_cast<int64_t>(random() >> 8)));
    Ok(mode.Append(random() % 2 == 0 ? "rail" : "ship"));
  }
  return arrow::RecordBatch::Make(MakeSchema("key:int64,noise:int64,mode:string"), rows,
                                  {Ok(key.Finish()), Ok(noise.Finish()), Ok(mode.Finish())});
}

class WritingParquet : public testing::Test {
 protected:
  void Begin(const SchemaPtr& schema, const ParquetWriteOptions& options = {}) {
    writer_.reset();
    path_ = dir_ / std::to_string(++files_);
    file_ = Ok(fs_.Create(Ok(Uri::Parse(path_))));
    writer_ = Ok(ParquetWriter::Open(file_.get(), schema, options, &pool_));
  }
  WrittenParquet Write(const BatchPtr& batch, const ParquetWriteOptions& options = {}) {
    Begin(batch->schema(), options);
    Ok(writer_->Append(*batch));
    return Ok(writer_->Finish());
  }
  std::unique_ptr<parquet::arrow::FileReader> Reader() const {
    const auto bytes =
        std::make_shared<arrow::io::BufferReader>(arrow::Buffer::FromString(ReadBytes(path_)));
    return Ok(parquet::arrow::OpenFile(bytes, arrow::default_memory_pool()));
  }
  BatchPtr ReadBack() const { return Ok(Ok(Reader()->ReadTable())->CombineChunksToBatch()); }

  TempDir dir_;
  FaultFileSystem fs_;
  arrow::ProxyMemoryPool pool_{arrow::default_memory_pool()};
  int files_ = 0;
  std::string path_;
  std::unique_ptr<OutputFile> file_;
  std::unique_ptr<ParquetWriter> writer_;
};

TEST_F(WritingParquet, EveryPlainTypeReadsBack) {
  const std::vector<std::pair<TypePtr, std::string>> cases = {
      {arrow::null(), "null"},
      {arrow::boolean(), "true"},
      {arrow::int8(), "-128"},
      {arrow::uint16(), "65535"},
      {arrow::uint32(), "4294967295"},
      {arrow::uint64(), "18446744073709551615"},
      {arrow::float16(), "1.5"},
      {arrow::float32(), "-0.0"},
      {arrow::float64(), "1e300"},
      {arrow::utf8(), R"("é")"},
      {arrow::binary(), R"("")"},
      {arrow::fixed_size_binary(2), R"("ab")"},
      {arrow::decimal128(9, 2), R"("-9999999.99")"},
      {arrow::decimal128(18, 0), R"("-999999999999999999")"},
      {arrow::decimal128(38, 1), R"("-1.5")"},
      {arrow::decimal256(10, 1), R"("-1.5")"},
      {arrow::decimal256(60, 1), R"("-1.5")"},
      {arrow::date32(), "-1"},
      {arrow::time32(arrow::TimeUnit::MILLI), "5"},
      {arrow::time64(arrow::TimeUnit::NANO), "5"},
      {arrow::duration(arrow::TimeUnit::SECOND), "-5"},
      {arrow::timestamp(arrow::TimeUnit::NANO), "-1"},
      {arrow::timestamp(arrow::TimeUnit::MICRO, "UTC"), "-1"},
      {arrow::timestamp(arrow::TimeUnit::MILLI, "Asia/Tokyo"), "-1"},
      {Ok(ParseTypeName("list<struct<a:decimal(5,1),b:map<string,date>>>")),
       R"([["1.5", [["k", null]]], null])"},
  };
  for (const auto& [type, value] : cases) {
    const ArrayPtr column =
        Ok(arrow::json::ArrayFromJSONString(type, "[null," + value + "," + value + "]"))->Slice(1);
    for (const bool temporary : {false, true}) {
      Write(arrow::RecordBatch::Make(arrow::schema({{"c", type}}), 2, {column}),
            {.lookup_columns = {0}, .temporary = temporary});
      const ArrayPtr read = ReadBack()->column(0);
      EXPECT_TRUE(read->type()->Equals(*type)) << read->type()->ToString();
      EXPECT_TRUE(read->Equals(*column)) << type->ToString();
    }
  }
}

TEST_F(WritingParquet, SecondsAreStoredAsMillisecondsOrRefused) {
  Write(MakeBatch("t:timestamp(s)", "[[-5], [null]]"));
  EXPECT_TRUE(ReadBack()->column(0)->Equals(*MakeArray("timestamp(ms)", "[-5000, null]")));
  const BatchPtr distant = MakeBatch("t:list<timestamp(s)>", "[[[9223372036854776]]]");
  Begin(distant->schema());
  EXPECT_TRUE(Fails(writer_->Append(*distant), Code::kInvalidArgument, "'t'"));
}

TEST_F(WritingParquet, DescribesTheBytesThatItWrote) {
  for (const int64_t rows : {0, 1, 40'000}) {
    const WrittenParquet written = Write(ManyRows(rows), {.lookup_columns = {1}});
    const std::string bytes = ReadBytes(path_);
    uint32_t footer_size = 0;
    std::memcpy(&footer_size, &bytes[bytes.size() - 8], 4);
    EXPECT_EQ(written.rows, rows);
    EXPECT_EQ(written.size, bytes.size());
    EXPECT_EQ(written.checksum, Checksum(bytes));
    EXPECT_EQ(written.footer_hash,
              Checksum(bytes.substr(bytes.size() - 8 - footer_size, footer_size)));
  }
}

TEST_F(WritingParquet, LaysColumnsOutForScansAndLookups) {
  const BatchPtr batch = ManyRows(300'000);
  Write(batch, {.sorted_by = {0}, .lookup_columns = {0, 1}});
  EXPECT_TRUE(ReadBack()->Equals(*batch));
  const auto footer = Reader()->parquet_reader()->metadata();
  EXPECT_EQ(footer->num_row_groups(), 2);
  const auto group = footer->RowGroup(0);
  EXPECT_EQ(group->sorting_columns().size(), 1);
  for (int column = 0; column < 3; ++column) {
    const auto chunk = group->ColumnChunk(column);
    EXPECT_TRUE(chunk->GetColumnIndexLocation().has_value());
    EXPECT_EQ(chunk->bloom_filter_offset().has_value(), column == 1);
    EXPECT_EQ(chunk->compression() == arrow::Compression::UNCOMPRESSED, column != 2);
    EXPECT_EQ(std::count(chunk->encodings().begin(), chunk->encodings().end(),
                         parquet::Encoding::DELTA_BINARY_PACKED),
              column == 0);
    EXPECT_EQ(chunk->has_dictionary_page(), column == 2);
  }
}

TEST_F(WritingParquet, HoldsOneRowGroupAtATime) {
  const BatchPtr batch = ManyRows(50'000);
  Begin(batch->schema(), {.temporary = true});
  for (int round = 0; round < 40; ++round) Ok(writer_->Append(*batch));
  const auto estimate = static_cast<double>(writer_->estimated_size());
  const int64_t size = Ok(writer_->Finish()).size;
  EXPECT_LT(pool_.max_memory(), size / 4);
  EXPECT_NEAR(estimate / static_cast<double>(size), 1, 0.1);
}

TEST_F(WritingParquet, AFailureRepeatsAndLeavesNoFooter) {
  const BatchPtr batch = ManyRows(200'000);
  Begin(batch->schema(), {.temporary = true});
  fs_.FailNth(2);
  EXPECT_TRUE(Fails(writer_->Append(*batch), Code::kIo, "injected"));
  EXPECT_TRUE(Fails(writer_->Finish(), Code::kIo, "injected"));
  writer_.reset();
  EXPECT_EQ(fs_.count(Op::kAppend), 2);
}

TEST_F(WritingParquet, RefusesAnotherType) {
  const SchemaPtr views = arrow::schema({{"v", arrow::utf8_view()}});
  EXPECT_TRUE(
      Fails(ParquetWriter::Open(nullptr, views, {}, &pool_), Code::kInvalidArgument, "'v'"));
  Begin(MakeSchema("a:int64"));
  EXPECT_TRUE(
      Fails(writer_->Append(*MakeBatch("a:int32", "[[1]]")), Code::kInvalidArgument, "int32"));
}

}  // namespace
}  // namespace scantoken::test
