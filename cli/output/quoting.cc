#include "cli/output/quoting.h"

#include <array>
#include <cstdio>

#include "cli/text.h"

namespace scantoken::cli {
namespace {

using ByteSet = std::array<bool, 256>;

constexpr ByteSet kCsvSpecial = [] {
  ByteSet set{};
  for (const char c : std::string_view(",;\t\"\r\n")) set[c] = true;
  return set;
}();

constexpr ByteSet kJsonSpecial = [] {
  ByteSet set{};
  for (size_t c = 0; c < set.size(); ++c) set[c] = c < 0x20 || c >= 0x7F || c == '"' || c == '\\';
  return set;
}();

/// Copies the text into the buffer's spare room, and keeps it there if it has no special byte.
bool AppendIfPlain(std::string_view text, const ByteSet& special, TextBuffer& out) {
  char* end = out.Reserve(text.size());
  bool found = false;
  for (const char c : text) {
    found |= special[static_cast<unsigned char>(c)];
    *end++ = c;
  }
  if (!found) out.Advance(end);
  return !found;
}

bool MayBePadding(char c) { return static_cast<signed char>(c) <= ' '; }

bool IsPadded(std::string_view text) {
  return (MayBePadding(text.front()) || MayBePadding(text.back())) &&
         Trimmed(text).size() != text.size();
}

void AppendJsonCharacter(std::string_view character, char32_t code, TextBuffer& out) {
  if (code == '"' || code == '\\') {
    out.Append('\\');
    out.Append(character);
  } else if (code == '\n' || code == '\r' || code == '\t') {
    out.Append(Printable(character));
  } else if (IsControl(code)) {
    char* escape = out.Reserve(12);
    out.Advance(escape + std::snprintf(escape, 12, "\\u%04x", unsigned{code}));
  } else {
    out.Append(character);
  }
}

}  // namespace

void AppendCsvField(std::string_view text, TextBuffer& out) {
  if (!text.empty() && !IsPadded(text) && !IsNullWord(text) &&
      AppendIfPlain(text, kCsvSpecial, out)) {
    return;
  }
  char* end = out.Reserve(text.size() * 2 + 2);
  *end++ = '"';
  for (const char c : text) {
    if (c == '"') *end++ = '"';
    *end++ = c;
  }
  *end++ = '"';
  out.Advance(end);
}

bool LooksLikeFormula(std::string_view text) {
  if (text.starts_with('\t') || text.starts_with('\r')) return true;
  text = Trimmed(text);
  return !text.empty() && std::string_view("=+-@").find(text.front()) != text.npos;
}

bool AppendJsonString(std::string_view text, TextBuffer& out) {
  bool is_utf8 = true;
  out.Append('"');
  if (AppendIfPlain(text, kJsonSpecial, out)) text = {};
  while (!text.empty()) {
    char32_t code = 0;
    const size_t size = DecodeUtf8(text, &code);
    if (size == 0) {
      is_utf8 = false;
      out.Append(Printable(text.substr(0, 1)));
    } else {
      AppendJsonCharacter(text.substr(0, size), code, out);
    }
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  out.Append('"');
  return is_utf8;
}

std::string JsonString(std::string_view text) {
  TextBuffer out;
  AppendJsonString(IsUtf8(text) ? text : Printable(text), out);
  return std::string(out.view());
}

}  // namespace scantoken::cli
