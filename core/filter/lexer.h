#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace scantoken {

/// One word of filter text.
struct Lexeme {
  enum class Kind : uint8_t {
    kEnd,
    /// A keyword, or a column path with its dots and quotes.
    kName,
    /// Without its sign, and not yet checked.
    kNumber,
    kText,
    kBytes,
    kSymbol,
    /// A quote that never closes.
    kUnclosed,
  };

  Kind kind = Kind::kEnd;
  /// As written.
  std::string_view text;
  size_t offset = 0;

  /// Whether this is the symbol `word`, or the lower-case keyword `word` in any case.
  [[nodiscard]] bool Is(std::string_view word) const;
};

/// The first lexeme at or after `offset`.
Lexeme NextLexeme(std::string_view source, size_t offset);

/// Whether `name` is a keyword that cannot name a column without quotes.
bool IsReserved(std::string_view name);
/// Whether `name` can stand for a column without quotes.
bool IsBareName(std::string_view name);

/// The length of the quoted text that opens `text`, in which a doubled quote stands for one.
std::optional<size_t> QuotedLength(std::string_view text);
/// The contents of such a text.
std::string Unquote(std::string_view quoted);

/// " at position 7", then lines that show the text around `offset` with a caret under it.
std::string Excerpt(std::string_view source, size_t offset);

}  // namespace scantoken
