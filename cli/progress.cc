#include "cli/progress.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "cli/text.h"

namespace scantoken::cli {

Progress::Progress(std::string activity, bool wanted) : activity_(std::move(activity)) {
  if (wanted && isatty(STDERR_FILENO) != 0) thread_ = std::thread([this] { Run(); });
}

void Progress::Stop() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Progress::Run() {
  using std::chrono::milliseconds;
  const auto start = std::chrono::steady_clock::now();
  bool shown = false;
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, milliseconds(shown ? 200 : 500), [this] { return stopped_; })) {
    std::string line = activity_ + ": ";
    if (fraction_ > 0) {
      line += std::to_string(std::min(static_cast<int>(fraction_ * 100), 100)) + "%, ";
    }
    if (rows_ > 0) line += Counted(rows_, "row") + ", ";
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    std::fprintf(stderr, "\r%s%.0f s\x1b[K", line.c_str(), elapsed.count());
    shown = true;
  }
  if (shown) std::fputs("\r\x1b[K", stderr);
}

}  // namespace scantoken::cli
