#pragma once

#include <cstdint>

#include "core/columnar/parquet/leaf.h"
#include "core/columnar/parquet/page_stream.h"
#include "core/columnar/parquet/values.h"

namespace scantoken::pq {

/// The dictionary of a column chunk, read when it is first needed.
class Dictionary {
 public:
  explicit Dictionary(arrow::MemoryPool* pool) : page_(pool), extents_(pool) {}

  void Forget() { loaded_ = false; }
  /// False if the chunk has none. Text is checked to be UTF-8. May throw.
  Result<bool> Load(const Leaf& leaf, PageStream& pages);

  [[nodiscard]] const Values& values() const { return values_; }
  /// Of the longest byte array.
  [[nodiscard]] uint32_t longest() const { return longest_; }
  /// Differs for each dictionary that this has held, and is never zero.
  [[nodiscard]] int64_t serial() const { return serial_; }

 private:
  ByteBuffer page_;
  ByteBuffer extents_;
  Values values_;
  uint32_t longest_ = 0;
  int64_t serial_ = 0;
  bool loaded_ = false;
};

/// The values of some rows of one page.
struct Picked {
  /// The page's own values or, if `dictionary` is set, its entries.
  Values values;
  const Dictionary* dictionary = nullptr;
  /// Where in `values` each row that is not null has its value. Null for 0, 1, 2 and so on.
  const uint32_t* indices = nullptr;
  Selection valid_rows;
  /// Nulls included.
  size_t row_count = 0;
  /// For each row, 1 if it has a value and 0 if not. Only if has_nulls().
  const uint8_t* is_valid = nullptr;

  [[nodiscard]] size_t value_count() const { return valid_rows.size(); }
  [[nodiscard]] bool has_nulls() const { return value_count() < row_count; }
  [[nodiscard]] size_t IndexOf(size_t value) const { return indices ? indices[value] : value; }

  /// Every one of `values`, of which there are at most kStepRows.
  static Picked All(const Values& values) {
    return {.values = values, .valid_rows = AllRows(values.count), .row_count = values.count};
  }
};

}  // namespace scantoken::pq
