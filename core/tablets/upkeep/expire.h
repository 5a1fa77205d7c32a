#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "core/tablets/write/transaction.h"

namespace scantoken::tablets {

struct ExpireReport {
  int64_t oldest_version = 0;
  int64_t snapshots_expired = 0;
  /// Data files (each copy), segments and spills.
  int64_t files_removed = 0;
  int64_t bytes_removed = 0;
  /// The hosts whose folders could not be swept.
  std::vector<std::string> nodes_skipped;
};

/// Expires the versions that were superseded at least `older_than` ago and that no hold keeps, and
/// removes the files that neither a retained version nor a write in progress may need.
Result<ExpireReport> ExpireTable(const Context& context, const TableRef& table,
                                 std::chrono::microseconds older_than);

}  // namespace scantoken::tablets
