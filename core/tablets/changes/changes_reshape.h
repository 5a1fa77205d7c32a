#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/source/environment.h"
#include "core/source/part.h"

namespace scantoken::tablets {

/// Format::StoredBytes, Split and Narrow for a part whose work is a ChangesWork. It is split by
/// key, so that each key's changes stay together.
Result<int64_t> StoredBytesOfChanges(const Context& context, const Part& part);
Result<std::vector<Part>> SplitChanges(const Context& context, const Part& part, int64_t count);
Result<std::optional<Part>> NarrowChanges(const Context& context, const Part& part,
                                          const Expression& filter);

}  // namespace scantoken::tablets
