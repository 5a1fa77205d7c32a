#include "core/filter/point_set.h"

#include <algorithm>
#include <iterator>
#include <span>
#include <string>
#include <utility>

#include "core/filter/domain.h"

namespace scantoken {
namespace {

constexpr size_t kLongestUncheckedSort = 32'768;

template <typename T>
Status Sort(std::span<T> points, const Cancel& cancel) {
  if (points.size() <= kLongestUncheckedSort) {
    std::sort(points.begin(), points.end());
  } else {
    const size_t half = points.size() / 2;
    STK_TRY(Sort(points.first(half), cancel));
    STK_TRY(Sort(points.subspan(half), cancel));
    // Not inplace_merge, which in libstdc++ 12 makes Clang warn of a deprecated call.
    const auto from = std::make_move_iterator(points.begin());
    std::vector<T> merged;
    merged.reserve(points.size());
    std::merge(from, from + half, from + half, from + points.size(), std::back_inserter(merged));
    std::move(merged.begin(), merged.end(), points.begin());
  }
  return cancel.Check();
}

template <typename T>
Result<ValueSet> PointSetOf(std::vector<Value> values, const Cancel& cancel) {
  std::vector<T> points;
  points.reserve(values.size());
  for (Value& value : values) points.push_back(std::get<T>(std::move(value)));
  values = std::vector<Value>();
  if (!std::is_sorted(points.begin(), points.end())) STK_TRY(Sort(std::span(points), cancel));
  points.erase(std::unique(points.begin(), points.end()), points.end());
  std::vector<T> edges;
  edges.reserve(2 * points.size());
  for (T& point : points) {
    if (cancel.requested()) return cancel.Check();
    T next = std::get<T>(Successor(point));
    AddEdge(std::move(point), &edges);
    AddEdge(std::move(next), &edges);
  }
  return ValueSet::FromEdges(/*starts_inside=*/false, std::move(edges));
}

}  // namespace

Result<ValueSet> PointSet(std::vector<Value> values, const Cancel& cancel) {
  if (values.empty()) return ValueSet();
  if (values.front().index() == 0) return PointSetOf<Int128>(std::move(values), cancel);
  return PointSetOf<std::string>(std::move(values), cancel);
}

}  // namespace scantoken
