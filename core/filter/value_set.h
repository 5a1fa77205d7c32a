#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/filter/value.h"

namespace scantoken {

/// The values from `lower` up to but not including `upper`. An absent end is unbounded.
struct ValueRange {
  std::optional<Value> lower;
  std::optional<Value> upper;
};

/// A set of values of one type, as sorted ranges that neither overlap nor touch.
class ValueSet {
 public:
  /// Ascending points at which membership flips.
  using Edges = std::variant<std::vector<Int128>, std::vector<std::string>>;

  /// The empty set.
  ValueSet() = default;
  static ValueSet All();
  static ValueSet Range(const ValueRange& range);
  static ValueSet Points(std::vector<Value> values);
  /// Fails unless `edges` strictly ascend.
  static Result<ValueSet> FromEdges(bool starts_inside, Edges edges);

  [[nodiscard]] bool is_empty() const;
  [[nodiscard]] bool is_all() const;
  [[nodiscard]] bool Contains(const Value& value) const;
  /// Whether the set has any, or all, of the values in `range`.
  [[nodiscard]] bool Overlaps(const ValueRange& range) const;
  [[nodiscard]] bool Covers(const ValueRange& range) const;

  [[nodiscard]] ValueSet Union(const ValueSet& other) const;
  [[nodiscard]] ValueSet Intersect(const ValueSet& other) const;
  [[nodiscard]] ValueSet Complement() const;
  /// Of many sets, in time n log n. Of none, UnionOf is empty and IntersectionOf is all.
  static ValueSet UnionOf(std::span<const ValueSet* const> sets);
  static ValueSet IntersectionOf(std::span<const ValueSet* const> sets);

  [[nodiscard]] size_t range_count() const;
  [[nodiscard]] ValueRange range(size_t index) const;
  /// Every member that `type` can hold, in order, unless there are more than `most`.
  [[nodiscard]] std::optional<std::vector<Value>> Enumerate(const arrow::DataType& type,
                                                            size_t most) const;

  /// Whether values below the first edge are members.
  [[nodiscard]] bool starts_inside() const { return starts_inside_; }
  [[nodiscard]] const Edges& edges() const { return edges_; }

  bool operator==(const ValueSet& other) const = default;

 private:
  ValueSet(bool starts_inside, Edges edges);
  [[nodiscard]] size_t edge_count() const;
  [[nodiscard]] ValueSet Combine(const ValueSet& other, bool unite) const;
  /// Whether any value in `range` is a member if `member`, or else is not one.
  [[nodiscard]] bool HasAny(const ValueRange& range, bool member) const;

  bool starts_inside_ = false;
  Edges edges_;
};

/// Adds an edge that is not below the last. Two flips at one point undo each other.
template <typename T>
void AddEdge(T edge, std::vector<T>* edges) {
  if (!edges->empty() && edges->back() == edge) {
    edges->pop_back();
  } else {
    edges->push_back(std::move(edge));
  }
}

}  // namespace scantoken
