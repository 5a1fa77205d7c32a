#pragma once

#include <memory>

#include "core/files/table_schema.h"
#include "core/source/stream.h"

namespace scantoken::files {

/// Joins the stream that the config's state directory holds, or begins one there.
Result<std::shared_ptr<Stream>> OpenFilesStream(const Context& context, const TableOptions& table,
                                                const StreamConfig& config);

}  // namespace scantoken::files
