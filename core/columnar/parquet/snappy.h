#pragma once

#include <cstdint>

#include "core/columnar/parquet/byte_buffer.h"

namespace scantoken::pq {

/// Expands a raw Snappy stream, as far as is asked for. It copies in whole vectors, so input and
/// output must each be followed by kSlack bytes, but it never goes further, whatever the input.
class SnappyDecoder {
 public:
  /// False unless the stream says that it expands to `size` bytes.
  bool Start(const uint8_t* input, int64_t input_size, uint8_t* output, int64_t size);
  /// Makes at least the first `size` bytes of the output valid. False if the stream is malformed.
  bool ExpandTo(int64_t size);

 private:
  const uint8_t* input_ = nullptr;
  const uint8_t* input_end_ = nullptr;
  uint8_t* output_ = nullptr;
  int64_t size_ = 0;
  int64_t done_ = 0;
};

}  // namespace scantoken::pq
