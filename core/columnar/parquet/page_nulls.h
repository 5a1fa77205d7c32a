#pragma once

#include <cstdint>

#include "core/columnar/parquet/byte_buffer.h"
#include "core/columnar/parquet/page_header.h"

namespace scantoken::pq {

/// Which rows of a page have a value, from its definition levels.
class PageNulls {
 public:
  PageNulls(int16_t max_level, arrow::MemoryPool* pool) : max_level_(max_level), bits_(pool) {}

  /// Takes the levels from `levels`, or from the front of `*rest` in a kData page. May throw.
  Status Read(const PageHeader& header, Bytes levels, Bytes* rest);

  [[nodiscard]] bool any() const { return value_count_ < row_count_; }
  [[nodiscard]] int64_t value_count() const { return value_count_; }
  /// A set bit for each row with a value. Only if any().
  [[nodiscard]] const uint8_t* bits() const { return bits_.data(); }
  /// How many values come before `row`. Quick near the row last asked for.
  int64_t ValuesBefore(int64_t row);

 private:
  Status ReadBitRuns(Bytes runs);
  Status ReadByArrow(const PageHeader& header, Bytes levels, Bytes* rest);

  int16_t max_level_;
  ByteBuffer bits_;
  int64_t row_count_ = 0;
  int64_t value_count_ = 0;
  int64_t known_row_ = 0;
  int64_t known_values_ = 0;
};

}  // namespace scantoken::pq
