#pragma once

#include <string>
#include <vector>

#include "core/filter/expression.h"
#include "core/tablets/write/transaction.h"

namespace scantoken::tablets {

/// These do what TableEditor's Commit, Abort and Delete promise.
Result<CommitResult> CommitStages(const Context& context, const TableRef& table,
                                  const std::vector<std::string>& stages,
                                  const CommitConfig& config);
Status AbortStages(const Context& context, const TableRef& table,
                   const std::vector<std::string>& stages);
Result<CommitResult> DeleteRows(const Context& context, const TableRef& table,
                                const Expression& filter, const CommitConfig& config);

}  // namespace scantoken::tablets
