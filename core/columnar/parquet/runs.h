#pragma once

#include <algorithm>
#include <cstdint>

#include "core/columnar/parquet/byte_buffer.h"
#include "core/columnar/parquet/kernels.h"
#include "core/columnar/parquet/varint.h"

namespace scantoken::pq {

/// Enters the next run. False if there is none, or it is malformed or empty.
[[gnu::always_inline]] inline bool NextRun(RunCursor* cursor) {
  constexpr uint64_t kLongest = uint64_t{1} << 31;
  uint64_t header = 0;
  if (!ReadVarint(&cursor->next, cursor->end, &header)) return false;
  const auto available = static_cast<uint64_t>(cursor->end - cursor->next);
  const auto width = static_cast<uint64_t>(cursor->width);
  uint64_t count = std::min(header >> 1, kLongest);
  uint64_t size = 0;
  if ((header & 1) != 0) {
    size = count * width;
    count *= 8;
    if (size > available) {
      // Some writers leave off the padding of the last run.
      size = available;
      count = available * 8 / width;
    }
    cursor->packed = cursor->next;
    cursor->taken = 0;
  } else {
    size = (width + 7) / 8;
    if (size > available) return false;
    cursor->packed = nullptr;
    cursor->repeated = LoadAs<uint32_t>(cursor->next) & ((uint64_t{1} << (8 * size)) - 1);
  }
  cursor->next += size;
  cursor->left = static_cast<uint32_t>(std::min(count, kLongest));
  return count > 0;
}

/// False if the runs end first.
inline bool SkipRuns(RunCursor* cursor, uint64_t count) {
  while (count > cursor->left) {
    count -= cursor->left;
    if (!NextRun(cursor)) return false;
  }
  cursor->left -= count;
  cursor->taken += count;
  return true;
}

/// The number at `index` among those packed at `width` bits, which is at most 57.
inline uint64_t PackedAt(const uint8_t* packed, int width, uint64_t index) {
  const uint64_t bit = index * width;
  return (LoadAs<uint64_t>(packed + bit / 8) >> (bit % 8)) & ((uint64_t{1} << width) - 1);
}

}  // namespace scantoken::pq
