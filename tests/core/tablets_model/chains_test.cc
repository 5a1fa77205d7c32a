#include <algorithm>
#include <set>
#include <utility>

#include "tests/core/tablets_model/world.h"
#include "tests/support/feed.h"

namespace scantoken::test {
namespace {

constexpr int kOperations = 40;

/// A token that is still to be read, and the rows that it owes, in order and before any limit.
struct Task {
  Token token;
  Records owed;
  std::optional<int64_t> limit;
  bool is_latest = false;

  [[nodiscard]] Records Visible() const {
    return {owed.begin(), owed.begin() + std::min(limit.value_or(INT64_MAX), std::ssize(owed))};
  }
};

/// Splits, narrows, reads and resumes tokens at random while their table changes.
class Chains {
 public:
  Chains(Random& random, World& world, ModelQuery query, bool of_changes)
      : random_(random), world_(world), query_(std::move(query)), of_changes_(of_changes) {}

  /// Finds out which of `owed` each token has: all of a key's rows must be in just one.
  std::vector<Task> Deal(const Tokens& tokens, const Records& owed, bool is_latest) {
    std::vector<Task> tasks;
    size_t dealt = 0;
    std::set<Key> seen;
    for (const Token& token : tokens) {
      const Rows rows = Read(token);
      std::set<Key> keys;
      for (const std::string& row : rows) keys.insert(KeyOf(row));
      for (const Key& key : keys) EXPECT_TRUE(seen.insert(key).second);
      Task task{token, owed, std::nullopt, is_latest};
      std::erase_if(task.owed, [&](const Record& record) { return !keys.contains(record.key); });
      EXPECT_EQ(rows, query_.Texts(task.owed));
      dealt += task.owed.size();
      tasks.push_back(std::move(task));
    }
    EXPECT_EQ(dealt, owed.size());
    return tasks;
  }

  void Run(std::vector<Task> tasks) {
    tasks_ = std::move(tasks);
    for (int i = 0; i < kOperations && !tasks_.empty() && !testing::Test::HasFailure(); ++i) {
      if (random_.OneIn(8)) Disturb();
      std::swap(tasks_[random_.Below(std::ssize(tasks_))], tasks_.back());
      Task task = std::move(tasks_.back());
      tasks_.pop_back();
      if (!task.is_latest) {
        EXPECT_GE(task.token.part().estimate.rows, std::ssize(task.Visible()));
      }
      const int64_t roll = random_.Below(6);
      if (roll == 0) {
        Narrow(std::move(task));
      } else if (roll < 3) {
        Split(std::move(task));
      } else {
        ReadAndResume(std::move(task));
      }
    }
    for (const Task& task : tasks_) EXPECT_EQ(Read(task.token), query_.Texts(task.Visible()));
  }

 private:
  [[nodiscard]] const Context& context() const { return world_.table().context(); }
  [[nodiscard]] Rows Read(const Token& token) const { return Ok(ReadTokens({token}, context())); }

  void Disturb() {
    if (random_.OneIn(2)) return world_.SplitTablet();
    if (random_.OneIn(2)) return world_.Compact();
    world_.DeleteByFilter();
    for (Task& task : tasks_) {
      std::erase_if(task.owed, [&](const Record& record) {
        return task.is_latest && !world_.state().rows.contains(record.key);
      });
    }
  }

  void Split(Task task) {
    const int64_t count = 2 + random_.Below(4);
    const Tokens parts = SplitInto(task.token, count);
    EXPECT_LE(std::ssize(parts), task.limit ? 1 : count);
    for (const Token& part : parts) EXPECT_EQ(part.root_id(), task.token.root_id());
    if (task.limit) {
      task.token = parts.at(0);
      tasks_.push_back(std::move(task));
      return;
    }
    for (Task& part : Deal(parts, task.owed, task.is_latest)) tasks_.push_back(std::move(part));
  }

  void Narrow(Task task) {
    const ModelFilter filter = ModelFilter::Make(random_, world_.state().columns, of_changes_);
    SCOPED_TRACE("narrowed to " + filter.text());
    task.owed = filter.Apply(task.owed);
    const auto narrowed = Ok(NarrowToken(context(), task.token, Where(filter.text())));
    if (narrowed) task.token = Reparse(*narrowed);
    EXPECT_EQ(narrowed ? Read(task.token) : Rows{}, query_.Texts(task.Visible()));
    if (narrowed) tasks_.push_back(std::move(task));
  }

