#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json.h"
#include "core/filter/value.h"

namespace scantoken::tablets {

/// Encoded keys from `lower` up to but not including `upper`. An empty `upper` is unbounded.
struct KeyRange {
  std::string lower;
  std::string upper;

  [[nodiscard]] bool is_all() const { return lower.empty() && upper.empty(); }
  [[nodiscard]] bool is_empty() const { return !upper.empty() && lower >= upper; }
  [[nodiscard]] bool Contains(std::string_view key) const {
    return key >= lower && (upper.empty() || key < upper);
  }
  [[nodiscard]] bool Covers(const KeyRange& other) const {
    return other.lower >= lower &&
           (upper.empty() || (!other.upper.empty() && other.upper <= upper));
  }
  [[nodiscard]] bool Overlaps(const KeyRange& other) const {
    const std::string& least = lower < other.lower ? other.lower : lower;
    return (upper.empty() || least < upper) && (other.upper.empty() || least < other.upper);
  }
  [[nodiscard]] KeyRange Intersect(const KeyRange& other) const;
  /// The least range that covers both.
  [[nodiscard]] KeyRange Span(const KeyRange& other) const;
  /// The keys from `least` to `greatest`, both included.
  static KeyRange Closed(std::string_view least, std::string_view greatest);
  static KeyRange None();

  bool operator==(const KeyRange&) const = default;
};

/// The least key above `key`.
inline std::string KeyAfter(std::string_view key) { return std::string(key) + '\0'; }

/// Many encoded keys, end to end.
struct KeyList {
  std::string bytes;
  /// One more than there are keys.
  std::vector<size_t> offsets{0};

  [[nodiscard]] size_t size() const { return offsets.size() - 1; }
  std::string_view operator[](size_t index) const {
    return {bytes.data() + offsets[index], offsets[index + 1] - offsets[index]};
  }
  void Add(std::string_view key) { offsets.push_back(bytes.append(key).size()); }
  /// In a sorted list, the first index from `begin` on whose key is not below `key`. Costs the
  /// logarithm of the distance gone.
  [[nodiscard]] size_t LowerBound(std::string_view key, size_t begin = 0) const;
};

/// Whether a primary key may have a column of `type`.
bool IsKeyType(const arrow::DataType& type);

/// Encodes tuples so that their bytes sort as their values do, exactly as Apache Kudu does.
class KeyCodec {
 public:
  KeyCodec() = default;
  /// Each of `types` is a key type.
  explicit KeyCodec(std::vector<TypePtr> types);

  [[nodiscard]] size_t size() const { return types_.size(); }
  [[nodiscard]] const TypePtr& type(size_t column) const { return types_[column]; }
  /// The bytes of an encoded value, or 0 for text and binary.
  [[nodiscard]] int width(size_t column) const { return widths_[column]; }
  /// The least and greatest integers of a column whose width is not 0.
  [[nodiscard]] Int128 Least(size_t column) const;
  [[nodiscard]] Int128 Greatest(size_t column) const;

  /// Appends `value`, which fits the column.
  void Append(size_t column, const Value& value, std::string* key) const;
  /// A tuple, or its first values: those give a prefix of every key that begins with them.
  [[nodiscard]] std::string Encode(std::span<const Value> values) const;
  /// The key of every row. `columns` have the codec's types, one length and no nulls.
  [[nodiscard]] KeyList EncodeRows(std::span<const ArrayPtr> columns) const;

  /// The inverse of Encode. Bytes that Encode cannot give are INVALID_ARGUMENT.
  Result<std::vector<Value>> Decode(std::string_view key) const;
  /// The least tuple whose key is not below `bytes`, which may be anything; empty if none is.
  [[nodiscard]] std::vector<Value> Ceiling(std::string_view bytes) const;
  /// Cuts a whole key into the encodings of its columns. False if it is not one.
  bool Cut(std::string_view key, std::span<std::string_view> pieces) const;

  /// As a spec would write it, such as ["a", 7]; a string of hex digits if it does not decode.
  [[nodiscard]] Json ToJson(std::string_view key) const;
  /// For messages, such as ('a', 7).
  [[nodiscard]] std::string ToText(std::string_view key) const;

 private:
  std::vector<TypePtr> types_;
  std::vector<int> widths_;
};

}  // namespace scantoken::tablets
