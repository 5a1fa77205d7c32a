#pragma once

#include <memory>

#include "core/tablets/write/transaction.h"

namespace scantoken::tablets {

/// A writer for the table as it is now. It sorts its rows into data files for each tablet, and
/// leaves all that depends on the table's rows to the commit.
Result<std::unique_ptr<Writer>> MakeWriter(const Context& context, const TableRef& table,
                                           const WriteConfig& config);

}  // namespace scantoken::tablets
