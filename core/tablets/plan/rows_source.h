#pragma once

#include <memory>

#include "core/source/counters.h"
#include "core/source/environment.h"
#include "core/source/source.h"

namespace scantoken::tablets {

/// Reads a part whose work is a RowsWork: in key order if it is fault-tolerant, else file by file.
Result<std::unique_ptr<Source>> ReadRows(const Context& context, const Part& part,
                                         Counters* counters);

}  // namespace scantoken::tablets
