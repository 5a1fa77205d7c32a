#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/source/scan_config.h"
#include "core/tablets/store/tablet.h"

namespace scantoken::tablets {

/// The id behind each top-level name. The names need not be the ones that the table has now.
using ColumnIds = std::map<std::string, uint32_t>;

/// What `ids` calls `column`, which is given an unused name if it has none yet.
std::string NameIn(ColumnIds* ids, const TableColumn& column);

/// What to read from data files.
struct ReadRequest {
  ReadSpec spec;
  /// Of every column in the projection and the filter.
  ColumnIds ids;
  /// Only rows with these primary keys are read.
  KeyRange keys;
  /// No row outside these keys passes the filter, so they may be skipped.
  KeyRange filter_keys;

  /// For whole columns, in the order given. `filter` is bound to the definition's schema.
  static ReadRequest Of(const Definition& definition, std::span<const uint32_t> columns,
                        Filter filter = {});

  /// Appends the key columns that the projection lacks, and gives the place of each key column.
  std::vector<int> ProjectKey(const Definition& definition);

  /// False if the key bounds and statistics of `file` rule out all of its rows.
  [[nodiscard]] bool MayMatch(const DataFile& file) const;
};

/// The ids of the top-level columns that `spec` uses, which was bound to the definition's schema.
ColumnIds IdsOf(const Definition& definition, const ReadSpec& spec);

}  // namespace scantoken::tablets
