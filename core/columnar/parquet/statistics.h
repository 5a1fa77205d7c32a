#pragma once

#include <vector>

#include "core/columnar/parquet/page_stream.h"
#include "core/columnar/parquet/skimmed_footer.h"
#include "core/filter/prune.h"

namespace scantoken::pq {

/// What the footer proves about a column in a row group.
Bounds ChunkBounds(const Footer& footer, const RowGroup& group, const Column& column);

/// The same for a skimmed footer, in a file with the shape of `model`. It never proves more.
Bounds ChunkBounds(const Footer& model, const SkimmedFooter& footer,
                   const SkimmedFooter::Group& group, const Column& column);

/// What the column index proves about each of `places`. Empty if there is no usable index.
/// May throw.
Result<std::vector<Bounds>> PageBounds(ReadState& state, const Leaf& leaf,
                                       const parquet::ColumnChunkMetaData& chunk,
                                       const std::vector<PagePlace>& places);

}  // namespace scantoken::pq
