#include "core/base/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace scantoken {

Status ParallelFor(size_t count, int threads, const std::function<Status(size_t)>& task) {
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  size_t failed_index = count;
  Status failure;
  std::exception_ptr exception;

  const auto work = [&] {
    for (size_t index = next++; index < count; index = next++) {
      Status status;
      std::exception_ptr thrown;
      try {
        status = task(index);
      } catch (...) {
        thrown = std::current_exception();
      }
      if (status.ok() && !thrown) continue;
      next = count;
      const std::lock_guard lock(mutex);
      if (index < failed_index) {
        failed_index = index;
        failure = std::move(status);
        exception = thrown;
      }
    }
  };

  {
    std::vector<std::jthread> helpers;
    const size_t wanted = std::min(count, static_cast<size_t>(std::max(threads, 1)));
    for (size_t running = 1; running < wanted; ++running) {
      try {
        helpers.emplace_back(work);
      } catch (const std::system_error&) {
        break;  // Fewer threads still do all the work.
      }
    }
    work();
  }
  if (exception) std::rethrow_exception(exception);
  return failure;
}

}  // namespace scantoken
