#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "core/source/write.h"
#include "core/tablets/read/merge.h"

namespace scantoken::tablets {

/// Rows in memory, which are first gathered and then read tablet by tablet in key order.
class RowBuffer {
 public:
  RowBuffer(Context context, SchemaPtr schema);

  /// `tablets` has a number for each row.
  Status Add(const std::vector<ArrayPtr>& columns, const KeyList& keys,
             const std::vector<uint32_t>& tablets);
  [[nodiscard]] int64_t rows() const { return static_cast<int64_t>(keys_.size()); }
  /// The memory that it holds, and will need for sorting.
  [[nodiscard]] int64_t bytes() const { return bytes_; }

  /// Ends the gathering. Of the rows with one key the last is kept, but for an insert that fails,
  /// naming the rows counting the first as `first_row`.
  Status Sort(WriteMode mode, const KeyCodec& codec, int64_t first_row);
  /// The tablets that have rows, ascending.
  [[nodiscard]] std::vector<uint32_t> Tablets() const;
  /// In batches of about `batch_bytes`. Threads may read at once. The buffer must outlive it.
  [[nodiscard]] std::unique_ptr<KeyedSource> Read(uint32_t tablet, int64_t batch_bytes) const;

 private:
  class Reader;
  /// Sorts the rows of one tablet by key, and then by number.
  Status SortRows(std::span<uint32_t> rows) const;

  Context context_;
  SchemaPtr schema_;
  /// For each column, its pieces.
  std::vector<std::vector<ArrayPtr>> pieces_;
  KeyList keys_;
  std::vector<uint32_t> tablet_of_row_;
  int64_t bytes_ = 0;

  BatchPtr batch_;
  std::vector<uint32_t> order_;
  std::map<uint32_t, std::span<const uint32_t>> rows_of_tablet_;
};

}  // namespace scantoken::tablets
