#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/columnar/parquet/file_bytes.h"
#include "core/columnar/parquet/footer.h"

namespace scantoken::pq {

/// The most rows that are filtered or decoded at a time, so that the work stays in cache.
inline constexpr int kStepRows = 4096;

/// Rows of a step, as ascending distances from its first row.
using Selection = std::span<const uint32_t>;

/// 0, 1, 2 and so on, up to kStepRows of them.
Selection AllRows(size_t count);

inline bool IsConsecutive(Selection rows) { return rows.back() - rows.front() + 1 == rows.size(); }

/// Room for a number for each row of a step, and for a vector's worth more.
struct StepArray {
  /// Leaves the numbers uninitialized.
  StepArray() {}
  uint32_t at[kStepRows + kSlack / sizeof(uint32_t)];
};

/// What the parts of one file's reader share.
struct ReadState {
  Context context;
  std::shared_ptr<const Footer> footer;
  ReadSettings settings;
  Counters* counters;
  FileBytes bytes;
  bool input_is_verified = false;
  /// How far one column may read ahead.
  int64_t most_ahead = 0;

  /// Each is used within one call to a column.
  StepArray indices;
  StepArray valid_rows;
  StepArray passing_rows;
  std::vector<uint8_t> flags;
};

/// The row group being read.
struct GroupPlan {
  const RowGroup* group = nullptr;
  /// The rows that may yet pass, ascending.
  std::vector<RowRange> candidates;
};

}  // namespace scantoken::pq
