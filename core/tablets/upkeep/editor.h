#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/source/table.h"

namespace scantoken::tablets {

/// Makes an empty table from a JSON spec. ALREADY_EXISTS if the folder holds a table or other
/// files.
Status CreateEmptyTable(const Context& context, const Uri& table, std::string_view spec);

/// Each call works on the newest version, and is STALE once the table no longer has `table_id`.
std::shared_ptr<TableEditor> MakeEditor(Uri table, std::string table_id);

}  // namespace scantoken::tablets
