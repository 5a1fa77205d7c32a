#pragma once

#include <vector>

#include "core/columnar/parquet/column_set.h"

namespace scantoken::pq {

/// Rows that pruning could not rule out.
struct Segment {
  RowRange rows;
  /// Whether every one of them is known to pass.
  bool proved = false;
};

/// What is left of a row group. No segments if it can be skipped.
struct Pruned {
  std::vector<Segment> segments;
  /// For the segments that are not proved.
  Filter filter;
};

/// What is left of `filter` to evaluate, by the footer's statistics alone.
Filter PruneByStatistics(const Footer& footer, const RowGroup& group, const Filter& filter);

/// Prunes the candidates of `plan` by page index, bloom filter and dictionary, and counts what is
/// skipped. `columns` are open on the row group. May throw.
Result<Pruned> PruneGroup(ReadState& state, ColumnSet& columns, GroupPlan& plan, Filter filter);

}  // namespace scantoken::pq
