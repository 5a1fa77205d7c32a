#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"

namespace scantoken {

std::string ToHex(std::string_view bytes);
std::optional<std::string> FromHex(std::string_view hex);
std::string ToBase64(std::string_view bytes);
/// Strict: the standard alphabet, padded, with nothing else in it.
std::optional<std::string> FromBase64(std::string_view text);

bool IsUtf8(std::string_view text);
/// `bytes` with control characters and invalid UTF-8 written as \xNN.
std::string Printable(std::string_view bytes);
/// `bytes` made printable, shortened and put in single quotes, for a message.
std::string Quote(std::string_view bytes);

std::string_view Trim(std::string_view text);
/// Folds ASCII letters only.
std::string ToLower(std::string_view text);
/// Equality under Unicode's simple case mapping for Latin, Greek and Cyrillic letters.
bool EqualsIgnoringCase(std::string_view a, std::string_view b);
std::vector<std::string> Split(std::string_view text, char separator);
std::string Join(const std::vector<std::string>& parts, std::string_view separator);

/// "; did you mean 'x'?" for the candidate nearest to `name`, or a short list if none is near.
std::string Suggest(std::string_view name, const std::vector<std::string>& candidates);

/// The whole of `text` as a decimal integer.
std::optional<int64_t> ParseInteger(std::string_view text);
/// "4096", "64MiB", "1.5GB".
std::optional<int64_t> ParseByteSize(std::string_view text);
/// "0s", "250ms", "90m", "12h", "7d".
std::optional<std::chrono::microseconds> ParseDuration(std::string_view text);

}  // namespace scantoken
