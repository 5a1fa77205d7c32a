#include <sys/stat.h>

#include <cstdio>
#include <nlohmann/json.hpp>
#include <set>
#include <thread>

#include "core/io/durable.h"
#include "tests/core/tablets_write/writing.h"

namespace scantoken::test {
namespace {

const std::string kReplicated =
    std::string(R"("hash": [{"columns": ["id"], "buckets": 6}], )") + kThreeNodes;

void Wipe(const std::string& path) { Ok(RemoveTree(*LocalFileSystem(), Ok(Uri::Parse(path)))); }

int64_t Repair(const WrittenTable& table) {
  return Ok(table.editor().Repair(table.context(), {}))["replicas_repaired"];
}

TEST(Create, RefusesAPlaceThatIsTakenAndLeavesNothingAfterABadSpec) {
  const WrittenTable table;
  const std::string spec = SpecOf("id:int64", "id");
  table.Write(Ids(0, 1));
  table.Expire();
  EXPECT_TRUE(Fails(CreateTable(table.context(), table.path(), spec), Code::kAlreadyExists));
  const TempDir folder;
  WriteBytes(folder / "full/notes.txt", "mine");
  EXPECT_TRUE(Fails(CreateTable(table.context(), folder / "full", spec), Code::kAlreadyExists,
                    "not empty"));
  EXPECT_TRUE(Fails(CreateTable(table.context(), folder / "bad", "{}"), Code::kInvalidArgument));
  EXPECT_TRUE(Fails(LocalFileSystem()->Stat(Ok(Uri::Parse(folder / "bad"))), Code::kNotFound));

  table.BeforePublishing([&] { Ok(CreateTable(table.context(), folder / "raced", spec)); });
  EXPECT_TRUE(Fails(CreateTable(table.watched(), folder / "raced", spec), Code::kAlreadyExists));
}

TEST(Drop, RemovesReplicasAndMakesOldHandlesStale) {
  const WrittenTable table(kReplicated);
  table.Write(Ids(0, 50));
  const std::string stage = table.Stage(Ids(50, 51));
  Ok(table.editor().Drop(table.context()));
  EXPECT_EQ(DataFilesIn(table.folder()), Rows());
  EXPECT_TRUE(Fails(LocalFileSystem()->Stat(table.uri()), Code::kNotFound));
  EXPECT_TRUE(Fails(table.Commit({stage}), Code::kStale));
  Ok(CreateTable(table.context(), table.path(), SpecOf("id:int64", "id")));
  EXPECT_TRUE(Fails(table.TryWrite(Ids(0, 1)), Code::kStale, "made anew"));
  EXPECT_TRUE(Fails(table.editor().Drop(table.context()), Code::kStale));
}

TEST(Alter, ColumnChangesTouchNoDataAndADroppedColumnStaysGone) {
  const WrittenTable table;
  table.Write(Pairs(R"([[1,"a"]])"));
  Ok(table.TryAlter(R"([{"action": "rename-column", "name": "id", "new_name": "key"},
      {"action": "drop-column", "name": "v"},
      {"action": "add-column", "name": "v", "type": "string"}])"));
  EXPECT_EQ(table.disk().count(Op::kOpen, "/data/") + table.disk().count(Op::kCreate, "/data/"), 0);
  EXPECT_EQ(table.Read({}, "key = 1 AND v IS NULL"), Rows{"1|null"});
  EXPECT_EQ(table.Read({{"snapshot", "2"}}), Rows{"1|a"});
  EXPECT_EQ(table.Changes(3), Rows());
}

TEST(Alter, ABadChangeIsNamedAndUndoesThoseBeforeIt) {
  const WrittenTable table(std::string(R"("range": {"bounds": [{"lower": [0], "upper": [9]}]}, )") +
                           kThreeNodes);
  struct Case {
    const char* change;
    Code code;
    const char* message;
  };
  constexpr Code kInvalid = Code::kInvalidArgument;
  for (const auto& [change, code, message] : std::vector<Case>{
           {"7", kInvalid, "change 2: a change must be a JSON object"},
           {R"({"action": "add-colum"})", kInvalid, "did you mean 'add-column'"},
           {R"({"action": "add-column", "name": "v", "type": "int8"})", Code::kAlreadyExists,
            "'v'"},
           {R"({"action": "add-column", "name": "w", "type": "int"})", kInvalid, "int"},
           {R"({"action": "add-column", "name": "w", "type": "int8", "nullable": false})", kInvalid,
            "must be nullable"},
           {R"({"action": "drop-column", "name": "id"})", kInvalid, "primary key"},
           {R"({"action": "drop-column", "name": "w"})", kInvalid, "no column 'w'"},
           {R"({"action": "drop-column", "name": "v", "x": 1})", kInvalid, "'x'"},
           {R"({"action": "rename-column", "name": "v", "new_name": "id"})", Code::kAlreadyExists,
            "'id'"},
           {R"({"action": "add-range", "range": {"lower": [8]}})", kInvalid, "overlaps"},
           {R"({"action": "add-range"})", kInvalid, "needs 'range'"},
           {R"({"action": "drop-range", "range": {"lower": [0]}})", Code::kNotFound,
            R"(exact bounds, such as {"lower":[0],"upper":[9]})"},
           {R"({"action": "split-tablet", "id": "9"})", Code::kNotFound, "no tablet '9'"},
           {R"({"action": "split-tablet", "id": 0})", kInvalid, "too few rows"},
           {R"({"action": "split-tablet", "id": 0, "at": [0]})", kInvalid, "strictly inside"},
           {R"({"action": "split-tablet", "id": 0, "at": [9]})", kInvalid, "strictly inside"},
           {R"({"action": "add-node", "node": {"host": "b", "uri": "x"}})", kInvalid, "two nodes"},
           {R"({"action": "remove-node", "host": "a"})", Code::kNotFound, "no node 'a'"},
           {R"({"action": "remove-node", "host": "b"})", kInvalid, "add another node first"}}) {
    EXPECT_TRUE(Fails(
        table.TryAlter(R"([{"action": "remove-node", "host": "a"}, )" + std::string(change) + "]"),
        code, message));
  }
  EXPECT_EQ(table.Head()->version(), 1);
}

TEST(Alter, ADroppedRangeGivesDeletesAndANewOneStartsEmpty) {
  const WrittenTable table(
      R"("hash": [{"columns": ["id"], "buckets": 2}], "range": {"splits": [[3]]})");
  table.Write(Ids(1, 7));
  table.Delete("id = 4");
  table.SplitTablet(1, "[6]");
  const CommitResult result =
      Ok(table.TryAlter(R"([{"action": "drop-range", "range": {"lower": [3]}},
      {"action": "add-range", "range": {"lower": [5], "hash": [{"columns": ["id"], "buckets": 3}]}}])"));
  table.Expire();
  EXPECT_EQ(result.rows_deleted, 3);
  EXPECT_EQ(table.Changes(result.version), (Rows{"-3|null", "-5|null", "-6|null"}));
  EXPECT_EQ(table.Head()->root().tablet_count, 5);
  EXPECT_TRUE(Fails(table.TryWrite(Ids(4, 5)), Code::kInvalidArgument, "no range"));
  table.Write(Ids(5, 6));
  EXPECT_EQ(table.Contents(), (Rows{"1|null", "2|null", "5|null"}));
}

TEST(Split, RewritesNothingAndAFileLivesWhileEitherChildNamesIt) {
  // The range column is not a prefix of the key, so the children's rows interleave.
  const WrittenTable table(R"("range": {"columns": ["n"]})", "id:int64,n:int64", "id,n");
  table.Write(IntegerRows({"id", "n"}, 1000,
                          [](int64_t row, size_t column) { return column == 0 ? row : row % 10; }));
  const Rows rows = table.Contents();
  const Rows files = table.Files("data");
  EXPECT_EQ(table.Changes(table.SplitTablet(0)), Rows());
  EXPECT_EQ(table.Files("data"), files);
  EXPECT_EQ(table.Contents(), rows);
  EXPECT_EQ(table.Tablets()[0].live_rows(), 500);
  EXPECT_EQ(table.Tablets()[1].live_rows(), 500);

  table.Delete("n < 5");
  table.Delete("n = 77");
  table.Expire();
  EXPECT_EQ(table.Contents().size(), 500);
  table.ForgetHistory();
  EXPECT_EQ(table.Contents().size(), 500);
  ASSERT_EQ(table.Files("data").size(), 1);
  EXPECT_NE(table.Files("data"), files);
}

TEST(Compact, LeavesOneCleanFileAndThenHasNothingToDo) {
  const WrittenTable table;
  table.Write(Ids(0, 20));
  table.Write(Ids(10, 30), "upsert");
  const Rows rows = table.Contents();
  const int64_t version = Ok(table.editor().Compact(table.context(), {}))["version"];
  const std::vector<tablets::DataFile> files = table.Tablets()[0].files;
  ASSERT_EQ(files.size(), 1);
  EXPECT_EQ(files[0].rows, 30);
  EXPECT_EQ(table.Contents(), rows);
  EXPECT_EQ(table.Changes(version), Rows());
  EXPECT_EQ(Ok(table.editor().Compact(table.context(), {}))["version"], version);
}

TEST(Expire, CountsAgeFromWhenASnapshotWasSuperseded) {
  const WrittenTable table;
  table.Write(Ids(0, 1));
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  const int64_t between = tablets::Now();
  std::this_thread::sleep_for(std::chrono::milliseconds(1000));
  table.Write(Ids(1, 2));
  Ok(table.editor().Expire(table.context(), {}));
  EXPECT_EQ(Ok(tablets::OldestVersion(table.context(), table.uri())), 1);
  EXPECT_EQ(Ok(tablets::ReadRootAt(table.context(), table.uri(), between)).version, 2);

  table.Expire(std::to_string((tablets::Now() - between) / 1000) + "ms");
  EXPECT_EQ(table.Read({{"snapshot", "2"}}), Rows{"0|null"});
  EXPECT_TRUE(Fails(tablets::ReadRoot(table.context(), table.uri(), 1), Code::kExpired));
  EXPECT_TRUE(Fails(tablets::ReadRoot(table.context(), table.uri(), 4), Code::kNotFound));
  table.Expire();
  EXPECT_TRUE(Fails(tablets::ReadRootAt(table.context(), table.uri(), between), Code::kExpired));
}

TEST(Expire, AHoldKeepsItsVersionUntilItsLifetimeEnds) {
  const WrittenTable table;
  table.Write(Ids(0, 1));
  Ok(table.editor().Hold(table.context(), "../long name", {}));
  Ok(table.editor().Hold(table.context(), "over", {{"snapshot", "1"}, {"lifetime", "0s"}}));
  table.Delete("id = 0");
  table.Write(Ids(1, 2));
  table.Expire();
  const Json history = Ok(table.editor().History(table.context()));
  ASSERT_EQ(history["snapshots"].size(), 3);
  EXPECT_EQ(history["snapshots"][1]["operation"], "delete");
  ASSERT_EQ(history["holds"].size(), 1);
  EXPECT_EQ(history["holds"][0]["name"], "../long name");
  EXPECT_EQ(table.Read({{"snapshot", "2"}}), Rows{"0|null"});

  Ok(table.editor().ReleaseHold(table.context(), "../long name"));
  EXPECT_TRUE(Fails(table.editor().ReleaseHold(table.context(), "over"), Code::kNotFound));
  table.Expire();
  EXPECT_EQ(table.Files("data").size(), 1);
}

TEST(Expire, RemovesOrphansButNoStrangersAndNothingIfAManifestIsDamaged) {
  const WrittenTable table;
  for (int64_t id = 0; id < 6; ++id) table.Write(Ids(id, id + 1));
  Ok(table.TryStage({Ids(9, 10)}, {{"lease", "0s"}}));
  WriteBytes(table.path() + "/data/notes.parquet", "mine");
  Ok(table.editor().Compact(table.context(), {}));
  const Rows files = table.Files("data");
  const tablets::Blob top = table.Head()->root().tablets;
  const std::string segment = table.path() + "/_tablets/segments/" + top.segment;
  FlipByte(segment, top.offset);
  EXPECT_TRUE(
      Fails(table.editor().Expire(table.context(), {{"older_than", "0s"}}), Code::kCorrupt));
  EXPECT_EQ(table.Files("data"), files);

  FlipByte(segment, top.offset);
  table.Expire();
  EXPECT_EQ(table.Files("data").size(), 2);
  EXPECT_EQ(table.Files("_tablets/roots").size(), 1);
  EXPECT_LE(table.Files("_tablets/segments").size(), 3);
  EXPECT_EQ(table.Contents().size(), 6);
}

TEST(Replicas, AreEqualBytesSpreadOverLocationsWithLeadersOnEveryNode) {
  const WrittenTable table(kReplicated);
  table.Write(Ids(0, 100));
  std::multiset<std::string> leaders;
  for (const tablets::Tablet& tablet : table.Tablets()) {
    const std::vector<tablets::Replica> replicas = table.Head()->Replicas(tablet.nodes);
    ASSERT_EQ(replicas.size(), 2);
    EXPECT_NE(replicas[0].location, replicas[1].location);
    EXPECT_EQ(ReadBytes(replicas[0].Locate(tablet.files.at(0)).path()),
              ReadBytes(replicas[1].Locate(tablet.files.at(0)).path()));
    leaders.insert(replicas[0].host);
  }
  EXPECT_EQ(leaders, (std::multiset<std::string>{"a", "a", "b", "b", "c", "c"}));
}

TEST(Replicas, ALostNodeIsReplacedFromTheOthers) {
  const WrittenTable table(kReplicated);
  table.Write(Ids(0, 100));
  const Rows rows = table.Contents();
  Wipe(table.folder() + "/c");
  table.Alter(R"([{"action": "add-node", "node": {"host": "d", "location": "/r2", "uri": ")" +
              table.folder() + R"(/d"}}, {"action": "remove-node", "host": "c"}])");
  EXPECT_EQ(Repair(table), 0);
  Wipe(table.folder() + "/a");
  Wipe(table.folder() + "/b");
  EXPECT_EQ(table.Contents(), rows);
}

