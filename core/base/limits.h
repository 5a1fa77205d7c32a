#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/status.h"

namespace scantoken {

/// A documented ceiling on the size of an input.
struct Limit {
  std::string_view name;
  int64_t most;

  Status Check(int64_t actual) const {
    if (actual <= most) return Status::OK();
    return Error(Code::kLimitExceeded, name, " is limited to ", most, ", but ", actual,
                 " is needed");
  }
};

inline constexpr Limit kTokenBytesLimit{"token size in bytes", int64_t{64} << 20};
inline constexpr Limit kFilterDepthLimit{"filter nesting", 256};
inline constexpr Limit kInListLimit{"IN list length", 1'000'000};
inline constexpr Limit kColumnLimit{"column count", 10'000};
inline constexpr Limit kTypeDepthLimit{"type nesting", 64};
inline constexpr Limit kTabletLimit{"tablet count", 100'000};
inline constexpr Limit kUriBytesLimit{"URI length in bytes", 16 << 10};
inline constexpr Limit kKeyBytesLimit{"encoded key size in bytes", 16 << 10};

}  // namespace scantoken
