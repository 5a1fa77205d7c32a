#include <algorithm>

#include "core/tablets/plan/key_space.h"

namespace scantoken::tablets {
namespace {

/// Only thousands of different hash schemas or nested alternatives come near this.
constexpr size_t kMostRemembered = 4096;
/// An alternative that reaches more buckets than this is kept for all of them.
constexpr size_t kMostListedBuckets = 64;

Filter WithValues(const Predicate& predicate, ValueSet values) {
  return Filter::Of({predicate.column, predicate.matches_null, std::move(values), predicate.like});
}

}  // namespace

/// For each bucket, `predicate` with only the values that can hash to it.
KeySpace::Shares KeySpace::DealOut(const Predicate& predicate, uint32_t position,
                                   const HashDimension& dimension) {
  Box box = whole_;
  box[position] = Borrow(predicate.values);
  const size_t index = std::find(dimension.columns.begin(), dimension.columns.end(), position) -
                       dimension.columns.begin();
  std::map<uint32_t, std::vector<Value>> values;
  const bool hashed = HashEach(dimension, box, [&](auto tuple, uint32_t bucket) {
    values[bucket].push_back(*tuple[index]);
    return true;
  });
  if (!hashed) return std::nullopt;
  std::map<uint32_t, Filter> shares;
  for (auto& [bucket, share] : values) {
    if (cancel_.requested()) return std::nullopt;
    shares.emplace(bucket, WithValues(predicate, ValueSet::Points(std::move(share))));
  }
  return shares;
}

Filter KeySpace::BucketShare(const Filter& term, uint32_t position, const Partition& partition) {
  const Predicate& predicate = term.predicate();
  for (size_t i = 0; i < partition.hash.size(); ++i) {
    const HashDimension& dimension = partition.hash[i];
    if (!std::binary_search(dimension.columns.begin(), dimension.columns.end(), position)) continue;
    const auto [known, is_new] = known_shares_.try_emplace({&predicate, dimension});
    if (is_new) known->second = DealOut(predicate, position, dimension);
    if (!known->second) break;
    const auto share = known->second->find(partition.buckets[i]);
    if (share == known->second->end()) return Filter::False();
    // Runs of neighbouring values are shorter left whole.
    const bool is_shorter =
        share->second.kind() == Filter::Kind::kPredicate &&
        share->second.predicate().values.range_count() <= predicate.values.range_count();
    if (is_shorter) return share->second;
  }
  return term;
}

Filter KeySpace::ListShare(const Filter& term, const Partition& partition) {
  const std::optional<uint32_t> position = KeyPosition(term.predicate().column);
  if (!position || term.predicate().values.range_count() < 2) return term;
  Filter share = BucketShare(term, *position, partition);
  const Boxes slabs = range_.BoxesOf(partition.range);
  if (share.is_false() || slabs.empty()) return share;
  const Predicate& predicate = share.predicate();
  const KeyValues clipped = Meet(Borrow(predicate.values), Enclose(slabs)[*position]);
  if (clipped->range_count() >= predicate.values.range_count()) return share;
  return WithValues(predicate, *clipped);
}

bool KeySpace::Reach::Touches(const Partition& partition) const {
  for (size_t i = 0; i < buckets.size(); ++i) {
    const std::vector<uint32_t>& listed = buckets[i];
    if (!listed.empty() &&
        std::find(listed.begin(), listed.end(), partition.buckets[i]) == listed.end()) {
      return false;
    }
  }
  return range.Overlaps(partition.range);
}

const std::vector<KeySpace::Reach>& KeySpace::ReachesOf(const std::vector<Filter>& alternatives,
                                                        const HashSchema& hash) {
  if (known_reaches_.size() > kMostRemembered) known_reaches_.clear();
  const auto [known, is_new] = known_reaches_.try_emplace({&alternatives, hash});
  for (size_t i = 0; is_new && i < alternatives.size(); ++i) {
    Reach& reach = known->second.emplace_back();
    if (cancel_.requested()) continue;
    reach.range = KeyRange::None();
    const Boxes boxes = Meet(BoxesOf(alternatives[i]), {&whole_, 1});
    if (boxes.empty()) continue;
    const Box box = Enclose(boxes);
    reach.range = range_.Hull(box);
    for (const HashDimension& dimension : hash) {
      std::vector<uint32_t> buckets = BucketsOf(dimension, box);
      reach.buckets.push_back(buckets.size() > kMostListedBuckets ? std::vector<uint32_t>()
                                                                  : std::move(buckets));
    }
  }
  return known->second;
}

Filter KeySpace::Share(const Filter& filter, const Partition& partition) {
  if (cancel_.requested()) return filter;
  if (filter.kind() == Filter::Kind::kPredicate) return ListShare(filter, partition);
  const std::vector<Filter>& children = filter.children();
  std::vector<Filter> shares;
  if (filter.kind() == Filter::Kind::kOr) {
    const std::vector<Reach>& reaches = ReachesOf(children, partition.hash);
    for (size_t i = 0; i < children.size(); ++i) {
      if (reaches[i].Touches(partition)) shares.push_back(children[i]);
    }
  } else {
    shares = children;
  }
  for (Filter& share : shares) share = Share(share, partition);
  if (shares == children) return filter;
  return filter.kind() == Filter::Kind::kOr ? Filter::Or(std::move(shares))
                                            : Filter::And(std::move(shares));
}

Result<Filter> KeySpace::ShareOf(const Partition& partition) {
  Filter share = is_empty() ? Filter::False() : Share(filter_, partition);
  STK_TRY(cancel_.Check());
  return share;
}

}  // namespace scantoken::tablets
