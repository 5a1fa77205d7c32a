#pragma once

#include <vector>

#include "core/files/footers.h"
#include "core/files/partitions.h"

namespace scantoken::files {

/// The columns of all `footers` but for partition columns, matched by name at every depth, in order
/// of first appearance. Types that do not widen are INVALID_ARGUMENT, naming two files.
Result<arrow::FieldVector> UniteColumns(const std::vector<const FileFooter*>& footers,
                                        const Partitioning& partitioning);

/// The failure for a file in which two columns have the name `path`.
Status RepeatedColumn(const FileFooter& footer, const ColumnPath& path);

}  // namespace scantoken::files
