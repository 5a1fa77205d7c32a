#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>

namespace scantoken {

namespace pq {
struct ModelFooter;
}

/// A client's recently parsed Parquet footers, by a hash of their shape. It keeps none of them
/// alive, and may answer with one of another shape. Threads may share it.
class FooterCache {
 public:
  using Entry = std::shared_ptr<const pq::ModelFooter>;

  [[nodiscard]] Entry Find(uint64_t hash) const {
    const std::lock_guard lock(mutex_);
    return slots_[hash % slots_.size()].lock();
  }

  void Put(uint64_t hash, const Entry& entry) {
    const std::lock_guard lock(mutex_);
    slots_[hash % slots_.size()] = entry;
  }

 private:
  mutable std::mutex mutex_;
  std::array<Entry::weak_type, 64> slots_;
};

}  // namespace scantoken
