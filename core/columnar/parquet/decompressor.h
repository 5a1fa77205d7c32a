#pragma once

#include <arrow/util/type_fwd.h>

#include <cstdint>
#include <memory>

#include "core/columnar/parquet/byte_buffer.h"

namespace scantoken::pq {

/// Expands the pages of one codec.
class Decompressor {
 public:
  Decompressor();
  ~Decompressor();

  Status Use(arrow::Compression::type codec);
  [[nodiscard]] bool is_needed() const { return codec_ != nullptr; }
  /// Replaces the contents of `out`. Fails unless `stored` expands to exactly `size` bytes.
  Result<Bytes> Expand(Bytes stored, int64_t size, ByteBuffer* out);

 private:
  std::unique_ptr<arrow::util::Codec> codec_;
};

}  // namespace scantoken::pq
