#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace scantoken::cli {

inline bool IsDigit(char c) { return c >= '0' && c <= '9'; }

/// Removes `prefix` from the text, if it is there.
inline bool Accept(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Removes the digits that the text begins with, and gives them.
inline std::string_view TakeDigits(std::string_view& text) {
  size_t size = 0;
  while (size < text.size() && IsDigit(text[size])) ++size;
  const std::string_view digits(text.data(), size);
  text.remove_prefix(size);
  return digits;
}

/// For at most 18 digits.
inline int64_t DigitsValue(std::string_view digits) {
  int64_t value = 0;
  for (const char digit : digits) value = value * 10 + (digit - '0');
  return value;
}

/// Without white space, no-break spaces included, at either end.
std::string_view Trimmed(std::string_view text);
/// For the letters of ASCII.
std::string Lowercase(std::string_view text);
std::vector<std::string> SplitAt(std::string_view text, char separator);
std::string Joined(const std::vector<std::string>& parts, std::string_view separator);

/// In quotes for a message, cut short if it is long.
std::string Quoted(std::string_view text);
/// "1,234,567".
std::string Grouped(int64_t number);
/// "1 row", "2,000 rows".
std::string Counted(int64_t number, std::string_view noun);
/// "12.3 MiB".
std::string ByteSize(int64_t bytes);

/// The size of the UTF-8 character that `text` begins with, or 0 if it is not well formed.
size_t DecodeUtf8(std::string_view text, char32_t* code);
/// How many bytes come before the first that is not ASCII.
size_t AsciiPrefix(std::string_view text);
bool IsUtf8(std::string_view text);
/// Whether a terminal would act on the character, or reorder text for it, rather than show it.
bool IsControl(char32_t code);
/// With control characters and bytes that are not UTF-8 spelled as backslash escapes.
std::string Printable(std::string_view text);
/// The columns that printable text takes on a terminal.
size_t DisplayWidth(std::string_view text);
/// Printable text that ends in an ellipsis if it would be wider than `width`.
std::string Shortened(std::string_view text, size_t width);

/// Whether files commonly use this word, such as NA or NULL, for a missing value.
bool IsNullWord(std::string_view text);

}  // namespace scantoken::cli
