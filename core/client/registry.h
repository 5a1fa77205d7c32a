#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/source/format.h"

namespace scantoken {

/// Every format, in the order in which detection asks them.
const std::vector<const Format*>& Formats();
std::vector<std::string> FormatNames();
/// Null if there is none of that name.
const Format* FindFormat(std::string_view name);

/// The format that a part names. NEEDS_UPGRADE if this library has none such.
Result<const Format*> FormatOf(const Part& part);

}  // namespace scantoken
