#include "core/filter/locate.h"

#include <arrow/util/decimal.h>

#include <cmath>
#include <limits>

#include "core/base/text.h"
#include "core/filter/calendar.h"

namespace scantoken {
namespace {

/// Of a constant that is `value` if `exact`, and else just below it.
Position Place(Value value, bool exact, const Domain& domain) {
  if (domain.is_text_or_binary() && domain.width() < 0) return {std::move(value), exact};
  std::optional<Value> ceiling = domain.Ceiling(value);
  exact = exact && ceiling == value;
  return {std::move(ceiling), exact};
}

Position Beyond(bool below, const Domain& domain) {
  return below ? Position{domain.First()} : Position{};
}

/// `written` is the number that `nearest` stands for, if that was itself rounded.
Position RoundToFloat(double nearest, const ExactNumber* written, const Domain& domain) {
  if (std::isinf(nearest) && written != nullptr) {
    return Place(Int128{FloatToOrdered(nearest) + (nearest < 0 ? 1 : 0)}, false, domain);
  }
  if (domain.width() == 8 || !std::isfinite(nearest))
    return {Int128{FloatToOrdered(nearest)}, true};
  const int spacing = domain.SpacingExponent(nearest);
  double steps = std::ldexp(nearest, -spacing);
  if (written != nullptr && steps - std::floor(steps) == 0.5) {
    // The first rounding may have made this tie; the digits decide it.
    const auto order = *written <=> ExactNumber::FromDouble(nearest);
    steps += order > 0 ? 0.25 : order < 0 ? -0.25 : 0;
  }
  const double rounded = std::ldexp(steps - std::remainder(steps, 1.0), spacing);
  if (std::isinf(rounded)) return Place(Int128{FloatToOrdered(nearest)}, false, domain);
  return Place(Int128{FloatToOrdered(rounded)}, true, domain);
}

/// `number`, cut at the point, plus `carry`. It has few enough digits for Integer.
template <typename Integer>
Integer WholePart(const ExactNumber& number, bool carry) {
  Integer whole = 0;
  for (int64_t i = 0; i < number.magnitude(); ++i) {
    whole *= 10;
    whole += static_cast<size_t>(i) < number.digits.size() ? number.digits[i] - '0' : 0;
  }
  if (number.negative) whole *= -1;
  whole += carry ? 1 : 0;
  return whole;
}

bool TakesNumbers(const Domain& domain) {
  return domain.family() != Family::kUnordered && domain.family() != Family::kBool &&
         !domain.is_text_or_binary();
}

bool TakesInstants(const Domain& domain) {
  return domain.family() == Family::kDate || domain.family() == Family::kTimestamp;
}

Position LocateInteger(Int128 number, const Domain& domain) {
  if (domain.family() == Family::kFloat || domain.family() == Family::kDecimal) {
    return LocateNumber(ExactNumber::FromInteger(number), domain);
  }
  return Place(number, true, domain);
}

std::optional<Position> LocateNumberText(std::string_view text, const Domain& domain) {
  if (auto number = ExactNumber::Parse(text)) return LocateNumber(std::move(*number), domain);
  if (domain.family() != Family::kFloat) return std::nullopt;
  const bool negative = text.starts_with('-');
  const std::string word = ToLower(text.substr(negative || text.starts_with('+') ? 1 : 0));
  if (word == "nan") return Position{Int128{kOrderedNan}, true};
  if (word != "inf" && word != "infinity") return std::nullopt;
  return Position{Int128{negative ? -kOrderedInfinity : kOrderedInfinity}, true};
}

std::optional<Position> LocateDurationText(std::string_view text, const Domain& domain) {
  constexpr std::pair<std::string_view, int64_t> kUnits[] = {{"ns", 1},
                                                             {"us", 1'000},
                                                             {"ms", 1'000'000},
                                                             {"s", kNanosecondsPerSecond},
                                                             {"m", 60 * kNanosecondsPerSecond},
                                                             {"h", 3'600 * kNanosecondsPerSecond},
                                                             {"d", kNanosecondsPerDay}};
  for (const auto& [unit, nanoseconds] : kUnits) {
    if (!text.ends_with(unit)) continue;
    const auto count = ParseInteger(text.substr(0, text.size() - unit.size()));
    if (!count) return std::nullopt;
    return LocateNanoseconds(Int128{*count} * nanoseconds, domain);
  }
  return LocateNumberText(text, domain);
}

/// The bytes of a UUID written as 8-4-4-4-12 hex digits.
std::optional<std::string> UuidBytes(std::string text) {
  if (text.size() != 36) return std::nullopt;
  for (const size_t dash : {23, 18, 13, 8}) {
    if (text[dash] != '-') return std::nullopt;
    text.erase(dash, 1);
  }
  return FromHex(text);
}

struct Locator {
  using Answer = std::optional<Position>;
  const Domain& domain;

  Answer operator()(Literal::Null) const { return std::nullopt; }
  Answer operator()(bool flag) const {
    return domain.family() == Family::kBool ? Answer({Int128{flag}, true}) : std::nullopt;
  }
  Answer operator()(Int128 number) const {
    return TakesNumbers(domain) ? Answer(LocateInteger(number, domain)) : std::nullopt;
  }
  Answer operator()(double number) const {
    return TakesNumbers(domain) ? Answer(LocateDouble(number, domain)) : std::nullopt;
  }
  Answer operator()(const Literal::Number& number) const {
    return TakesNumbers(domain) ? LocateNumberText(number.text, domain) : std::nullopt;
  }
  Answer operator()(const Literal::Text& text) const {
    const bool holds_uuids = domain.family() == Family::kBinary && domain.width() == 16;
    if (const auto bytes = holds_uuids ? UuidBytes(text.utf8) : std::nullopt) {
      return LocateText(*bytes, domain);
    }
    return LocateText(text.utf8, domain);
  }
  Answer operator()(const Literal::Binary& binary) const {
    return domain.is_text_or_binary() ? LocateText(binary.bytes, domain) : std::nullopt;
  }
  Answer operator()(Literal::Date date) const {
    return (*this)(Literal::Timestamp{Int128{date.days} * kNanosecondsPerDay});
  }
  Answer operator()(Literal::Timestamp time) const {
    if (!TakesInstants(domain)) return std::nullopt;
    return LocateNanoseconds(time.nanoseconds, domain);
  }
};

}  // namespace

Position LocateNumber(ExactNumber number, const Domain& domain) {
  if (domain.family() == Family::kFloat) return RoundToFloat(number.ToDouble(), &number, domain);
  if (!number.digits.empty()) number.exponent += domain.scale();
  if (number.magnitude() > (domain.is_wide_decimal() ? 76 : 38)) {
    return Beyond(number.negative, domain);
  }
  const bool exact = number.exponent >= 0;
  const bool carry = !exact && !number.negative;
  if (!domain.is_wide_decimal()) return Place(WholePart<Int128>(number, carry), exact, domain);
  const auto whole = WholePart<arrow::BasicDecimal256>(number, carry);
  return Place(WideDecimalValue(whole.native_endian_bytes()), exact, domain);
}

Position LocateDouble(double number, const Domain& domain) {
  if (domain.family() == Family::kFloat) return RoundToFloat(number, nullptr, domain);
  if (!std::isfinite(number)) return Beyond(number < 0, domain);
  if (domain.family() != Family::kDecimal && std::abs(number) < 1e30) {
    const double whole = std::ceil(number);
    return Place(static_cast<Int128>(whole), whole == number, domain);
  }
  return LocateNumber(ExactNumber::FromDouble(number), domain);
}

Position LocateNanoseconds(Int128 nanoseconds, const Domain& domain) {
  const bool exact = nanoseconds % domain.tick() == 0;
  return Place(FloorDivide(nanoseconds, domain.tick()) + (exact ? 0 : 1), exact, domain);
}

std::optional<Position> LocateText(std::string_view text, const Domain& domain) {
  std::optional<Int128> nanoseconds;
  switch (domain.family()) {
    case Family::kUnordered:
      return std::nullopt;
    case Family::kBool: {
      const std::string word = ToLower(text);
      if (word != "true" && word != "false") return std::nullopt;
      return Position{Int128{word == "true"}, true};
    }
    case Family::kInteger:
    case Family::kDecimal:
    case Family::kFloat:
      return LocateNumberText(text, domain);
    case Family::kText:
    case Family::kBinary:
      return Place(std::string(text), true, domain);
    case Family::kDuration:
      return LocateDurationText(text, domain);
    case Family::kDate:
    case Family::kTimestamp:
      nanoseconds = ParseTimestamp(text);
      break;
    case Family::kTime:
      nanoseconds = ParseTimeOfDay(text);
      break;
  }
  if (!nanoseconds) return std::nullopt;
  return LocateNanoseconds(*nanoseconds, domain);
}

std::optional<Position> Locate(const Literal& literal, const Domain& domain) {
  return std::visit(Locator{domain}, literal.value);
}

std::string_view ExpectedText(const Domain& domain) {
  switch (domain.family()) {
    case Family::kBool:
      return "true or false";
    case Family::kFloat:
      return "a number, 'NaN' or 'Infinity'";
    case Family::kText:
    case Family::kBinary:
      return "text in single quotes, or bytes such as x'00ff'";
    case Family::kDate:
      return "a real date such as '2026-01-31'";
    case Family::kTimestamp:
      return "a real time such as '2026-01-31 10:00:00.5+01:00'";
    case Family::kTime:
      return "a time of day such as '10:00:00.5'";
    case Family::kDuration:
      return "a duration such as '250ms'";
    default:
      return "a number";
  }
}

}  // namespace scantoken
