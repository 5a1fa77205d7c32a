#include "cli/text.h"

#include <algorithm>
#include <array>
#include <clocale>
#include <cstdio>
#include <cstring>
#include <cwchar>

namespace scantoken::cli {
namespace {

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

size_t CharacterWidth(char32_t code) {
  if (code < 0x80) return 1;
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  if (utf8 == nullptr) return 1;
  const locale_t previous = uselocale(utf8);
  const int width = wcwidth(static_cast<wchar_t>(code));
  uselocale(previous);
  return width < 0 ? 1 : width;
}

std::string Escape(char32_t code, bool is_byte) {
  if (code == '\n') return "\\n";
  if (code == '\r') return "\\r";
  if (code == '\t') return "\\t";
  std::array<char, 12> text{};
  std::snprintf(text.data(), text.size(), is_byte ? "\\x%02x" : "\\u%04x", unsigned{code});
  return text.data();
}

}  // namespace

std::string_view Trimmed(std::string_view text) {
  while (!text.empty() && (IsSpace(text.front()) || text.starts_with(kNoBreakSpace))) {
    text.remove_prefix(IsSpace(text.front()) ? 1 : 2);
  }
  while (!text.empty() && (IsSpace(text.back()) || text.ends_with(kNoBreakSpace))) {
    text.remove_suffix(IsSpace(text.back()) ? 1 : 2);
  }
  return text;
}

std::string Lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c + ('a' - 'A'));
  }
  return lower;
}

std::vector<std::string> SplitAt(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (true) {
    const size_t end = text.find(separator);
    parts.emplace_back(text.substr(0, end));
    if (end == text.npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::string Joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::string Quoted(std::string_view text) { return "'" + Shortened(Printable(text), 80) + "'"; }

std::string Grouped(int64_t number) {
  std::string text = std::to_string(number);
  const size_t sign = number < 0 ? 1 : 0;
  for (size_t at = text.size(); at > sign + 3; at -= 3) text.insert(at - 3, ",");
  return text;
}

std::string Counted(int64_t number, std::string_view noun) {
  return Grouped(number) + " " + std::string(noun) + (number == 1 ? "" : "s");
}

std::string ByteSize(int64_t bytes) {
  if (bytes < 1024) return std::to_string(bytes) + " B";
  auto size = static_cast<double>(bytes) / 1024;
  const char* unit = "KMGTPE";
  for (; size >= 1024; size /= 1024) ++unit;
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.1f %ciB", size, *unit);
  return text.data();
}

size_t DecodeUtf8(std::string_view text, char32_t* code) {
  const auto lead = static_cast<unsigned char>(text.front());
  *code = lead;
  if (lead < 0x80) return 1;
  const size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < size) return 0;
  char32_t value = lead & (0x7F >> size);
  for (size_t i = 1; i < size; ++i) {
    if ((text[i] & 0xC0) != 0x80) return 0;
    value = value << 6 | (text[i] & 0x3F);
  }
  constexpr std::array<char32_t, 5> kLeast = {0, 0, 0x80, 0x800, 0x10000};
  if (value < kLeast[size] || value > 0x10FFFF || (value >= 0xD800 && value < 0xE000)) return 0;
  *code = value;
  return size;
}

size_t AsciiPrefix(std::string_view text) {
  size_t size = 0;
  for (uint64_t word = 0; size + sizeof word <= text.size(); size += sizeof word) {
    std::memcpy(&word, &text[size], sizeof word);
    if ((word & 0x8080808080808080) != 0) break;
  }
  while (size < text.size() && (text[size] & 0x80) == 0) ++size;
  return size;
}

bool IsUtf8(std::string_view text) {
  while (!(text = text.substr(AsciiPrefix(text))).empty()) {
    char32_t code = 0;
    const size_t size = DecodeUtf8(text, &code);
    if (size == 0) return false;
    text.remove_prefix(size);
  }
  return true;
}

bool IsControl(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

std::string Printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    char32_t code = 0;
    const size_t size = DecodeUtf8(text, &code);
    if (size == 0 || IsControl(code)) {
      shown += Escape(code, size <= 1);
    } else {
      shown += text.substr(0, size);
    }
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  return shown;
}

size_t DisplayWidth(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    char32_t code = 0;
    text.remove_prefix(std::max<size_t>(DecodeUtf8(text, &code), 1));
    width += CharacterWidth(code);
  }
  return width;
}

std::string Shortened(std::string_view text, size_t width) {
  if (DisplayWidth(text) <= width) return std::string(text);
  size_t end = 0;
  for (size_t used = 0;;) {
    char32_t code = 0;
    const size_t size = std::max<size_t>(DecodeUtf8(text.substr(end), &code), 1);
    used += CharacterWidth(code);
    if (used >= width) return std::string(text.substr(0, end)) + "…";
    end += size;
  }
}

bool IsNullWord(std::string_view text) {
  if (text.size() < 2 || text.size() > 4) return false;
  if (text[0] != 'N' && text[0] != 'n' && text[0] != '#' && text[0] != '\\') return false;
  constexpr std::array<std::string_view, 9> kWords = {"NA",   "N/A",  "n/a",  "#N/A", "NULL",
                                                      "null", "Null", "None", "\\N"};
  return std::find(kWords.begin(), kWords.end(), text) != kWords.end();
}

}  // namespace scantoken::cli
