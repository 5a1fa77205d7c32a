#include "core/tablets/plan/prune.h"

#include <algorithm>
#include <map>
#include <utility>

namespace scantoken::tablets {
namespace {

/// With more than one tablet in this many to look up, reading them all in order is cheaper.
constexpr int64_t kLookupRatio = 16;

class Pruner {
 public:
  Pruner(const Context& context, const Snapshot& snapshot, KeySpace& space)
      : context_(context), snapshot_(snapshot), space_(space) {}

  Result<std::vector<Tablet>> Run() {
    STK_ASSIGN(const bool are_few, FindCandidates());
    if (!are_few) {
      STK_TRY(Keep(snapshot_.Tablets(context_)));
      return std::move(kept_);
    }
    for (const auto& [buckets, stretches] : candidates_) {
      for (const KeyRange& stretch : stretches) {
        STK_TRY(Keep(snapshot_.Tablets(context_, buckets, stretch)));
      }
    }
    return std::move(kept_);
  }

 private:
  /// Gives up, with false, once they are many.
  Result<bool> FindCandidates() {
    int64_t lookups = 0;
    for (const KeyRange& hull : space_.RangeHulls()) {
      STK_ASSIGN(const std::vector<Range> ranges, snapshot_.Ranges(context_, hull));
      for (const Range& range : ranges) {
        STK_TRY(context_.cancel.Check());
        const KeyRange stretch = range.bounds.Intersect(hull);
        for (const uint32_t index : IndexesIn(range.hash, range.bounds)) {
          std::vector<KeyRange>& stretches = candidates_[BucketsAt(range.hash, index)];
          if (!stretches.empty() && stretches.back().upper == stretch.lower) {
            stretches.back().upper = stretch.upper;
            continue;
          }
          stretches.push_back(stretch);
          if (++lookups > 1 + snapshot_.root().tablet_count / kLookupRatio) return false;
        }
      }
    }
    return true;
  }

  /// The bounds suffice to remember the answer by, since tablets that overlap have one hash schema.
  const std::vector<uint32_t>& IndexesIn(const HashSchema& hash, const KeyRange& range) {
    const auto [known, is_new] = indexes_.try_emplace({range.lower, range.upper});
    if (is_new) known->second = space_.BucketIndexes(hash, range);
    return known->second;
  }

  Status Keep(Result<std::vector<Tablet>> tablets) {
    STK_TRY(tablets);
    for (Tablet& tablet : *tablets) {
      STK_TRY(context_.cancel.Check());
      if (!kept_.empty() && kept_.back().id == tablet.id) continue;
      const Partition& partition = tablet.partition;
      const std::vector<uint32_t>& indexes = IndexesIn(partition.hash, partition.range);
      if (std::binary_search(indexes.begin(), indexes.end(),
                             BucketIndex(partition.hash, partition.buckets))) {
        kept_.push_back(std::move(tablet));
      }
    }
    return Status::OK();
  }

  const Context& context_;
  const Snapshot& snapshot_;
  KeySpace& space_;
  std::map<std::pair<std::string, std::string>, std::vector<uint32_t>> indexes_;
  std::map<std::vector<uint32_t>, std::vector<KeyRange>> candidates_;
  std::vector<Tablet> kept_;
};

}  // namespace

Result<std::vector<Tablet>> PruneTablets(const Context& context, const Snapshot& snapshot,
                                         KeySpace& space) {
  if (space.is_all()) return snapshot.Tablets(context);
  return Pruner(context, snapshot, space).Run();
}

Result<std::vector<Tablet>> PruneTablets(const Context& context, const Snapshot& snapshot,
                                         const Filter& filter, const KeyRange& keys) {
  const Definition& definition = snapshot.definition();
  KeySpace space(definition, filter, ReadRequest::Of(definition, {}, filter).ids, keys,
                 context.cancel);
  return PruneTablets(context, snapshot, space);
}

}  // namespace scantoken::tablets
