#pragma once

#include <string_view>

#include "core/tablets/write/transaction.h"

namespace scantoken::tablets {

/// Applies a JSON object, or an array of them in order, as one commit.
Result<CommitResult> AlterTable(const Context& context, const TableRef& table,
                                std::string_view changes);

}  // namespace scantoken::tablets
