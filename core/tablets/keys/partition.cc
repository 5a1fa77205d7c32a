#include "core/tablets/keys/partition.h"

#include <algorithm>
#include <cstring>
#include <tuple>
#include <utility>

namespace scantoken::tablets {
namespace {

std::vector<TypePtr> KeyTypes(const Definition& definition) {
  std::vector<TypePtr> types;
  for (size_t i = 0; i < definition.primary_key.size(); ++i) {
    types.push_back(definition.KeyColumn(i).type);
  }
  return types;
}

KeyCodec CodecOf(const KeyCodec& key, std::span<const uint32_t> columns) {
  std::vector<TypePtr> types;
  for (const uint32_t column : columns) types.push_back(key.type(column));
  return KeyCodec(std::move(types));
}

/// Makes the keys of some columns out of the bytes of a primary key, without decoding values.
class KeyCutter {
 public:
  explicit KeyCutter(const KeyCodec& codec) : codec_(codec), pieces_(codec.size()) {}

  void Load(std::string_view key) {
    if (!codec_.Cut(key, pieces_)) pieces_.assign(pieces_.size(), {});
  }

  /// Valid until the next call.
  std::string_view Select(std::span<const uint32_t> columns) {
    if (columns.size() == 1 && !Recoded(columns[0], true)) return pieces_[columns[0]];
    key_.clear();
    for (size_t i = 0; i < columns.size(); ++i) {
      const bool last = i + 1 == columns.size();
      const std::string_view piece = pieces_[columns[i]];
      if (!Recoded(columns[i], last)) {
        key_.append(piece);
      } else if (last) {
        AppendUnescaped(piece);
      } else {
        AppendEscaped(piece);
      }
    }
    return key_;
  }

  uint32_t BucketIndex(const HashSchema& hash) {
    uint32_t index = 0;
    for (const HashDimension& dimension : hash) {
      const uint64_t code = MurmurHash64A(Select(dimension.columns), dimension.seed);
      index = index * dimension.buckets + static_cast<uint32_t>(code % dimension.buckets);
    }
    return index;
  }

 private:
  /// Text is escaped except at the end of the tuple at hand.
  [[nodiscard]] bool Recoded(uint32_t column, bool last) const {
    return codec_.width(column) == 0 && last != (column + 1 == codec_.size());
  }
  void AppendEscaped(std::string_view text) {
    for (const char c : text) {
      key_.push_back(c);
      if (c == '\0') key_.push_back('\1');
    }
    key_.append(2, '\0');
  }
  void AppendUnescaped(std::string_view piece) {
    for (size_t i = 0; i + 2 < piece.size(); i += piece[i] == '\0' ? 2 : 1) {
      key_.push_back(piece[i]);
    }
  }

  const KeyCodec& codec_;
  std::vector<std::string_view> pieces_;
  std::string key_;
};

uint32_t FindRange(std::span<const Range> ranges, std::string_view key) {
  auto found = std::upper_bound(
      ranges.begin(), ranges.end(), key,
      [](std::string_view value, const Range& range) { return value < range.bounds.lower; });
  if (found == ranges.begin() || !(--found)->bounds.Contains(key)) return Route::kGap;
  return static_cast<uint32_t>(found - ranges.begin());
}

}  // namespace

uint64_t MurmurHash64A(std::string_view bytes, uint64_t seed) {
  constexpr uint64_t kMultiplier = 0xc6a4a7935bd1e995;
  const auto fold = [](uint64_t x) { return x ^ (x >> 47); };
  uint64_t hash = seed ^ (bytes.size() * kMultiplier);
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    uint64_t word = 0;
    std::memcpy(&word, bytes.data(), 8);
    hash = (hash ^ (fold(word * kMultiplier) * kMultiplier)) * kMultiplier;
  }
  if (!bytes.empty()) {
    uint64_t tail = 0;
    for (size_t i = bytes.size(); i-- > 0;) tail = tail << 8 | static_cast<uint8_t>(bytes[i]);
    hash = (hash ^ tail) * kMultiplier;
  }
  return fold(fold(hash) * kMultiplier);
}

std::string Partition::StartKey() const { return EncodeBuckets(buckets) + range.lower; }

std::string Partition::EndKey() const {
  if (!range.upper.empty() || buckets.empty()) return EncodeBuckets(buckets) + range.upper;
  std::vector<uint32_t> next = buckets;
  ++next.back();
  return EncodeBuckets(next);
}

