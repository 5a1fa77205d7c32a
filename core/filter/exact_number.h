#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/filter/value.h"

namespace scantoken {

/// A decimal number of any size: `digits` times ten to the `exponent`. The exponent is never
/// multiplied out, so 1e999999999 costs no more than 1.
struct ExactNumber {
  bool negative = false;
  /// Without leading or trailing zeros, and so empty for zero.
  std::string digits;
  int64_t exponent = 0;

  /// From "-1.5e3", "+.5" or "5.".
  static std::optional<ExactNumber> Parse(std::string_view text);
  static ExactNumber FromInteger(Int128 value);
  /// Every digit of a finite `value`.
  static ExactNumber FromDouble(double value);

  /// How many digits stand before the point; zero or less for a fraction.
  [[nodiscard]] int64_t magnitude() const { return static_cast<int64_t>(digits.size()) + exponent; }
  /// The nearest double, which is infinite on overflow.
  [[nodiscard]] double ToDouble() const;

  std::strong_ordering operator<=>(const ExactNumber& other) const;
  bool operator==(const ExactNumber& other) const = default;
};

std::string IntegerText(Int128 value);

/// The digits of an integer, or of a decimal of either width without its point.
std::string UnscaledText(const Value& value);

}  // namespace scantoken
