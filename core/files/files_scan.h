#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "core/files/table_schema.h"
#include "core/source/scan.h"

namespace scantoken::files {

/// Gives the footers of the files at these indexes, in the same order.
using FooterLoader = std::function<Result<std::vector<FileFooter>>(const std::vector<size_t>&)>;

/// UNSUPPORTED if `config` asks for what files do not have: keys or snapshots.
Status RefuseUnsupported(const FileKind& kind, const ScanConfig& config);

/// Prunes `files` and packs the rest, loading only the footers of partitions that may match.
Result<std::shared_ptr<const Scan>> PlanFiles(const Context& context, const TableOptions& table,
                                              const TableSchema& schema,
                                              const std::vector<DataFile>& files,
                                              const FooterLoader& load_footers,
                                              const ScanConfig& config, ReadSpec spec);

}  // namespace scantoken::files
