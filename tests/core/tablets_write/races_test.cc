#include <future>
#include <nlohmann/json.hpp>

#include "core/tablets/store/draft.h"
#include "core/tablets/store/holds.h"
#include "tests/core/tablets_write/writing.h"

namespace scantoken::test {
namespace {

constexpr const char* kTwoRanges = R"("range": {"bounds": [{"upper": [10]}, {"lower": [10]}]})";
constexpr const char* kDropUpper = R"({"action": "drop-range", "range": {"lower": [10]}})";

TEST(Stage, SurvivesASplitACompactionARenameAndANewColumn) {
  const WrittenTable table;
  table.Write(Pairs(R"([[1,"a"],[5,"e"]])"));
  table.Write(Pairs(R"([[9,"i"]])"));
  const std::string stage = table.Stage(Pairs(R"([[9,"I"],[2,"B"],[7,"G"]])"), "upsert");
  table.SplitTablet(0, "[6]");
  table.Alter(R"([{"action": "rename-column", "name": "v", "new_name": "w"},
                  {"action": "add-column", "name": "v", "type": "int64"}])");
  table.Write(MakeBatch("id:int64,v:int64", "[[9,90]]"), "update");
  table.ForgetHistory();
  Ok(table.Commit({stage}));
  EXPECT_EQ(table.Contents(), (Rows{"1|a|null", "2|B|null", "5|e|null", "7|G|null", "9|I|90"}));
  EXPECT_EQ(table.Tablets()[0].live_rows(), 3);
}

TEST(Stage, IsStaleAfterAnAlterThatItsRowsCannotFollow) {
  const std::string hash = R"("hash": [{"columns": ["id"], "buckets": 2}], )";
  for (const std::string& changes : Rows{
           R"([{"action": "drop-column", "name": "v"},
               {"action": "add-column", "name": "v", "type": "string"}])",
           kDropUpper,
           std::string("[") + kDropUpper +
               R"(, {"action": "add-range", "range": {"lower": [12]}}])",
           std::string("[") + kDropUpper + R"(, {"action": "add-range", "range": {"lower": [10],
               "hash": [{"columns": ["id"], "buckets": 2, "seed": 1}]}}])"}) {
    const WrittenTable table(hash + kTwoRanges);
    const std::string stage = table.Stage(Pairs(R"([[1,"a"],[11,"k"],[12,"l"]])"));
    table.Alter(changes);
    EXPECT_TRUE(Fails(table.Commit({stage}), Code::kStale, "dropped")) << changes;
    EXPECT_EQ(table.Contents(), Rows());
  }
}

TEST(Stage, SurvivesDroppingAColumnOrRangeThatItDoesNotUse) {
  const WrittenTable table(kTwoRanges);
  const std::string stage = table.Stage(Ids(0, 2));
  table.Alter(kDropUpper);
  table.Alter(R"({"action": "drop-column", "name": "v"})");
  Ok(table.Commit({stage}));
  EXPECT_EQ(table.Contents(), IdRows(0, 2));
}

TEST(Stage, FollowsItsTabletToAnotherNode) {
  const WrittenTable table(kThreeNodes);
  const std::string stage = table.Stage(Pairs(R"([[1,"a"]])"));
  table.Alter(R"({"action": "remove-node", "host": "a"})");
  Ok(table.Commit({stage}));
  table.Expire();
  EXPECT_EQ(DataFilesIn(table.folder() + "/a"), Rows());
  EXPECT_EQ(Ok(table.editor().Repair(table.context(), {})).dump(),
            R"({"files_checked":1,"replicas_checked":2,"replicas_repaired":0})");
}

TEST(Stage, AWriterOutlivesTheSnapshotThatItBeganOn) {
  const WrittenTable table(kTwoRanges);
  table.Write(Pairs(R"([[0,"z"]])"));
  const auto writer = Ok(table.editor().NewWriter(table.context(), {}));
  table.Write(Pairs(R"([[1,"a"]])"));
  table.ForgetHistory();
  Ok(writer->Write(Pairs(R"([[2,"b"],[11,"k"]])")));
  Ok(table.Commit({Ok(writer->Stage())}));
  EXPECT_EQ(table.Contents(), (Rows{"0|z", "11|k", "1|a", "2|b"}));
}

TEST(LostRace, ResolvesKeysAgainstTheWinner) {
  const WrittenTable table("", "id:int64,a:int64,b:int64");
  table.Write(MakeBatch("id:int64,a:int64,b:int64", "[[1,0,0]]"));
  table.BeforePublishing(
      [&] { table.Write(MakeBatch("id:int64,b:int64", "[[1,2],[2,2]]"), "upsert"); });
  EXPECT_EQ(Ok(table.TryWrite(MakeBatch("id:int64,a:int64", "[[1,1],[2,1]]"), "upsert")).version,
            4);
  EXPECT_EQ(table.Contents(), (Rows{"1|1|2", "2|1|2"}));

  table.BeforePublishing([&] { table.Write(Ids(3, 4)); });
  EXPECT_TRUE(Fails(table.TryWrite(Ids(3, 5)), Code::kAlreadyExists, "(3)"));

  table.BeforePublishing(
      [&] { table.Write(MakeBatch("id:int64,a:int64", "[[1,5],[3,1]]"), "update"); });
  Ok(table.editor().Delete(table.watched(), Where("a = 1"), {}));
  EXPECT_EQ(table.Contents(), Rows{"1|5|2"});
}

