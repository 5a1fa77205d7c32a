#pragma once

#include <memory>

#include "core/io/allowed_roots.h"
#include "core/io/file_system.h"

namespace scantoken {

/// The local disk within `roots`. It takes local URIs only.
std::shared_ptr<FileSystem> MakeLocalFileSystem(AllowedRoots roots);

}  // namespace scantoken
