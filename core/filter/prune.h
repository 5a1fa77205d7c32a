#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "core/filter/filter.h"

namespace scantoken {

/// What is known of one column over some rows: a partition, tablet, file, row group or page.
/// The default knows nothing.
struct Bounds {
  bool may_have_nulls = true;
  bool may_have_values = true;
  /// Inclusive, and not necessarily attained. If min > max they prove nothing.
  std::optional<Value> min;
  std::optional<Value> max;
  /// For a float column: whether NaN may be present although `max` leaves it out.
  bool may_have_nan = true;

  /// Of rows that all hold `value`, or all hold null.
  static Bounds Constant(const std::optional<Value>& value);
};

/// How many of some rows pass.
enum class Verdict : uint8_t { kNone, kUnknown, kAll };

/// The bounds of a column, in the column's type.
using BoundsOf = std::function<Bounds(const Column&)>;

Verdict Judge(const Predicate& predicate, const Bounds& bounds);
Verdict Judge(const Filter& filter, const BoundsOf& bounds_of);

/// What is left to evaluate on rows within these bounds: FALSE if none can pass, TRUE if all do.
Filter Simplify(const Filter& filter, const BoundsOf& bounds_of);

/// A set that holds the non-null value of `path` in every row that passes.
ValueSet ImpliedValues(const Filter& filter, const ColumnPath& path);

}  // namespace scantoken
