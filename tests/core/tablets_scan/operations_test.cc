#include <arrow/record_batch.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "tests/support/fault_file_system.h"
#include "tests/support/random_data.h"
#include "tests/support/tablets_table.h"

namespace scantoken::test {
namespace {

const Options kInOrder{{"fault_tolerant", "true"}};

/// Reads up to `most` rows, and gives the scanner for a look at its counters.
std::unique_ptr<Scanner> RunFor(const Token& token, int64_t most = INT64_MAX) {
  auto scanner = Ok(Scanner::Open(NewContext(), token));
  while (most > 0) {
    const BatchPtr batch = Ok(scanner->Next(most));
    most = batch == nullptr ? 0 : most - batch->num_rows();
  }
  return scanner;
}

void ExpectEightEvenParts(const Token& token, int64_t rows) {
  const auto fs = std::make_shared<FaultFileSystem>();
  const Tokens parts = Ok(SplitToken(ContextOver(fs), token, {{"parts", "8"}}));
  EXPECT_EQ(fs->count(Op::kOpen, ".parquet"), 0);
  EXPECT_EQ(parts.size(), 8U);
  int64_t total = 0;
  for (const Token& part : parts) {
    const int64_t count = RunFor(Reparse(part))->counters().rows_returned;
    EXPECT_LE(count, rows / 8 * 5 / 4);
    EXPECT_GE(part.part().estimate.rows, count);
    total += count;
  }
  EXPECT_EQ(total, rows);
}

/// Noise, which does not compress, beside each id.
BatchPtr NoisyRows(int64_t count) {
  Random random(1);
  return IntegerRows({"id", "v"}, count, [&](int64_t row, size_t column) {
    return column == 0 ? row : random.Below(INT64_MAX);
  });
}

TEST(Split, IsEvenWithSkewedKeysInOneRowGroup) {
  const TabletsTable table(SpecOf("a:int64,b:int64", "a,b"));
  table.Write(IntegerRows({"a", "b"}, 100'000, [](int64_t row, size_t column) {
    return column == 1 ? row * row * row : std::max<int64_t>(row - 95'000, 0) << 40;
  }));
  ExpectEightEvenParts(table.Plan().at(0), 100'000);
}

TEST(Split, IsEvenWithOverlappingFilesAndDeletions) {
  const TabletsTable table(SpecOf("id:int64", "id"));
  table.Write(IntegerRows({"id"}, 160'000, [](int64_t row, size_t) { return row * 4; }));
  table.Write(IntegerRows({"id"}, 30'000, [](int64_t row, size_t) { return row * 4 + 1; }));
  table.Write(IntegerRows({"id"}, 5'000, [](int64_t row, size_t) { return row * 8 + 2; }));
  table.Delete("id >= 200000 AND id < 400000");
  ASSERT_GT(table.Describe()["tablets"][0]["files"], 1);
  ExpectEightEvenParts(table.Plan().at(0), 145'000);
}

TEST(Split, IsEvenOverTheKeysThatAFilterAllows) {
  const TabletsTable table(SpecOf("id:int64", "id"));
  table.Write(IntegerRows({"id"}, 400'000, [](int64_t row, size_t) { return row; }));
  ExpectEightEvenParts(table.Plan({}, "id BETWEEN 250001 AND 350000").at(0), 100'000);
}

TEST(Split, ASplitSizeAtPlanningGivesTheSameParts) {
  const TabletsTable table(SpecOf("id:int64,v:int64", "id"));
  table.Write(NoisyRows(20'000));
  const Tokens planned = table.Plan({{"split_size", "50000"}});
  const Tokens split = Ok(SplitToken(table.context(), table.Plan().at(0), {{"size", "50000"}}));
  ASSERT_GT(planned.size(), 2U);
  ASSERT_EQ(planned.size(), split.size());
  for (size_t i = 0; i < split.size(); ++i) EXPECT_EQ(planned[i].part().work, split[i].part().work);
}

TEST(Split, ASmallTokenGivesNoEmptyPart) {
  const TabletsTable table(SpecOf("id:int64", "id"));
  table.Write(Ids(0, 4));
  table.Delete("id = 0");
  const Tokens parts = SplitInto(table.Plan().at(0), 1000);
  ASSERT_EQ(parts.size(), 3U);
  EXPECT_EQ(Ok(ReadTokens({parts[0]})), Rows{"1"});
  EXPECT_EQ(SplitInto(parts[0], 2).at(0).id(), parts[0].id());
}

TEST(Split, ThePartsOfALatestTokenCoverKeysWrittenLater) {
  const TabletsTable table(SpecOf("id:int64", "id"));
  table.Write(Ids(100, 200));
  const Tokens parts = SplitInto(table.Plan({{"snapshot", "latest"}, kInOrder[0]}).at(0), 4);
  table.Write(Ids(0, 300), "upsert");
  EXPECT_EQ(Ok(ReadTokens(parts)), IdRows(0, 300));
}

TEST(Seeking, PartsAndCheckpointsDoNotReadWhatLiesBeforeThem) {
  const TabletsTable table(SpecOf("id:int64,v:int64", "id"));
  table.Write(NoisyRows(600'000));
  const Token token = table.Plan(kInOrder).at(0);
  const Counters whole = RunFor(token)->counters();
  int64_t rows_scanned = 0;
  for (const Token& part : SplitInto(token, 8))
    rows_scanned += RunFor(part)->counters().rows_scanned;
  EXPECT_LE(rows_scanned, whole.rows_scanned * 21 / 20);
  const Counters rest = RunFor(Ok(RunFor(token, 540'001)->Checkpoint()).value())->counters();
  EXPECT_EQ(rest.rows_returned, 59'999);
  EXPECT_LT(rest.bytes_read, whole.bytes_read / 5);
}

TEST(Reading, AnUnorderedScanReadsNoKeyColumnThatItDoesNotNeed) {
  const TabletsTable table(SpecOf("id:int64,v:int64", "v"));
  table.Write(NoisyRows(50'000));
  const auto bytes = [&](const char* ordered) {
    return RunFor(table.Plan({{"columns", "id"}, {"fault_tolerant", ordered}}).at(0))
        ->counters()
        .bytes_read;
  };
  EXPECT_LT(bytes("false") + 300'000, bytes("true"));
}

TEST(Reading, OrderedScansKeepTypesLayoutsAndCounts) {
  constexpr const char* kColumns = "k:string,s:struct<a:int32,b:string>,l:list<int32>";
  const TabletsTable table(SpecOf(kColumns, "k"));
  table.Write(
      MakeBatch(kColumns, R"([["a", [1, "x"], [1]], ["c", null, []], ["e", [5, null], null]])"));
  table.Write(MakeBatch(kColumns, R"([["b", [2, "y"], [2, null]]])"));
  EXPECT_EQ(
      table.Read({kInOrder[0], {"columns", "s.a,l"}}, "s.b IS NOT NULL"),
      RowTexts({MakeBatch("s:struct<a:int32>,l:list<int32>", "[[[1], [1]], [[2], [2, null]]]")}));
  for (const char* strings : {"view", "dictionary"}) {
    const Token token =
        table.Plan({kInOrder[0], {"strings", strings}, {"lower_key", R"(["b"])"}})[0];
    EXPECT_EQ(RunFor(token)->counters().rows_returned, 3);
  }
  EXPECT_EQ(table.Read({kInOrder[0], {"columns", ""}}).size(), 4U);
}

TEST(Narrow, DropsATokenThatCannotMatch) {
  const TabletsTable table(
      SpecOf("id:int64,v:int64", "id", R"("hash": [{"columns": ["id"], "buckets": 4}])"));
  table.Write(IntegerRows({"id", "v"}, 100, [](int64_t row, size_t) { return row; }));
  const auto narrow = [&](const Options& options, const char* filter) {
    Tokens kept;
    for (const Token& token : table.Plan(options)) {
      const auto narrowed = Ok(NarrowToken(table.context(), token, Where(filter)));
      if (narrowed) kept.push_back(Reparse(*narrowed));
    }
    return kept;
  };
  EXPECT_EQ(narrow({}, "id = 7").size(), 1U);
  EXPECT_EQ(narrow({{"snapshot", "latest"}}, "id = 700").size(), 1U);
  EXPECT_EQ(narrow({}, "v = 700").size(), 0U);
  EXPECT_EQ(narrow({{"snapshot", "latest"}}, "v = 700").size(), 4U);
  EXPECT_EQ(Ok(ReadTokens(narrow({{"columns", "id"}}, "v = 7"))), Rows{"7"});
  EXPECT_TRUE(Fails(NarrowToken(table.context(), table.Plan()[0], Where("w = 1")),
                    Code::kInvalidArgument, "'w'"));
}

TEST(Checkpoint, NeedsFaultTolerance) {
  const TabletsTable table(SpecOf("id:int64", "id"));
  table.Write(Ids(0, 5));
  EXPECT_FALSE(CanResume(table.Plan()[0]));
  EXPECT_TRUE(
      Fails(RunFor(table.Plan()[0], 1)->Checkpoint(), Code::kInvalidArgument, "fault-tolerant"));
}

TEST(Checkpoint, OfALatestTokenPinsTheSnapshotThatItOpened) {
  const TabletsTable table(SpecOf("id:int64", "id"));
  const Token token = table.Plan({{"snapshot", "latest"}, kInOrder[0]}).at(0);
  table.Write(Ids(0, 10));
  const auto scanner = RunFor(token, 4);
  table.Write(Ids(10, 20));
  EXPECT_EQ(Ok(ReadTokens({Reparse(Ok(scanner->Checkpoint()).value())})), IdRows(4, 10));
}

TEST(Checkpoint, LeavesNothingAfterTheLastRow) {
  const TabletsTable table(SpecOf("id:int8", "id"));
  table.Write(MakeBatch("id:int8", "[[126], [127]]"));
  EXPECT_FALSE(Ok(RunFor(table.Plan(kInOrder)[0], 2)->Checkpoint()));
  EXPECT_FALSE(Ok(RunFor(table.Plan(kInOrder, "id < 127")[0], 1)->Checkpoint()));
}

TEST(Progress, FollowsTheRowsGoneThrough) {
  const TabletsTable table(SpecOf("id:int64,v:int64", "id"));
  table.Write(NoisyRows(100'000));
  const Token token = table.Plan({{"lower_key", "[50000]"}}).at(0);
  EXPECT_NEAR(RunFor(token, 25'000)->progress(), 0.5, 0.05);
  EXPECT_EQ(RunFor(token)->progress(), 1);
}

/// Puts a token through a random chain of operations, collecting the rows that come out.
class Chain {
 public:
  Chain(const TabletsTable& table, uint64_t seed) : table_(table), random_(seed) {}

  Rows Run(const Token& token, const std::string& filter, int depth = 0) {
    const Token parsed = Reparse(token);
    if (!filter.empty() && (depth > 3 || random_.OneIn(2))) {
      const auto narrowed = Ok(NarrowToken(table_.context(), parsed, Where(filter)));
      return narrowed ? Run(*narrowed, "", depth + 1) : Rows();
    }
    if (depth > 4) return Ok(ReadTokens({parsed}));
    Rows rows;
    if (!filter.empty() || random_.OneIn(3)) {
      for (const Token& part : SplitInto(parsed, 2 + random_.Below(2))) {
        Append(&rows, Run(part, filter, depth + 1));
      }
      return rows;
    }
    const auto scanner = Ok(Scanner::Open(table_.context(), parsed));
    rows = Ok(ReadSome(*scanner, random_.Below(60)));
    if (const auto rest = Ok(scanner->Checkpoint())) Append(&rows, Run(*rest, "", depth + 1));
    return rows;
  }

 private:
  const TabletsTable& table_;
  Random random_;
};

TEST(Operations, RandomChainsLoseAndRepeatNoRow) {
  for (int seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const TabletsTable table(
        SpecOf("a:int64,b:int64,v:int64", "a,b", R"("range": {"columns": ["b"]})"));
    std::map<std::pair<int64_t, int64_t>, int64_t> model;
    for (const int64_t count : {2000, 400, 60}) {
      int64_t row[3] = {};
      table.Write(IntegerRows({"a", "b", "v"}, count,
                              [&](int64_t index, size_t column) {
                                Random of_row(seed * 1'000'000 + count * 100 + index);
                                for (int64_t& value : row) value = of_row.Below(50);
                                model[{row[0], row[1]}] = row[2];
                                return row[column];
                              }),
                  "upsert");
    }
    table.Delete("v < 5");
    Options options{kInOrder[0], {"batch_rows", std::to_string(1 + random.Below(100))}};
    if (seed % 2 == 0) options.emplace_back("snapshot", "latest");
    const size_t limit = seed % 3 == 0 ? 100 : SIZE_MAX;
    if (limit != SIZE_MAX) options.emplace_back("limit", std::to_string(limit));
    const Token token = table.Plan(options).at(0);
    Rows expected;
    for (const auto& [key, v] : model) {
      if (v < 5 || v == 20 || key.first == 7 || expected.size() == limit) continue;
      expected.push_back(std::to_string(key.first) + "|" + std::to_string(key.second) + "|" +
                         std::to_string(v));
    }
    for (int round = 0; round < 3; ++round) {
      ASSERT_EQ(Chain(table, random.Bits()).Run(token, "v <> 20 AND a <> 7"), expected);
      table.SplitTablet(round, "[" + std::to_string(10 * round + 10) + "]");
    }
  }
}

}  // namespace
}  // namespace scantoken::test
