#include <arrow/array/array_base.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>

#include <algorithm>
#include <cstdlib>

#include "core/io/storage.h"
#include "core/source/conform.h"
#include "tests/core/columnar/parquet/empty_pages.h"
#include "tests/core/columnar/parquet/samples.h"
#include "tests/support/fixtures.h"
#include "tests/support/naive_filter.h"

namespace scantoken::test {
namespace {

const std::vector kLayouts{StringLayout::kPlain, StringLayout::kView, StringLayout::kDictionary};

/// SCANTOKEN_SEEDS multiplies the number of random cases.
int Seeds(int usual) {
  const char* factor = std::getenv("SCANTOKEN_SEEDS");
  return factor != nullptr ? usual * std::atoi(factor) : usual;
}

/// Gives `request` random columns, batch sizes, row ranges and deletions, and removes from `rows`
/// those that it then leaves out.
void Vary(Random& random, int64_t row_count, FileRequest* request, std::vector<uint32_t>* rows) {
  arrow::FieldVector fields = request->spec.projection->fields();
  std::erase_if(fields, [&](const auto&) { return random.OneIn(4); });
  request->spec.projection = arrow::schema(fields);
  ReadSettings& settings = request->spec.settings;
  settings.strings = random.Pick(kLayouts);
  if (random.OneIn(2)) settings.batch_rows = row_count / 40 + 1 + random.Below(row_count + 1);
  if (random.OneIn(4)) settings.batch_bytes = row_count + 1 + random.Below(20 * row_count + 1);

  std::vector<bool> kept(row_count, true);
  if (random.OneIn(2)) {
    request->rows.emplace();
    kept.assign(row_count, false);
    const int64_t stride = 1 + random.Below(row_count / 2 + 1);
    for (int64_t row = random.Below(stride); row < row_count; row += random.Below(stride)) {
      const RowRange range{row, std::min(row_count, row + 1 + random.Below(stride))};
      request->rows->push_back(range);
      for (; row < range.end; ++row) kept[row] = true;
    }
  }
  if (random.OneIn(3)) {
    const int64_t rarity = random.Pick(std::vector{1, 2, 5, 100});
    std::vector<int64_t> deleted;
    for (int64_t row = 1; row < row_count; ++row) {
      if (random.OneIn(rarity)) kept[deleted.emplace_back(row)] = false;
    }
    request->deleted_rows = [deleted](RowRange range, std::vector<int64_t>* out) {
      out->insert(out->end(), std::lower_bound(deleted.begin(), deleted.end(), range.begin),
                  std::lower_bound(deleted.begin(), deleted.end(), range.end));
    };
  }
  std::erase_if(*rows, [&](uint32_t row) { return !kept[row]; });
}

void ExpectSurveyHolds(const Sample& sample, const FileRequest& request,
                       const std::vector<uint32_t>& passing) {
  for (const RowGroupSurvey& group : Ok(sample.file().Survey(request))) {
    const int64_t count = std::lower_bound(passing.begin(), passing.end(), group.rows.end) -
                          std::lower_bound(passing.begin(), passing.end(), group.rows.begin);
    EXPECT_TRUE(group.verdict != Verdict::kNone || count == 0);
    EXPECT_TRUE(group.verdict != Verdict::kAll || count == group.rows.size());
  }
}

/// Arrow reads `original` instead, if there is one.
void ExpectRandomReadsAgree(Random& random, const std::string& bytes, int reads,
                            const std::optional<std::string>& original = {}) {
  const Sample sample = Ok(Sample::Open(bytes, random.OneIn(3)));
  const BatchPtr all = ReadByArrow(original.value_or(bytes), sample.file().schema());
  ASSERT_EQ(sample.file().row_count(), all->num_rows());
  for (const StringLayout layout : kLayouts) {
    FileRequest request = sample.Request();
    request.spec.settings.strings = layout;
    ASSERT_TRUE(SameRows(Ok(sample.Read(request)).Joined(all->schema()), all));
  }
  for (int read = 0; read < reads; ++read) {
    const NaiveFilter filter = NaiveFilter::Make(random, *all, static_cast<int>(random.Below(3)));
    SCOPED_TRACE(filter.text());
    FileRequest request = sample.Request(filter.text());
    std::vector<uint32_t> rows = filter.Select(*all);
    ExpectSurveyHolds(sample, request, rows);
    Vary(random, all->num_rows(), &request, &rows);
    const Outcome outcome = Ok(sample.Read(request));
    ASSERT_EQ(outcome.row_numbers, std::vector<int64_t>(rows.begin(), rows.end()));
    arrow::ArrayVector columns;
    for (const auto& field : request.spec.projection->fields()) {
      columns.push_back(
          Ok(TakeRows(all->GetColumnByName(field->name()), rows, arrow::default_memory_pool())));
    }
    ASSERT_TRUE(
        SameRows(outcome.Joined(request.spec.projection),
                 arrow::RecordBatch::Make(request.spec.projection, std::ssize(rows), columns)));
  }
}

TEST(ParquetReading, SmallRandomFilesAgreeWithArrowAndANaiveFilter) {
  for (int seed = 0; seed < Seeds(150) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Random random(seed);
    ExpectRandomReadsAgree(random, WriteRandomly(random, RandomRows(random, 3, random.Below(300))),
                           5);
  }
}

TEST(ParquetReading, FilesOfManyStepsAgreeWithArrowAndANaiveFilter) {
  for (int seed = 0; seed < Seeds(6) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Random random(1000 + seed);
    const BatchPtr rows = RandomRows(random, 3, 9000 + random.Below(3000));
    ExpectRandomReadsAgree(random, WriteRandomly(random, rows), 2);
  }
}

TEST(ParquetReading, PagesWithoutValuesChangeNothing) {
  for (int seed = 0; seed < Seeds(40) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Random random(seed);
    WriterOptions options;
    options.max_row_group_length(40)->write_batch_size(1 + random.Below(5))->data_pagesize(1);
    options.disable_write_page_index();  // Then a page may end inside a row.
    if (random.OneIn(2)) options.disable_dictionary();
    const std::string bytes = WriteParquet(RandomRows(random, 5, 1 + random.Below(100)), options);
    ExpectRandomReadsAgree(random, WithEmptyPages(random, bytes), 3, bytes);
  }
}

TEST(ParquetReading, FilesOfOtherWritersReadAsArrowReadsThem) {
  if (!CorpusPath()) GTEST_SKIP() << "SCANTOKEN_CORPUS is not set";
  const Uri folder = Ok(Uri::Parse(*CorpusPath() + "/parquet-testing"));
  const std::vector<FileInfo> files = Ok(LocalFileSystem()->List(folder));
  ASSERT_FALSE(files.empty());
  Random random(1);
  for (const FileInfo& file : files) {
    if (!file.name.ends_with(".parquet")) continue;
    SCOPED_TRACE(file.name);
    EXPECT_NO_THROW(ExpectRandomReadsAgree(random, ReadBytes(folder.Child(file.name).path()), 4));
  }
}

TEST(ParquetReading, Int96IsMicrosecondsInUtcAtEveryDepth) {
  const BatchPtr rows = MakeBatch("at:timestamp,ats:list<timestamp>",
                                  R"([["9999-12-31 23:59:59.999999Z", ["0001-01-01 00:00:00Z"]],
                                      [null, null]])");
  WriterOptions options;
  const Sample sample = Ok(Sample::Open(WriteParquet(rows, options, Style::kInt96)));
  EXPECT_EQ(sample.file().schema()->ToString(), rows->schema()->ToString());
  EXPECT_TRUE(SameRows(Ok(sample.Read(sample.Request())).batches.at(0), rows));
}

TEST(ParquetReading, AStoredTimeZoneIsKept) {
  const TypePtr type = arrow::timestamp(arrow::TimeUnit::MILLI, "Asia/Tokyo");
  WriterOptions options;
  const BatchPtr rows = Columns({{"at", Ok(MakeArray("int64", "[1]")->View(type))}});
  EXPECT_TRUE(Ok(Sample::Open(WriteParquet(rows, options)))
                  .file()
                  .schema()
                  ->field(0)
                  ->type()
                  ->Equals(type));
}

TEST(ParquetReading, OpenFilesShareASchemaOnlyIfItIsTheSame) {
  const auto open = [](const std::string& columns) {
    WriterOptions options;
    return Ok(Sample::Open(WriteParquet(MakeBatch(columns, "[]"), options, Style::kBare)));
  };
  const std::vector<std::string> schemas = {
      "a:struct<x:int32>", "b:struct<x:int32>", "b:struct<x:uint32>", "b:decimal(9,2)",
      "b:decimal(9,3)",    "b:timestamp",       "b:timestamp_ntz",    "b:timestamp_ntz(ns)"};
  std::vector<Sample> held;
  for (const std::string& columns : schemas) {
    held.push_back(open(columns));
    EXPECT_EQ(held.back().file().schema()->ToString(), MakeSchema(columns)->ToString());
    EXPECT_EQ(open(columns).file().schema(), held.back().file().schema());
  }
}

TEST(ParquetReading, ConstantsRenamesWideningAndMissingColumnsAreMapped) {
  WriterOptions options;
  const Sample sample = Ok(Sample::Open(WriteParquet(
      MakeBatch("old:int16,day:int32,s:struct<a:int8,b:string>",
                R"([[1, 0, {"a": 1, "b": "x"}], [2, 0, null], [3, 0, {"a": 3, "b": "y"}]])"),
      options)));
  const SchemaPtr table = MakeSchema("n:int64,day:string,gone:double,s:struct<a:int64,c:date>");
  const ScanConfig config{
      .filter = Ok(Expression::Parse(
          "n < 100000 AND n != 1 AND day = 'mon' AND gone IS NULL AND s.c IS NULL"))};
  const Outcome outcome = Ok(sample.Read({.spec = Ok(ReadSpec::Make(config, *table)),
                                          .constants = {{"day", Value("mon")}},
                                          .stored_names = {{"n", "old"}}}));
  EXPECT_TRUE(SameRows(outcome.batches.at(0),
                       MakeBatch("n:int64,day:string,gone:double,s:struct<a:int64,c:date>",
                                 R"([[2, "mon", null, null], [3, "mon", null, {"a": 3}]])")));
}

TEST(ParquetReading, TextComesInTheLayoutAskedFor) {
  WriterOptions options;
  const Sample sample =
      Ok(Sample::Open(WriteParquet(MakeBatch("s:string", R"([["a"], [null], ["a"]])"), options)));
  std::vector<std::string> types;
  for (const StringLayout layout : kLayouts) {
    FileRequest request = sample.Request();
    request.spec.settings.strings = layout;
    types.push_back(Ok(sample.Read(request)).batches.at(0)->column(0)->type()->ToString());
  }
  EXPECT_EQ(types,
            (std::vector<std::string>{"string", "string_view",
                                      "dictionary<values=string, indices=int32, ordered=0>"}));
}

TEST(ParquetReading, MemoryFollowsBatchBytesWhenHugeValuesRepeat) {
  const std::string huge = '"' + std::string(100'000, 'x') + '"';
  for (const std::string_view type : {"string", "list<string>"}) {
    for (const bool dictionary : {true, false}) {
      WriterOptions options;
      if (!dictionary) options.disable_dictionary()->encoding(parquet::Encoding::DELTA_BYTE_ARRAY);
      if (!dictionary && type != "string") continue;
      const ArrayPtr values =
          Generate(type, 400, [&](int) { return type == "string" ? huge : "[" + huge + "]"; });
      Sample sample = Ok(Sample::Open(WriteParquet(Columns({{"v", values}}), options)));
      auto environment = std::make_shared<Environment>(*sample.context.environment);
      environment->pool = std::make_shared<arrow::ProxyMemoryPool>(arrow::default_memory_pool());
      sample.context.environment = environment;
      FileRequest request = sample.Request();
      request.spec.settings.batch_bytes = 1 << 20;

      Counters counters;
      const auto reader = Ok(sample.Reader(request, &counters));
      int64_t rows = 0;
      while (const BatchPtr batch = Ok(reader->Next(INT64_MAX)).rows) rows += batch->num_rows();
      EXPECT_EQ(rows, 400);
      EXPECT_LT(environment->pool->max_memory(), 8 << 20) << type << " " << dictionary;
    }
  }
}

TEST(ParquetReading, CancellationIsHeededWhileNothingPassesAndKeepsThePosition) {
  WriterOptions options;
  options.disable_dictionary();
  const ArrayPtr even =
      Generate("int32", 20'000, [](int row) { return std::to_string(row % 9 * 2); });
  Sample sample = Ok(Sample::Open(WriteParquet(Columns({{"n", even}}), options)));
  sample.context.cancel = Cancel::New();
  FileRequest request = sample.Request("n = 3");
  request.deleted_rows = [&](RowRange range, std::vector<int64_t>*) {
    if (range.begin > 0) sample.context.cancel.Request();
  };
  Counters counters;
  const auto reader = Ok(sample.Reader(request, &counters));
  EXPECT_TRUE(Fails(reader->Next(INT64_MAX), Code::kCancelled));
  EXPECT_TRUE(Fails(reader->Next(INT64_MAX), Code::kCancelled));
  EXPECT_GT(reader->position(), 0);
  EXPECT_LT(reader->position(), 20'000);
}

}  // namespace
}  // namespace scantoken::test
