#include <arrow/type.h>

#include <nlohmann/json.hpp>

#include "tests/support/tablets_table.h"

namespace scantoken::test {
namespace {

const Options kLatest{{"snapshot", "latest"}};
const Options kLatestInOrder{{"snapshot", "latest"}, {"fault_tolerant", "true"}};
constexpr const char* kTwoRanges = R"("hash": [{"columns": ["id"], "buckets": 2}],
    "range": {"bounds": [{"lower": [0], "upper": [10]}, {"lower": [20], "upper": [30]}]})";
constexpr const char* kDropFirstRange =
    R"({"action": "drop-range", "range": {"lower": [0], "upper": [10]}})";

TEST(Snapshots, PinnedTokensIgnoreLaterCommitsAndLatestOnesSeeThem) {
  const TabletsTable table(SpecOf("id:int64", "id"));
  table.Write(Ids(0, 3));
  const Tokens pinned = table.Plan();
  const Tokens latest = table.Plan(kLatest);
  table.Write(Ids(3, 5));
  table.Delete("id = 0");
  EXPECT_EQ(Ok(ReadTokens(pinned)), IdRows(0, 3));
  EXPECT_EQ(Ok(ReadTokens(latest)), IdRows(1, 5));
}

TEST(Snapshots, TimeTravelIsByVersionOrTime) {
  const TabletsTable table(SpecOf("id:int64", "id"));
  const std::string version = std::to_string(table.Write(Ids(0, 3)));
  table.Write(Ids(3, 5));
  const std::string time = Ok(table.editor().History(table.context()))["snapshots"][1]["time"];
  EXPECT_EQ(table.Read({{"snapshot", version}}), IdRows(0, 3));
  EXPECT_EQ(table.Read({{"snapshot", time}}), IdRows(0, 3));
  EXPECT_EQ(Ok(Query{.path = table.path(), .table = {{"snapshot", time}}}.Read()), IdRows(0, 3));
  EXPECT_TRUE(
      Fails(Query{.path = table.path(), .scan = {{"snapshot", "99"}}}.Read(), Code::kNotFound));
}

TEST(Snapshots, APinnedTokenExpiresWithItsSnapshot) {
  const TabletsTable table(SpecOf("id:int64", "id"));
  table.Write(Ids(0, 3));
  const Tokens pinned = table.Plan();
  const Tokens latest = table.Plan(kLatest);
  table.Write(Ids(3, 5));
  table.ForgetHistory();
  EXPECT_TRUE(Fails(ReadTokens(pinned), Code::kExpired));
  EXPECT_EQ(Ok(ReadTokens(latest)), IdRows(0, 5));
}

TEST(Snapshots, AnOvertakenReaderFinishesExactlyOrIsExpired) {
  for (const char* ordered : {"false", "true"}) {
    const TabletsTable table(SpecOf("id:int64", "id"));
    table.Write(Ids(0, 20'000));
    const Token token = table.Plan({{"fault_tolerant", ordered}}).at(0);
    const auto before_its_file = Ok(Scanner::Open(table.context(), token));
    const auto within_its_file = Ok(Scanner::Open(table.context(), token));
    EXPECT_EQ(Ok(ReadSome(*within_its_file, 10)), IdRows(0, 10));
    table.Delete("id >= 0");
    table.Write(Ids(0, 1));
    table.ForgetHistory();
    EXPECT_TRUE(Fails(ReadSome(*before_its_file), Code::kExpired));
    EXPECT_TRUE(Ok(ReadSome(*within_its_file)) == IdRows(10, 20'000));
  }
}

TEST(TabletSplit, AnOlderTokenReadsEveryChildInKeyOrder) {
  const TabletsTable table(
      SpecOf("id:int64,day:int64", "id,day", R"("range": {"columns": ["day"]})"));
  const auto rows = [](int64_t count) {
    return IntegerRows({"id", "day"}, count,
                       [](int64_t row, size_t column) { return column == 0 ? row / 7 : row % 7; });
  };
  table.Write(rows(700));
  const Tokens pinned = table.Plan();
  const Tokens latest = table.Plan(kLatestInOrder);
  table.SplitTablet(0, "[3]");
  table.SplitTablet(1, "[5]");
  table.Write(rows(1400), "upsert");
  EXPECT_EQ(table.Plan().size(), 3U);
  EXPECT_EQ(table.Plan({}, "day = 4").size(), 1U);
  EXPECT_EQ(Ok(ReadTokens(pinned)), RowTexts({rows(700)}));
  EXPECT_EQ(Ok(ReadTokens(latest)), RowTexts({rows(1400)}));
}

TEST(RangeChanges, ALatestTokenOfADroppedRangeReadsNothing) {
  const TabletsTable table(SpecOf("id:int64", "id", kTwoRanges));
  table.Write(Ids(0, 10));
  table.Write(Ids(20, 30));
  const Tokens pinned = table.Plan();
  const Tokens latest = table.Plan(kLatest);
  table.Alter(kDropFirstRange);
  EXPECT_EQ(Ok(ReadTokens(pinned)).size(), 20U);
  EXPECT_EQ(Sorted(Ok(ReadTokens(latest))), IdRows(20, 30));
}

TEST(RangeChanges, ALatestTokenNeverReadsOutsideItsBounds) {
  const TabletsTable table(SpecOf("id:int64,v:int64", "id", kTwoRanges));
  const Tokens latest = table.Plan({kLatest[0], {"columns", "v"}});
  table.Alter(kDropFirstRange);
  table.Alter(R"({"action": "add-range", "range": {"upper": [20]}})");
  table.Write(IntegerRows({"id", "v"}, 25, [](int64_t row, size_t) { return row - 5; }));
  EXPECT_EQ(Sorted(Ok(ReadTokens(latest))), IdRows(0, 10));
}

TEST(RangeChanges, AnotherHashSchemaMakesALatestTokenStale) {
  const TabletsTable table(SpecOf("id:int64", "id", kTwoRanges));
  const Tokens latest = table.Plan(kLatest);
  table.Alter(kDropFirstRange);
  table.Alter(R"({"action": "add-range", "range": {"lower": [5], "upper": [10],
                  "hash": [{"columns": ["id"], "buckets": 2, "seed": 1}]}})");
  EXPECT_TRUE(Fails(ReadTokens({latest[0]}), Code::kStale, "hash schema"));
  EXPECT_EQ(Ok(ReadTokens({latest[1]})), Rows());
}

TEST(ColumnChanges, ARenameDisturbsNoToken) {
  const TabletsTable table(SpecOf("id:int64,a:string,b:int32", "id"));
  table.Write(MakeBatch("id:int64,a:string,b:int32", R"([[1, "x", 5], [2, "y", 6]])"));
  const Tokens tokens =
      table.Plan({kLatestInOrder[0], kLatestInOrder[1], {"columns", "a"}}, "b > 5");
  table.Alter(R"([{"action": "rename-column", "name": "a", "new_name": "z"},
                  {"action": "rename-column", "name": "id", "new_name": "a"},
                  {"action": "rename-column", "name": "b", "new_name": "id"}])");
  EXPECT_EQ(Ok(ReadTokens(tokens)), Rows{"y"});
  EXPECT_EQ(Ok(Scanner::Open(table.context(), tokens[0]))->schema()->field(0)->name(), "a");
  for (const char* filter : {"a = 'y'", "z = 'y'", "id = 6"}) {
    const auto narrowed = Ok(NarrowToken(table.context(), tokens[0], Where(filter)));
    EXPECT_EQ(Ok(ReadTokens({Reparse(narrowed.value())})), Rows{"y"}) << filter;
  }
}

TEST(ColumnChanges, ADroppedColumnMakesALatestTokenStaleEvenIfItsNameReturns) {
  const TabletsTable table(SpecOf("id:int64,v:int32", "id"));
  table.Write(MakeBatch("id:int64,v:int32", "[[1, 5]]"));
  const Options only_id{kLatest[0], {"columns", "id"}};
  const Tokens pinned = table.Plan();
  const Tokens projecting = table.Plan(kLatest);
  const Tokens filtering = table.Plan(only_id, "v = 5");
  const Tokens unconcerned = table.Plan(only_id);
  table.Alter(R"({"action": "drop-column", "name": "v"})");
  table.Alter(R"({"action": "add-column", "name": "v", "type": "int32"})");
  EXPECT_EQ(Ok(ReadTokens(pinned)), Rows{"1|5"});
  EXPECT_TRUE(Fails(ReadTokens(projecting), Code::kStale, "'v' was dropped"));
  EXPECT_TRUE(Fails(ReadTokens(filtering), Code::kStale, "'v' was dropped"));
  EXPECT_EQ(Ok(ReadTokens(unconcerned)), Rows{"1"});
  EXPECT_EQ(table.Read({}, "v IS NULL"), Rows{"1|null"});
}

TEST(TableIdentity, ATableMadeAnewMakesEveryTokenStale) {
  const TabletsTable table(SpecOf("id:int64", "id"));
  table.Write(Ids(0, 3));
  const Tokens tokens[] = {table.Plan(), table.Plan(kLatest)};
  Ok(table.editor().Drop(table.context()));
  for (const Tokens& old : tokens) EXPECT_TRUE(Fails(ReadTokens(old), Code::kStale));
  Ok(CreateTable(table.context(), table.path(), SpecOf("id:int64", "id")));
  for (const Tokens& old : tokens) EXPECT_TRUE(Fails(ReadTokens(old), Code::kStale));
}

}  // namespace
}  // namespace scantoken::test
