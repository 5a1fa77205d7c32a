#pragma once

#include <arrow/type_fwd.h>

#include <vector>

#include "core/filter/column_path.h"
#include "core/filter/expression.h"

namespace scantoken {

/// Bind takes it that a column holds only values of its type, so that no timestamp in nanoseconds
/// equals '9999-12-31'. A file may hold such a time all the same.
struct FarTimes {
  /// The timestamp and duration columns that are compared with a value at or past an end of their
  /// type's range.
  std::vector<Column> columns;
  /// The terms of the outermost AND that have no such comparison.
  Expression other_terms;

  /// `expression` must bind to `schema`.
  static Result<FarTimes> Find(const Expression& expression, const arrow::Schema& schema);
};

}  // namespace scantoken
