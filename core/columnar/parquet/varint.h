#pragma once

#include <cstdint>

namespace scantoken::pq {

/// Reads a ULEB128 number and moves past it. False if it is cut short or over ten bytes long.
inline bool ReadVarint(const uint8_t** position, const uint8_t* end, uint64_t* value) {
  *value = 0;
  for (int shift = 0; shift < 64 && *position < end; shift += 7) {
    const uint8_t byte = *(*position)++;
    *value |= static_cast<uint64_t>(byte & 0x7F) << shift;
    if (byte < 0x80) return true;
  }
  return false;
}

inline int64_t FromZigZag(uint64_t value) {
  return static_cast<int64_t>((value >> 1) ^ (0 - (value & 1)));
}

}  // namespace scantoken::pq
