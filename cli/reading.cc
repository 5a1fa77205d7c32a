#include "cli/reading.h"

#include <sched.h>

#include <algorithm>
#include <cstdio>

namespace scantoken::cli {

void Totals::Add(stk_scanner* scanner) {
  const std::lock_guard lock(mutex_);
  for (size_t i = 0; i < counters_.size(); ++i) counters_[i] += stk_scanner_counter(scanner, i);
}

void Totals::Print(int64_t rows_written) const {
  std::string line = "{";
  for (size_t i = 0; i < counters_.size(); ++i) {
    const std::string name = stk_counter_name(i);
    const int64_t count = name == "rows_returned" ? rows_written : counters_[i];
    line += "\"" + name + "\":" + std::to_string(count) + ",";
  }
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  std::fprintf(stderr, "%s\"seconds\":%.6f}\n", line.c_str(), elapsed.count());
}

TokenReader::TokenReader(const Reading& reading, const stk_token* token, const stk_cancel* cancel)
    : reading_(reading),
      scanner_(Make<stk_scanner>(stk_scanner_open, reading.client, token, cancel)),
      share_(static_cast<double>(stk_token_estimated_rows(token)) /
             static_cast<double>(std::max<int64_t>(reading.estimated_rows, 1))) {}

bool TokenReader::Next(int64_t most_rows, ArrowArray* batch) {
  Call(stk_scanner_next, scanner_.get(), most_rows, batch);
  const double done = stk_scanner_progress(scanner_.get());
  reading_.progress.AddFraction((done - reported_) * share_);
  reported_ = done;
  if (batch->release == nullptr) return false;
  reading_.progress.AddRows(batch->length);
  return true;
}

Owned<stk_token> TokenReader::Checkpoint() {
  return Make<stk_token>(stk_scanner_checkpoint, scanner_.get());
}

int ThreadsOf(const Settings& settings) {
  if (const auto threads = Settings(settings).TakeInteger("threads", 1, 1024)) {
    return static_cast<int>(*threads);
  }
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U));
}

}  // namespace scantoken::cli
