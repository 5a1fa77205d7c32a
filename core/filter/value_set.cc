#include "core/filter/value_set.h"

#include <algorithm>

#include "core/filter/domain.h"
#include "core/filter/point_set.h"

namespace scantoken {
namespace {

template <typename T>
std::span<const T> EdgesAs(const ValueSet& set) {
  const auto* edges = std::get_if<std::vector<T>>(&set.edges());
  return edges == nullptr ? std::span<const T>() : *edges;
}

/// How many edges lie below `value`, or also at it.
size_t CountEdges(const ValueSet& set, const Value& value, bool inclusive) {
  const auto count = [&]<typename T>(const T& key) -> size_t {
    const std::span<const T> edges = EdgesAs<T>(set);
    return (inclusive ? std::upper_bound(edges.begin(), edges.end(), key)
                      : std::lower_bound(edges.begin(), edges.end(), key)) -
           edges.begin();
  };
  return std::visit(count, value);
}

template <typename T>
std::vector<T> CombineEdges(const ValueSet& left, const ValueSet& right, bool unite) {
  const std::span<const T> a = EdgesAs<T>(left);
  const std::span<const T> b = EdgesAs<T>(right);
  bool in_a = left.starts_inside();
  bool in_b = right.starts_inside();
  const auto inside = [&] { return unite ? in_a || in_b : in_a && in_b; };
  std::vector<T> edges;
  for (size_t i = 0, j = 0; i < a.size() || j < b.size();) {
    const bool was_inside = inside();
    const bool from_a = j == b.size() || (i < a.size() && a[i] < b[j]);
    const T& edge = from_a ? a[i++] : b[j++];
    (from_a ? in_a : in_b) ^= true;
    if (inside() != was_inside) AddEdge(edge, &edges);
  }
  return edges;
}

}  // namespace

ValueSet::ValueSet(bool starts_inside, Edges edges)
    : starts_inside_(starts_inside), edges_(std::move(edges)) {
  if (edge_count() == 0) edges_ = Edges();  // So that equal sets compare equal.
}

ValueSet ValueSet::All() { return {true, Edges()}; }

ValueSet ValueSet::Range(const ValueRange& range) {
  if (!range.lower && !range.upper) return All();
  if (range.lower && range.upper && *range.lower >= *range.upper) return {};
  const auto edges = [&]<typename T>(const T& first) -> Edges {
    if (range.lower && range.upper) return std::vector<T>{first, std::get<T>(*range.upper)};
    return std::vector<T>{first};
  };
  return {!range.lower, std::visit(edges, range.lower ? *range.lower : *range.upper)};
}

ValueSet ValueSet::Points(std::vector<Value> values) {
  return PointSet(std::move(values), Cancel()).ValueOrDie();
}

Result<ValueSet> ValueSet::FromEdges(bool starts_inside, Edges edges) {
  const auto ascends = [](const auto& list) {
    return std::adjacent_find(list.begin(), list.end(), std::greater_equal<>()) == list.end();
  };
  if (!std::visit(ascends, edges)) {
    return Error(Code::kInvalidArgument, "the values of a filter are out of order");
  }
  return ValueSet(starts_inside, std::move(edges));
}

size_t ValueSet::edge_count() const {
  return std::visit([](const auto& edges) { return edges.size(); }, edges_);
}

bool ValueSet::is_empty() const { return !starts_inside_ && edge_count() == 0; }
bool ValueSet::is_all() const { return starts_inside_ && edge_count() == 0; }

bool ValueSet::Contains(const Value& value) const {
  return starts_inside_ != (CountEdges(*this, value, true) % 2 == 1);
}

bool ValueSet::HasAny(const ValueRange& range, bool member) const {
  if (range.lower && range.upper && *range.lower >= *range.upper) return false;
  const size_t first = range.lower ? CountEdges(*this, *range.lower, true) : 0;
  const size_t last = range.upper ? CountEdges(*this, *range.upper, false) : edge_count();
  return first < last || (starts_inside_ != (first % 2 == 1)) == member;
}

bool ValueSet::Overlaps(const ValueRange& range) const { return HasAny(range, true); }
bool ValueSet::Covers(const ValueRange& range) const { return !HasAny(range, false); }

ValueSet ValueSet::Combine(const ValueSet& other, bool unite) const {
  const bool starts_inside =
      unite ? starts_inside_ || other.starts_inside_ : starts_inside_ && other.starts_inside_;
  if (edges_.index() == 0 && other.edges_.index() == 0) {
    return {starts_inside, CombineEdges<Int128>(*this, other, unite)};
  }
  return {starts_inside, CombineEdges<std::string>(*this, other, unite)};
}

ValueSet ValueSet::Union(const ValueSet& other) const { return Combine(other, true); }
ValueSet ValueSet::Intersect(const ValueSet& other) const { return Combine(other, false); }
ValueSet ValueSet::Complement() const { return {!starts_inside_, edges_}; }

ValueSet ValueSet::UnionOf(std::span<const ValueSet* const> sets) {
  if (sets.size() <= 1) return sets.empty() ? ValueSet() : *sets.front();
  const size_t half = sets.size() / 2;
  return UnionOf(sets.first(half)).Union(UnionOf(sets.subspan(half)));
}

ValueSet ValueSet::IntersectionOf(std::span<const ValueSet* const> sets) {
  if (sets.size() <= 1) return sets.empty() ? All() : *sets.front();
  const size_t half = sets.size() / 2;
  return IntersectionOf(sets.first(half)).Intersect(IntersectionOf(sets.subspan(half)));
}

size_t ValueSet::range_count() const { return (edge_count() + (starts_inside_ ? 2 : 1)) / 2; }

ValueRange ValueSet::range(size_t index) const {
  const auto range_in = [&](const auto& edges) {
    const size_t upper = 2 * index + (starts_inside_ ? 0 : 1);
    ValueRange range;
    if (upper > 0) range.lower = edges[upper - 1];
    if (upper < edges.size()) range.upper = edges[upper];
    return range;
  };
  return std::visit(range_in, edges_);
}

std::optional<std::vector<Value>> ValueSet::Enumerate(const arrow::DataType& type,
                                                      size_t most) const {
  const Domain domain(type);
  const bool is_endless = domain.is_text_or_binary() && (domain.width() < 0 || domain.width() > 8);
  if (!is_empty() && (domain.family() == Family::kUnordered || (is_all() && is_endless))) {
    return std::nullopt;
  }
  std::vector<Value> members;
  for (size_t index = 0; index < range_count(); ++index) {
    const auto [lower, upper] = range(index);
    std::optional<Value> member = lower ? domain.Ceiling(*lower) : domain.First();
    if (domain.is_text_or_binary() && domain.width() < 0) {
      // Strings are finitely many only up to the same string with more zero bytes.
      const auto& first = std::get<std::string>(*member);
      const std::string* end = upper ? &std::get<std::string>(*upper) : nullptr;
      if (end == nullptr || !end->starts_with(first) ||
          end->find_first_not_of('\0', first.size()) != std::string::npos) {
        return std::nullopt;
      }
    }
    for (; member && (!upper || *member < *upper); member = domain.Next(members.back())) {
      if (members.size() == most) return std::nullopt;
      members.push_back(std::move(*member));
    }
  }
  return members;
}

}  // namespace scantoken