  void ReadAndResume(Task task) {
    Records given = task.Visible();
    const int64_t count = random_.Below(random_.OneIn(2) ? 4 : std::ssize(given) + 2);
    const auto scanner = Ok(Scanner::Open(context(), task.token));
    if (random_.OneIn(12)) Disturb();
    given.resize(std::min(count, std::ssize(given)));
    EXPECT_EQ(Ok(ReadSome(*scanner, count)), query_.Texts(given));
    task.owed.erase(task.owed.begin(), task.owed.begin() + std::ssize(given));
    if (task.limit) *task.limit -= std::ssize(given);
    task.is_latest = false;
    const std::optional<Token> rest = Ok(scanner->Checkpoint());
    if (!rest) {
      EXPECT_EQ(query_.Texts(task.Visible()), Rows{});
      return;
    }
    task.token = Reparse(*rest);
    tasks_.push_back(std::move(task));
  }

  Random& random_;
  World& world_;
  ModelQuery query_;
  bool of_changes_;
  std::vector<Task> tasks_;
};

void ChainSnapshotTokens(Random& random) {
  World world(random);
  world.Write(random.OneIn(2) ? 2500 : 200);
  for (int i = 0; i < 5; ++i) world.ChangeAtRandom();
  for (int round = 0; round < 2; ++round) {
    ModelQuery query = ModelQuery::Make(random, world.state().columns, true);
    const bool is_latest = random.OneIn(2);
    query.options.emplace_back("fault_tolerant", "true");
    if (is_latest) query.options.emplace_back("snapshot", "latest");
    SCOPED_TRACE(query.Describe());
    Chains chains(random, world, query, false);
    std::vector<Task> tasks = chains.Deal(world.table().Plan(query.options, query.filter.text()),
                                          query.Select(world.state().All()), is_latest);
    if (random.OneIn(3)) {
      const int64_t limit = 1 + random.Below(40);
      query.options.emplace_back("limit", std::to_string(limit));
      const Tokens limited = world.table().Plan(query.options, query.filter.text());
      ASSERT_EQ(limited.size(), tasks.size());
      for (size_t i = 0; i < tasks.size(); ++i) {
        tasks[i].token = limited[i];
        tasks[i].limit = limit;
      }
    }
    chains.Run(std::move(tasks));
  }
}

void ChainChangeTokens(Random& random) {
  World world(random);
  world.Write(random.OneIn(3) ? 1500 : 100);
  const ModelQuery query = ModelQuery::Make(random, world.state().columns, true, true);
  SCOPED_TRACE(query.Describe());
  Options options = query.options;
  options.emplace_back("hold", "chains");
  Feed feed(world.table().path(), options, query.filter.text());
  Records owed = world.state().All(world.version());
  const int64_t first = world.version();
  for (int i = 0; i < 8; ++i) {
    if (random.OneIn(4)) world.SplitTablet();
    if (random.OneIn(4)) world.AlterRanges();
    random.OneIn(6) ? world.DeleteByFilter() : world.Write(60);
  }
  for (int64_t version = first + 1; version <= world.version(); ++version) {
    const Records& changes = world.StateAt(version).changes;
    owed.insert(owed.end(), changes.begin(), changes.end());
  }
  owed = query.Select(owed);

  // A short first step, so that the tokens begin in the middle of a version.
  const Rows skipped = feed.Step({{"max_rows", std::to_string(1 + random.Below(150))}});
  const std::set<std::string> given(skipped.begin(), skipped.end());
  std::erase_if(owed,
                [&](const Record& record) { return given.contains(query.Texts({record})[0]); });
  Chains chains(random, world, query, true);
  chains.Run(chains.Deal(feed.StepTokens(), owed, false));
}

TEST(TabletsModel, ChainsOfOperationsOnSnapshotTokensLoseAndRepeatNothing) {
  ForEachSeed(5, ChainSnapshotTokens);
}

TEST(TabletsModel, ChainsOfOperationsOnChangeTokensLoseAndRepeatNothing) {
  ForEachSeed(5, ChainChangeTokens);
}

}  // namespace
}  // namespace scantoken::test
