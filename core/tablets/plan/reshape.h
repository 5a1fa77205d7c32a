#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/tablets/plan/scope.h"
#include "core/tablets/store/snapshot.h"

namespace scantoken::tablets {

/// Format::Split and Format::Narrow for a part whose work is a RowsWork.
Result<std::vector<Part>> SplitRows(const Context& context, const Part& part, int64_t count);
Result<std::optional<Part>> NarrowRows(const Context& context, const Part& part,
                                       const Expression& filter);

/// Binds a filter for a token that knows columns by `ids`, and adds the columns that are new to it.
/// A name means what it does in the token, or else what it does in `definition`.
Result<Filter> BindForToken(const Expression& filter, const Definition& definition, ColumnIds* ids,
                            const Cancel& cancel);

}  // namespace scantoken::tablets
