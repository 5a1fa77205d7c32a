#pragma once

#include <memory>

#include "core/files/table_schema.h"
#include "core/source/table.h"

namespace scantoken::files {

/// Lists the table's files. Their footers are read when first needed, and then kept.
Result<std::shared_ptr<Table>> OpenFilesTable(const Context& context, TableOptions options);

}  // namespace scantoken::files
