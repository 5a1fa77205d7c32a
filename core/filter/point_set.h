#pragma once

#include <vector>

#include "core/base/cancel.h"
#include "core/filter/value_set.h"

namespace scantoken {

/// ValueSet::Points, for a list that may be long enough to cancel.
Result<ValueSet> PointSet(std::vector<Value> values, const Cancel& cancel);

}  // namespace scantoken
