#include <arrow/adapters/orc/adapter.h>
#include <arrow/array/array_nested.h>
#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/io/file.h>
#include <arrow/table.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "core/columnar/columnar_file.h"
#include "core/source/conform.h"
#include "tests/support/check.h"
#include "tests/support/fault_file_system.h"
#include "tests/support/fixtures.h"
#include "tests/support/naive_filter.h"

namespace scantoken::test {
namespace {

using arrow::adapters::orc::WriteOptions;

BatchPtr Ids(int64_t rows) {
  arrow::Int64Builder ids;
  for (int64_t id = 0; id < rows; ++id) Ok(ids.Append(id));
  return arrow::RecordBatch::Make(MakeSchema("id:int64"), rows, {Ok(ids.Finish())});
}

// Arrow's ORC writer stores the values that lie under a null struct, which shifts those after them.
ArrayPtr WithoutHiddenValues(const ArrayPtr& array) {
  if (array->type_id() != arrow::Type::STRUCT) return array;
  arrow::ArrayVector children = Ok(static_cast<const arrow::StructArray&>(*array).Flatten());
  for (ArrayPtr& child : children) child = WithoutHiddenValues(child);
  return Ok(arrow::StructArray::Make(children, array->type()->fields(), array->null_bitmap()));
}

struct Rows {
  std::vector<uint32_t> numbers;
  std::vector<BatchPtr> batches;
};

class Orc : public testing::Test {
 protected:
  Orc() {
    Environment environment = *Ok(Environment::Make({}));
    environment.fs = fs_;
    context_ = {std::make_shared<const Environment>(environment), Cancel::New()};
  }

  void Write(const BatchPtr& batch, const WriteOptions& options = {}) {
    const auto output = Ok(arrow::io::FileOutputStream::Open(path_));
    const auto writer = Ok(arrow::adapters::orc::ORCFileWriter::Open(output.get(), options));
    arrow::ArrayVector columns = batch->columns();
    for (ArrayPtr& column : columns) column = WithoutHiddenValues(column);
    Ok(writer->Write(*arrow::RecordBatch::Make(batch->schema(), batch->num_rows(), columns)));
    Ok(writer->Close());
    Ok(Open());
  }

  Status Open() {
    STK_ASSIGN(input_, fs_->Open(Ok(Uri::Parse(path_))));
    return OrcKind().open(context_, input_, &counters_).Value(&file_);
  }

  static FileRequest Request(const SchemaPtr& table, const std::string& where = "TRUE") {
    return {
        .spec = {.projection = table, .filter = Ok(Bind(Ok(Expression::Parse(where)), *table))}};
  }

  Result<Rows> Read(const FileRequest& request) {
    counters_ = {};
    STK_ASSIGN(reader_, file_->Read(context_, input_, request, &counters_));
    rows_ = {};
    while (true) {
      STK_ASSIGN(const FileBatch batch, reader_->Next(INT64_MAX));
      if (!batch.rows) return rows_;
      Ok(batch.rows->ValidateFull());
      EXPECT_LE(batch.rows->num_rows(), request.spec.settings.batch_rows);
      for (int64_t row = 0; row < batch.rows->num_rows(); ++row)
        rows_.numbers.push_back(batch.RowNumber(row));
      EXPECT_GT(reader_->position(), rows_.numbers.back());
      rows_.batches.push_back(batch.rows);
    }
  }

