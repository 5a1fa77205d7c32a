#pragma once

#include <memory>

#include "core/io/allowed_roots.h"
#include "core/io/file_system.h"
#include "core/io/s3_settings.h"

namespace scantoken {

/// S3 within `roots`, read-only. It takes S3 URIs only, and does nothing until it is first used.
std::shared_ptr<FileSystem> MakeS3FileSystem(S3Settings settings, AllowedRoots roots);

}  // namespace scantoken
