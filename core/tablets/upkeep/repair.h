#pragma once

#include <cstdint>

#include "core/tablets/write/transaction.h"

namespace scantoken::tablets {

struct RepairReport {
  int64_t files_checked = 0;
  int64_t replicas_checked = 0;
  int64_t replicas_repaired = 0;
};

/// Checks every byte of every copy that a retained version names, and rebuilds a bad copy from the
/// good blocks of all copies. If a file cannot be rebuilt, it mends the others before it fails.
Result<RepairReport> RepairTable(const Context& context, const TableRef& table);

}  // namespace scantoken::tablets
