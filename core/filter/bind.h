#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/base/cancel.h"
#include "core/filter/expression.h"
#include "core/filter/filter.h"

namespace scantoken {

/// Every non-null value of some text columns, by name. Such a column may be compared with a
/// number if all of its values are numbers, as with the folders `month=01` to `month=12`.
using KnownTextValues = std::map<std::string, std::vector<std::string>>;

/// Resolves names and converts literals exactly. Failures are INVALID_ARGUMENT or CANCELLED.
Result<Filter> Bind(const Expression& expression, const arrow::Schema& schema,
                    const KnownTextValues& known = {}, const Cancel& cancel = {});

/// The same test on a column stored as `narrower`, a type that widens to the predicate's without
/// loss (a smaller integer, float, decimal scale or time unit; an integer under a float or
/// decimal): a stored value passes just when its widened value did.
Result<Predicate> Retype(const Predicate& predicate, const TypePtr& narrower);

}  // namespace scantoken