std::string EncodeBuckets(std::span<const uint32_t> buckets) {
  std::string bytes;
  for (const uint32_t bucket : buckets) {
    for (int shift = 24; shift >= 0; shift -= 8)
      bytes.push_back(static_cast<char>(bucket >> shift));
  }
  return bytes;
}

std::vector<uint32_t> BucketsAt(const HashSchema& hash, uint32_t index) {
  std::vector<uint32_t> buckets(hash.size());
  for (size_t i = hash.size(); i-- > 0;) {
    buckets[i] = index % hash[i].buckets;
    index /= hash[i].buckets;
  }
  return buckets;
}

uint32_t BucketIndex(const HashSchema& hash, std::span<const uint32_t> buckets) {
  uint32_t index = 0;
  for (size_t i = 0; i < hash.size(); ++i) index = index * hash[i].buckets + buckets[i];
  return index;
}

std::vector<Partition> MakePartitions(std::span<const Range> ranges) {
  std::vector<Partition> partitions;
  for (const Range& range : ranges) {
    const int64_t count = BucketCombinations(range.hash);
    for (uint32_t index = 0; index < count; ++index) {
      partitions.push_back({range.hash, BucketsAt(range.hash, index), range.bounds});
    }
  }
  std::sort(partitions.begin(), partitions.end(), [](const Partition& a, const Partition& b) {
    return std::tie(a.buckets, a.range.lower) < std::tie(b.buckets, b.range.lower);
  });
  return partitions;
}

Partitioner::Partitioner(const Definition& definition)
    : Partitioner(KeyTypes(definition), definition.range_columns) {}

Partitioner::Partitioner(std::vector<TypePtr> key_types, std::vector<uint32_t> range_columns)
    : key_codec_(std::move(key_types)),
      range_codec_(CodecOf(key_codec_, range_columns)),
      range_columns_(std::move(range_columns)) {}

bool Partitioner::range_is_key_prefix() const {
  for (size_t i = 0; i < range_columns_.size(); ++i) {
    if (range_columns_[i] != i) return false;
  }
  return true;
}

std::string Partitioner::RangeKey(std::string_view key) const {
  KeyCutter cutter(key_codec_);
  cutter.Load(key);
  return std::string(cutter.Select(range_columns_));
}

KeyList Partitioner::RangeKeys(const KeyList& keys) const {
  if (range_columns_.size() == key_codec_.size() && range_is_key_prefix()) return keys;
  KeyCutter cutter(key_codec_);
  KeyList range_keys;
  range_keys.offsets.reserve(keys.offsets.size());
  for (size_t row = 0; row < keys.size(); ++row) {
    cutter.Load(keys[row]);
    range_keys.Add(cutter.Select(range_columns_));
  }
  return range_keys;
}

std::vector<uint32_t> Partitioner::Buckets(const HashSchema& hash, std::string_view key) const {
  KeyCutter cutter(key_codec_);
  cutter.Load(key);
  return BucketsAt(hash, cutter.BucketIndex(hash));
}

std::vector<uint32_t> Partitioner::BucketIndexes(const HashSchema& hash,
                                                 const KeyList& keys) const {
  std::vector<uint32_t> indexes(keys.size());
  if (hash.empty()) return indexes;
  KeyCutter cutter(key_codec_);
  for (size_t row = 0; row < keys.size(); ++row) {
    cutter.Load(keys[row]);
    indexes[row] = cutter.BucketIndex(hash);
  }
  return indexes;
}

std::vector<Route> Partitioner::RouteKeys(std::span<const Range> ranges,
                                          const KeyList& keys) const {
  std::vector<Route> routes(keys.size());
  KeyCutter cutter(key_codec_);
  const bool one_range = ranges.size() == 1 && ranges[0].bounds.is_all();
  uint32_t range = one_range ? 0 : Route::kGap;
  for (size_t row = 0; row < keys.size(); ++row) {
    cutter.Load(keys[row]);
    if (!one_range) {
      const std::string_view range_key = cutter.Select(range_columns_);
      // Neighbouring rows tend to share a range.
      if (range == Route::kGap || !ranges[range].bounds.Contains(range_key)) {
        range = FindRange(ranges, range_key);
      }
    }
    if (range != Route::kGap) routes[row] = {range, cutter.BucketIndex(ranges[range].hash)};
  }
  return routes;
}

KeyCodec Partitioner::HashCodec(const HashDimension& dimension) const {
  return CodecOf(key_codec_, dimension.columns);
}

}  // namespace scantoken::tablets
