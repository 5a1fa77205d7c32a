#pragma once

#include <atomic>
#include <memory>

#include "core/base/status.h"

namespace scantoken {

/// A request to stop. Copies share it, any thread may make it, and it never resets.
class Cancel {
 public:
  /// One that can never be requested.
  Cancel() = default;
  static Cancel New() { return Cancel(std::make_shared<std::atomic<bool>>(false)); }

  void Request() const noexcept {
    if (flag_) flag_->store(true, std::memory_order_relaxed);
  }
  [[nodiscard]] bool requested() const noexcept {
    return flag_ && flag_->load(std::memory_order_relaxed);
  }
  /// Long loops call this at least every few milliseconds.
  Status Check() const {
    return requested() ? MakeError(Code::kCancelled, "the operation was cancelled") : Status::OK();
  }

 private:
  explicit Cancel(std::shared_ptr<std::atomic<bool>> flag) : flag_(std::move(flag)) {}
  std::shared_ptr<std::atomic<bool>> flag_;
};

}  // namespace scantoken
