#include "core/tablets/plan/box.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/filter/domain.h"

namespace scantoken::tablets {
namespace {

template <typename T>
ValueSet ClipEdges(const ValueSet& set, const std::vector<T>& edges, const ValueRange& range) {
  const auto first = range.lower
                         ? std::upper_bound(edges.begin(), edges.end(), std::get<T>(*range.lower))
                         : edges.begin();
  const auto last =
      range.upper ? std::lower_bound(first, edges.end(), std::get<T>(*range.upper)) : edges.end();
  const bool starts_inside = set.starts_inside() != ((first - edges.begin()) % 2 == 1);
  return ValueSet::FromEdges(starts_inside, std::vector<T>(first, last))
      .ValueUnsafe()
      .Intersect(ValueSet::Range(range));
}

KeyValues Clip(const KeyValues& values, const KeyValues& window) {
  const ValueRange range = window->range(0);
  if (values->Covers(range)) return window;
  if (values->is_empty() ||
      window->Covers({values->range(0).lower, values->range(values->range_count() - 1).upper})) {
    return values;
  }
  return std::make_shared<ValueSet>(std::visit(
      [&](const auto& edges) { return ClipEdges(*values, edges, range); }, values->edges()));
}

}  // namespace

KeyValues Meet(const KeyValues& a, const KeyValues& b) {
  if (a == nullptr || b == nullptr) return a == nullptr ? b : a;
  if (b->range_count() == 1) return Clip(a, b);
  if (a->range_count() == 1) return Clip(b, a);
  return std::make_shared<ValueSet>(a->Intersect(*b));
}

Boxes Meet(std::span<const Box> a, std::span<const Box> b) {
  Boxes boxes;
  for (const Box& left : a) {
    for (const Box& right : b) {
      Box box;
      for (size_t column = 0; column < left.size(); ++column) {
        KeyValues values = Meet(left[column], right[column]);
        if (values != nullptr && values->is_empty()) break;
        box.push_back(std::move(values));
      }
      if (box.size() == left.size()) boxes.push_back(std::move(box));
    }
  }
  return boxes;
}

Box Enclose(std::span<const Box> boxes) {
  Box hull = boxes[0];
  for (size_t column = 0; column < hull.size(); ++column) {
    std::vector<const ValueSet*> sets;
    for (const Box& box : boxes) sets.push_back(box[column].get());
    std::sort(sets.begin(), sets.end(), std::less<>());
    sets.erase(std::unique(sets.begin(), sets.end()), sets.end());
    if (sets[0] == nullptr) {
      hull[column] = nullptr;
    } else if (sets.size() > 1) {
      hull[column] = std::make_shared<ValueSet>(ValueSet::UnionOf(sets));
    }
  }
  return hull;
}

Tuple::Tuple(KeyCodec codec, std::vector<uint32_t> columns, size_t key_size)
    : codec_(std::move(codec)), columns_(std::move(columns)), key_size_(key_size) {}

Tuple Tuple::WholeKey(const KeyCodec& codec) {
  std::vector<uint32_t> columns(codec.size());
  std::iota(columns.begin(), columns.end(), 0);
  return {codec, std::move(columns), codec.size()};
}

/// Least values at the end of a bound say nothing.
std::vector<Value> Tuple::Significant(std::vector<Value> values) const {
  while (!values.empty()) {
    const size_t last = values.size() - 1;
    if (values[last] != (codec_.width(last) == 0 ? Value("") : Value(codec_.Least(last)))) break;
    values.pop_back();
  }
  return values;
}

Boxes Tuple::BoxesOf(const KeyRange& range) const {
  if (range.is_all()) return {Box(key_size_)};
  std::vector<Value> lower = codec_.Ceiling(range.lower);
  if (range.is_empty() || lower.empty()) return {};
  lower = Significant(std::move(lower));
  std::vector<Value> upper;
  if (!range.upper.empty()) upper = codec_.Ceiling(range.upper);
  const bool has_upper = !upper.empty();
  upper = Significant(std::move(upper));
  Boxes boxes;
  AddBoxes(0, &lower, has_upper ? &upper : nullptr, Box(key_size_), &boxes);
  return boxes;
}

/// The columns before `index` equal those of the bounds that are not null.
void Tuple::AddBoxes(size_t index, Bound lower, Bound upper, Box box, Boxes* boxes) const {
  if (lower != nullptr && index == lower->size()) lower = nullptr;
  if (upper != nullptr && index == upper->size()) return;
  if (lower == nullptr && upper == nullptr) return boxes->push_back(std::move(box));

  const Domain domain(*codec_.type(index));
  const auto descend = [&](const ValueRange& range, Bound next_lower, Bound next_upper) {
    ValueSet values = domain.Canonical(ValueSet::Range(range));
    if (values.is_empty()) return;
    box[columns_[index]] = std::make_shared<ValueSet>(std::move(values));
    AddBoxes(index + 1, next_lower, next_upper, box, boxes);
  };
  const auto after = [&](const Value& value) {
    return value == Value(kInt128Max) ? std::nullopt : domain.Ceiling(Successor(value));
  };
  const auto only = [&](const Value& value) { return ValueRange{value, after(value)}; };
  if (lower != nullptr && upper != nullptr && (*lower)[index] == (*upper)[index]) {
    return descend(only((*lower)[index]), lower, upper);
  }
  ValueRange between;
  if (upper != nullptr) between.upper = (*upper)[index];
  if (lower != nullptr && index + 1 == lower->size()) {
    between.lower = (*lower)[index];
  } else if (lower != nullptr) {
    descend(only((*lower)[index]), lower, nullptr);
    between.lower = after((*lower)[index]);
  }
  if (lower == nullptr || between.lower) descend(between, nullptr, nullptr);
  if (upper != nullptr) descend(only((*upper)[index]), nullptr, upper);
}

KeyRange Tuple::Hull(const Box& box) const {
  KeyRange hull;
  for (size_t index = 0; index < columns_.size(); ++index) {
    const KeyValues& values = box[columns_[index]];
    if (values == nullptr || values->starts_inside()) break;
    codec_.Append(index, *values->range(0).lower, &hull.lower);
  }
  std::string prefix;
  for (size_t index = 0; index < columns_.size(); ++index) {
    const KeyValues& values = box[columns_[index]];
    if (values == nullptr) break;
    const std::optional<Value> end = values->range(values->range_count() - 1).upper;
    if (!end) break;
    const std::optional<Value> greatest = Domain(*codec_.type(index)).Previous(*end);
    if (!greatest || index + 1 == columns_.size()) {
      codec_.Append(index, *end, &prefix);
      hull.upper = std::move(prefix);
      return hull;
    }
    codec_.Append(index, *greatest, &prefix);
  }
  hull.upper = PastPrefix(std::move(prefix)).value_or("");
  return hull;
}

}  // namespace scantoken::tablets
