#include "core/columnar/parquet/delta.h"

#include <algorithm>

#include "core/columnar/parquet/damage.h"
#include "core/columnar/parquet/kernels.h"
#include "core/columnar/parquet/runs.h"
#include "core/columnar/parquet/varint.h"

namespace scantoken::pq {
namespace {

constexpr size_t kChunk = 256;

Status BadDeltas() { return Damaged("a page's deltas are malformed or cut short"); }

/// For any width up to 64.
uint64_t WideAt(const uint8_t* packed, int width, uint64_t index) {
  const uint64_t bit = index * width;
  const uint8_t* at = packed + bit / 8;
  uint64_t value = LoadAs<uint64_t>(at) >> (bit % 8);
  if (bit % 8 != 0) value |= uint64_t{at[8]} << (64 - bit % 8);
  return value & (~uint64_t{0} >> (64 - width));
}

}  // namespace

Status DeltaReader::Start(Bytes bytes, int64_t count) {
  *this = DeltaReader();
  bytes_ = bytes;
  position_ = bytes.data;
  uint64_t block_size = 0;
  uint64_t total = 0;
  for (uint64_t* number : {&block_size, &miniblocks_per_block_, &total, &last_}) {
    if (!ReadVarint(&position_, bytes.end(), number)) return BadDeltas();
  }
  if (block_size > INT32_MAX || miniblocks_per_block_ == 0 || total > INT32_MAX ||
      total < static_cast<uint64_t>(count)) {
    return BadDeltas();
  }
  miniblock_size_ = block_size / miniblocks_per_block_;
  if (miniblock_size_ == 0 || miniblock_size_ % 8 != 0) return BadDeltas();
  last_ = static_cast<uint64_t>(FromZigZag(last_));
  first_is_pending_ = total > 0;
  deltas_left_ = total > 0 ? total - 1 : 0;
  return Status::OK();
}

Status DeltaReader::NextMiniblock() {
  if (deltas_left_ == 0) return BadDeltas();
  const auto bytes_left = [&] { return static_cast<uint64_t>(bytes_.end() - position_); };
  if (widths_left_ == 0) {
    if (!ReadVarint(&position_, bytes_.end(), &least_delta_) ||
        miniblocks_per_block_ > bytes_left()) {
      return BadDeltas();
    }
    least_delta_ = static_cast<uint64_t>(FromZigZag(least_delta_));
    widths_ = position_;
    widths_left_ = miniblocks_per_block_;
    position_ += miniblocks_per_block_;
  }
  width_ = *widths_++;
  --widths_left_;
  taken_ = 0;
  available_ = std::min(miniblock_size_, deltas_left_);
  deltas_left_ -= available_;
  if (width_ > 64 || (available_ * width_ + 7) / 8 > bytes_left()) return BadDeltas();
  packed_ = position_;
  position_ += std::min(miniblock_size_ / 8 * width_, bytes_left());
  return Status::OK();
}

template <typename T>
Status DeltaReader::Read(size_t count, T* out) {
  auto last = static_cast<T>(last_);
  const T* const end = out + count;
  if (first_is_pending_ && count > 0) {
    *out++ = last;
    first_is_pending_ = false;
  }
  uint32_t unpacked[kChunk + kSlack / sizeof(uint32_t)];
  while (out < end) {
    if (taken_ == available_) STK_TRY(NextMiniblock());
    const size_t taking = std::min<size_t>({available_ - taken_, kChunk, size_t(end - out)});
    const auto least = static_cast<T>(least_delta_);
    if (width_ <= 32) {
      const size_t again = taken_ % 8;
      Unpack(packed_ + taken_ / 8 * width_, width_, again + taking, unpacked);
#pragma GCC unroll 4
      for (size_t i = 0; i < taking; ++i) out[i] = last += least + unpacked[again + i];
    } else {
      for (size_t i = 0; i < taking; ++i) {
        out[i] = last += least + static_cast<T>(WideAt(packed_, width_, taken_ + i));
      }
    }
    taken_ += taking;
    out += taking;
  }
  last_ = last;
  return Status::OK();
}

template Status DeltaReader::Read(size_t, uint32_t*);
template Status DeltaReader::Read(size_t, uint64_t*);

Result<Bytes> DeltaReader::Rest() const {
  DeltaReader walker = *this;
  while (walker.deltas_left_ > 0) STK_TRY(walker.NextMiniblock());
  return bytes_.After(walker.position_ - bytes_.data);
}

}  // namespace scantoken::pq
