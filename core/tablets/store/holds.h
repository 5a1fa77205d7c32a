#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/source/environment.h"

namespace scantoken::tablets {

/// Keeps a version and all later ones from expiring.
struct Hold {
  std::string name;
  int64_t version = 0;
  /// Microseconds since 1970 UTC.
  int64_t expires = 0;
};

/// Replaces any hold of that name. Serializes with expiry: either the version is kept from now on,
/// or this fails with EXPIRED. STALE if the table no longer has `table_id`.
Result<Hold> PutHold(const Context& context, const Uri& table, std::string_view table_id,
                     std::string_view name, int64_t version, std::chrono::microseconds lifetime);
/// NOT_FOUND if there is none.
Status RemoveHold(const Context& context, const Uri& table, std::string_view name);
/// By name, those that have run out included.
Result<std::vector<Hold>> ListHolds(const Context& context, const Uri& table);

}  // namespace scantoken::tablets
