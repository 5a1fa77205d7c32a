#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/json.h"

namespace scantoken::tablets {

/// ParseJson, except that a repeated key is refused and that no digit is lost: a number that is
/// not a 64-bit integer is kept as text, for NumberText.
Result<Json> ParseExactJson(std::string_view text, std::string_view subject);

/// The digits of a number; nothing for any other value.
std::optional<std::string> NumberText(const Json& json);

/// In these, `where` names the value in a message, and failures are INVALID_ARGUMENT.
/// Fails unless `json` is an object with no keys but `known`.
Status CheckObject(const Json& json, std::initializer_list<std::string_view> known,
                   std::string_view where);
/// Null if `object` lacks the key or has null there.
const Json* FindMember(const Json& object, std::string_view key);
/// A member that must be there, as text that is not empty.
Result<std::string> TextMember(const Json& object, std::string_view key, std::string_view where);
Result<int64_t> IntegerIn(const Json& json, int64_t least, int64_t most, std::string_view where);

}  // namespace scantoken::tablets
