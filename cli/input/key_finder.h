#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace scantoken::cli {

/// Finds the rows that have the key which a failed write names. The library sorts rows before it
/// compares keys, so it no longer knows where they were.
class KeyFinder {
 public:
  /// Nothing unless `message` names a key of these columns.
  static std::optional<KeyFinder> For(std::string_view message, const arrow::FieldVector& key);

  /// Takes the rows of the write again, in the same order.
  void Search(const arrow::RecordBatch& batch);
  /// The first two that have the key, counted from 1.
  [[nodiscard]] const std::vector<int64_t>& rows() const { return rows_; }

 private:
  std::vector<std::string> names_;
  /// One value each.
  arrow::ArrayVector values_;
  int64_t searched_ = 0;
  std::vector<int64_t> rows_;
};

}  // namespace scantoken::cli
