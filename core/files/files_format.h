#pragma once

#include <memory>

#include "core/columnar/columnar_file.h"
#include "core/source/format.h"

namespace scantoken {

/// The read-only format, named after `kind`, whose tables are files of that kind.
std::unique_ptr<const Format> MakeFilesFormat(const FileKind& kind);

}  // namespace scantoken
