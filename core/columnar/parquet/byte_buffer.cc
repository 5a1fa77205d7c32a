#include "core/columnar/parquet/byte_buffer.h"

#include <arrow/buffer.h>

#include <algorithm>
#include <atomic>
#include <utility>

namespace scantoken::pq {

Status ByteBuffer::Grow(int64_t bytes) {
  const int64_t capacity = std::max(bytes, capacity_ + capacity_ / 2);
  if (buffer_) {
    STK_TRY(buffer_->Resize(capacity + kSlack));
  } else {
    STK_ASSIGN(buffer_, arrow::AllocateResizableBuffer(capacity + kSlack, pool_));
  }
  data_ = buffer_->mutable_data();
  capacity_ = capacity;
  return Status::OK();
}

bool ByteBuffer::is_shared() const {
  if (buffer_.use_count() > 1) return true;
  // Reading the count does not order the last holder's reads before our writes.
  std::atomic_thread_fence(std::memory_order_acquire);
  return false;
}

Status ByteBuffer::Renew(int64_t bytes) {
  if (data_ && bytes <= capacity_ && !is_shared()) return Status::OK();
  // The next page is often a little larger than this one.
  const int64_t spare = data_ && !is_shared() ? bytes / 8 : 0;
  *this = ByteBuffer(pool_);
  return Grow(bytes + spare);
}

std::shared_ptr<arrow::Buffer> ByteBuffer::Share(const uint8_t* begin, int64_t bytes) const {
  return arrow::SliceBuffer(buffer_, begin - data_, bytes);
}

Result<std::shared_ptr<arrow::Buffer>> ByteBuffer::Release(int64_t bytes) {
  STK_TRY(Reserve(bytes));
  STK_TRY(buffer_->Resize(bytes, /*shrink_to_fit=*/bytes > 0 && capacity_ > 4 * bytes + 4096));
  std::shared_ptr<arrow::Buffer> released = std::move(buffer_);
  *this = ByteBuffer(pool_);
  return released;
}

}  // namespace scantoken::pq
