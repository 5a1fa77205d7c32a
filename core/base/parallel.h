#pragma once

#include <cstddef>
#include <functional>

#include "core/base/status.h"

namespace scantoken {

/// Runs task(0) to task(count - 1) on up to `threads` threads, the caller's among them, which all
/// end before it returns. After a failure no new task starts, and the lowest failed index wins.
Status ParallelFor(size_t count, int threads, const std::function<Status(size_t)>& task);

}  // namespace scantoken
