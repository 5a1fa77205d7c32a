#pragma once

#include <vector>

#include "core/columnar/parquet/page_stream.h"
#include "core/filter/prune.h"

namespace scantoken::pq {

/// What the footer proves about a column in a row group.
Bounds ChunkBounds(const Footer& footer, const RowGroup& group, const Column& column);

/// What the column index proves about each of `places`. Empty if there is no usable index.
/// May throw.
Result<std::vector<Bounds>> PageBounds(ReadState& state, const Leaf& leaf,
                                       const parquet::ColumnChunkMetaData& chunk,
                                       const std::vector<PagePlace>& places);

}  // namespace scantoken::pq
