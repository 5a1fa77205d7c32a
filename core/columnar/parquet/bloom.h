#pragma once

#include "core/columnar/parquet/read_state.h"

namespace scantoken::pq {

/// Whether the bloom filter of `chunk` proves that it holds none of `values`. May throw.
Result<bool> BloomRulesOut(ReadState& state, const Leaf& leaf,
                           const parquet::ColumnChunkMetaData& chunk, const ValueSet& values);

}  // namespace scantoken::pq
