#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/base/text.h"
#include "core/filter/calendar.h"
#include "core/filter/locate.h"
#include "core/filter/value.h"

namespace scantoken {
namespace {

std::string DecimalText(const Value& value, int scale) {
  std::string digits = UnscaledText(value);
  if (scale == 0) return digits;
  if (scale < 0 || scale > 76) return digits + "e" + std::to_string(-int64_t{scale});
  const size_t sign = digits.starts_with('-') ? 1 : 0;
  const size_t least = sign + scale + 1;
  if (digits.size() < least) digits.insert(sign, least - digits.size(), '0');
  return digits.insert(digits.size() - scale, ".");
}

std::string FloatText(double number, int width) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number < 0 ? "-Infinity" : "Infinity";
  char text[32];
  return {text, width == 8 ? std::to_chars(text, std::end(text), number).ptr
                           : std::to_chars(text, std::end(text), static_cast<float>(number)).ptr};
}

bool IsTimeOfDay(Int128 nanoseconds) {
  return nanoseconds >= 0 && nanoseconds <= kNanosecondsPerDay;
}

const char* UnitName(int64_t tick) {
  return tick == 1 ? "ns" : tick == 1'000 ? "us" : tick == 1'000'000 ? "ms" : "s";
}

std::string TextOf(const Value& value, const Domain& domain) {
  if (domain.family() == Family::kDecimal) return DecimalText(value, domain.scale());
  if (const auto* bytes = std::get_if<std::string>(&value)) return *bytes;
  const Int128 number = std::get<Int128>(value);
  switch (domain.family()) {
    case Family::kBool:
      return number == 0 ? "false" : "true";
    case Family::kFloat:
      return FloatText(OrderedToFloat(static_cast<int64_t>(number)), domain.width());
    case Family::kDate:
      return DateText(static_cast<int64_t>(number));
    case Family::kTimestamp:
      return TimestampText(number * domain.tick());
    case Family::kTime:
      if (!IsTimeOfDay(number * domain.tick())) return IntegerText(number);
      return TimeOfDayText(static_cast<int64_t>(number * domain.tick()));
    case Family::kDuration:
      return IntegerText(number) + UnitName(domain.tick());
    default:
      return IntegerText(number);
  }
}

}  // namespace

Result<Value> ParseValue(std::string_view text, const arrow::DataType& type) {
  const Domain domain(type);
  const auto refuse = [&](std::string_view why, std::string_view detail = "") {
    return Error(Code::kInvalidArgument, Quote(text), " is not a value of type ", TypeName(type),
                 ": ", why, detail);
  };
  if (domain.family() == Family::kUnordered) return refuse("that type has no form as text");
  if (domain.family() == Family::kText && !IsUtf8(text)) return refuse("it is not UTF-8");
  std::optional<Position> position = LocateText(text, domain);
  if (!position) return refuse("expected ", ExpectedText(domain));
  if (!position->exact) {
    return refuse(domain.is_text_or_binary() ? "its length differs"
                                             : "it is out of range or too precise");
  }
  return std::move(*position->ceiling);
}

std::string ValueText(const Value& value, const arrow::DataType& type) {
  return TextOf(value, Domain(type));
}

std::string BytesLiteral(std::string_view bytes) {
  const auto is_control = [](unsigned char byte) { return byte < 0x20 || byte == 0x7f; };
  if (!IsUtf8(bytes) || std::any_of(bytes.begin(), bytes.end(), is_control)) {
    return "x'" + ToHex(bytes) + "'";
  }
  std::string literal = "'";
  for (const char byte : bytes) literal.append(byte == '\'' ? 2 : 1, byte);
  return literal + "'";
}

std::string ValueLiteral(const Value& value, const arrow::DataType& type) {
  const Domain domain(type);
  std::string text = TextOf(value, domain);
  switch (domain.family()) {
    case Family::kBool:
      return text == "true" ? "TRUE" : "FALSE";
    case Family::kText:
      return BytesLiteral(text);
    case Family::kBinary:
      return "x'" + ToHex(text) + "'";
    case Family::kDate:
      return "DATE '" + text + "'";
    case Family::kTimestamp:
      return "TIMESTAMP '" + text + "'";
    default:
      return ExactNumber::Parse(text) ? text : "'" + text + "'";
  }
}

}  // namespace scantoken
