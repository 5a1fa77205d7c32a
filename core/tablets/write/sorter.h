#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/tablets/store/snapshot.h"
#include "core/tablets/write/row_buffer.h"
#include "core/tablets/write/spill.h"
#include "core/tablets/write/stage.h"

namespace scantoken::tablets {

/// Sorts the rows of one action by tablet and key, spilling those that do not fit in memory.
class Sorter {
 public:
  /// The references must outlive it. Messages count its first row as `first_row`.
  Sorter(const Context& context, const Snapshot& snapshot, Workspace& workspace,
         const Action& action, int64_t buffer_bytes, int64_t first_row);

  Status Add(const std::vector<ArrayPtr>& columns, const KeyList& keys,
             const std::vector<uint32_t>& tablets);
  /// Ends the input, and gives the tablets that have rows, ascending.
  Result<std::vector<uint32_t>> Finish();
  /// A tablet's rows, each key once. Threads may read at once.
  [[nodiscard]] std::unique_ptr<KeyedSource> Read(uint32_t tablet) const;

 private:
  struct Level {
    std::unique_ptr<Spill> spill;
    /// How many merges its rows have been through.
    int merges = 0;
  };

  Status SortBuffer();
  Status SpillBuffer();
  /// Replaces the last `count` spills with one.
  Status MergeSpills(size_t count);
  [[nodiscard]] std::unique_ptr<KeyedSource> Merged(uint32_t tablet, std::span<const Level> spills,
                                                    const RowBuffer* buffer) const;
  [[nodiscard]] int64_t block_bytes() const;

  const Context& context_;
  const Snapshot& snapshot_;
  Workspace& workspace_;
  const WriteMode mode_;
  const SchemaPtr schema_;
  const int64_t buffer_bytes_;
  /// The number of the buffer's first row.
  int64_t first_row_;
  /// Null while it has no rows.
  std::unique_ptr<RowBuffer> buffer_;
  /// Oldest first.
  std::vector<Level> spills_;
};

}  // namespace scantoken::tablets
