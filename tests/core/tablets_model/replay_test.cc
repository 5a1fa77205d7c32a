#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/base/text.h"
#include "tests/core/tablets_model/world.h"
#include "tests/support/feed.h"

namespace scantoken::test {
namespace {

constexpr int kChangeCount = 25;

struct PastStep {
  std::string start;
  std::string end;
  Rows rows;
};

/// Follows a table in random steps, and keeps a copy of it by applying each change by key.
class Consumer {
 public:
  Consumer(Random& random, World& world)
      : random_(random),
        world_(world),
        query_(ModelQuery::Make(random, world.state().columns, true)),
        first_version_(world.version()),
        feed_(world.table().path(), OptionsWith({}), query_.filter.text()) {
    world.Protect(query_.columns);
    world.Protect(query_.filter.columns);
  }

  [[nodiscard]] const ModelQuery& query() const { return query_; }

  void Restart() {
    feed_.stream = Ok(OpenStream(world_.table().path(), OptionsWith({{"resume", feed_.offset}}),
                                 query_.filter.text()));
  }

  /// False if nothing was new.
  bool Step(const std::string& ceiling = "") {
    Options limits;
    const int64_t most_rows =
        random_.OneIn(4) ? 100'000 : 1 + random_.Below(random_.OneIn(4) ? 4 : 120);
    if (most_rows < 100'000) limits.emplace_back("max_rows", std::to_string(most_rows));
    if (random_.OneIn(5)) limits.emplace_back("max_bytes", std::to_string(1 + random_.Below(9000)));
    if (random_.OneIn(5)) limits.emplace_back("max_files", std::to_string(1 + random_.Below(6)));
    if (!ceiling.empty()) limits.emplace_back("ceiling", ceiling);
    PastStep step{.start = feed_.offset};
    std::set<Key> seen;
    Tokens tokens = feed_.StepTokens(limits);
    // An engine runs the tokens of a step in any order.
    std::reverse(tokens.begin(), tokens.end());
    for (const Token& token : tokens) Append(&step.rows, Apply(token, &seen));
    EXPECT_LE(std::ssize(step.rows), std::max<int64_t>(most_rows, 2));
    step.end = feed_.offset;
    if (step.end == step.start) return false;
    Append(&delivered_, step.rows);
    uncommitted_.push_back(std::move(step));
    return true;
  }

  void Commit() {
    feed_.Commit();
    uncommitted_.clear();
  }

  void Replan() {
    if (uncommitted_.empty()) return;
    const PastStep step = random_.Pick(uncommitted_);
    Tokens tokens = Ok(feed_.Plan(step.start, step.end));
    std::reverse(tokens.begin(), tokens.end());
    EXPECT_EQ(Ok(ReadTokens(tokens, feed_.context)), step.rows);
  }

  /// Reads up to the present, while the table moves on.
  void CatchUp() {
    const std::string ceiling = Ok(feed_.Next());
    const int64_t version = world_.version();
    world_.Write(10);
    while (Step(ceiling) && !testing::Test::HasFailure()) {
    }
    EXPECT_EQ(feed_.offset, ceiling);
    Rows copy;
    for (const auto& [key, row] : copy_) copy.push_back(row);
    EXPECT_EQ(copy, query_.Texts(query_.Select(world_.StateAt(version).All())));

    Records log = world_.StateAt(first_version_).All(first_version_);
    for (int64_t each = first_version_ + 1; each <= version; ++each) {
      const Records& changes = world_.StateAt(each).changes;
      log.insert(log.end(), changes.begin(), changes.end());
    }
    EXPECT_EQ(Sorted(delivered_), Sorted(query_.Texts(query_.Select(log))));
  }

 private:
  [[nodiscard]] Options OptionsWith(Options more) const {
    more.insert(more.end(), query_.options.begin(), query_.options.end());
    more.emplace_back("hold", "consumer");
    if (first_version_ % 2 == 0) more.emplace_back("split_size", "3000");
    return more;
  }

  Rows Apply(const Token& token, std::set<Key>* seen) {
    Rows rows = Ok(ReadTokens({token}, feed_.context));
    EXPECT_GE(token.part().estimate.rows, std::ssize(rows));
    std::set<Key> keys;
    for (const std::string& text : rows) {
      Rows cells = Split(text, '|');
      const std::string change = cells[cells.size() - 2];
      cells.resize(cells.size() - 2);
      const Key key = KeyOf(text);
      keys.insert(key);
      if (change == "insert" || change == "update_after") {
        EXPECT_TRUE(copy_.emplace(key, Join(cells, "|")).second) << text;
      } else {
        EXPECT_EQ(copy_[key], Join(cells, "|")) << text;
        copy_.erase(key);
      }
    }
    for (const Key& key : keys) EXPECT_TRUE(seen->insert(key).second) << "a key is in two tokens";
    return rows;
  }

  Random& random_;
  World& world_;
  ModelQuery query_;
  int64_t first_version_;
  Feed feed_;
  std::map<Key, std::string> copy_;
  Rows delivered_;
  std::vector<PastStep> uncommitted_;
};

void Replay(Random& random) {
  World world(random);
  for (int64_t i = random.Below(4); i > 0; --i) world.Write(300);
  Consumer consumer(random, world);
  SCOPED_TRACE(consumer.query().Describe());
  // Some consumers keep up, and others take many versions in a step.
  const int64_t laziness = random.Pick(std::vector{1, 2, 30});
  for (int i = 0; i < kChangeCount && !testing::Test::HasFailure(); ++i) {
    world.ChangeAtRandom();
    if (random.OneIn(5)) consumer.Restart();
    if (random.OneIn(laziness)) consumer.Step();
    if (random.OneIn(3)) consumer.Replan();
    if (random.OneIn(6)) consumer.Commit();
  }
  consumer.CatchUp();
}

TEST(TabletsModel, ReplayingTheStreamRebuildsTheTable) { ForEachSeed(6, Replay); }

}  // namespace
}  // namespace scantoken::test