constexpr const char* kTwoLoneNodes =
    R"("nodes": [{"host": "a", "uri": "$DIR/a"}, {"host": "b", "uri": "$DIR/b"}])";

/// Leaves an empty mount point in place of a node while `action` runs.
void WhileUnmounted(const std::string& node, const std::function<void()>& action) {
  const std::string away = node + "-away";
  ASSERT_EQ(std::rename(node.c_str(), away.c_str()), 0);
  ASSERT_EQ(mkdir(node.c_str(), S_IRWXU), 0);
  action();
  ASSERT_EQ(std::rename(away.c_str(), node.c_str()), 0) << "something was written there";
}

TEST(Replicas, NoRowGoesOnlyToNodesThatAreNotMounted) {
  const WrittenTable table(kTwoLoneNodes);
  table.Write(Ids(0, 3));
  const std::string stage = table.Stage(Ids(3, 4));
  WhileUnmounted(table.folder() + "/a", [&] {
    EXPECT_TRUE(Fails(table.TryWrite(Ids(10, 11)), Code::kIo, "node 'a' lacks"));
    EXPECT_TRUE(Fails(table.Commit({stage}), Code::kIo, "node 'a' lacks"));
  });
  WhileUnmounted(table.folder() + "/b", [&] {
    EXPECT_TRUE(Fails(table.TryAlter(R"({"action": "remove-node", "host": "a"})"), Code::kIo,
                      "node 'b' lacks"));
  });
  Ok(table.Commit({stage}));
  EXPECT_EQ(table.Contents().size(), 4);
}

