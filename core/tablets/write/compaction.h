#pragma once

#include <vector>

#include "core/tablets/write/shelf.h"

namespace scantoken::tablets {

/// A tablet has fewer runs than this of about one size.
inline constexpr size_t kRunsInTier = 4;

/// Adds `run` to `files` under a run number of its own.
void AppendRun(Run run, std::vector<DataFile>* files);

/// Merges runs of about one size until few are left. A row is rewritten about twice for each
/// eightfold growth of its run, and never in a large file that overlaps no other.
Result<std::vector<DataFile>> CompactTiers(const Shelf& shelf, std::vector<DataFile> files);

/// Makes one run of large files without deleted rows or dropped columns.
Result<Run> CompactFully(const Shelf& shelf, std::vector<DataFile> files);

}  // namespace scantoken::tablets