TEST(LostRace, AWriteAndACompactionEqualTheirSerialExecutionEitherWay) {
  const WrittenTable table(kTwoRanges);
  table.Write(Pairs(R"([[1,"a"],[11,"k"]])"));
  table.Write(Pairs(R"([[2,"b"],[12,"l"]])"));
  table.BeforePublishing([&] {
    table.Delete("id = 1");
    table.Write(Pairs(R"([[3,"c"]])"));
    table.Expire();
  });
  EXPECT_EQ(Ok(table.editor().Compact(table.watched(), {}))["tablets_compacted"], 2);
  EXPECT_EQ(table.disk().count(Op::kCreate, "/data/"), 3) << "the untouched tablet is done once";
  EXPECT_EQ(table.Contents(), (Rows{"11|k", "12|l", "2|b", "3|c"}));

  table.Write(Pairs(R"([[4,"d"]])"));
  table.BeforePublishing([&] { table.ForgetHistory(); });
  Ok(table.TryWrite(Pairs(R"([[2,"B"],[4,"D"]])"), "upsert"));
  EXPECT_EQ(table.Contents(), (Rows{"11|k", "12|l", "2|B", "3|c", "4|D"}));
}

TEST(LostRace, ACommitWhoseInputsAreSweptAsItReadsThemStartsOver) {
  const WrittenTable table("", "id:int64,n:int64");
  table.Write(Numbers(0, 1000));
  table.Write(Numbers(1000, 1));
  const std::string stage = table.Stage(Numbers(501, 1, 7), "upsert");
  table.disk().Before(Op::kOpen, "/data/", [&] { table.ForgetHistory(); });
  EXPECT_EQ(Ok(table.Commit({stage})).rows_updated, 1);
  EXPECT_EQ(table.Read({}, "id = 501"), Rows{"501|7"});
}

TEST(LostRace, ACommitThatAlwaysLosesTakesTheLockAndWins) {
  const WrittenTable table;
  int64_t rivals = 0;
  bool is_publishing = false;
  table.disk().SetHook([&](Op op, const Uri& uri) {
    if (op == Op::kSyncDirectory && uri.name() == "segments") is_publishing = true;
    if (op == Op::kLock && std::exchange(is_publishing, false)) {
      ++rivals;
      table.Write(Ids(rivals, rivals + 1));
    }
    return Status::OK();
  });
  Ok(table.TryWrite(Ids(0, 1)));
  EXPECT_EQ(rivals, 2);
  EXPECT_EQ(table.Contents().size(), 3);
}

TEST(Versions, ASlowWriterNeverPublishesOneThatHasExpired) {
  const WrittenTable table;
  table.BeforePublishing([&] {
    for (int64_t id = 1; id <= 3; ++id) table.Write(Ids(id, id + 1));
    table.Expire();
  });
  EXPECT_EQ(Ok(table.TryWrite(Ids(0, 1))).version, 5);
  EXPECT_EQ(table.Files("_tablets/roots").size(), 2);
  EXPECT_EQ(table.Contents().size(), 4);
}

TEST(Versions, TimesGoOnFromAParentThatLiesInTheFuture) {
  const WrittenTable table;
  const int64_t future = tablets::Now() + 3'600'000'000;
  tablets::Draft draft(table.context(), table.Head());
  draft.root().time = future;
  Ok(draft.Publish({}, false));
  table.Write(Ids(0, 1));
  EXPECT_EQ(table.Head()->root().time, future + 2);
}

TEST(Repeats, AnEpochIsCommittedOnceEvenAfterExpiryOrInARace) {
  const WrittenTable table;
  const auto commit = [&](int64_t id, const std::string& writer, int64_t epoch) {
    return Ok(table.Commit({table.Stage(Ids(id, id + 1))}, {writer, epoch}));
  };
  const int64_t version = commit(1, "w", 5).version;
  EXPECT_FALSE(commit(2, "other", 5).repeated);
  table.ForgetHistory();
  EXPECT_TRUE(commit(3, "w", 4).repeated);
  EXPECT_EQ(commit(3, "w", 5).version, version);
  EXPECT_TRUE(Ok(table.editor().Delete(table.context(), {}, {"w", 5})).repeated);
  table.BeforePublishing([&] { commit(4, "w", 6); });
  EXPECT_TRUE(commit(5, "w", 6).repeated);
  EXPECT_EQ(table.Contents(), (Rows{"1|null", "2|null", "4|null"}));
}

