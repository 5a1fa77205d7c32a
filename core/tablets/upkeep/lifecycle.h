#pragma once

#include <string_view>

#include "core/tablets/write/transaction.h"

namespace scantoken::tablets {

/// Removes the table in one step, and then all that it stored.
Status DropTable(const Context& context, const TableRef& table);
/// Of an earlier table at this place, whose drop was interrupted.
Status RemoveDroppedMetadata(const Context& context, const Uri& table);

}  // namespace scantoken::tablets
