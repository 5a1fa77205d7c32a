#pragma once

#include <optional>

#include "core/files/work.h"

namespace scantoken::files {

/// `part`, whose work is `work`, with one more filter and without the files and row groups in
/// which no row can pass any more; nothing if that is all of them.
Result<std::optional<Part>> NarrowWork(const Context& context, const FileKind& kind, Part part,
                                       const Work& work, const Expression& expression);

}  // namespace scantoken::files
