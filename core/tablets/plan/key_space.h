#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/base/cancel.h"
#include "core/tablets/keys/partition.h"
#include "core/tablets/plan/box.h"
#include "core/tablets/read/request.h"

namespace scantoken::tablets {

/// The primary keys that a filter and key bounds together allow. It is exact up to a budget, and
/// past that allows more. For one thread.
class KeySpace {
 public:
  /// `ids` has the columns of `filter`. Once `cancel` is requested, the budget counts as spent.
  KeySpace(const Definition& definition, const Filter& filter, const ColumnIds& ids,
           const KeyRange& keys, Cancel cancel);

  [[nodiscard]] bool is_all() const { return is_all_; }
  [[nodiscard]] bool is_empty() const { return boxes_.empty(); }
  /// Bounds on the encoded primary keys.
  [[nodiscard]] KeyRange KeyHull() const;
  /// Whether it has any of these primary keys.
  [[nodiscard]] bool HasKeys(const KeyRange& keys) const;
  /// Sorted, disjoint stretches that hold all of its encoded range columns.
  [[nodiscard]] std::vector<KeyRange> RangeHulls() const;
  /// The ascending bucket indexes (see BucketsAt) of its keys whose range columns lie in `range`.
  std::vector<uint32_t> BucketIndexes(const HashSchema& hash, const KeyRange& range);
  bool Touches(const Partition& partition);

  /// The filter as it applies to this space within `partition`: it has only the alternatives
  /// and the listed key values that belong there.
  Result<Filter> ShareOf(const Partition& partition);

 private:
  using Shares = std::optional<std::map<uint32_t, Filter>>;
  using VisitTuple = std::function<bool(std::span<const Value* const>, uint32_t bucket)>;

  /// Where one alternative of an OR can pass rows.
  struct Reach {
    KeyRange range;
    /// For each dimension. An empty list stands for all.
    std::vector<std::vector<uint32_t>> buckets;

    [[nodiscard]] bool Touches(const Partition& partition) const;
  };

  [[nodiscard]] bool IsSpent() const { return steps_left_ <= 0 || cancel_.requested(); }
  [[nodiscard]] std::optional<uint32_t> KeyPosition(const Column& column) const;
  [[nodiscard]] Boxes BoxesOf(const Filter& filter) const;
  bool HashEach(const HashDimension& dimension, const Box& box, const VisitTuple& visit);
  std::vector<uint32_t> BucketsOf(const HashDimension& dimension, const Box& box);
  Shares DealOut(const Predicate& predicate, uint32_t position, const HashDimension& dimension);
  Filter BucketShare(const Filter& term, uint32_t position, const Partition& partition);
  Filter ListShare(const Filter& term, const Partition& partition);
  const std::vector<Reach>& ReachesOf(const std::vector<Filter>& alternatives,
                                      const HashSchema& hash);
  Filter Share(const Filter& filter, const Partition& partition);

  Partitioner partitioner_;
  Tuple key_;
  Tuple range_;
  Filter filter_;
  std::map<std::string, uint32_t> key_positions_;
  Boxes boxes_;
  /// Of the range columns of each box.
  std::vector<KeyRange> range_hulls_;
  /// Holds all the boxes.
  Box whole_;
  bool is_all_ = false;

  int64_t steps_left_;
  Cancel cancel_;
  std::map<std::pair<HashDimension, Box>, std::vector<uint32_t>> known_buckets_;
  std::map<std::pair<const Predicate*, HashDimension>, Shares> known_shares_;
  std::map<std::pair<const void*, HashSchema>, std::vector<Reach>> known_reaches_;
};

/// Passes the rows whose encoded range columns lie in `range`. Adds those columns to `ids`.
Filter RangeFilter(const Definition& definition, const KeyRange& range, ColumnIds* ids);

}  // namespace scantoken::tablets
