#pragma once

#include <cstdint>

#include "core/tablets/write/transaction.h"

namespace scantoken::tablets {

struct CompactReport {
  int64_t version = 0;
  int64_t tablets_compacted = 0;
  int64_t files_removed = 0;
  int64_t files_written = 0;
  int64_t bytes_written = 0;
};

/// Leaves each tablet one run of clean files, in one commit, or in none if all are so already.
Result<CompactReport> CompactTable(const Context& context, const TableRef& table);

}  // namespace scantoken::tablets
