#include <map>
#include <nlohmann/json.hpp>

#include "tests/core/files_scan/tables.h"

namespace scantoken::test {
namespace {

/// Ten rows each, in four partitions.
void WriteSmallFiles(const TempDir& dir, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    const std::string name = "k=" + std::to_string(i * 4 / count) + "/" + std::to_string(1000 + i);
    WriteFile(dir / name, Ids(i * 10, i * 10 + 10), {.row_group_rows = 5});
  }
}

Json FilesOf(const Token& token) { return Ok(InspectToken(token))["files"]; }

TEST(Planning, TheSameTableAndConfigGiveTheSameBytes) {
  const TempDir dir;
  WriteSmallFiles(dir, 80);
  Query query{dir.path(), "id >= 25", {{"split_size", "2000"}, {"workers", "a,b,c,d"}}};
  const auto plan = [&](const char* threads) {
    query.context = NewContext({{"threads", threads}});
    Rows bytes;
    for (const Token& token : Ok(query.Plan())) bytes.emplace_back(token.bytes());
    return bytes;
  };
  EXPECT_GT(plan("1").size(), 4);
  EXPECT_EQ(plan("1"), plan("8"));
}

TEST(Planning, ExplainCountsWhatEachStepPruned) {
  const TempDir dir;
  WriteSmallFiles(dir, 8);
  const Query query{dir.path()};
  const auto scan = Ok(PlanScan(query.context, *Ok(query.Open()), {}, Where("k < 2 AND id >= 25")));
  Rows steps;
  const Json report = Ok(ExplainScan(*scan));
  for (const Json& step : report["steps"])
    steps.push_back(step["before"].dump() + ">" + step["after"].dump());
  EXPECT_EQ(steps, (Rows{"8>4", "4>2", "8>3"}));
  EXPECT_EQ(scan->estimate().rows, 15);
  EXPECT_GT(scan->estimate().bytes, 0);
}

TEST(Planning, InspectShowsTheFilesAndRowsCovered) {
  const TempDir dir;
  WriteFile(dir / "k=1/a.parquet", Ids(0, 40), {.row_group_rows = 10});
  const Json files = FilesOf(Ok(Query{dir.path(), "id < 15 OR id > 35"}.Plan()).at(0));
  ASSERT_EQ(files.size(), 1);
  EXPECT_EQ(files[0]["path"], "k=1/a.parquet");
  EXPECT_EQ(files[0]["rows"].dump(), "[[0,20],[30,40]]");
}

TEST(Planning, DescribeShowsTheLayout) {
  const TempDir dir;
  WriteSmallFiles(dir, 8);
  const Query query{dir.path()};
  const Json report = Ok(Ok(query.Open())->Describe(query.context));
  EXPECT_EQ(report["partition_columns"].dump(), R"(["k"])");
  EXPECT_EQ(report["partitions"], 4);
  EXPECT_EQ(report["files"], 8);
  EXPECT_EQ(report["rows"], 80);
}

TEST(Planning, SmallFilesShareACompactToken) {
  const TempDir dir;
  WriteSmallFiles(dir, 100);
  const Tokens tokens = Ok(Query{dir.path()}.Plan());
  ASSERT_EQ(tokens.size(), 1);
  EXPECT_LT(tokens[0].bytes().size(), 100 * 120);
}

TEST(Planning, TokensAreNearTheSplitSize) {
  const TempDir dir;
  WriteFile(dir / "a", Ids(0, 40'000), {.dictionary = false});
  WriteFile(dir / "b", Ids(40'000, 80'000), {.row_group_rows = 1000, .dictionary = false});
  const Tokens tokens = Ok(Query{dir.path(), "", {{"split_size", "82000"}}}.Plan());
  EXPECT_EQ(tokens.size(), 8);
  for (const Token& token : tokens) EXPECT_EQ(token.part().estimate.rows, 10'000);
  EXPECT_EQ(Ok(ReadTokens(tokens)), IdRows(0, 80'000));
}

TEST(Planning, OrcIsNeverCutInsideAStripe) {
  const TempDir dir;
  WriteFile(dir / "a.orc", Ids(0, 3000), {.row_group_rows = 1000});
  const Tokens tokens = Ok(Query{dir.path(), "", {{"split_size", "1"}}}.Plan());
  EXPECT_EQ(tokens.size(), 3);
  for (const Token& token : tokens) EXPECT_EQ(token.part().estimate.rows, 1000);
  EXPECT_EQ(Ok(ReadTokens(tokens)), IdRows(0, 3000));
}

TEST(Planning, ManyRowGroupsDoNotMakeALargeToken) {
  const TempDir dir;
  WriteFile(dir / "a", Ids(0, 2000), {.row_group_rows = 2});
  const Tokens tokens = Ok(Query{dir.path()}.Plan());
  EXPECT_LT(tokens.at(0).bytes().size(), 3000);
  EXPECT_EQ(Ok(ReadTokens(tokens)), IdRows(0, 2000));
}

TEST(Planning, TheLargestTokenSizeLeavesRoomToSplit) {
  const TempDir dir;
  WriteSmallFiles(dir, 40);
  for (size_t most = 700; most < 2500; most += 131) {
    const Options scan = {
        {"max_token_size", std::to_string(most)}, {"columns", "id"}, {"workers", "w1,worker-2"}};
    Rows rows;
    for (const Token& token : Ok(Query{dir.path(), "", scan}.Plan())) {
      EXPECT_LE(token.bytes().size(), most);
      Append(&rows, Ok(ReadTokens(SplitInto(token, 3))));
    }
    EXPECT_EQ(Sorted(rows), Sorted(IdRows(0, 400)));
  }
}

TEST(Planning, AFileThatFitsNoTokenIsNamed) {
  const TempDir dir;
  WriteFile(dir / "a", Ids(0, 1));
  WriteFile(dir / (std::string(200, 'b') + "/" + std::string(200, 'b') + "/long.parquet"),
            Ids(1, 2));
  EXPECT_TRUE(Fails(Query{dir.path(), "", {{"max_token_size", "600"}}}.Plan(), Code::kLimitExceeded,
                    "long.parquet"));
}

std::map<std::string, std::string> HostsOfFiles(const TempDir& dir, const char* workers) {
  std::map<std::string, std::string> hosts;
  for (const Token& token : Ok(Query{dir.path(), "", {{"workers", workers}}}.Plan())) {
    for (const Json& file : FilesOf(token)) hosts[file["path"]] = token.part().replicas.at(0).host;
  }
  return hosts;
}

TEST(Planning, ANewWorkerTakesFilesOnlyForItself) {
  const TempDir dir;
  WriteSmallFiles(dir, 120);
  const auto before = HostsOfFiles(dir, "a,b,c");
  std::map<std::string, int> counts;
  for (const auto& [file, host] : HostsOfFiles(dir, "d,c,b,a,a")) {
    EXPECT_TRUE(host == "d" || host == before.at(file)) << file;
    ++counts[host];
  }
  for (const char* host : {"a", "b", "c", "d"}) EXPECT_GT(counts[host], 4) << host;
}

TEST(Planning, KeysSnapshotsAndWritesAreUnsupported) {
  const TempDir dir;
  WriteFile(dir / "a", Ids(0, 1));
  for (const Options& scan : {Options{{"lower_key", "[1]"}}, Options{{"upper_key", "[1]"}},
                              Options{{"snapshot", "3"}}, Options{{"snapshot", "latest"}}}) {
    EXPECT_TRUE(Fails(Query{dir.path(), "", scan}.Plan(), Code::kUnsupported, "parquet files"));
  }
  EXPECT_TRUE(Fails(Query{dir.path(), "", {}, {{"snapshot", "1"}}}.Open(), Code::kUnsupported));
  EXPECT_TRUE(Fails(Ok(Query{dir.path()}.Open())->Editor(), Code::kUnsupported));
}

TEST(Planning, ReadingOpensEachFileOnceAndListsNothing) {
  const TempDir dir;
  WriteSmallFiles(dir, 20);
  const auto fs = std::make_shared<FaultFileSystem>();
  EXPECT_EQ(Ok(ReadTokens(Ok(Query{dir.path()}.Plan()), ContextOver(fs))).size(), 200);
  EXPECT_EQ(fs->count(Op::kOpen), 20);
  EXPECT_EQ(fs->count(Op::kList) + fs->count(Op::kStat), 0);
}

}  // namespace
}  // namespace scantoken::test
