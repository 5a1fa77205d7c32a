#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "cli/library.h"
#include "cli/output/output.h"
#include "cli/progress.h"

namespace scantoken::cli {

/// The sum of many scanners' counters. Threads may share it.
class Totals {
 public:
  void Add(stk_scanner* scanner);
  /// One line of JSON on standard error. Scanners may have read past `rows_written`.
  void Print(int64_t rows_written) const;

 private:
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
  std::vector<int64_t> counters_ = std::vector<int64_t>(stk_counter_count());
};

/// What all the tokens of one result are read with.
struct Reading {
  const stk_client* client;
  Output& output;
  Totals& totals;
  Progress& progress;
  /// Of all the tokens, to weigh each one's progress.
  int64_t estimated_rows = 0;
};

/// A running token, which reports its progress and counters.
class TokenReader {
 public:
  TokenReader(const Reading& reading, const stk_token* token, const stk_cancel* cancel);
  TokenReader(const TokenReader&) = delete;
  ~TokenReader() { reading_.totals.Add(scanner_.get()); }

  /// False at the end. `most_rows` is positive.
  bool Next(int64_t most_rows, ArrowArray* batch);
  /// Null if no row is left.
  Owned<stk_token> Checkpoint();

 private:
  const Reading& reading_;
  Owned<stk_scanner> scanner_;
  double share_;
  double reported_ = 0;
};

/// Reads `threads`, and leaves it for the client too. The default is every core we may use.
int ThreadsOf(const Settings& settings);

/// Writes the first `limit` rows of a scan in token order, decoding and formatting them on the
/// output's threads. A signal cancels it unless FinishWritesOnStop was called.
void ReadScan(const Reading& reading, const stk_scan* scan, int64_t limit = INT64_MAX);

}  // namespace scantoken::cli
