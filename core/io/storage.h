#pragma once

#include <memory>

#include "core/base/options.h"
#include "core/io/file_system.h"

namespace scantoken {

/// A client's view of all storage: it remaps a URI, holds it to the allowed roots, and sends it to
/// the local disk or to S3. Reads the options `allow_root`, `remap` and `s3.*`. Does no network
/// I/O.
Result<std::shared_ptr<FileSystem>> MakeStorage(OptionReader& options);

/// The local disk, unguarded.
std::shared_ptr<FileSystem> LocalFileSystem();

}  // namespace scantoken
