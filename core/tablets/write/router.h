#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/tablets/store/snapshot.h"

namespace scantoken::tablets {

/// Finds the tablet of each key, loading only the ranges and tablets that keys fall in. If the
/// snapshot expires meanwhile, it goes on with the newest, but keeps to the tablets already met.
class Router {
 public:
  Router(const Context& context, SnapshotPtr snapshot)
      : context_(context), snapshot_(std::move(snapshot)), node_count_(snapshot_->nodes().size()) {}

  /// Indexes into tablets(). A key in a gap is INVALID_ARGUMENT, and names its row counting the
  /// first as `first_row`.
  Result<std::vector<uint32_t>> Find(const KeyList& keys, int64_t first_row);
  /// Those met so far, without their files.
  [[nodiscard]] const std::vector<Tablet>& tablets() const { return tablets_; }

 private:
  Result<std::vector<uint32_t>> FindInSnapshot(const KeyList& keys, int64_t first_row);
  Status LoadRanges(const KeyList& range_keys);
  /// A key must keep to one tablet, and the writer knows only the nodes that it began with.
  [[nodiscard]] bool CanAdd(const Tablet& tablet) const;
  /// The tablet with the buckets of `route` that holds `range_key`.
  Result<uint32_t> Locate(Route route, std::string_view range_key);

  const Context& context_;
  SnapshotPtr snapshot_;
  const size_t node_count_;
  std::optional<KeyRange> loaded_;
  std::vector<Range> ranges_;
  std::vector<Tablet> tablets_;
  std::map<std::string, uint32_t> by_start_key_;
  /// The tablet last found for each Route into ranges_.
  std::unordered_map<uint64_t, uint32_t> recent_;
};

}  // namespace scantoken::tablets
