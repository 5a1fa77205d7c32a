#pragma once

#include <cstddef>
#include <cstdint>

#include "core/columnar/parquet/byte_buffer.h"

namespace scantoken::pq {

/// Where a byte array lies.
struct Extent {
  uint32_t start;
  uint32_t length;
};

/// Decoded values that are not null, in their stored form. Dictionary codes are 32-bit values.
struct Values {
  /// Fixed-width values one after another, or the bytes that `extents` point into.
  Bytes bytes;
  /// Ascending by start. Only for byte arrays.
  const Extent* extents = nullptr;
  size_t count = 0;
  /// Whether each byte array begins where the one before it ends.
  bool adjoining = false;

  /// `width` is of a value, as in Leaf::stored_width.
  [[nodiscard]] Values Slice(size_t first, size_t length, int width) const {
    if (width == 0) return {bytes, extents + first, length, adjoining};
    return {bytes.After(static_cast<int64_t>(first) * width), nullptr, length};
  }
};

/// Finds `count` byte arrays, each after its 32-bit length, from `*position` of `bytes` on.
Status FindPlainByteArrays(Bytes bytes, int64_t* position, size_t count, Extent* extents);

/// Fails unless each of the byte arrays at `indices`, or each of all if that is null, is UTF-8.
Status CheckUtf8(const Values& values, const uint32_t* indices, size_t count);

}  // namespace scantoken::pq
