#pragma once

#include <scantoken/scantoken.h>

#include <cstddef>
#include <string_view>

#include "core/base/catch.h"

namespace scantoken::capi {

/// Hands `status` to the caller. Short of memory, the error is a static one.
stk_status Fail(const Status& status, stk_error** error) noexcept;
stk_status FailForMemory(stk_error** error) noexcept;

/// The barrier around every entry point that can fail.
template <typename Body>
stk_status Guard(stk_error** error, const Body& body) noexcept {
  if (error != nullptr) *error = nullptr;
  try {
    const Status status = Catch(body);
    return status.ok() ? STK_OK : Fail(status, error);
  } catch (...) {
    return FailForMemory(error);
  }
}

Status NullArgument(const char* name);

/// Guard, for an entry point with an output, which is cleared before anything can fail.
template <typename Out, typename Body>
stk_status Guard(Out* out, stk_error** error, const Body& body) noexcept {
  if (out != nullptr) *out = Out{};
  return Guard(error, [&] { return out == nullptr ? NullArgument("out") : body(); });
}

/// The caller's pointer and size.
Result<std::string_view> Borrow(const void* data, size_t size, const char* name);

}  // namespace scantoken::capi

#define STK_REQUIRE(argument)                                                \
  STK_TRY((argument) == nullptr ? ::scantoken::capi::NullArgument(#argument) \
                                : ::scantoken::Status::OK())
