#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace scantoken::cli {

/// A number exactly as it was written: `digits` times ten to the `exponent`.
struct Number {
  bool negative = false;
  /// Without zeros at either end, so empty for zero.
  std::string digits;
  int64_t exponent = 0;

  /// How it was spelled.
  bool has_fraction = false;
  bool has_exponent = false;
  /// The place of the last digit written: 0 for units, -2 for hundredths.
  int64_t last_place = 0;
  /// Like 007, +4930 and (030), which are likelier codes or phone numbers.
  bool looks_like_code = false;
  bool grouped_by_spaces = false;

  [[nodiscard]] bool SameValue(const Number& other) const {
    return digits == other.digits && exponent == other.exponent;
  }
  [[nodiscard]] int64_t whole_digits() const {
    return static_cast<int64_t>(digits.size()) + exponent;
  }
  /// These give nothing if it does not fit.
  [[nodiscard]] std::optional<int64_t> ToInteger() const;
  template <typename Float>
  [[nodiscard]] std::optional<Float> ToFloat() const;
};

/// Reads trimmed text with `mark` as the decimal mark. Thousands may be grouped by the other mark,
/// by spaces or by apostrophes.
std::optional<Number> ParseNumber(std::string_view text, char mark);

/// NaN and the infinities, in their usual spellings.
std::optional<double> ParseNonFinite(std::string_view text);

}  // namespace scantoken::cli