  TempDir dir_;
  std::string path_ = dir_ / "data.orc";
  std::shared_ptr<FaultFileSystem> fs_ = std::make_shared<FaultFileSystem>();
  Context context_;
  Counters counters_;
  std::shared_ptr<InputFile> input_;
  std::shared_ptr<const ColumnarFile> file_;
  std::unique_ptr<FileReader> reader_;
  /// What the latest Read gave before it ended or failed.
  Rows rows_;
};

std::vector<TypePtr> OrcTypes() {
  std::vector<TypePtr> types;
  for (const char* name : {"bool", "int8", "int16", "int32", "int64", "float", "double", "string",
                           "binary", "date", "decimal(9,2)", "decimal(38,10)", "list<string>",
                           "map<string,int32>", "struct<a:int32,b:struct<c:string,d:double>>"}) {
    types.push_back(Ok(ParseTypeName(name)));
  }
  return types;
}

WriteOptions RandomLayout(Random& random) {
  using arrow::Compression;
  return {.batch_size = 20 + random.Below(100),
          .stripe_size = random.OneIn(3) ? 1 << 20 : 1,
          .compression =
              random.Pick(std::vector{Compression::UNCOMPRESSED, Compression::GZIP,
                                      Compression::SNAPPY, Compression::ZSTD, Compression::LZ4}),
          .row_index_stride = random.Pick(std::vector{0, 16, 10'000}),
          .dictionary_key_size_threshold = random.OneIn(2) ? 0.0 : 1.0};
}

std::vector<RowRange> RandomRanges(Random& random, int64_t rows) {
  std::vector<RowRange> ranges;
  for (int64_t begin = random.Below(rows); begin < rows;
       begin = ranges.back().end + random.Below(90)) {
    ranges.push_back({begin, std::min(rows, begin + 1 + random.Below(90))});
  }
  return ranges;
}

void ExpectSameValues(const Rows& rows, const arrow::RecordBatch& data) {
  size_t done = 0;
  for (const BatchPtr& batch : rows.batches) {
    const auto numbers = std::span(rows.numbers).subspan(done, batch->num_rows());
    done += numbers.size();
    for (int column = 0; column < batch->num_columns(); ++column) {
      const ArrayPtr expected = Ok(TakeRows(data.GetColumnByName(batch->column_name(column)),
                                            numbers, arrow::default_memory_pool()));
      ASSERT_TRUE(batch->column(column)->Equals(*expected, arrow::EqualOptions().nans_equal(true)))
          << expected->Diff(*batch->column(column));
    }
  }
}

TEST_F(Orc, AgreesWithTheOracle) {
  for (int seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const int64_t count = 1 + random.Below(400);
    const BatchPtr data = RandomBatch(random, RandomSchema(random, 4, OrcTypes()), count);
    Write(data, RandomLayout(random));
    const NaiveFilter filter = NaiveFilter::Make(random, *data, static_cast<int>(random.Below(3)));
    SCOPED_TRACE(std::to_string(seed) + ": " + filter.text());

    FileRequest request = Request(data->schema(), filter.text());
    request.spec.projection = Ok(data->SelectColumns(random.Pick(
                                     std::vector<std::vector<int>>{{}, {2}, {3, 0}, {0, 1, 2, 3}})))
                                  ->schema();
    request.spec.settings.batch_rows = 1 + random.Below(150);
    request.spec.settings.batch_bytes = random.OneIn(4) ? 2000 : 1 << 20;
    if (random.OneIn(2)) request.rows = RandomRanges(random, count);
    const int64_t period = random.OneIn(2) ? count + 1 : 2 + random.Below(5);
    request.deleted_rows = [&](RowRange range, std::vector<int64_t>* deleted) {
      for (int64_t row = range.begin; row < range.end; ++row) {
        if ((row + 1) % period == 0) deleted->push_back(row);
      }
    };

    std::vector<uint32_t> expected = filter.Select(*data);
    std::erase_if(expected, [&](uint32_t row) {
      const auto holds = [&](RowRange range) { return range.begin <= row && row < range.end; };
      return (row + 1) % period == 0 ||
             (request.rows && std::none_of(request.rows->begin(), request.rows->end(), holds));
    });
    ASSERT_EQ(Ok(Read(request)).numbers, expected);
    ExpectSameValues(rows_, *data);
  }
}

TEST_F(Orc, MapsColumnsToTheTable) {
  Write(MakeBatch("old:int32,k:string", R"([[1, "file"], [2, "file"]])"));
  FileRequest request =
      Request(MakeSchema("k:int64,n:int64,added:string"), "n > 1 AND k = 7 AND added IS NULL");
  request.constants["k"] = Ok(ParseValue("7", *arrow::int64()));
  request.stored_names["n"] = "old";
  EXPECT_EQ(RowTexts(Ok(Read(request)).batches), std::vector<std::string>{"7|2|null"});
  request.constants["k"] = std::nullopt;
  EXPECT_EQ(Ok(file_->Survey(request)).at(0).verdict, Verdict::kNone);
  EXPECT_TRUE(Ok(Read(request)).numbers.empty());
  EXPECT_EQ(counters_.bytes_read, 0);
}

TEST_F(Orc, ANameWithADotIsNotAStructField) {
  const SchemaPtr schema =
      arrow::schema({{"a.b", arrow::int32()}, {"a", Ok(ParseTypeName("struct<b:int32>"))}});
  Write(arrow::RecordBatch::Make(
      schema, 1, {MakeArray("int32", "[1]"), MakeArray("struct<b:int32>", "[[2]]")}));
  EXPECT_EQ(RowTexts(Ok(Read(Request(arrow::schema({schema->field(0)})))).batches).at(0), "1");
}

// Arrow cannot write a null key, so the streams of two columns trade places in the stripe's footer.
// The statistics go on saying that no key is null.
void SwapColumns(const std::string& path, char a, char b) {
  std::string bytes = ReadBytes(path);
  for (size_t at = 0; at + 4 < bytes.size(); ++at) {
    const bool is_stream = bytes[at] == 0x08 && bytes[at + 2] == 0x10 && bytes[at + 4] == 0x18;
    const bool is_present_or_data = bytes[at + 1] == 0 || bytes[at + 1] == 1;
    char& column = bytes[at + 3];
    if (is_stream && is_present_or_data && (column == a || column == b)) {
      column = column == a ? b : a;
    }
  }
  WriteBytes(path, bytes);
}

TEST_F(Orc, ANullMapKeyIsRefusedWhereverItIs) {
  struct Case {
    const char* type;
    const char* value;
    char key_column;
  };
  for (const Case& one :
       {Case{"map<int32,int32>", "[[1, 7], [2, null]]", 3},
        Case{"list<map<int32,int32>>", "[[], [[1, null], [2, 7]]]", 4},
        Case{"map<string,map<int32,int32>>", R"([["a", [[1, 7], [2, null]]]])", 5},
        Case{"map<map<int32,int32>,string>", R"([[[[1, 7], [2, null]], "a"]])", 4},
        Case{"struct<a:map<int8,int8>,b:map<int32,int32>,c:int8>",
             "[[[1, null]], [[1, 7], [2, null]], null]", 7}}) {
    SCOPED_TRACE(one.type);
    const BatchPtr data = MakeBatch(std::string("id:int64,m:") + one.type + ",last:string",
                                    std::string("[[1, ") + one.value + R"(, "z"]])");
    Write(data);
    EXPECT_EQ(RowTexts(Ok(Read(Request(file_->schema()))).batches), RowTexts({data}));
    SwapColumns(path_, one.key_column, static_cast<char>(one.key_column + 1));
    Ok(Open());
    EXPECT_TRUE(Fails(Read(Request(file_->schema())), Code::kUnsupported, "null key"));
    EXPECT_EQ(RowTexts(Ok(Read(Request(MakeSchema("id:int64,last:string")))).batches).at(0), "1|z");
  }
}

TEST_F(Orc, TooManyMapsAtOnceAreRefused) {
  arrow::FieldVector fields;
  const ArrayPtr map = MakeArray("map<int8,int8>", "[[[1, 2]]]");
  for (int i = 0; i < 820; ++i) fields.push_back(arrow::field(std::to_string(i), map->type()));
  Write(arrow::RecordBatch::Make(arrow::schema(fields), 1, arrow::ArrayVector(fields.size(), map)));
  EXPECT_TRUE(Fails(Read(Request(file_->schema())), Code::kLimitExceeded, "maps"));
  EXPECT_EQ(Ok(Read(Request(arrow::schema({fields[500]})))).numbers.size(), 1);
}

TEST_F(Orc, CountsFromTheFooterAndDecodesOnlyWhatRangesReach) {
  Write(Ids(200'000), {.batch_size = 100'000, .stripe_size = 1});
  const std::vector<RowGroupSurvey> stripes = Ok(file_->Survey(Request(file_->schema())));
  ASSERT_EQ(stripes.size(), 2);
  EXPECT_EQ(stripes[1].rows.begin, 100'000);
  EXPECT_EQ(stripes[1].verdict, Verdict::kAll);

  EXPECT_EQ(Ok(Read(Request(arrow::schema(arrow::FieldVector{})))).numbers.size(), 200'000);
  EXPECT_EQ(counters_.rows_from_metadata, 200'000);
  EXPECT_EQ(counters_.bytes_read, 0);

  FileRequest request = Request(file_->schema());
  request.rows = {{100'005, 100'006}, {115'555, 115'556}};
  fs_->Reset();
  EXPECT_EQ(RowTexts(Ok(Read(request)).batches), (std::vector<std::string>{"100005", "115555"}));
  EXPECT_LT(counters_.rows_scanned, 20'000);
  EXPECT_EQ(counters_.row_groups_read, 1);
  EXPECT_EQ(counters_.bytes_read, fs_->bytes_read());
}

TEST_F(Orc, WideRowsComeInSmallBatches) {
  arrow::StringBuilder text;
  for (int row = 0; row < 2000; ++row) Ok(text.Append(std::string(10'000, 'x')));
  Write(arrow::RecordBatch::Make(MakeSchema("s:string"), 2000, {Ok(text.Finish())}),
        {.dictionary_key_size_threshold = 1});
  FileRequest request = Request(file_->schema());
  request.spec.settings = {.batch_rows = 500, .batch_bytes = 100'000};
  EXPECT_EQ(Ok(Read(request)).numbers.size(), 2000);
  for (const BatchPtr& batch : rows_.batches) EXPECT_LE(batch->num_rows(), 10);
}

TEST_F(Orc, TimestampsAreExactOrRefused) {
  const BatchPtr times = MakeBatch("local:timestamp_ntz(ns),instant:timestamp(ns)",
                                   "[[-283996800999500001, 1], [1700000000123456789, -1000000001], "
                                   "[-500000000, 9000000000000000000], [null, 0]]");
  Write(times);
  EXPECT_TRUE(Ok(Read(Request(times->schema()))).batches.at(0)->Equals(*times));

  Write(MakeBatch("id:int64,t:timestamp", R"([[1, "9999-12-31"]])"));
  EXPECT_TRUE(Fails(Read(Request(file_->schema())), Code::kUnsupported, "1678 to 2261"));
  EXPECT_EQ(Ok(Read(Request(MakeSchema("id:int64")))).numbers.size(), 1);
}

TEST_F(Orc, OnlyTimestampsNeedTimeZoneData) {
  Write(MakeBatch("id:int64,t:timestamp_ntz(ns)", "[[1, 2]]"));
  const char* earlier = std::getenv("TZDIR");
  const std::optional<std::string> saved =
      earlier != nullptr ? std::optional<std::string>(earlier) : std::nullopt;
  setenv("TZDIR", dir_.path().c_str(), 1);
  EXPECT_TRUE(Read(Request(MakeSchema("id:int64"))).ok());
  EXPECT_TRUE(Fails(Read(Request(file_->schema())), Code::kUnsupported, "TZDIR"));
  saved ? setenv("TZDIR", saved->c_str(), 1) : unsetenv("TZDIR");
}

TEST_F(Orc, AFailedReadKeepsItsCauseAndPosition) {
  Write(Ids(300), {.batch_size = 100, .stripe_size = 1});
  Ok(Read(Request(file_->schema())));
  for (int64_t n = counters_.read_requests; n >= 1; --n) {
    fs_->FailNth(n, Fault::kFail, Op::kRead);
    EXPECT_TRUE(Fails(Read(Request(file_->schema())), Code::kIo, "injected"));
    EXPECT_EQ(reader_->position(), rows_.numbers.size());
  }
}

TEST_F(Orc, HeedsCancellationWhileNothingPasses) {
  Write(Ids(100'000));
  fs_->Reset();
  Ok(Read(Request(file_->schema(), "id < 0")));
  int64_t reads_left = counters_.read_requests;
  fs_->SetHook([&](Op, const Uri&) {
    if (--reads_left == 0) context_.cancel.Request();
    return Status::OK();
  });
  EXPECT_TRUE(Fails(Read(Request(file_->schema(), "id < 0")), Code::kCancelled));
  EXPECT_LT(counters_.rows_scanned, 100'000);
}

TEST_F(Orc, TheFooterHashFollowsTheFooter) {
  Write(Ids(10));
  const uint64_t hash = file_->footer_hash();
  Write(Ids(11));
  EXPECT_NE(file_->footer_hash(), hash);
  Write(Ids(10));
  EXPECT_EQ(file_->footer_hash(), hash);
}

// ORC has no checksums, so a changed byte may also pass for another value.
TEST_F(Orc, DamageIsAnErrorThatNamesTheFile) {
  Random random(1);
  const SchemaPtr schema =
      MakeSchema("i:int64,s:string,l:list<int32>,d:decimal(20,2),m:map<string,int32>");
  Write(RandomBatch(random, schema, 12),
        {.batch_size = 6, .stripe_size = 1, .dictionary_key_size_threshold = 1});
  const std::string whole = ReadBytes(path_);
  for (const size_t size : {size_t{0}, size_t{3}, whole.size() / 2, whole.size() - 1}) {
    WriteBytes(path_, whole.substr(0, size));
    EXPECT_TRUE(Fails(Open(), Code::kCorrupt, path_)) << size;
  }
  int refused = 0;
  for (size_t at = 0; at < whole.size(); ++at) {
    std::string damaged = whole;
    damaged[at] = static_cast<char>(damaged[at] ^ (1 + random.Below(255)));
    unlink(path_.c_str());  // Overwriting makes some file systems wait for the disk.
    WriteBytes(path_, damaged);
    Status status = Open();
    if (status.ok()) status = Read(Request(file_->schema())).status();
    if (status.ok()) continue;
    ++refused;
    EXPECT_TRUE(Fails(
        status, CodeOf(status) == Code::kUnsupported ? Code::kUnsupported : Code::kCorrupt, path_))
        << at;
  }
  EXPECT_GT(refused, 50);
}

}  // namespace
}  // namespace scantoken::test
