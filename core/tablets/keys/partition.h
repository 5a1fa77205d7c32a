#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/tablets/keys/definition.h"

namespace scantoken::tablets {

uint64_t MurmurHash64A(std::string_view bytes, uint64_t seed);

/// The rows of one tablet: one bucket in each hash dimension, within bounds on the range columns.
struct Partition {
  HashSchema hash;
  std::vector<uint32_t> buckets;
  KeyRange range;

  /// The partition keys that it spans. An empty end is unbounded.
  [[nodiscard]] std::string StartKey() const;
  [[nodiscard]] std::string EndKey() const;

  bool operator==(const Partition&) const = default;
};

/// Four big-endian bytes for each bucket: how a partition key begins.
std::string EncodeBuckets(std::span<const uint32_t> buckets);
/// The buckets of the `index`th of BucketCombinations(hash), which sort as their indexes do.
std::vector<uint32_t> BucketsAt(const HashSchema& hash, uint32_t index);
/// The inverse of BucketsAt.
uint32_t BucketIndex(const HashSchema& hash, std::span<const uint32_t> buckets);

/// The tablets that `ranges` begin with, by buckets and then by range.
std::vector<Partition> MakePartitions(std::span<const Range> ranges);

/// Where a row belongs.
struct Route {
  static constexpr uint32_t kGap = UINT32_MAX;
  /// An index into the ranges, or kGap.
  uint32_t range = kGap;
  /// As for BucketsAt, under that range's hash schema.
  uint32_t bucket_index = 0;
};

/// Derives all that partitions a table from encoded primary keys, which must be whole.
class Partitioner {
 public:
  Partitioner() = default;
  explicit Partitioner(const Definition& definition);
  /// `range_columns` are positions in `key_types`.
  Partitioner(std::vector<TypePtr> key_types, std::vector<uint32_t> range_columns);

  [[nodiscard]] const KeyCodec& key_codec() const { return key_codec_; }
  [[nodiscard]] const KeyCodec& range_codec() const { return range_codec_; }
  [[nodiscard]] const std::vector<uint32_t>& range_columns() const { return range_columns_; }
  /// Whether the range columns begin the primary key, so that a range is one run of keys.
  [[nodiscard]] bool range_is_key_prefix() const;

  /// The encoded range columns.
  [[nodiscard]] std::string RangeKey(std::string_view key) const;
  [[nodiscard]] KeyList RangeKeys(const KeyList& keys) const;
  [[nodiscard]] std::vector<uint32_t> Buckets(const HashSchema& hash, std::string_view key) const;
  /// The bucket index (see BucketsAt) of each key.
  [[nodiscard]] std::vector<uint32_t> BucketIndexes(const HashSchema& hash,
                                                    const KeyList& keys) const;
  /// `ranges` are sorted and disjoint.
  [[nodiscard]] std::vector<Route> RouteKeys(std::span<const Range> ranges,
                                             const KeyList& keys) const;

  /// The codec of one dimension's columns.
  [[nodiscard]] KeyCodec HashCodec(const HashDimension& dimension) const;

 private:
  KeyCodec key_codec_;
  KeyCodec range_codec_;
  std::vector<uint32_t> range_columns_;
};

}  // namespace scantoken::tablets
