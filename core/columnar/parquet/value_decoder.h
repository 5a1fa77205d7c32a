#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/columnar/parquet/leaf.h"
#include "core/columnar/parquet/page_header.h"
#include "core/columnar/parquet/values.h"

namespace scantoken::pq {

/// Reads the values of a page front to back. One serves all pages of its encoding in a column, and
/// is never asked for more values than a page was said to have. Its functions may throw.
class ValueDecoder {
 public:
  /// For any encoding but a dictionary's.
  static Result<std::unique_ptr<ValueDecoder>> Make(const Leaf& leaf, Encoding encoding,
                                                    arrow::MemoryPool* pool);
  /// For codes into a dictionary of `*dictionary_size` entries.
  static std::unique_ptr<ValueDecoder> ForCodes(const size_t* dictionary_size,
                                                arrow::MemoryPool* pool);
  virtual ~ValueDecoder() = default;

  /// `count` is above zero.
  virtual Status Start(Bytes bytes, int64_t count) = 0;
  /// At most kStepRows values, which last until the next call.
  virtual Result<Values> Decode(size_t count) = 0;
  virtual Status Skip(size_t count);
  /// How many values to decode at a time, where they can be far larger than their page.
  [[nodiscard]] virtual int64_t most_at_once() const { return INT32_MAX; }
};

/// The decoders of byte arrays, for ValueDecoder::Make. Null for an encoding that has none.
std::unique_ptr<ValueDecoder> MakeByteArrayDecoder(const Leaf& leaf, Encoding encoding,
                                                   arrow::MemoryPool* pool);

}  // namespace scantoken::pq
