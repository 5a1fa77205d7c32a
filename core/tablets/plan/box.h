#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/filter/value_set.h"
#include "core/tablets/keys/key_codec.h"

namespace scantoken::tablets {

/// Values of one key column, in canonical form. Shared, since a set can be very large. Null is all.
using KeyValues = std::shared_ptr<const ValueSet>;
/// The keys that have, in each column, one of that column's values.
using Box = std::vector<KeyValues>;
/// A union of boxes, none of them empty.
using Boxes = std::vector<Box>;

/// `values`, which outlive the result.
inline KeyValues Borrow(const ValueSet& values) { return {KeyValues(), &values}; }

/// The intersection. Against a single range it costs only as much as the result is long.
KeyValues Meet(const KeyValues& a, const KeyValues& b);
/// The keys in both unions.
Boxes Meet(std::span<const Box> a, std::span<const Box> b);
/// The least box that holds all of `boxes`, of which there is at least one.
Box Enclose(std::span<const Box> boxes);

/// Some columns of the primary key, taken as a tuple: the whole key, or the range columns.
class Tuple {
 public:
  /// `columns` are positions in a key of `key_size` columns.
  Tuple(KeyCodec codec, std::vector<uint32_t> columns, size_t key_size);
  static Tuple WholeKey(const KeyCodec& codec);

  [[nodiscard]] const std::vector<uint32_t>& columns() const { return columns_; }
  /// Exactly the keys whose tuple, encoded, lies in `range`.
  [[nodiscard]] Boxes BoxesOf(const KeyRange& range) const;
  /// Bounds on the encoded tuples of a box.
  [[nodiscard]] KeyRange Hull(const Box& box) const;

 private:
  using Bound = const std::vector<Value>*;
  [[nodiscard]] std::vector<Value> Significant(std::vector<Value> values) const;
  void AddBoxes(size_t index, Bound lower, Bound upper, Box box, Boxes* boxes) const;

  KeyCodec codec_;
  std::vector<uint32_t> columns_;
  size_t key_size_;
};

}  // namespace scantoken::tablets
