#pragma once

#include <cstdint>
#include <vector>

#include "core/tablets/write/key_finder.h"

namespace scantoken::tablets {

/// Whole rows from `batch`, which has the columns `given`. A row whose key was hit takes the others
/// from the row that it replaces, and any other row has nulls there, or fails if it may not.
Result<BatchPtr> FillOmittedColumns(const Shelf& shelf, const KeyFinder& finder,
                                    const KeyedBatch& batch, const std::vector<uint32_t>& given,
                                    const std::vector<Hits>& hits);

/// The index of the first of `count` keys that was not hit, or `count`.
size_t FirstMiss(const std::vector<Hits>& hits, size_t count);

}  // namespace scantoken::tablets
