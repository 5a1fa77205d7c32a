#pragma once

#include <memory>

#include "core/source/format.h"

namespace scantoken {

/// The format of keyed, partitioned, replicated tables with snapshots.
std::unique_ptr<const Format> MakeTabletsFormat();

}  // namespace scantoken
