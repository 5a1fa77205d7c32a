#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "core/base/status.h"

namespace scantoken {

/// Keeps keys in the order they were added, so that reports read well and are repeatable.
using Json = nlohmann::ordered_json;

/// Parses untrusted text, refusing deep nesting. An error is INVALID_ARGUMENT and names `subject`.
Result<Json> ParseJson(std::string_view text, std::string_view subject);

/// One line. Invalid UTF-8 in strings is replaced.
std::string DumpJson(const Json& json);

}  // namespace scantoken
