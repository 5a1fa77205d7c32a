// Every change to a `tablets` table, at every fault point, against a model that is spelled out
// here.

#include <nlohmann/json.hpp>

#include "core/io/durable.h"
#include "tests/core/faults/fault_points.h"

namespace scantoken::test {
namespace {

constexpr const char* kAddNode =
    R"({"action": "add-node", "node": {"host": "d", "uri": "/disk/d"}})";
constexpr const char* kRemoveNode = R"({"action": "remove-node", "host": "b"})";

/// What a failure says about the table, and so what its user does next.
enum class Promise {
  /// Nothing changed, unless the outcome is unknown. Repeating it is safe.
  kRepeatableCommit,
  /// The same, but the user looks whether it landed before repeating it.
  kCommit,
  /// It may have taken effect. Repeating it is safe.
  kRepeatable,
  /// It may have taken effect, and the user looks.
  kNone,
};

struct Scenario {
  Promise promise;
  std::function<Status(World&)> work;
  std::function<void(Model&)> effect = [](Model&) {};
  /// Checks more, and is told whether the work was acknowledged.
  std::function<void(World&, bool)> also;
};

/// The number of files in each of the table's folders, and if asked on each node.
std::map<std::string, int> Census(const World& world, bool with_nodes) {
  std::map<std::string, int> counts;
  for (const auto& [path, size] : world.disk().Files()) {
    if (path.starts_with(kTablePath)) {
      ++counts[path.substr(0, path.rfind('/'))];
    } else if (with_nodes) {
      ++counts[path.substr(0, std::string_view("/disk/a").size())];
    }
  }
  return counts;
}

/// Its parameter says whether the table has replicas.
class Faults : public testing::TestWithParam<bool> {
 protected:
  /// Three runs in the first tablet, so that one more makes a commit merge them.
  void Fill() {
    Ok(start_.Create(GetParam()));
    Ok(start_.Write(R"([[1,"a"],[2,"b"],[11,"k"]])"));
    Ok(start_.Write(R"([[2,"B"]])", "upsert"));
    Ok(start_.Expire());
    Ok(start_.Write(R"([[3,"c"]])"));
    before_.snapshots = {{3, {"11|k", "1|a", "2|B"}}, {4, {"11|k", "1|a", "2|B", "3|c"}}};
  }

  void Hold(const std::string& name, int64_t version) {
    Ok(Ok(start_.Editor())->Hold(start_.context(), name, {{"snapshot", std::to_string(version)}}));
    before_.holds[name] = version;
  }

  void Try(Scenario scenario) {
    scenario_ = std::move(scenario);
    after_ = before_;
    scenario_.effect(after_);
    start_.disk().SyncAll();
    ASSERT_EQ(start_.Observe(), before_);
    AtEveryFaultPoint(start_, scenario_.work,
                      [&](World& world, const Ending& ending) { Check(world, ending); });
  }

  /// For a stage that some work frees: committing it is STALE, or else gives all of its rows.
  static void ExpectStaleOrWhole(World& world, bool must_be_stale) {
    Rows rows = Ok(world.Read());
    const Status committed = world.Commit({world.notes["doomed"]}).status();
    if (must_be_stale || !committed.ok()) {
      EXPECT_TRUE(Fails(committed, Code::kStale));
    } else {
      Append(&rows, {"7|g", "17|q"});
    }
    EXPECT_EQ(Ok(world.Read()), Sorted(rows));
  }

  World start_;
  Model before_;

 private:
  [[nodiscard]] bool IsCommit() const {
    return scenario_.promise == Promise::kRepeatableCommit || scenario_.promise == Promise::kCommit;
  }

  void Check(World& world, const Ending& ending) {
    const bool is_done = ending.status.ok();
    const bool is_refused = !is_done && IsCommit() && !ending.was_killed &&
                            CodeOf(ending.status) != Code::kOutcomeUnknown;
    const auto expect_old_or_new = [&](World& now) {
      const Model seen = now.Observe();
      EXPECT_EQ(seen, is_done || (!is_refused && seen == after_) ? after_ : before_);
      if (scenario_.also) {
        World copy = now.Copy();
        scenario_.also(copy, is_done);
      }
      return seen == after_;
    };
    AfterEachPowerCut(world, expect_old_or_new);
    if (ending.was_killed) {
      World restarted = world.With(world.disk().AfterPowerCut());
      GoOn(restarted, expect_old_or_new(restarted));
    }
    GoOn(world, expect_old_or_new(world));
  }

  /// Does the work again if need be, which must leave it done once and for good.
  void GoOn(World& world, bool has_landed) {
    const bool is_repeatable = scenario_.promise == Promise::kRepeatableCommit ||
                               scenario_.promise == Promise::kRepeatable;
    if (is_repeatable || !has_landed) {
      Ok(scenario_.work(world));
    } else if (IsCommit()) {
      Ok(world.Read());  // A version that anyone has read must stay.
    }
    if (is_repeatable || !has_landed || IsCommit()) {
      AfterEachPowerCut(world, [&](World& now) {
        EXPECT_EQ(now.Observe(), after_) << "after going on";
        if (scenario_.also) scenario_.also(now, true);
      });
    }
    ExpectUsableAndTidy(world);
  }

