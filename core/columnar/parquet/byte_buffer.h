#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <cstring>
#include <memory>

#include "core/base/status.h"

namespace scantoken::pq {

/// Kernels move whole vectors, so they may touch this many bytes past the end of a ByteBuffer.
inline constexpr int64_t kSlack = 128;

template <typename T>
T LoadAs(const uint8_t* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

/// Uninitialized, reusable memory from a pool.
class ByteBuffer {
 public:
  explicit ByteBuffer(arrow::MemoryPool* pool) : pool_(pool) {}

  /// Makes room for `bytes`, keeping the contents.
  Status Reserve(int64_t bytes) { return data_ && bytes <= capacity_ ? Status::OK() : Grow(bytes); }
  /// Makes room for `bytes`, dropping the contents. Memory that was shared is left to its holders.
  Status Renew(int64_t bytes);

  [[nodiscard]] uint8_t* data() const { return data_; }
  template <typename T>
  [[nodiscard]] T* as() const {
    return reinterpret_cast<T*>(data_);
  }
  /// Once it is not, other threads have done with the contents, which may be overwritten.
  [[nodiscard]] bool is_shared() const;

  /// A view of some of the contents that keeps them alive.
  [[nodiscard]] std::shared_ptr<arrow::Buffer> Share(const uint8_t* begin, int64_t bytes) const;
  /// Gives away the first `bytes` and becomes empty.
  Result<std::shared_ptr<arrow::Buffer>> Release(int64_t bytes);

 private:
  Status Grow(int64_t bytes);

  arrow::MemoryPool* pool_;
  std::shared_ptr<arrow::ResizableBuffer> buffer_;
  uint8_t* data_ = nullptr;
  int64_t capacity_ = 0;
};

/// Bytes inside `owner`, and so followed by kSlack more that may be read.
struct Bytes {
  const uint8_t* data = nullptr;
  int64_t size = 0;
  const ByteBuffer* owner = nullptr;

  [[nodiscard]] const uint8_t* end() const { return data + size; }
  [[nodiscard]] Bytes First(int64_t count) const { return {data, count, owner}; }
  [[nodiscard]] Bytes After(int64_t count) const { return {data + count, size - count, owner}; }
};

}  // namespace scantoken::pq
