#include "core/columnar/parquet/array_builder.h"

#include <arrow/array/data.h>

#include <algorithm>
#include <cstring>

namespace scantoken::pq {
namespace {

template <size_t kWidth>
void Spread(const Picked& picked, uint8_t* slots) {
  static constexpr uint8_t kZeros[kWidth] = {};
  size_t value = picked.value_count();
  for (size_t row = picked.row_count; row > value;) {
    const bool valid = picked.is_valid[--row] != 0;
    value -= valid;
    std::memmove(slots + row * kWidth, valid ? slots + value * kWidth : kZeros, kWidth);
  }
}

}  // namespace

std::unique_ptr<ArrayBuilder> ArrayBuilder::Make(const Leaf& leaf, StringLayout layout,
                                                 arrow::MemoryPool* pool) {
  return leaf.conversion == Conversion::kByteArray ? MakeStringBuilder(leaf, layout, pool)
                                                   : MakeFixedBuilder(leaf, pool);
}

Status ArrayBuilder::Append(const Picked& picked, int64_t expected_rows) {
  const int64_t length = length_ + static_cast<int64_t>(picked.row_count);
  STK_TRY(AppendSlots(picked, std::max(length, expected_rows)));
  if (picked.has_nulls()) {
    is_valid_.resize(length_, 1);
    is_valid_.insert(is_valid_.end(), picked.is_valid, picked.is_valid + picked.row_count);
    null_count_ += static_cast<int64_t>(picked.row_count - picked.value_count());
  }
  length_ = length;
  return Status::OK();
}

Result<std::shared_ptr<arrow::ArrayData>> ArrayBuilder::Finish() {
  auto array = std::make_shared<arrow::ArrayData>(leaf_.type, length_, null_count_);
  array->buffers.reserve(3);
  array->buffers.emplace_back();
  if (null_count_ > 0) {
    is_valid_.resize(length_, 1);
    STK_ASSIGN(array->buffers[0], PackFlags(is_valid_.data(), length_, pool_));
  }
  STK_TRY(FinishSlots(array.get()));
  is_valid_.clear();
  length_ = null_count_ = 0;
  return array;
}

void SpreadOverNulls(const Picked& picked, int width, uint8_t* slots) {
  if (!picked.has_nulls()) return;
  switch (width) {
    case 1:
      return Spread<1>(picked, slots);
    case 4:
      return Spread<4>(picked, slots);
    case 8:
      return Spread<8>(picked, slots);
    case 16:
      return Spread<16>(picked, slots);
    default:
      break;
  }
  size_t value = picked.value_count();
  for (size_t row = picked.row_count; row > value;) {
    if (picked.is_valid[--row] != 0) {
      std::memmove(slots + row * width, slots + --value * width, width);
    } else {
      std::memset(slots + row * width, 0, width);
    }
  }
}

Result<std::shared_ptr<arrow::Buffer>> PackFlags(const uint8_t* flags, int64_t count,
                                                 arrow::MemoryPool* pool) {
  ByteBuffer bits(pool);
  STK_TRY(bits.Reserve(count / 8 + 1));
  // The product gathers the low bit of each byte in its top byte.
  constexpr uint64_t kGather = 0x0102040810204080;
  for (int64_t i = 0; i < count / 8; ++i) {
    bits.data()[i] = (LoadAs<uint64_t>(flags + 8 * i) * kGather) >> 56;
  }
  uint64_t rest = 0;
  std::memcpy(&rest, flags + count / 8 * 8, count % 8);
  bits.data()[count / 8] = (rest * kGather) >> 56;
  return bits.Release((count + 7) / 8);
}

}  // namespace scantoken::pq