  void ExpectUsableAndTidy(World& world) {
    if (after_.snapshots.empty()) Ok(world.Create(GetParam()));
    Rows rows = after_.snapshots.empty() ? Rows() : after_.rows();
    Ok(world.Write(R"([[0,"z"]])"));
    rows.emplace_back("0|z");
    Ok(world.Compact());
    world.disk().Age(std::chrono::days(2));
    Ok(world.Expire());
    EXPECT_EQ(Ok(world.With(world.disk().AfterPowerCut()).Read()), Sorted(rows));
    // A new table knows nothing of what an interrupted drop left on the nodes.
    const auto census = Census(world, /*with_nodes=*/!after_.snapshots.empty());
    if (!tidy_) tidy_ = census;  // The first run has no fault.
    EXPECT_EQ(census, *tidy_) << "litter was left";
  }

  Scenario scenario_;
  Model after_;
  std::optional<std::map<std::string, int>> tidy_;
};

TEST_P(Faults, Create) {
  Try({Promise::kNone, [](World& world) { return world.Create(GetParam()); },
       [](Model& model) { model.Commit({}); }});
}

TEST_P(Faults, WriteThatSpills) {
  Fill();
  Try({Promise::kRepeatableCommit,
       [](World& world) -> Status {
         if (!world.notes.contains("stage")) {
           STK_ASSIGN(std::string stage, world.Stage({R"([[15,"o"],[4,"d"]])", R"([[12,"l"]])"},
                                                     {{"buffer_size", "1"}}));
           world.notes["stage"] = std::move(stage);
           EXPECT_GT(world.faults().count(Op::kCreate, ".spill"), 0);
         }
         return world.Commit({world.notes["stage"]}).status();
       },
       [](Model& model) { model.Commit({"1|a", "2|B", "3|c", "4|d", "11|k", "12|l", "15|o"}); }});
}

TEST_P(Faults, CommitThatFillsInColumnsAndMerges) {
  Fill();
  const Rows stages{Ok(start_.Stage({R"([[1],[4]])"}, {{"mode", "upsert"}}, "id:int64")),
                    Ok(start_.Stage({R"([[3,"C"]])"}, {{"mode", "update"}})),
                    Ok(start_.Stage({R"([[11]])"}, {{"mode", "delete"}}, "id:int64"))};
  Try({Promise::kRepeatableCommit, [&](World& world) { return world.Commit(stages).status(); },
       [](Model& model) { model.Commit({"1|a", "2|B", "3|C", "4|null"}); }});
}

TEST_P(Faults, OverwriteWhoseStageIsLostAndWrittenAgain) {
  Fill();
  Try({Promise::kRepeatableCommit,
       [](World& world) -> Status {
         STK_ASSIGN(const std::string stage, world.Stage({R"([[5,"e"]])"}));
         return world.Commit({stage}, {"writer", 1, true}).status();
       },
       [](Model& model) { model.Commit({"5|e"}); }});
}

TEST_P(Faults, WriteWhereAnEmptyFolderWasLost) {
  Ok(start_.Create(GetParam()));
  before_.Commit({});
  for (const char* folder : {"/disk/a", "/disk/table/data", "/disk/table/_tablets/leases"}) {
    Ok(RemoveTree(start_.disk(), Ok(Uri::Parse(folder))));
  }
  Try({Promise::kRepeatableCommit,
       [](World& world) -> Status {
         STK_ASSIGN(const std::string stage, world.Stage({R"([[5,"e"]])"}));
         return world.Commit({stage}, {"writer", 1}).status();
       },
       [](Model& model) { model.Commit({"5|e"}); }});
}

TEST_P(Faults, CommitOfAStageWhoseTabletHasMoved) {
  Fill();
  const std::string stage = Ok(start_.Stage({R"([[15,"o"]])"}));
  Ok(start_.Alter(GetParam() ? kRemoveNode : kAddNode));
  before_.Commit(before_.rows());
  Try({Promise::kRepeatableCommit, [&](World& world) { return world.Commit({stage}).status(); },
       [](Model& model) { model.Commit({"1|a", "2|B", "3|c", "11|k", "15|o"}); }});
}

TEST_P(Faults, Delete) {
  Fill();
  Try({Promise::kRepeatableCommit,
       [](World& world) -> Status {
         STK_ASSIGN(const auto editor, world.Editor());
         return editor->Delete(world.context(), Where("v IN ('a', 'k')"), {"writer", 1}).status();
       },
       [](Model& model) { model.Commit({"2|B", "3|c"}); }});
}

TEST_P(Faults, Abort) {
  Fill();
  start_.notes["doomed"] = Ok(start_.Stage({R"([[7,"g"],[17,"q"]])"}));
  Try({.promise = Promise::kRepeatable,
       .work = [](World& world) -> Status {
         STK_ASSIGN(const auto editor, world.Editor());
         return editor->Abort(world.context(), {world.notes["doomed"]});
       },
       .also = ExpectStaleOrWhole});
}

TEST_P(Faults, AlterThatSplitsAndDrops) {
  Fill();
  Try({Promise::kCommit,
       [](World& world) {
         return world.Alter(R"([{"action": "split-tablet", "id": 0, "at": [2]},
                                {"action": "drop-range", "range": {"lower": [10]}},
                                {"action": "rename-column", "name": "v", "new_name": "w"},
                                {"action": "rename-column", "name": "w", "new_name": "v"}])");
       },
       [](Model& model) { model.Commit({"1|a", "2|B", "3|c"}); }});
}

TEST_P(Faults, AlterThatMovesReplicas) {
  Fill();
  Try({Promise::kCommit,
       [](World& world) { return world.Alter(GetParam() ? kRemoveNode : kAddNode); },
       [](Model& model) { model.Commit(model.rows()); }});
}

TEST_P(Faults, Compact) {
  Fill();
  Try({Promise::kRepeatableCommit, [](World& world) { return world.Compact(); },
       [](Model& model) { model.Commit(model.rows()); }});
}

TEST_P(Faults, Repair) {
  Fill();
  // With replicas, a file is cut short and a node is wiped. Without, a first node has taken over,
  // and a file that older versions read from the table's own folder is cut short.
  if (!GetParam()) {
    Ok(start_.Alter(kAddNode));
    before_.Commit(before_.rows());
  }
  const auto files = start_.disk().Files();
  const std::string& victim =
      files.lower_bound(GetParam() ? "/disk/a/" : "/disk/table/data/")->first;
  Ok(ReplaceFile(start_.disk(), Ok(Uri::Parse(victim)), "PAR1"));
  Ok(RemoveTree(start_.disk(), Ok(Uri::Parse("/disk/c"))));
  before_.needs_repair = true;
  Try({Promise::kRepeatable, [](World& world) { return world.Repair().status(); },
       [](Model& model) { model.needs_repair = false; }});
}

TEST_P(Faults, Expire) {
  Fill();
  Ok(start_.Compact());
  before_.Commit(before_.rows());
  start_.notes["doomed"] = Ok(start_.Stage({R"([[7,"g"],[17,"q"]])"}, {{"lease", "0s"}}));
  Try({Promise::kRepeatable, [](World& world) { return world.Expire().status(); },
       [](Model& model) { model.ExpireBefore(5); }, ExpectStaleOrWhole});
}

TEST_P(Faults, ExpireBesideAHoldAndALease) {
  Fill();
  Hold("h", 4);
  Ok(start_.Compact());
  before_.Commit(before_.rows());
  const std::string stage = Ok(start_.Stage({R"([[5,"e"]])"}));
  Try({Promise::kRepeatable, [](World& world) { return world.Expire().status(); },
       [](Model& model) { model.ExpireBefore(4); },
       [&](World& world, bool) {
         Ok(world.Commit({stage}));
         EXPECT_EQ(Ok(world.Read()), Sorted({"1|a", "2|B", "3|c", "5|e", "11|k"}));
       }});
}

TEST_P(Faults, Hold) {
  Fill();
  // With replicas it moves a hold, and without it makes the table's first.
  if (GetParam()) Hold("h", 4);
  Try({Promise::kRepeatable,
       [](World& world) -> Status {
         STK_ASSIGN(const auto editor, world.Editor());
         return editor->Hold(world.context(), "h", {{"snapshot", "3"}}).status();
       },
       [](Model& model) { model.holds["h"] = 3; }});
}

TEST_P(Faults, ReleaseHold) {
  Fill();
  Hold("h", 3);
  Try({Promise::kNone,
       [](World& world) -> Status {
         STK_ASSIGN(const auto editor, world.Editor());
         return editor->ReleaseHold(world.context(), "h");
       },
       [](Model& model) { model.holds.clear(); }});
}

TEST_P(Faults, Drop) {
  Fill();
  Try({Promise::kNone,
       [](World& world) -> Status {
         STK_ASSIGN(const auto editor, world.Editor());
         return editor->Drop(world.context());
       },
       [](Model& model) { model = {}; },
       [](World& world, bool is_done) {
         if (is_done) {
           EXPECT_EQ(world.disk().Files(), (std::map<std::string, int64_t>()));
         }
         if (CodeOf(world.Read().status()) == Code::kNotFound) Ok(world.Create(GetParam()));
       }});
}

INSTANTIATE_TEST_SUITE_P(, Faults, testing::Bool(),
                         [](const auto& info) { return info.param ? "Replicas" : "Plain"; });

}  // namespace
}  // namespace scantoken::test
