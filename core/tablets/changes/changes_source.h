#pragma once

#include <memory>

#include "core/source/counters.h"
#include "core/source/environment.h"
#include "core/source/source.h"

namespace scantoken::tablets {

/// Reads a part whose work is a ChangesWork: by version, then by key, a key's removed row first.
Result<std::unique_ptr<Source>> ReadChanges(const Context& context, const Part& part,
                                            Counters* counters);

}  // namespace scantoken::tablets
