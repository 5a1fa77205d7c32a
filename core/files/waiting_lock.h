#pragma once

#include <chrono>
#include <mutex>

#include "core/base/cancel.h"

namespace scantoken::files {

/// Takes a mutex that another thread may hold across I/O, heeding `cancel` meanwhile.
inline Result<std::unique_lock<std::timed_mutex>> WaitForLock(std::timed_mutex& mutex,
                                                              const Cancel& cancel) {
  std::unique_lock lock(mutex, std::defer_lock);
  do {
    STK_TRY(cancel.Check());
    // ThreadSanitizer sees timed locks only on the system clock.
  } while (!lock.try_lock_until(std::chrono::system_clock::now() + std::chrono::milliseconds(10)));
  return lock;
}

}  // namespace scantoken::files
