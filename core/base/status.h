#pragma once

#include <arrow/result.h>
#include <arrow/status.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace scantoken {

using arrow::Result;
using arrow::Status;

/// Why a call failed. The numbers are those of the C ABI and never change.
enum class Code : int32_t {
  kOk = 0,
  kInvalidArgument = 1,
  kNotFound = 2,
  kAlreadyExists = 3,
  kUnsupported = 4,
  kLimitExceeded = 5,
  kPermissionDenied = 6,
  kInvalidToken = 7,
  kCorrupt = 8,
  kNeedsUpgrade = 9,
  kStale = 10,
  kExpired = 11,
  kIo = 12,
  kConflict = 13,
  kOutOfMemory = 14,
  kOutcomeUnknown = 15,
  kCancelled = 16,
  kInternal = 17,
};

/// "INVALID_ARGUMENT" and so on; "UNKNOWN" for any other number.
const char* CodeName(Code code) noexcept;

Status MakeError(Code code, std::string message);

/// A failure whose message is all of `parts`, streamed in order.
template <typename... Parts>
Status Error(Code code, Parts&&... parts) {
  return MakeError(code, Status::Invalid(std::forward<Parts>(parts)...).message());
}

/// The code given to Error, or the nearest one for a status that Arrow made.
Code CodeOf(const Status& status);

/// The same failure, its message now "`context`: message".
Status Annotate(const Status& status, std::string_view context);

/// For a failure met while parsing stored bytes: blames the bytes with `code`, unless the cause
/// lies elsewhere (cancellation, memory, permission, our own I/O errors, a limit, a newer format).
Status Blame(const Status& status, Code code, std::string_view context);

}  // namespace scantoken

#define STK_TRY(expression) ARROW_RETURN_NOT_OK(expression)
#define STK_ASSIGN(target, expression) ARROW_ASSIGN_OR_RAISE(target, expression)
