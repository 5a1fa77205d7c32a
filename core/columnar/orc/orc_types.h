#pragma once

#include <string_view>

#include "core/base/status.h"

namespace scantoken {

/// Refuses the types in a serialized FileTail message that would make Arrow's adapter abort or
/// overflow the stack. Damage is CORRUPT.
Status CheckOrcTypes(std::string_view file_tail);

}  // namespace scantoken
