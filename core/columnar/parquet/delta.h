#pragma once

#include <cstddef>
#include <cstdint>

#include "core/columnar/parquet/byte_buffer.h"

namespace scantoken::pq {

/// Reads DELTA_BINARY_PACKED integers.
class DeltaReader {
 public:
  /// Fails unless the stream holds at least `count` integers.
  Status Start(Bytes bytes, int64_t count);
  /// T is uint32_t or uint64_t.
  template <typename T>
  Status Read(size_t count, T* out);
  /// The bytes that follow the stream. Only before the first Read.
  [[nodiscard]] Result<Bytes> Rest() const;

 private:
  Status NextMiniblock();

  Bytes bytes_;
  const uint8_t* position_ = nullptr;
  uint64_t miniblocks_per_block_ = 0;
  uint64_t miniblock_size_ = 0;
  /// Deltas in the miniblocks that have not been entered.
  uint64_t deltas_left_ = 0;
  bool first_is_pending_ = false;
  uint64_t last_ = 0;

  uint64_t least_delta_ = 0;
  const uint8_t* widths_ = nullptr;
  uint64_t widths_left_ = 0;

  const uint8_t* packed_ = nullptr;
  int width_ = 0;
  uint64_t taken_ = 0;
  uint64_t available_ = 0;
};

}  // namespace scantoken::pq