TEST(Replicas, AWipedNodeIsWrittenToBesideAnotherOrAfterARepair) {
  const WrittenTable replicated(kThreeNodes);
  Wipe(replicated.folder() + "/a");
  replicated.Write(Ids(0, 3));
  EXPECT_EQ(DataFilesIn(replicated.folder()).size(), 2);

  const WrittenTable lone(kTwoLoneNodes);
  Wipe(lone.folder() + "/a");
  EXPECT_EQ(Repair(lone), 0);
  lone.Write(Ids(0, 3));
  EXPECT_EQ(lone.Contents().size(), 3);
}

TEST(Replicas, TheFirstNodeTakesOverTheTablesOwnFiles) {
  const WrittenTable table;
  table.Write(Ids(0, 3));
  table.Alter(R"({"action": "add-node", "node": {"host": "a", "uri": ")" + table.folder() +
              R"(/a"}})");
  table.Expire();
  EXPECT_EQ(table.Files("data"), Rows());
  EXPECT_EQ(table.Contents().size(), 3);
}

TEST(Repair, RebuildsCopiesFromTheGoodBlocksOfAllAndNamesWhatIsLost) {
  const WrittenTable table(kThreeNodes, "id:int64,n:int64");
  table.Write(IntegerRows({"id", "n"}, 50'000, [](int64_t row, size_t column) {
    return column == 0 ? row : row * row * 7919 % 1'000'003;
  }));
  const Rows copies = DataFilesIn(table.folder());
  ASSERT_EQ(copies.size(), 2);
  const std::string good = ReadBytes(copies[0]);
  ASSERT_GT(good.size(), tablets::kBlockBytes);
  EXPECT_EQ(Repair(table), 0);

  FlipByte(copies[0], 10);
  FlipByte(copies[1], good.size() - 1);
  EXPECT_EQ(Repair(table), 2);
  WriteBytes(copies[0], good + "x");
  EXPECT_EQ(Repair(table), 1);
  Wipe(table.folder() + "/c");
  EXPECT_EQ(Repair(table), 1);
  for (const std::string& copy : copies) EXPECT_TRUE(ReadBytes(copy) == good);

  for (const std::string& copy : copies) FlipByte(copy, 10);
  EXPECT_TRUE(Fails(table.editor().Repair(table.context(), {}), Code::kCorrupt, copies[0]));
  EXPECT_EQ(DataFilesIn(table.folder()), copies);
}

}  // namespace
}  // namespace scantoken::test
