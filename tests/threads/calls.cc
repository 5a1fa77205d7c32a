#include "tests/threads/calls.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <latch>
#include <numeric>
#include <thread>

namespace scantoken::test {

Handle<stk_options> Options(const Pairs& pairs) {
  auto options = Make(stk_options_free, stk_options_new);
  for (const auto& [key, value] : pairs) {
    Call(stk_options_add, options.get(), key.data(), key.size(), value.data(), value.size());
  }
  return options;
}

Handle<stk_filter> Filter(const std::string& text) {
  return Make(stk_filter_free, stk_filter_parse, text.data(), text.size());
}

Handle<stk_client> Client(Pairs options) {
  options.emplace_back("threads", "3");
  return Make(stk_client_free, stk_client_new, Options(options).get());
}

Handle<stk_table> Open(const Handle<stk_client>& client, const std::string& path) {
  return Make(stk_table_free, stk_table_open, client.get(), path.data(), path.size(), nullptr,
              nullptr, nullptr);
}

Handle<stk_scan> Plan(const Handle<stk_table>& table, const Pairs& options,
                      const stk_filter* filter) {
  return Make(stk_scan_free, stk_scan_new, table.get(), Options(options).get(), filter, nullptr);
}

std::vector<Handle<stk_token>> Tokens(const Handle<stk_scan>& scan) {
  std::vector<Handle<stk_token>> tokens;
  for (size_t i = 0; i < stk_scan_token_count(scan.get()); ++i) {
    tokens.push_back(Make(stk_token_free, stk_scan_token, scan.get(), i));
  }
  return tokens;
}

Handle<stk_scanner> Scanner(const Handle<stk_client>& client, const Handle<stk_token>& token,
                            const stk_cancel* cancel) {
  return Make(stk_scanner_free, stk_scanner_open, client.get(), token.get(), cancel);
}

Handle<ArrowArray> Next(const Handle<stk_scanner>& scanner, int64_t max_rows) {
  ArrowArray batch;
  Call(stk_scanner_next, scanner.get(), max_rows, &batch);
  if (batch.release == nullptr) return nullptr;
  return {new ArrowArray(batch), [](ArrowArray* owned) {
            owned->release(owned);
            delete owned;
          }};
}

void AddIds(const ArrowArray& batch, Ids* ids) {
  const auto* values = static_cast<const int64_t*>(batch.children[0]->buffers[1]);
  ids->insert(ids->end(), values, values + batch.length);
}

void AddIds(const Handle<stk_client>& client, const Handle<stk_token>& token, Ids* ids) {
  const auto scanner = Scanner(client, token);
  while (const auto batch = Next(scanner)) AddIds(*batch, ids);
}

Ids ReadIds(const Handle<stk_client>& client, const Handle<stk_scan>& scan) {
  Ids ids;
  for (const auto& token : Tokens(scan)) AddIds(client, token, &ids);
  return Sorted(std::move(ids));
}

Ids Range(int64_t begin, int64_t end) {
  Ids ids(end - begin);
  std::iota(ids.begin(), ids.end(), begin);
  return ids;
}

Ids Sorted(Ids ids) {
  std::sort(ids.begin(), ids.end());
  return ids;
}

void Together(const std::function<void(int)>& work, int count) {
  std::latch start(count);
  std::vector<std::jthread> threads;
  for (int number = 0; number < count; ++number) {
    threads.emplace_back([&, number] {
      start.arrive_and_wait();
      try {
        work(number);
      } catch (const std::exception& failure) {
        ADD_FAILURE() << "thread " << number << ": " << failure.what();
      }
    });
  }
}

}  // namespace scantoken::test
