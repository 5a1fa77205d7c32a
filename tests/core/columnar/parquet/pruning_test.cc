#include <arrow/record_batch.h>

#include <numeric>

#include "tests/core/columnar/parquet/samples.h"
#include "tests/support/fixtures.h"

namespace scantoken::test {
namespace {

constexpr int kRows = 40'000;
constexpr int kGroups = 4;
constexpr int kPagesInColumn = 40;

int Scattered(int row) { return static_cast<int>(int64_t{row} * 7919 % kRows) * 2; }

/// `id` ascends, `noise` is even and scattered, and `tag` is "a", "c" or, in row 25,000, "b".
const BatchPtr& Rows() {
  static const BatchPtr rows = Columns({
      {"id", Generate("int64", kRows, [](int row) { return std::to_string(row); })},
      {"noise", Generate("int64", kRows, [](int row) { return std::to_string(Scattered(row)); })},
      {"tag", Generate("string", kRows,
                       [](int row) {
                         return row == 25'000 ? "\"b\"" : row % 2 ? "\"a\"" : "\"c\"";
                       })},
  });
  return rows;
}

WriterOptions Layout() {
  WriterOptions options;
  options.max_row_group_length(kRows / kGroups)
      ->max_rows_per_page(kRows / kPagesInColumn)
      ->disable_dictionary("id")
      ->disable_dictionary("noise");
  return options;
}

Sample Written(WriterOptions options, bool remote = false) {
  return Ok(Sample::Open(WriteParquet(Rows(), options), remote));
}

Outcome Read(const Sample& sample, std::string_view filter,
             std::optional<std::vector<std::string>> columns = {}) {
  return Ok(sample.Read(sample.Request(filter, std::move(columns))));
}

TEST(ParquetPruning, StatisticsSkipRowGroupsAndThePageIndexSkipsPages) {
  const Outcome outcome = Read(Written(Layout()), "id BETWEEN 12345 AND 12346");
  EXPECT_EQ(outcome.row_numbers, (std::vector<int64_t>{12345, 12346}));
  EXPECT_EQ(outcome.counters.row_groups_skipped_by_statistics, 3);
  EXPECT_EQ(outcome.counters.row_groups_read, 1);
  EXPECT_EQ(outcome.counters.rows_skipped_by_page_index, 9000);
  EXPECT_EQ(outcome.counters.rows_scanned, 1000);
  // One page of each column, the filter's only once, and a dictionary.
  EXPECT_EQ(outcome.counters.pages_read, 4);
  EXPECT_EQ(outcome.counters.pages_skipped, 27);
}

TEST(ParquetPruning, ThePageIndexJudgesAlternativesOnDifferentColumns) {
  WriterOptions options = Layout();
  const BatchPtr rows = Columns({{"id", Rows()->column(0)}, {"twin", Rows()->column(0)}});
  const Outcome outcome =
      Read(Ok(Sample::Open(WriteParquet(rows, options))), "id = 5 OR twin = 7005");
  EXPECT_EQ(outcome.row_numbers, (std::vector<int64_t>{5, 7005}));
  EXPECT_EQ(outcome.counters.rows_scanned, 2000);
}

TEST(ParquetPruning, ABloomFilterSkipsRowGroupsForAFewBytes) {
  WriterOptions options = Layout();
  options.enable_bloom_filter("noise", {.ndv = kRows, .fpp = 0.001});
  const Sample sample = Written(options);
  const Outcome absent = Read(sample, "noise IN (40001, 40003)");
  EXPECT_EQ(absent.counters.row_groups_skipped_by_bloom_filter, kGroups);
  EXPECT_EQ(absent.counters.pages_read, 0);
  EXPECT_LT(absent.counters.bytes_read, 30'000);
  const Outcome present = Read(sample, "noise = " + std::to_string(Scattered(777)));
  EXPECT_EQ(present.row_numbers, std::vector<int64_t>{777});
  EXPECT_EQ(present.counters.row_groups_skipped_by_bloom_filter, kGroups - 1);
}

TEST(ParquetPruning, ADictionarySkipsRowGroups) {
  const Outcome outcome = Read(Written(Layout()), "tag = 'b'");
  EXPECT_EQ(outcome.row_numbers, std::vector<int64_t>{25'000});
  EXPECT_EQ(outcome.counters.row_groups_skipped_by_dictionary, kGroups - 1);
}

TEST(ParquetPruning, OtherColumnsAreReadOnlyWhereRowsSurvive) {
  for (const bool indexed : {true, false}) {
    WriterOptions options = Layout();
    if (!indexed) options.disable_write_page_index();
    const Outcome outcome =
        Read(Written(options), "noise = " + std::to_string(Scattered(17'500)), {{"id"}});
    EXPECT_EQ(RowTexts(outcome.batches), std::vector<std::string>{"17500"});
    EXPECT_EQ(outcome.counters.pages_read, kPagesInColumn + 1);
  }
}

TEST(ParquetPruning, ALateRowRangeSeeksWithOrWithoutAnIndex) {
  for (const bool indexed : {true, false}) {
    WriterOptions options = Layout();
    options.max_row_group_length(kRows);
    if (!indexed) options.disable_write_page_index();
    const Sample sample = Written(options);
    FileRequest request = sample.Request("TRUE", {{"id"}});
    const int64_t whole = Ok(sample.Read(request)).counters.bytes_read;
    request.rows = {{kRows / 10 * 9, kRows}};
    const Outcome outcome = Ok(sample.Read(request));
    EXPECT_EQ(outcome.counters.pages_read, kPagesInColumn / 10);
    EXPECT_EQ(outcome.counters.pages_skipped, kPagesInColumn / 10 * 9);
    EXPECT_LT(outcome.counters.bytes_read, whole / 6);
  }
}

TEST(ParquetPruning, ACountDecodesOnlyWhatMetadataCannotProve) {
  const Sample sample = Written(Layout());
  FileRequest request = sample.Request("id >= 8500", std::vector<std::string>());
  request.deleted_rows = [](RowRange range, std::vector<int64_t>* deleted) {
    if (range.begin <= 30'000 && 30'000 < range.end) deleted->push_back(30'000);
  };
  const Outcome outcome = Ok(sample.Read(request));
  EXPECT_EQ(outcome.row_numbers.size(), kRows - 8500 - 1);
  EXPECT_EQ(outcome.counters.rows_from_metadata, kRows - 9000 - 1);
  EXPECT_EQ(outcome.counters.rows_deleted, 1);
  EXPECT_EQ(outcome.counters.pages_read, 1);
}

TEST(ParquetPruning, AStructFieldPrunesLikeAColumn) {
  WriterOptions options;
  options.max_row_group_length(100);
  const ArrayPtr records = Generate("struct<a:int32>", 400, [](int row) {
    return row % 7 == 0 ? "null" : R"({"a": )" + std::to_string(row) + "}";
  });
  const Outcome outcome =
      Read(Ok(Sample::Open(WriteParquet(Columns({{"s", records}}), options))), "s.a IN (210, 211)");
  EXPECT_EQ(outcome.row_numbers, std::vector<int64_t>{211});
  EXPECT_EQ(outcome.counters.row_groups_skipped_by_statistics, 3);
}

TEST(ParquetPruning, RemoteReadsAreFewAndFetchOnlyThePagesNeeded) {
  WriterOptions options = Layout();
  options.max_row_group_length(kRows);
  const Sample sample = Written(options, /*remote=*/true);
  const Outcome whole = Read(sample, "TRUE");
  EXPECT_LE(whole.counters.read_requests, 3);
  const Outcome lookup = Read(sample, "id = 12345");
  EXPECT_EQ(lookup.row_numbers, std::vector<int64_t>{12345});
  EXPECT_LE(lookup.counters.read_requests, 4);
  EXPECT_LT(lookup.counters.bytes_read, whole.counters.bytes_read / 10);
}

TEST(ParquetPruning, ASurveyWeighsOnlyTheColumnsThatAreRead) {
  const Sample sample = Written(Layout());
  const auto groups = Ok(sample.file().Survey(sample.Request("id > 15000", {{"noise"}})));
  ASSERT_EQ(groups.size(), kGroups);
  EXPECT_EQ(groups[0].verdict, Verdict::kNone);
  EXPECT_EQ(groups[1].verdict, Verdict::kUnknown);
  EXPECT_EQ(groups[2].verdict, Verdict::kAll);
  EXPECT_EQ(groups[1].decoded_bytes, 2 * 8 * kRows / kGroups);
  EXPECT_GT(groups[1].stored_bytes, groups[1].decoded_bytes);
  EXPECT_LT(groups[1].stored_bytes, groups[1].total_stored_bytes);
}

}  // namespace
}  // namespace scantoken::test
