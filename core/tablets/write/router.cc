#include "core/tablets/write/router.h"

#include <algorithm>

#include "core/tablets/store/segment.h"

namespace scantoken::tablets {
namespace {

Status ChangedMeanwhile() {
  return Error(Code::kStale,
               "the table's ranges or nodes changed during the write; start it again");
}

}  // namespace

Status Router::LoadRanges(const KeyList& range_keys) {
  if (loaded_ && loaded_->is_all()) return Status::OK();
  std::string_view least = range_keys[0];
  std::string_view greatest = least;
  for (size_t i = 1; i < range_keys.size(); ++i) {
    least = std::min(least, range_keys[i]);
    greatest = std::max(greatest, range_keys[i]);
  }
  KeyRange wanted = KeyRange::Closed(least, greatest);
  if (loaded_ && loaded_->Covers(wanted)) return Status::OK();
  STK_ASSIGN(ranges_, snapshot_->Ranges(context_, wanted));
  recent_.clear();
  if (!ranges_.empty()) {
    wanted.lower = std::min(wanted.lower, ranges_.front().bounds.lower);
    const std::string& upper = ranges_.back().bounds.upper;
    if (upper.empty() || upper > wanted.upper) wanted.upper = upper;
  }
  loaded_ = std::move(wanted);
  return Status::OK();
}

bool Router::CanAdd(const Tablet& tablet) const {
  const KeyRange span{tablet.partition.StartKey(), tablet.partition.EndKey()};
  auto last = span.upper.empty() ? by_start_key_.end() : by_start_key_.lower_bound(span.upper);
  if (last != by_start_key_.begin()) {
    --last;
    if (span.Overlaps({last->first, tablets_[last->second].partition.EndKey()})) return false;
  }
  return std::all_of(tablet.nodes.begin(), tablet.nodes.end(),
                     [&](uint32_t node) { return node < node_count_; });
}

Result<uint32_t> Router::Locate(Route route, std::string_view range_key) {
  const std::vector<uint32_t> buckets = BucketsAt(ranges_[route.range].hash, route.bucket_index);
  const std::string key = EncodeBuckets(buckets).append(range_key);
  if (auto known = by_start_key_.upper_bound(key); known != by_start_key_.begin()) {
    const Partition& partition = tablets_[(--known)->second].partition;
    if (partition.buckets == buckets && partition.range.Contains(range_key)) {
      if (partition.hash == ranges_[route.range].hash) return known->second;
      return ChangedMeanwhile();
    }
  }
  STK_ASSIGN(std::vector<Tablet> found, snapshot_->Tablets(context_, KeyRange::Closed(key, key)));
  if (found.size() != 1) return snapshot_->blobs().Malformed(snapshot_->root().tablets);
  if (!CanAdd(found[0])) return ChangedMeanwhile();
  const auto index = static_cast<uint32_t>(tablets_.size());
  found[0].files = {};
  by_start_key_.emplace(found[0].partition.StartKey(), index);
  tablets_.push_back(std::move(found[0]));
  return index;
}

Result<std::vector<uint32_t>> Router::FindInSnapshot(const KeyList& keys, int64_t first_row) {
  const Partitioner& partitioner = snapshot_->partitioner();
  const KeyList range_keys = partitioner.RangeKeys(keys);
  STK_TRY(LoadRanges(range_keys));
  const std::vector<Route> routes = partitioner.RouteKeys(ranges_, keys);
  std::vector<uint32_t> indexes(keys.size());
  for (size_t row = 0; row < keys.size(); ++row) {
    const Route route = routes[row];
    if (route.range == Route::kGap) {
      return Error(Code::kInvalidArgument, "row ", first_row + static_cast<int64_t>(row),
                   ": no range holds the key ", partitioner.key_codec().ToText(keys[row]),
                   "; add a range that does");
    }
    const auto [recent, is_new] =
        recent_.try_emplace((uint64_t{route.range} << 32) | route.bucket_index);
    if (is_new || !tablets_[recent->second].partition.range.Contains(range_keys[row])) {
      STK_ASSIGN(recent->second, Locate(route, range_keys[row]));
    }
    indexes[row] = recent->second;
  }
  return indexes;
}

Result<std::vector<uint32_t>> Router::Find(const KeyList& keys, int64_t first_row) {
  while (true) {
    Result<std::vector<uint32_t>> found = FindInSnapshot(keys, first_row);
    if (CodeOf(found.status()) != Code::kExpired) return found;
    STK_ASSIGN(snapshot_, Snapshot::Open(context_, snapshot_->table(), {}, snapshot_->table_id()));
    loaded_.reset();
  }
}

}  // namespace scantoken::tablets
