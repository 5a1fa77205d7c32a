// Commits and upkeep through one table handle, beside reads.

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <filesystem>

#include "tests/threads/sample_table.h"

namespace scantoken::test {
namespace {

class SharedTable : public testing::Test {
 protected:
  void Alter(const std::string& changes) const {
    Make(stk_commit_free, stk_table_alter, table_.get(), changes.data(), changes.size(), nullptr);
  }

  SampleTable sample_{"tablets"};
  Handle<stk_client> client_ = Client({{"memory_limit", "1GiB"}});
  Handle<stk_table> table_ = Open(client_, sample_.path());
};

TEST_F(SharedTable, StagesThatAllCommitLandOnce) {
  const auto stages = Stage(table_, Range(kRows, kRows + 30));
  const auto unwanted = Stage(table_, {-1, -2, -3});
  std::vector<Handle<stk_commit>> commits(kThreads);
  Together([&](int number) {
    commits[number] = Commit(table_, stages);
    Call(stk_table_abort, table_.get(), stages.get(), nullptr);
    Call(stk_table_abort, table_.get(), unwanted.get(), nullptr);
  });
  Together([&](int) {
    int64_t inserted = 0;
    for (const auto& commit : commits) {
      EXPECT_EQ(stk_commit_version(commit.get()), stk_commit_version(commits[0].get()));
      inserted += stk_commit_rows_inserted(commit.get());
    }
    EXPECT_EQ(inserted, 30);
  });
  EXPECT_EQ(ReadIds(client_, Plan(table_)), Range(0, kRows + 30));
}

TEST_F(SharedTable, WritesAndUpkeepRunBesideReads) {
  const auto upsert = Options({{"mode", "upsert"}, {"buffer_size", "1KiB"}});
  const auto at_once = Options({{"older_than", "0s"}});
  const auto extra = Filter("id < 0");
  const auto write = [&](int64_t round) {
    Ids ids = Range((round * 40) - 10, (round * 40) + 60);
    std::reverse(ids.begin(), ids.end());
    Commit(table_, Stage(table_, ids, upsert.get()));
    Make(stk_commit_free, stk_table_delete, table_.get(), extra.get(), nullptr, nullptr);
  };
  const auto reorganize = [&](int64_t round) {
    Text(stk_table_compact, table_.get(), nullptr, nullptr);
    Alter(R"({"action": "split-tablet", "id": )" + std::to_string(round) + "}");
    Alter(R"({"action": "add-column", "type": "int8", "name": "c)" + std::to_string(round) + "\"}");
  };
  const auto tidy = [&](int64_t) {
    Text(stk_table_hold, table_.get(), "h", 1, nullptr, nullptr);
    Text(stk_table_repair, table_.get(), nullptr, nullptr);
    Call(stk_table_release_hold, table_.get(), "h", 1, nullptr);
    Text(stk_table_expire, table_.get(), at_once.get(), nullptr);
    Text(stk_table_history, table_.get(), nullptr);
  };
  const std::vector<std::function<void(int64_t)>> jobs{write, write, reorganize, tidy};
  std::atomic<size_t> finished = 0;
  Together(
      [&](size_t number) {
        if (number < jobs.size()) {
          for (int64_t round = 0; round < 3; ++round) jobs[number](round);
          finished.fetch_add(1, std::memory_order_relaxed);
          return;
        }
        const Pairs options{{"fault_tolerant", number % 2 == 0 ? "true" : "false"}};
        for (bool is_last = false; !is_last && !HasFailure();) {
          is_last = finished.load(std::memory_order_relaxed) == jobs.size();
          try {
            const Ids ids = ReadIds(client_, Plan(table_, options));
            EXPECT_EQ(ids, Range(ids[0] < 0 && !is_last ? -10 : 0, kRows));
          } catch (const Failure& failure) {
            if (is_last || failure.status != STK_EXPIRED) throw;
          }
        }
      },
      static_cast<int>(jobs.size()) + 2);
}

TEST_F(SharedTable, ReadersFailOverWhileALostNodeIsRepaired) {
  const auto scan = Plan(table_);
  std::filesystem::remove_all(sample_.folder() + "/a");
  Together([&](int number) {
    if (number < 2) Text(stk_table_repair, table_.get(), nullptr, nullptr);
    EXPECT_EQ(ReadIds(client_, scan), Range(0, kRows));
  });
}

}  // namespace
}  // namespace scantoken::test
