#pragma once

#include <vector>

#include "core/source/environment.h"

namespace scantoken::files {

// In a Delta, Iceberg, Hudi or tablets table a log says which files and rows count, so reading the
// files bare gives wrong rows. These fail with UNSUPPORTED for such a table.

/// Looks at one folder, whose listing is `entries`.
Status RefuseManagedFolder(const Context& context, const Uri& folder,
                           const std::vector<FileInfo>& entries);

/// Looks at every folder above `roots` that this process may see.
Status RefuseManagedAncestors(const Context& context, const std::vector<Uri>& roots);

}  // namespace scantoken::files
