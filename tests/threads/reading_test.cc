// Each handle that the header lets threads share, on its first use, when it may still be lazy.

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <future>
#include <thread>

#include "tests/threads/sample_table.h"

namespace scantoken::test {
namespace {

constexpr std::array kStrings = {"plain", "view", "dictionary"};

class Shared : public testing::TestWithParam<const char*> {
 protected:
  SampleTable sample_{GetParam()};
  Handle<stk_client> client_ = Client({{"allow_root", sample_.folder()}});
  Handle<stk_table> table_ = Open(client_, sample_.path());
  Handle<stk_cancel> cancel_ = Make(stk_cancel_free, stk_cancel_new);
};

TEST_P(Shared, Client) {
  Together([&](int) {
    EXPECT_EQ(ReadIds(client_, Plan(Open(client_, sample_.path()))), Range(0, kRows));
  });
}

TEST_P(Shared, TableOptionsAndFilter) {
  const auto options = Options({{"split_size", "1KiB"}, {"workers", "a,b"}});
  const auto filter = Filter("id >= 150 AND (name LIKE 'n%' OR id IN (1, 2)) AND NOT id >= 700");
  std::array<std::string, kThreads> texts;
  Together([&](int number) {
    const auto plan = [&] {
      const auto scan = Make(stk_scan_free, stk_scan_new, table_.get(), options.get(), filter.get(),
                             cancel_.get());
      EXPECT_EQ(ReadIds(client_, scan), Range(150, 700));
      for (const auto& token : Tokens(scan)) texts[number] += Text(stk_token_text, token.get());
    };
    if (number % 2 == 0) plan();
    EXPECT_EQ(ColumnCount(stk_table_schema, table_.get(), nullptr, cancel_.get()), 3);
    Call(stk_table_check_filter, table_.get(), filter.get(), cancel_.get());
    EXPECT_NE(Text(stk_table_describe, table_.get(), cancel_.get()), "");
    EXPECT_STREQ(stk_table_format(table_.get()), GetParam());
    EXPECT_TRUE(stk_table_capabilities(table_.get()) & STK_CAN_SCAN);
    if (number % 2 != 0) plan();
  });
  for (const std::string& text : texts) EXPECT_EQ(text, texts[0]);
}

TEST_P(Shared, ValuesAndTheOperandsOfFilters) {
  const auto values = Make(stk_values_free, stk_values_new);
  for (const int64_t id : Range(0, 50)) Call(stk_values_add_int64, values.get(), id);
  auto low = Filter("id < 20 OR id < 10");
  std::vector<Handle<stk_filter>> copies(kThreads);
  for (auto& copy : copies) copy = Make(stk_filter_free, stk_filter_not, low.get());
  const auto wide = Filter("id < 40 AND id < 45");
  low.reset();
  Together([&](int number) {
    const auto in = Make(stk_filter_free, stk_filter_predicate, "id", 2, STK_OP_IN, values.get());
    const std::array<const stk_filter*, 3> parts{in.get(), copies[number].get(), wide.get()};
    const auto all = Make(stk_filter_free, stk_filter_and, parts.data(), parts.size());
    const auto any = Make(stk_filter_free, stk_filter_or, parts.data(), parts.size());
    copies[number].reset();
    EXPECT_EQ(ReadIds(client_, Plan(table_, {}, all.get())), Range(20, 40));
    EXPECT_EQ(ReadIds(client_, Plan(table_, {}, any.get())), Range(0, kRows));
  });
}

TEST_P(Shared, Scan) {
  for (const char* strings : kStrings) {
    const auto scan = Plan(table_, {{"strings", strings}}, Filter("id < 900 AND name > 'a'").get());
    Together([&](int) {
      EXPECT_EQ(ColumnCount(stk_scan_schema, scan.get()), 3);
      EXPECT_NE(Text(stk_scan_explain, scan.get()), "");
      EXPECT_GT(stk_scan_estimated_rows(scan.get()), 0);
      EXPECT_GT(stk_scan_estimated_bytes(scan.get()), 0);
      EXPECT_EQ(ReadIds(client_, scan), Range(0, 900));
    });
  }
}

TEST_P(Shared, TokensAndTheirLists) {
  const auto scan = Plan(table_, {{"fault_tolerant", "true"}, {"workers", "a,b"}});
  const auto tokens = Tokens(scan);
  const auto parts = Options({{"parts", "3"}});
  const auto filter = Filter("id >= 1000");
  const auto split = [&](const Handle<stk_token>& token) {
    return Make(stk_token_list_free, stk_token_split, client_.get(), token.get(), parts.get(),
                cancel_.get());
  };
  std::vector<Handle<stk_token_list>> lists;
  for (const auto& token : Tokens(scan)) lists.push_back(split(token));
  Together([&](int number) {
    Ids whole;
    Ids narrowed;
    Ids pieces;
    for (size_t i = 0; i < tokens.size(); ++i) {
      const stk_token* token = tokens[i].get();
      EXPECT_STREQ(stk_token_id(token), stk_token_root_id(token));
      EXPECT_STRNE(stk_token_host(token, stk_token_host_count(token) - 1), "");
      EXPECT_GT(stk_token_estimated_rows(token) * stk_token_estimated_bytes(token), 0);
      EXPECT_EQ(stk_token_can_resume(token), 1);
      EXPECT_EQ(ColumnCount(stk_token_schema, token), 3);
      EXPECT_NE(Text(stk_token_inspect, token), Text(stk_token_text, token));
      const auto parsed =
          Make(stk_token_free, stk_token_parse, stk_token_data(token), stk_token_size(token));
      AddIds(client_, number == 0 ? parsed : tokens[i], &whole);
      const auto narrow =
          Make(stk_token_free, stk_token_narrow, client_.get(), token, filter.get(), nullptr);
      if (narrow) AddIds(client_, narrow, &narrowed);
      const auto list = number < 2 ? lists[i] : split(tokens[i]);
      for (size_t k = 0; k < stk_token_list_count(list.get()); ++k) {
        AddIds(client_, Make(stk_token_free, stk_token_list_get, list.get(), k), &pieces);
      }
    }
    EXPECT_EQ(Sorted(whole), Range(0, kRows));
    EXPECT_EQ(Sorted(narrowed), Range(1000, kRows));
    EXPECT_EQ(Sorted(pieces), Range(0, kRows));
  });
}

TEST_P(Shared, CancelStopsScannersInMidReadAndCheckpointsGoOn) {
  const auto tokens = Tokens(Plan(table_, {{"fault_tolerant", "true"}}));
  // Relaxed, so that it orders nothing that the library should.
  std::atomic<int> begun = 0;
  Together([&](int number) {
    if (number == 0) {
      while (begun.load(std::memory_order_relaxed) < kThreads - 1) std::this_thread::yield();
      stk_cancel_request(cancel_.get());
      return;
    }
    // It reads the first token again and again, until it is cancelled.
    Ids ids;
    Handle<stk_scanner> scanner;
    try {
      for (bool is_first = true;; is_first = false) {
        if (is_first) begun.fetch_add(1, std::memory_order_relaxed);
        scanner = Scanner(client_, tokens[0], cancel_.get());
        ids.clear();
        while (const auto batch = Next(scanner, 7)) AddIds(*batch, &ids);
      }
    } catch (const Failure& failure) {
      EXPECT_EQ(failure.status, STK_CANCELLED) << failure.what();
    }
    const auto rest =
        scanner ? Make(stk_token_free, stk_scanner_checkpoint, scanner.get()) : tokens[0];
    if (rest) AddIds(client_, rest, &ids);
    for (size_t i = 1; i < tokens.size(); ++i) AddIds(client_, tokens[i], &ids);
    EXPECT_EQ(Sorted(ids), Range(0, kRows));
  });
}

TEST_P(Shared, BatchesAreReleasedElsewhereWhileTheirScannerGoesOn) {
  for (const char* strings : kStrings) {
    auto client = Client({{"memory_limit", "256MiB"}});
    std::vector<Handle<stk_scanner>> scanners;
    for (const auto& token : Tokens(Plan(table_, {{"strings", strings}, {"batch_rows", "150"}}))) {
      scanners.push_back(Scanner(client, token));
    }
    client.reset();
    std::vector<std::future<Ids>> consumers;
    for (auto& scanner : scanners) {
      // The scanner is on another thread than the one that opened it, and dies before its batches.
      std::thread([&, own = std::move(scanner)] {
        while (auto batch = Next(own, 100)) {
          consumers.push_back(std::async(std::launch::async, [held = std::move(batch)]() mutable {
            Ids ids;
            AddIds(*std::exchange(held, nullptr), &ids);
            return ids;
          }));
        }
      }).join();
    }
    Ids all;
    for (auto& consumer : consumers) {
      for (const int64_t id : consumer.get()) all.push_back(id);
    }
    EXPECT_EQ(Sorted(all), Range(0, kRows));
  }
}

TEST_P(Shared, MemoryLimitIsReachedByAllAndThenWhollyFreed) {
  const auto client = Client({{"memory_limit", "300KiB"}});
  const auto scan = Plan(table_);
  const auto tokens = Tokens(scan);
  const auto hoard = [&] {
    std::vector<Handle<stk_scanner>> scanners;
    std::vector<Handle<ArrowArray>> batches;
    try {
      while (batches.size() < 10'000) {
        batches.push_back(Next(scanners.emplace_back(Scanner(client, tokens[0]))));
      }
      ADD_FAILURE() << "the limit was never reached";
    } catch (const Failure& failure) {
      EXPECT_EQ(failure.status, STK_OUT_OF_MEMORY) << failure.what();
    }
    return batches.size();
  };
  const size_t alone = hoard();
  Together([&](int) { hoard(); });
  EXPECT_EQ(hoard(), alone);
  EXPECT_EQ(ReadIds(client, scan), Range(0, kRows));
}

TEST_P(Shared, StreamBesideNewRows) {
  const bool is_tablets = std::string(GetParam()) == "tablets";
  const auto options =
      is_tablets ? Options({{"hold", "h"}}) : Options({{"state_dir", sample_.folder() + "/state"}});
  const auto stream = Make(stk_stream_free, stk_stream_new, table_.get(), options.get(),
                           Filter("id >= 100").get(), nullptr);
  const auto limits = Options({{"max_rows", "400"}});
  constexpr int64_t kEnd = kRows + 60;
  Together([&](int number) {
    if (number == 0) {
      for (int64_t id = kRows; id < kEnd; id += 20) sample_.Add(id, id + 20);
      return;
    }
    EXPECT_EQ(ColumnCount(stk_stream_schema, stream.get()), is_tablets ? 5 : 3);
    Ids ids;
    std::string start = Text(stk_stream_initial_offset, stream.get(), cancel_.get());
    while (std::ssize(ids) < kEnd - 100 && !HasFailure()) {
      const std::string end = Text(stk_stream_next_offset, stream.get(), start.data(), start.size(),
                                   limits.get(), cancel_.get());
      const auto scan = Make(stk_scan_free, stk_stream_scan, stream.get(), start.data(),
                             start.size(), end.data(), end.size(), cancel_.get());
      for (const auto& token : Tokens(scan)) AddIds(client_, token, &ids);
      Call(stk_stream_commit, stream.get(), end.data(), end.size(), cancel_.get());
      start = end;
    }
    EXPECT_EQ(Sorted(ids), Range(100, kEnd));
  });
}

INSTANTIATE_TEST_SUITE_P(, Shared, testing::Values("parquet", "orc", "tablets"),
                         [](const auto& info) { return info.param; });

/// Runs `work` on one thread after another, in an order that gives the sanitizer no ordering.
void InTurns(const std::function<void(int)>& work) {
  std::atomic<int> turn = 0;
  Together([&](int number) {
    while (turn.load(std::memory_order_relaxed) != number) std::this_thread::yield();
    work(number);
    turn.store(number + 1, std::memory_order_relaxed);
  });
}

// The suite runs these apart and expects a report, to show that a race in the library is seen.
TEST(Misuse, DISABLED_TwoThreadsChangeOneHandle) {
  const auto values = Make(stk_values_free, stk_values_new);
  InTurns([&](int number) { Call(stk_values_add_int64, values.get(), number); });
}

TEST(Misuse, DISABLED_OneThreadFreesAHandleThatAnotherUsed) {
  auto values = Make(stk_values_free, stk_values_new);
  InTurns([&, handle = values.get()](int number) {
    if (number == 0) Call(stk_values_add_int64, handle, number);
    if (number == 1) values.reset();
  });
}

}  // namespace
}  // namespace scantoken::test
