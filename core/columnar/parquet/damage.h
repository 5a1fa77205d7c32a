#pragma once

#include <exception>
#include <string_view>
#include <utility>

#include "core/base/status.h"

namespace scantoken::pq {

template <typename... Parts>
Status Damaged(Parts&&... parts) {
  return Error(Code::kCorrupt, std::forward<Parts>(parts)...);
}

/// The exception being handled, as a failure.
Status CaughtFailure();

/// What `body` returns, or what it throws as a failure. Arrow's Parquet classes throw.
template <typename Body>
auto Catching(const Body& body) -> decltype(body()) {
  try {
    return body();
  } catch (const std::exception&) {
    return CaughtFailure();
  }
}

}  // namespace scantoken::pq
