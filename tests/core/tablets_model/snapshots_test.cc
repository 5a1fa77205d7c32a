#include <algorithm>
#include <utility>

#include "tests/core/tablets_model/world.h"

namespace scantoken::test {
namespace {

constexpr int kSteps = 25;
constexpr size_t kPlansKept = 4;

struct OldPlan {
  ModelQuery query;
  Tokens tokens;
  int64_t version = 0;
  bool is_latest = false;
  /// What a pinned plan gave when it was new.
  Rows rows;
};

OldPlan MakePlan(Random& random, const World& world) {
  OldPlan plan{.version = world.version(), .is_latest = random.OneIn(2)};
  const bool travels = !plan.is_latest && random.OneIn(2);
  if (travels) plan.version -= random.Below(world.version() - world.oldest_version() + 1);
  plan.query = ModelQuery::Make(random, world.StateAt(plan.version).columns, false);
  Options& options = plan.query.options;
  if (plan.is_latest) options.emplace_back("snapshot", "latest");
  if (travels) options.emplace_back("snapshot", std::to_string(plan.version));
  if (random.OneIn(2)) options.emplace_back("fault_tolerant", "true");
  if (random.OneIn(4)) options.emplace_back("split_size", "1500");
  plan.tokens = world.table().Plan(options, plan.query.filter.text());
  plan.rows = Ok(ReadTokens(plan.tokens, world.table().context()));
  return plan;
}

bool WasRehashed(const State& planned, const State& now) {
  return std::any_of(planned.ranges.begin(), planned.ranges.end(), [&](const ModelRange& old) {
    return std::any_of(now.ranges.begin(), now.ranges.end(), [&](const ModelRange& range) {
      return range.lower < old.upper && old.lower < range.upper && range.buckets != old.buckets;
    });
  });
}

void CheckPinned(const World& world, const OldPlan& plan, const Result<Rows>& rows) {
  if (plan.version < world.oldest_version() && !plan.tokens.empty()) {
    EXPECT_TRUE(Fails(rows, Code::kExpired));
    return;
  }
  EXPECT_EQ(Ok(rows), plan.rows);
  const Records expected = plan.query.Select(world.StateAt(plan.version).All());
  EXPECT_EQ(Sorted(plan.rows), Sorted(plan.query.Texts(expected)));
}

void CheckLatest(const World& world, const OldPlan& plan, const Result<Rows>& rows) {
  const State& planned = world.StateAt(plan.version);
  const State& now = world.state();
  if (!now.HasAll(plan.query.columns) && !plan.tokens.empty()) {
    EXPECT_TRUE(Fails(rows, Code::kStale, "was dropped"));
    return;
  }
  // Whether these matter depends on which tests and ranges were left after pruning.
  if (!now.HasAll(plan.query.filter.columns) && Fails(rows, Code::kStale, "was dropped")) return;
  if (WasRehashed(planned, now) && Fails(rows, Code::kStale, "hash schema")) return;
  Records expected = plan.query.Select(now.All());
  std::erase_if(expected, [&](const Record& record) {
    return std::none_of(planned.ranges.begin(), planned.ranges.end(),
                        [&](const ModelRange& range) { return world.Holds(range, record.key); });
  });
  EXPECT_EQ(Sorted(Ok(rows)), Sorted(plan.query.Texts(expected)));
}

void CheckOldAndNewTokens(Random& random) {
  World world(random);
  world.Write(150);
  std::vector<OldPlan> plans;
  for (int step = 0; step < kSteps && !testing::Test::HasFailure(); ++step) {
    world.ChangeAtRandom();
    if (plans.size() == kPlansKept) plans.erase(plans.begin() + random.Below(kPlansKept));
    plans.push_back(MakePlan(random, world));
    for (const OldPlan& plan : plans) {
      SCOPED_TRACE("in version " + std::to_string(world.version()) + ", a plan of version " +
                   std::to_string(plan.version) + " " + plan.query.Describe());
      const Result<Rows> rows = ReadTokens(plan.tokens, world.table().context());
      plan.is_latest ? CheckLatest(world, plan, rows) : CheckPinned(world, plan, rows);
    }
  }
  const ModelQuery all{world.state().columns};
  EXPECT_EQ(Sorted(world.table().Read()), Sorted(all.Texts(world.state().All())));
}

TEST(TabletsModel, OldAndNewTokensAgreeWithAMapThroughRandomChanges) {
  ForEachSeed(5, CheckOldAndNewTokens);
}

}  // namespace
}  // namespace scantoken::test
