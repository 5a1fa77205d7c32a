#pragma once

#include <vector>

#include "core/tablets/plan/key_space.h"
#include "core/tablets/store/snapshot.h"

namespace scantoken::tablets {

/// The tablets whose partitions have keys of `space`, in partition-key order. Few others are
/// loaded. Statistics play no part.
Result<std::vector<Tablet>> PruneTablets(const Context& context, const Snapshot& snapshot,
                                         KeySpace& space);

/// The same for a filter that is bound to the snapshot's schema.
Result<std::vector<Tablet>> PruneTablets(const Context& context, const Snapshot& snapshot,
                                         const Filter& filter, const KeyRange& keys = {});

}  // namespace scantoken::tablets
