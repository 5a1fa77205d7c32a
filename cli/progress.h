#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <string>
#include <thread>

namespace scantoken::cli {

/// While it lives, shows how long work is going on standard error, if that is a terminal.
class Progress {
 public:
  /// `wanted` is false when rows are being printed on the terminal too.
  explicit Progress(std::string activity, bool wanted = true);
  ~Progress() { Stop(); }

  /// Any thread may call these two.
  void AddRows(int64_t rows) { rows_.fetch_add(rows, std::memory_order_relaxed); }
  void AddFraction(double fraction) { fraction_.fetch_add(fraction, std::memory_order_relaxed); }
  /// Erases the line.
  void Stop();

 private:
  void Run();

  std::string activity_;
  std::atomic<int64_t> rows_ = 0;
  std::atomic<double> fraction_ = 0;
  std::mutex mutex_;
  std::condition_variable wake_;
  bool stopped_ = false;
  std::thread thread_;
};

}  // namespace scantoken::cli
