#include "core/source/capped_pool.h"

#include <arrow/memory_pool.h>

#include <atomic>
#include <string>

#include "core/base/status.h"

namespace scantoken {
namespace {

class CappedPool final : public arrow::MemoryPool {
 public:
  explicit CappedPool(int64_t most_bytes) : most_bytes_(most_bytes) {}

  Status Allocate(int64_t size, int64_t alignment, uint8_t** out) override {
    STK_TRY(Charge(size, [&] { return base_->Allocate(size, alignment, out); }));
    ++owners_;
    return Status::OK();
  }

  Status Reallocate(int64_t old_size, int64_t new_size, int64_t alignment, uint8_t** ptr) override {
    return Charge(new_size - old_size,
                  [&] { return base_->Reallocate(old_size, new_size, alignment, ptr); });
  }

  void Free(uint8_t* buffer, int64_t size, int64_t alignment) override {
    base_->Free(buffer, size, alignment);
    held_bytes_ -= size;
    Release();
  }

  void Release() {
    if (--owners_ == 0) delete this;
  }

  [[nodiscard]] int64_t bytes_allocated() const override { return held_bytes_; }
  [[nodiscard]] int64_t total_bytes_allocated() const override {
    return base_->total_bytes_allocated();
  }
  [[nodiscard]] int64_t num_allocations() const override { return base_->num_allocations(); }
  [[nodiscard]] std::string backend_name() const override { return base_->backend_name(); }

 private:
  template <typename Allocation>
  Status Charge(int64_t bytes, const Allocation& allocate) {
    int64_t held = held_bytes_;
    do {
      if (bytes > most_bytes_ - held) {
        // Arrow's own code for this, so that its readers pass it on as what it is.
        return Status::OutOfMemory("the client's memory_limit of ", most_bytes_,
                                   " bytes is reached (", held, " in use, ", bytes,
                                   " more needed); raise it, or release batches sooner");
      }
    } while (!held_bytes_.compare_exchange_weak(held, held + bytes));
    Status status = allocate();
    if (!status.ok()) held_bytes_ -= bytes;
    return status;
  }

  arrow::MemoryPool* const base_ = arrow::default_memory_pool();
  const int64_t most_bytes_;
  std::atomic<int64_t> held_bytes_ = 0;
  /// The shared pointer, and each allocation.
  std::atomic<int64_t> owners_ = 1;
};

}  // namespace

std::shared_ptr<arrow::MemoryPool> MakeCappedPool(int64_t most_bytes) {
  return {new CappedPool(most_bytes), [](CappedPool* pool) { pool->Release(); }};
}

}  // namespace scantoken