TEST(Repeats, AStageIsCommittedOnceWithoutAWriterId) {
  const WrittenTable table;
  const std::string stage = table.Stage(Pairs(R"([[1,"old"]])"), "upsert");
  table.BeforePublishing([&] { EXPECT_FALSE(Ok(table.Commit({stage})).repeated); });
  EXPECT_TRUE(Ok(table.Commit({stage})).repeated);
  table.Write(Pairs(R"([[1,"new"]])"), "upsert");
  table.ForgetHistory();
  EXPECT_EQ(Ok(table.Commit({stage})).version, 2);
  EXPECT_TRUE(Fails(table.Commit({table.Stage(Ids(2, 3)), stage}), Code::kInvalidArgument,
                    "stage 2 was committed before"));
  EXPECT_EQ(table.Contents(), Rows{"1|new"});
}

TEST(Abort, FreesAStageButNeverHarmsACommittedOne) {
  const WrittenTable table;
  const std::string kept = table.Stage(Ids(1, 2));
  const std::string aborted = table.Stage(Ids(2, 3));
  // As after a crash between publishing and tidying up.
  table.disk().SetHook([](Op op, const Uri&) {
    return op == Op::kRemove ? Error(Code::kIo, "refused") : Status::OK();
  });
  Ok(table.Commit({kept}));
  table.disk().Reset();
  table.BeforePublishing([&] { Ok(table.editor().Abort(table.context(), {kept, aborted})); });
  EXPECT_TRUE(Fails(table.Commit({aborted}), Code::kStale, "aborted"));
  Ok(table.editor().Abort(table.context(), {aborted}));
  EXPECT_EQ(table.Files("data").size(), 1);
  EXPECT_EQ(table.Contents(), Rows{"1|null"});
}

TEST(Sweep, SparesLeasedStagesAndTheFilesOfACommitInProgress) {
  const WrittenTable table;
  table.Write(Pairs(R"([[1,"a"]])"));
  const std::string stage = table.Stage(Ids(1, 3), "upsert");
  table.Expire();
  table.BeforePublishing([&] { table.Expire(); });
  Ok(table.Commit({stage}));
  EXPECT_EQ(table.disk().count(Op::kCreate, "segments"), 1);
  EXPECT_EQ(table.Contents(), (Rows{"1|a", "2|null"}));
}

TEST(Sweep, ACommitThatRacesItIsStaleOrWhollyReadable) {
  const WrittenTable table;
  const std::string loser = Ok(table.TryStage({Ids(1, 2)}, {{"lease", "0s"}}));
  table.BeforePublishing([&] { table.Expire(); });
  EXPECT_TRUE(Fails(table.Commit({loser}), Code::kStale, "swept"));
  EXPECT_EQ(table.Files("data"), Rows());

  // Here the sweep has listed the stage's file as named by no version.
  const std::string winner = Ok(table.TryStage({Ids(2, 3)}, {{"lease", "0s"}}));
  table.BeforePublishing([&] { Ok(table.editor().Commit(table.context(), {winner}, {})); });
  Ok(table.editor().Expire(table.watched(), {{"older_than", "0s"}}));
  EXPECT_EQ(table.Contents(), Rows{"2|null"});
}

TEST(Sweep, WaitsForACommitThatHasSeenItsLease) {
  const WrittenTable table;
  const std::string stage = Ok(table.TryStage({Ids(1, 2)}, {{"lease", "0s"}}));
  std::future<void> sweep;
  table.disk().Before(Op::kLink, "roots", [&] {
    sweep = std::async(std::launch::async, [&] { table.Expire(); });
    EXPECT_EQ(sweep.wait_for(std::chrono::milliseconds(200)), std::future_status::timeout);
  });
  Ok(table.Commit({stage}));
  sweep.get();
  EXPECT_EQ(table.Contents(), Rows{"1|null"});
}

TEST(Sweep, AWriterWhoseLeaseWasSweptCannotStage) {
  const WrittenTable table;
  const auto writer = Ok(table.editor().NewWriter(table.context(), {.lease = {}}));
  Ok(writer->Write(Ids(1, 2)));
  table.Expire();
  EXPECT_TRUE(Fails(writer->Stage(), Code::kStale, "swept"));
}

TEST(Holds, SerializeWithExpiryEitherWay) {
  const WrittenTable table;
  for (int64_t id = 0; id < 3; ++id) table.Write(Ids(id, id + 1));
  table.BeforePublishing(
      [&] { Ok(table.editor().Hold(table.context(), "h", {{"snapshot", "3"}})); });
  EXPECT_EQ(Ok(table.editor().Expire(table.watched(), {{"older_than", "0s"}}))["oldest_version"],
            3);
  EXPECT_EQ(table.Read({{"snapshot", "3"}}).size(), 2);

  Ok(table.editor().ReleaseHold(table.context(), "h"));
  table.BeforePublishing([&] { table.Expire(); });
  EXPECT_TRUE(
      Fails(table.editor().Hold(table.watched(), "h", {{"snapshot", "3"}}), Code::kExpired));
}

TEST(Head, IsFoundWhileExpiryRemovesTheRootsBeingProbed) {
  const WrittenTable table;
  table.disk().Before(Op::kStat, "roots", [&] {
    for (int64_t id = 0; id < 5; ++id) table.Write(Ids(id, id + 1));
    table.Expire();
  });
  EXPECT_EQ(Ok(tablets::ReadHead(table.watched(), table.uri())).version, 6);
}

}  // namespace
}  // namespace scantoken::test
