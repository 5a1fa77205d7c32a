#pragma once

#include <memory>

#include "core/files/work.h"
#include "core/source/source.h"

namespace scantoken::files {

/// Reads the files of `work` in order, with one open at a time. `counters` outlives the source.
std::unique_ptr<Source> MakeFilesSource(const Context& context, const FileKind& kind,
                                        const Part& part, Work work, Counters* counters);

}  // namespace scantoken::files
