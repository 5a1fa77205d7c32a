#pragma once

#include <gtest/gtest.h>

#include <string_view>
#include <utility>

#include "core/base/status.h"

namespace scantoken::test {

/// Throws if `status` is a failure, which GoogleTest reports as the test's own.
void Ok(const Status& status);

template <typename T>
T Ok(Result<T> result) {
  Ok(result.status());
  return std::move(result).ValueUnsafe();
}

/// For EXPECT_TRUE: whether `status` has `code`, and `text` somewhere in its message.
testing::AssertionResult Fails(const Status& status, Code code, std::string_view text = "");

template <typename T>
testing::AssertionResult Fails(const Result<T>& result, Code code, std::string_view text = "") {
  return Fails(result.status(), code, text);
}

}  // namespace scantoken::test
