#include "cli/input/number.h"

#include <charconv>
#include <limits>

#include "cli/text.h"

namespace scantoken::cli {
namespace {

/// The size of the thousands separator that `text` begins with, or 0.
size_t SeparatorSize(std::string_view text, char mark) {
  if (text.empty()) return 0;
  if (text[0] == (mark == '.' ? ',' : '.') || text[0] == ' ' || text[0] == '\'') return 1;
  if (text.starts_with("\u00A0")) return 2;
  return text.starts_with("\u202F") || text.starts_with("\u2009") || text.starts_with("’") ? 3 : 0;
}

/// Accounts write a negative amount as (12.50) or 12.50-.
bool TakeLedgerMinus(std::string_view& text) {
  if (!text.ends_with('-') && !(text.ends_with(')') && Accept(text, "("))) return false;
  text.remove_suffix(1);
  return true;
}

bool ReadWholePart(std::string_view& text, char mark, Number& number) {
  const std::string_view first = TakeDigits(text);
  number.digits = first;
  number.looks_like_code = first.size() > 1 && first[0] == '0';
  const std::string_view separator = text.substr(0, SeparatorSize(text, mark));
  if (separator.empty()) return true;
  if (first.empty() || first.size() > 3 || first[0] == '0') return false;
  number.grouped_by_spaces = Trimmed(separator).empty();
  size_t size = 0;
  while (Accept(text, separator)) {
    const std::string_view group = TakeDigits(text);
    size = group.size();
    // In India the groups before the last have two digits.
    if (size != 3 && !(size == 2 && separator == "," && first.size() < 3)) return false;
    number.digits += group;
  }
  return size == 3;
}

bool ReadExponent(std::string_view& text, Number& number) {
  number.has_exponent = Accept(text, "e") || Accept(text, "E");
  if (!number.has_exponent) return true;
  const bool negative = Accept(text, "-");
  if (!negative) Accept(text, "+");
  const std::string_view digits = TakeDigits(text);
  if (digits.empty() || digits.size() > 9) return false;
  number.exponent += negative ? -DigitsValue(digits) : DigitsValue(digits);
  return true;
}

}  // namespace

std::optional<Number> ParseNumber(std::string_view text, char mark) {
  Number number;
  number.negative = Accept(text, "-") || Accept(text, "−");
  const bool has_plus = !number.negative && Accept(text, "+");
  const bool in_ledger_style = !number.negative && !has_plus && TakeLedgerMinus(text);
  number.negative |= in_ledger_style;
  if (!ReadWholePart(text, mark, number)) return std::nullopt;
  if (Accept(text, {&mark, 1})) {
    const std::string_view fraction = TakeDigits(text);
    number.has_fraction = true;
    number.digits += fraction;
    number.exponent = -static_cast<int64_t>(fraction.size());
  }
  if (number.digits.empty() || !ReadExponent(text, number) || !text.empty()) return std::nullopt;
  number.looks_like_code |= (has_plus || in_ledger_style) && !number.has_fraction;
  number.last_place = number.exponent;
  number.digits.erase(0, number.digits.find_first_not_of('0'));
  for (; number.digits.ends_with('0'); ++number.exponent) number.digits.pop_back();
  if (number.digits.empty()) number.exponent = 0;
  return number;
}

std::optional<int64_t> Number::ToInteger() const {
  if (exponent < 0 || whole_digits() > 19) return std::nullopt;
  uint64_t value = 0;
  for (const char digit : digits) value = value * 10 + (digit - '0');
  for (int64_t i = 0; i < exponent; ++i) value *= 10;
  if (value > uint64_t{INT64_MAX} + (negative ? 1 : 0)) return std::nullopt;
  return static_cast<int64_t>(negative ? 0 - value : value);
}

template <typename Float>
std::optional<Float> Number::ToFloat() const {
  const std::string text = "0" + digits + "e" + std::to_string(exponent);
  Float value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc()) return {};
  return negative ? -value : value;
}

template std::optional<float> Number::ToFloat() const;
template std::optional<double> Number::ToFloat() const;

std::optional<double> ParseNonFinite(std::string_view text) {
  if (text.empty() || text.size() > 9 || IsDigit(text.back())) return std::nullopt;
  const bool negative = Accept(text, "-");
  if (!negative) Accept(text, "+");
  const std::string word = Lowercase(text);
  if (word == "nan") return std::numeric_limits<double>::quiet_NaN();
  if (word != "inf" && word != "infinity") return std::nullopt;
  return (negative ? -1 : 1) * std::numeric_limits<double>::infinity();
}

}  // namespace scantoken::cli
