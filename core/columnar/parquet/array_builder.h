#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/columnar/parquet/dictionary.h"

namespace scantoken::pq {

/// Converts picked values straight into the buffers of an Arrow array.
class ArrayBuilder {
 public:
  /// `leaf` must outlive the builder. `layout` matters only to text and binary.
  static std::unique_ptr<ArrayBuilder> Make(const Leaf& leaf, StringLayout layout,
                                            arrow::MemoryPool* pool);
  virtual ~ArrayBuilder() = default;

  /// `expected_rows` is a guess at the length that the array will reach. One array takes values
  /// from one dictionary at most.
  Status Append(const Picked& picked, int64_t expected_rows);
  /// Whether the array so far can go on with a page of dictionary codes, or of other values.
  [[nodiscard]] virtual bool Takes(bool /*coded*/) const { return true; }
  /// Gives what was appended, and starts anew.
  Result<std::shared_ptr<arrow::ArrayData>> Finish();
  /// Of the byte arrays appended so far.
  [[nodiscard]] virtual int64_t variable_bytes() const { return 0; }

 protected:
  ArrayBuilder(const Leaf& leaf, arrow::MemoryPool* pool) : leaf_(leaf), pool_(pool) {}

  /// Adds a slot for each row, after the `length_` that there are, with room for `capacity`.
  virtual Status AppendSlots(const Picked& picked, int64_t capacity) = 0;
  /// Sets the type, and adds the buffers that follow the validity bitmap.
  virtual Status FinishSlots(arrow::ArrayData* array) = 0;

  const Leaf& leaf_;
  arrow::MemoryPool* pool_;
  int64_t length_ = 0;

 private:
  /// Empty until there is a null.
  std::vector<uint8_t> is_valid_;
  int64_t null_count_ = 0;
};

/// Moves the values that were written to the front of `slots` to their rows, and zeroes the rest.
void SpreadOverNulls(const Picked& picked, int width, uint8_t* slots);

/// A bitmap of `count` bytes that are each 0 or 1.
Result<std::shared_ptr<arrow::Buffer>> PackFlags(const uint8_t* flags, int64_t count,
                                                 arrow::MemoryPool* pool);

/// The two halves of ArrayBuilder::Make.
std::unique_ptr<ArrayBuilder> MakeFixedBuilder(const Leaf& leaf, arrow::MemoryPool* pool);
std::unique_ptr<ArrayBuilder> MakeStringBuilder(const Leaf& leaf, StringLayout layout,
                                                arrow::MemoryPool* pool);

}  // namespace scantoken::pq
