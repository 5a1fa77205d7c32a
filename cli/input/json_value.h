#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace scantoken::cli {

/// Parsed JSON in which numbers keep their digits, and objects their order and repeated keys.
struct JsonValue {
  enum Kind : uint8_t { kNull, kBool, kNumber, kString, kArray, kObject };
  Kind kind = kNull;
  std::string text;
  /// If this is a member of an object.
  std::string key;
  std::vector<JsonValue> children;

  [[nodiscard]] std::string ToJson() const;
};

/// Gives what is wrong with the text, or "". A bare NaN or Infinity is taken as a string.
std::string ParseJson(std::string_view text, JsonValue* out);

/// The size of the object or array that `text` begins with, going by its brackets alone; 0 if it
/// does not end.
size_t BracketedSize(std::string_view text);

}  // namespace scantoken::cli
