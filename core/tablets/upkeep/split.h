#pragma once

#include <array>
#include <optional>
#include <string>

#include "core/tablets/write/shelf.h"

namespace scantoken::tablets {

/// The two tablets, still without ids, that `tablet` becomes when cut at the range key `at`, by
/// default near the middle of its rows. They share its files, each masking the other's rows.
Result<std::array<Tablet, 2>> SplitTablet(const Shelf& shelf, const Tablet& tablet,
                                          std::optional<std::string> at);

}  // namespace scantoken::tablets
