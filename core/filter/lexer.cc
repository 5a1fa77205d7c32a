#include "core/filter/lexer.h"

#include <algorithm>

namespace scantoken {
namespace {

bool IsDigit(char c) { return c >= '0' && c <= '9'; }
bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool IsContinuation(char c) { return (c & 0xc0) == 0x80; }
char Lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

bool IsNamePart(char c) {
  return (Lower(c) >= 'a' && Lower(c) <= 'z') || IsDigit(c) || c == '_' || (c & 0x80) != 0;
}

bool Spells(std::string_view text, std::string_view word) {
  return std::equal(text.begin(), text.end(), word.begin(), word.end(),
                    [](char a, char b) { return Lower(a) == b; });
}

std::optional<size_t> PathLength(std::string_view text) {
  size_t end = 0;
  while (true) {
    if (text[end] == '"') {
      const std::optional<size_t> length = QuotedLength(text.substr(end));
      if (!length) return std::nullopt;
      end += *length;
    } else {
      while (end < text.size() && IsNamePart(text[end])) ++end;
    }
    if (end + 1 >= text.size() || text[end] != '.') return end;
    if (text[end + 1] != '"' && !IsNamePart(text[end + 1])) return end;
    ++end;
  }
}

/// Letters are taken too, so that `12abc` is one bad number.
size_t NumberLength(std::string_view text) {
  size_t end = 1;
  while (end < text.size() &&
         (IsNamePart(text[end]) || text[end] == '.' ||
          ((text[end] == '-' || text[end] == '+') && Lower(text[end - 1]) == 'e'))) {
    ++end;
  }
  return end;
}

size_t SymbolLength(std::string_view text) {
  if (text.front() == ',') return 1;
  for (const std::string_view symbol : {"<=>", "<=", ">=", "<>", "!=", "=="}) {
    if (text.starts_with(symbol)) return symbol.size();
  }
  return 1;
}

size_t CountCharacters(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), IsContinuation);
}

}  // namespace

bool Lexeme::Is(std::string_view word) const {
  return (kind == Lexeme::Kind::kName || kind == Lexeme::Kind::kSymbol) && Spells(text, word);
}

Lexeme NextLexeme(std::string_view source, size_t offset) {
  while (offset < source.size() && IsSpace(source[offset])) ++offset;
  const std::string_view rest = source.substr(offset);
  const auto take = [&](Lexeme::Kind kind, std::optional<size_t> length) {
    return length ? Lexeme{kind, rest.substr(0, *length), offset}
                  : Lexeme{Lexeme::Kind::kUnclosed, rest, offset};
  };
  if (rest.empty()) return take(Lexeme::Kind::kEnd, 0);
  const char first = rest.front();
  const char second = rest.size() > 1 ? rest[1] : '\0';
  if (IsDigit(first) || (first == '.' && IsDigit(second))) {
    return take(Lexeme::Kind::kNumber, NumberLength(rest));
  }
  if (first == '\'') return take(Lexeme::Kind::kText, QuotedLength(rest));
  if (Lower(first) == 'x' && second == '\'') {
    const std::optional<size_t> length = QuotedLength(rest.substr(1));
    return take(Lexeme::Kind::kBytes, length ? std::optional(*length + 1) : std::nullopt);
  }
  if (first == '"' || IsNamePart(first)) return take(Lexeme::Kind::kName, PathLength(rest));
  return take(Lexeme::Kind::kSymbol, SymbolLength(rest));
}

bool IsReserved(std::string_view name) {
  constexpr std::string_view kReserved[] = {"and",  "between", "false", "in", "is",
                                            "like", "not",     "null",  "or", "true"};
  return std::any_of(std::begin(kReserved), std::end(kReserved),
                     [&](std::string_view word) { return Spells(name, word); });
}

bool IsBareName(std::string_view name) {
  return !name.empty() && !IsDigit(name.front()) &&
         std::all_of(name.begin(), name.end(), IsNamePart) && !IsReserved(name);
}

std::optional<size_t> QuotedLength(std::string_view text) {
  const char quote = text.front();
  for (size_t end = text.find(quote, 1); end != std::string_view::npos;
       end = text.find(quote, end + 2)) {
    if (end + 1 == text.size() || text[end + 1] != quote) return end + 1;
  }
  return std::nullopt;
}

std::string Unquote(std::string_view quoted) {
  std::string text;
  text.reserve(quoted.size() - 2);
  for (size_t i = 1; i + 1 < quoted.size(); i += quoted[i] == quoted.front() ? 2 : 1) {
    text += quoted[i];
  }
  return text;
}

std::string Excerpt(std::string_view source, size_t offset) {
  constexpr size_t kReach = 40;
  size_t begin = offset - std::min(offset, kReach);
  size_t end = std::min(source.size(), offset + kReach);
  while (begin < offset && IsContinuation(source[begin])) ++begin;
  while (end < source.size() && IsContinuation(source[end])) ++end;
  std::string line = begin > 0 ? "..." : "";
  const size_t indent = line.size() + CountCharacters(source.substr(begin, offset - begin));
  for (const char c : source.substr(begin, end - begin)) {
    line += static_cast<unsigned char>(c) < 0x20 || c == 0x7f ? ' ' : c;
  }
  return " at position " + std::to_string(CountCharacters(source.substr(0, offset)) + 1) + "\n  " +
         line + (end < source.size() ? "..." : "") + "\n  " + std::string(indent, ' ') + "^";
}

}  // namespace scantoken
