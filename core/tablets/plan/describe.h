#pragma once

#include "core/tablets/store/snapshot.h"

namespace scantoken::tablets {

/// The report of Table::Describe: the spec as it now stands, and every tablet.
Result<Json> DescribeSnapshot(const Context& context, const Snapshot& snapshot);

}  // namespace scantoken::tablets
