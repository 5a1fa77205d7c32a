#include <nlohmann/json.hpp>
#include <optional>

#include "core/io/durable.h"
#include "tests/core/tablets_write/writing.h"

namespace scantoken::test {
namespace {

/// Some work on a table, and the rows that it leaves.
struct Scenario {
  std::function<void(const WrittenTable&)> prepare;
  std::function<Status(const WrittenTable&)> run;
  Rows after;
};

const Rows kBefore{"1|a", "2|B", "3|c"};

void CopyTree(const Uri& from, const Uri& to) {
  const std::shared_ptr<FileSystem> fs = LocalFileSystem();
  for (const FileInfo& entry : Ok(fs->List(from))) {
    if (entry.is_directory) {
      Ok(fs->MakeDirectory(to.Child(entry.name)));
      CopyTree(from.Child(entry.name), to.Child(entry.name));
    } else {
      WriteBytes(to.Child(entry.name).path(), ReadBytes(from.Child(entry.name).path()));
    }
  }
}

void CheckAftermath(const WrittenTable& table, const Scenario& scenario, const Status& outcome) {
  const Rows rows = table.Contents();
  if (outcome.ok()) {
    EXPECT_EQ(rows, scenario.after) << "an acknowledged change was lost";
  } else if (rows != kBefore) {
    EXPECT_EQ(CodeOf(outcome), Code::kOutcomeUnknown) << outcome;
    EXPECT_EQ(rows, scenario.after);
  }
  const Json history = Ok(table.editor().History(table.context()));
  for (const Json& snapshot : history["snapshots"]) {
    EXPECT_EQ(table.Read({{"snapshot", snapshot["version"].dump()}}).size(), snapshot["rows"]);
  }
  Ok(scenario.run(table));
  table.Expire();
  EXPECT_EQ(table.Contents(), scenario.after);
  EXPECT_EQ(Ok(table.editor().Repair(table.context(), {}))["replicas_repaired"], 0);
}

/// Disturbs each change that the scenario makes to the disk in turn, in each way, cuts the power,
/// and then sees that the table is whole and that the work can be done again.
void TryEveryFault(const Scenario& scenario) {
  const WrittenTable table(kThreeNodes);
  table.Write(Pairs(R"([[1,"a"],[2,"b"]])"));
  table.Write(Pairs(R"([[2,"B"]])"), "upsert");
  table.Write(Pairs(R"([[3,"c"]])"));
  if (scenario.prepare) scenario.prepare(table);
  const TempDir saved;
  const Uri folder = Ok(Uri::Parse(table.folder()));
  CopyTree(folder, Ok(Uri::Parse(saved.path())));
  int points = 0;
  for (const auto& [fault, keeps_names] : {std::pair(Fault::kFail, false),
                                           {Fault::kCutShort, true},
                                           {Fault::kCrash, false},
                                           {Fault::kCrash, true}}) {
    bool fired = true;
    for (int64_t nth = 1; fired && !testing::Test::HasFailure(); ++nth, ++points) {
      SCOPED_TRACE(testing::Message() << "change " << nth << ", fault " << static_cast<int>(fault)
                                      << ", keeping names " << keeps_names);
      table.disk().FailNth(nth, fault);
      const Status outcome = scenario.run(table);
      fired = table.disk().fired();
      table.disk().PowerCut(keeps_names);
      CheckAftermath(table, scenario, outcome);
      table.disk().PowerCut();
      Ok(RemoveTree(*LocalFileSystem(), folder));
      Ok(LocalFileSystem()->MakeDirectory(folder));
      CopyTree(Ok(Uri::Parse(saved.path())), folder);
    }
  }
  EXPECT_GT(points, 20);
  testing::Test::RecordProperty("fault_points", points);
}

TEST(Faults, InAWriteThatSpillsMergesAndCompacts) {
  TryEveryFault({.run = [](const WrittenTable& table) -> Status {
                   const Context watched = table.watched();
                   STK_ASSIGN(
                       const std::string stage,
                       table.TryStage({Pairs(R"([[4,"d"]])"), Pairs(R"([[1,"A"]])")},
                                      {{"mode", "upsert"}, {"buffer_size", "1KiB"}}, &watched));
                   return table.Commit({stage}, {"writer", 1}).status();
                 },
                 .after = {"1|A", "2|B", "3|c", "4|d"}});
}

TEST(Faults, InACommitThatIsThenRepeatedWithTheSameStage) {
  std::string stage;
  TryEveryFault({[&](const WrittenTable& table) { stage = table.Stage(Pairs(R"([[4,"d"]])")); },
                 [&](const WrittenTable& table) { return table.Commit({stage}).status(); },
                 {"1|a", "2|B", "3|c", "4|d"}});
}

TEST(Faults, InACompaction) {
  TryEveryFault({nullptr,
                 [](const WrittenTable& table) {
                   return table.editor().Compact(table.watched(), {}).status();
                 },
                 kBefore});
}

TEST(Faults, InRemovingANode) {
  TryEveryFault({[](const WrittenTable& table) { table.ForgetHistory(); },
                 [](const WrittenTable& table) {
                   if (table.Head()->definition().nodes.size() == 2) return Status::OK();
                   return table.TryAlter(R"({"action": "remove-node", "host": "a"})").status();
                 },
                 kBefore});
}

TEST(Faults, InARepair) {
  TryEveryFault({[](const WrittenTable& table) {
                   FlipByte(DataFilesIn(table.folder() + "/a")[0], 9);
                   std::remove(DataFilesIn(table.folder() + "/c")[1].c_str());
                 },
                 [](const WrittenTable& table) {
                   return table.editor().Repair(table.watched(), {}).status();
                 },
                 kBefore});
}

TEST(Faults, InAnExpiry) {
  TryEveryFault({[](const WrittenTable& table) {
                   Ok(table.editor().Compact(table.context(), {}));
                   Ok(table.TryStage({Ids(7, 8)}, {{"lease", "0s"}}));
                 },
                 [](const WrittenTable& table) {
                   return table.editor().Expire(table.watched(), {{"older_than", "0s"}}).status();
                 },
                 kBefore});
}

TEST(Faults, AFullDiskFailsAWriteWithoutLitterAndStillLetsOrphansBeSwept) {
  const WrittenTable table;
  table.Write(Ids(0, 1));
  const Rows files = table.Files("data");
  Ok(table.TryStage({Ids(1, 2)}, {{"lease", "0s"}}));
  table.disk().SetHook([](Op op, const Uri&) {
    return op == Op::kAppend ? Error(Code::kIo, "No space left on device") : Status::OK();
  });
  EXPECT_TRUE(Fails(table.TryWrite(Ids(2, 3)), Code::kIo, "No space"));
  EXPECT_EQ(Ok(table.editor().Expire(table.watched(), {}))["files_removed"], 1);
  EXPECT_EQ(table.Files("data"), files);
}

TEST(Faults, ARepeatIsAcknowledgedOnlyOnceTheFirstCommitIsDurable) {
  const WrittenTable table;
  const std::string stage = table.Stage(Ids(0, 1));
  table.disk().SetHook([](Op op, const Uri& uri) {
    return op == Op::kSyncDirectory && uri.name() == "roots" ? Error(Code::kIo, "no")
                                                             : Status::OK();
  });
  EXPECT_TRUE(Fails(table.Commit({stage}), Code::kOutcomeUnknown));
  EXPECT_TRUE(Fails(table.Commit({stage}), Code::kOutcomeUnknown));
  table.disk().Reset();
  Ok(table.editor().Abort(table.context(), {stage}));
  EXPECT_TRUE(Ok(table.Commit({stage})).repeated);
  table.disk().PowerCut();
  EXPECT_EQ(table.Contents(), Rows{"0|null"});
}

TEST(Faults, ACancelledCommitChangesNothingAndItsStageStaysGood) {
  const WrittenTable table;
  const std::string stage = table.Stage(Ids(0, 1));
  const Context context{table.watched().environment, Cancel::New()};
  table.BeforePublishing([&] { context.cancel.Request(); });
  EXPECT_TRUE(Fails(table.editor().Commit(context, {stage}, {}), Code::kCancelled));
  EXPECT_EQ(Ok(table.Commit({stage})).version, 2);
}

}  // namespace
}  // namespace scantoken::test
