#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/columnar/columnar_file.h"

struct roaring_bitmap_s;

namespace scantoken::tablets {

/// Row numbers of one data file, stored as a portable Roaring bitmap. Immutable and cheap to copy.
class RowSet {
 public:
  /// The empty set.
  RowSet() = default;
  static RowSet Of(std::span<const uint32_t> rows);
  /// CORRUPT unless `bytes` are a bitmap of rows below `row_count`.
  static Result<RowSet> Parse(std::string_view bytes, int64_t row_count);
  /// No bytes for the empty set.
  [[nodiscard]] std::string Serialize() const;

  [[nodiscard]] bool empty() const { return count() == 0; }
  [[nodiscard]] int64_t count() const;
  [[nodiscard]] int64_t CountIn(RowRange range) const;
  [[nodiscard]] bool Contains(int64_t row) const;
  /// Adds the members within `range` to `rows`, ascending, as FileRequest::deleted_rows does.
  void AppendIn(RowRange range, std::vector<int64_t>* rows) const;
  /// The stretches of `range` that hold no member, ascending.
  [[nodiscard]] std::vector<RowRange> Gaps(RowRange range) const;

  [[nodiscard]] RowSet Union(const RowSet& other) const;
  /// The rows below `row_count` that are not members.
  [[nodiscard]] RowSet Complement(int64_t row_count) const;

 private:
  explicit RowSet(roaring_bitmap_s* owned);
  std::shared_ptr<const roaring_bitmap_s> bitmap_;
};

}  // namespace scantoken::tablets
