#pragma once

#include <vector>

#include "core/files/files_scan.h"

namespace scantoken::files {

/// A time that overflows the table's unit is an error when it is read, but a filter that compares
/// with such a time may be settled without reading. For such a filter, this reads the column in the
/// files that could overflow it, so that the scan fails instead of giving wrong rows.
Status CheckTimesFit(const Context& context, const FileKind& kind, const Expression& filter,
                     const arrow::Schema& schema, const Partitioning& partitioning,
                     const std::vector<DataFile>& files, const FooterLoader& load_footers);

}  // namespace scantoken::files
