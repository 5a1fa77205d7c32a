#include "core/filter/exact_number.h"

#include <arrow/util/decimal.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "core/filter/domain.h"

namespace scantoken {
namespace {

std::string_view TakeDigits(std::string_view* text) {
  size_t count = 0;
  while (count < text->size() && (*text)[count] >= '0' && (*text)[count] <= '9') ++count;
  const std::string_view digits = text->substr(0, count);
  text->remove_prefix(count);
  return digits;
}

/// Whether the sign, if any, was a minus.
bool TakeSign(std::string_view* text) {
  const bool negative = text->starts_with('-');
  if (negative || text->starts_with('+')) text->remove_prefix(1);
  return negative;
}

std::optional<int64_t> ParseExponent(std::string_view text) {
  if (text.empty()) return 0;
  if (text.front() != 'e' && text.front() != 'E') return std::nullopt;
  text.remove_prefix(1);
  const bool negative = TakeSign(&text);
  const std::string_view digits = TakeDigits(&text);
  if (digits.empty() || !text.empty()) return std::nullopt;
  // Far past every type's range, and far from overflow.
  constexpr int64_t kMost = 100'000'000'000'000'000;
  int64_t exponent = 0;
  for (const char digit : digits) exponent = std::min(exponent * 10 + (digit - '0'), kMost);
  return negative ? -exponent : exponent;
}

}  // namespace

std::optional<ExactNumber> ExactNumber::Parse(std::string_view text) {
  ExactNumber number;
  number.negative = TakeSign(&text);
  number.digits = TakeDigits(&text);
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    const std::string_view fraction = TakeDigits(&text);
    number.digits += fraction;
    number.exponent = -static_cast<int64_t>(fraction.size());
  }
  const std::optional<int64_t> exponent = ParseExponent(text);
  if (number.digits.empty() || !exponent) return std::nullopt;
  const size_t last = number.digits.find_last_not_of('0');
  if (last == std::string::npos) return ExactNumber();
  number.exponent += *exponent + static_cast<int64_t>(number.digits.size() - last - 1);
  number.digits.resize(last + 1);
  number.digits.erase(0, number.digits.find_first_not_of('0'));
  return number;
}

ExactNumber ExactNumber::FromInteger(Int128 value) { return Parse(IntegerText(value)).value(); }

ExactNumber ExactNumber::FromDouble(double value) {
  constexpr int kMostDigits = 767;
  char text[kMostDigits + 16];
  const char* end =
      std::to_chars(text, std::end(text), value, std::chars_format::scientific, kMostDigits).ptr;
  return Parse(std::string_view(text, end)).value();
}

double ExactNumber::ToDouble() const {
  if (digits.empty()) return 0;
  // from_chars leaves this in place when the number is out of range.
  double value = magnitude() > 0 ? std::numeric_limits<double>::infinity() : 0;
  if (std::abs(magnitude()) < 400) {
    const std::string text = "0." + digits + "e" + std::to_string(magnitude());
    std::from_chars(text.data(), text.data() + text.size(), value);
  }
  return negative ? -value : value;
}

std::strong_ordering ExactNumber::operator<=>(const ExactNumber& other) const {
  if (negative != other.negative) return other.negative <=> negative;
  if (digits.empty() || other.digits.empty()) return digits.size() <=> other.digits.size();
  const auto order = magnitude() != other.magnitude() ? magnitude() <=> other.magnitude()
                                                      : digits <=> other.digits;
  return negative ? 0 <=> order : order;
}

std::string IntegerText(Int128 value) {
  if (value == static_cast<int64_t>(value)) return std::to_string(static_cast<int64_t>(value));
  return arrow::Decimal128(static_cast<int64_t>(value >> 64), static_cast<uint64_t>(value))
      .ToIntegerString();
}

std::string UnscaledText(const Value& value) {
  if (const auto* number = std::get_if<Int128>(&value)) return IntegerText(*number);
  const std::string bytes = WideDecimalBytes(std::get<std::string>(value));
  return arrow::Decimal256(reinterpret_cast<const uint8_t*>(bytes.data())).ToIntegerString();
}

}  // namespace scantoken
