#include "tests/support/naive_value.h"

#include <arrow/scalar.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/decimal.h>
#include <arrow/util/float16.h>

#include <cmath>
#include <cstdio>
#include <cstring>
#include <ctime>

#include "core/base/text.h"

namespace scantoken::test {
namespace {

using arrow::Type;
__extension__ using Wide = __int128;

constexpr int64_t kSecond = 1'000'000'000;
constexpr int64_t kDay = 86'400 * kSecond;

template <typename... Arguments>
std::string Format(const char* format, Arguments... arguments) {
  char text[128];
  std::snprintf(text, sizeof(text), format, arguments...);
  return text;
}

std::string WideText(Wide number) {
  return arrow::Decimal128(static_cast<int64_t>(number >> 64), static_cast<uint64_t>(number))
      .ToIntegerString();
}

/// From "-12.5", with no exponent.
NaiveValue Exact(std::string text) {
  constexpr size_t kDigits = 80;
  const bool negative = text[0] == '-' && text.find_first_of("123456789") != std::string::npos;
  if (text[0] == '-') text.erase(0, 1);
  const size_t point = std::min(text.find('.'), text.size());
  std::string key = std::string(kDigits - point, '0') + text.erase(point, 1);
  key.resize(2 * kDigits + 8, '0');
  if (!negative) return {.key = "p" + key};
  for (char& digit : key) digit = static_cast<char>('9' - digit + '0');
  return {.key = "n" + key};
}

std::string_view RawBytes(const arrow::Scalar& scalar) {
  return static_cast<const arrow::internal::PrimitiveScalarBase&>(scalar).view();
}

Wide IntegerOf(const arrow::Scalar& scalar) {
  const std::string_view bytes = RawBytes(scalar);
  Wide number = !arrow::is_unsigned_integer(scalar.type->id()) && (bytes.back() & 0x80) ? -1 : 0;
  std::memcpy(&number, bytes.data(), bytes.size());
  return number;
}

double HalfValue(int bits) { return arrow::util::Float16::FromBits(bits).ToDouble(); }

double FloatOf(const arrow::Scalar& scalar) {
  if (scalar.type->id() == Type::HALF_FLOAT) {
    return HalfValue(static_cast<const arrow::HalfFloatScalar&>(scalar).value);
  }
  if (scalar.type->id() == Type::FLOAT) return static_cast<const arrow::FloatScalar&>(scalar).value;
  return static_cast<const arrow::DoubleScalar&>(scalar).value;
}

/// An integer or decimal in positional notation.
std::string NumberText(const arrow::Scalar& scalar) {
  if (!arrow::is_decimal(scalar.type->id())) return WideText(IntegerOf(scalar));
  std::string digits =
      scalar.type->id() == Type::DECIMAL128
          ? static_cast<const arrow::Decimal128Scalar&>(scalar).value.ToIntegerString()
          : static_cast<const arrow::Decimal256Scalar&>(scalar).value.ToIntegerString();
  const int scale = static_cast<const arrow::DecimalType&>(*scalar.type).scale();
  if (scale <= 0) return digits + std::string(-scale, '0');
  const int sign = digits[0] == '-' ? 1 : 0;
  while (std::ssize(digits) <= sign + scale) digits.insert(sign, "0");
  return digits.insert(digits.size() - scale, ".");
}

int64_t NanosecondsPerUnit(const arrow::DataType& type) {
  if (type.id() == Type::DATE32) return kDay;
  int unit = 0;
  if (type.id() == Type::TIMESTAMP) unit = static_cast<const arrow::TimestampType&>(type).unit();
  if (type.id() == Type::DURATION) unit = static_cast<const arrow::DurationType&>(type).unit();
  if (arrow::is_time(type.id())) unit = static_cast<const arrow::TimeType&>(type).unit();
  return std::llround(std::pow(1000, 3 - unit));
}

bool IsTemporal(Type::type id) { return arrow::is_temporal(id) || id == Type::DURATION; }

NaiveLiteral NumberLiteral(Random& random, std::string text) {
  if (random.OneIn(16)) {
    const NaiveLiteral far[] = {{"1e400", {.real = 1}},
                                {"-1e999999999", {.real = -1}},
                                {"1e-400", Exact("0." + std::string(85, '0') + "1")},
                                {"-0.0", Exact("0")},
                                {"256", Exact("256")},
                                {"-9223372036854775809", Exact("-9223372036854775809")},
                                {"18446744073709551616", Exact("18446744073709551616")}};
    return random.Pick(far);
  }
  if (random.OneIn(4)) text.back() = static_cast<char>('0' + random.Below(10));
  if (random.OneIn(4)) {
    const char* tails[] = {"5", "000", "0000001", "9999999"};
    text += (text.find('.') == std::string::npos ? "." : "") + std::string(random.Pick(tails));
  }
  NaiveLiteral literal{text, Exact(text)};
  const size_t point = text.find('.');
  if (point != std::string::npos && random.OneIn(4)) {
    literal.text.erase(point, 1).append("e-" + std::to_string(text.size() - point - 1));
  }
  if (random.OneIn(8)) literal.text = "'" + literal.text + "'";
  return literal;
}

/// Infinite on overflow.
long double NearestHalf(long double number) {
  const long double size = std::abs(number);
  if (size >= 65520) return INFINITY;
  int below = 0;
  for (int step = 1 << 14; step > 0; step /= 2) {
    if (below + step < 0x7c00 && HalfValue(below + step) <= size) below += step;
  }
  const long double middle = (HalfValue(below) + HalfValue(below + 1)) / 2;
  const bool up = size > middle || (size == middle && below % 2 == 1);
  return std::copysign(HalfValue(below + (up ? 1 : 0)), number);
}

NaiveLiteral FloatLiteral(Random& random, double sample, int width) {
  if (std::isnan(sample)) return {"'NaN'", {.real = sample}};
  if (std::isinf(sample)) return {sample < 0 ? "'-Infinity'" : "'Infinity'", {.real = sample}};
  const char* far[] = {"1e400", "-1e400", "1e-400", "1e39", "-1e39", "65520", "16777217", "-0.0"};
  const char* formats[] = {"%.17g", "%.17g", "%.9g", "%.6g", "%.2g"};
  const std::string text =
      random.OneIn(8) ? random.Pick(far) : Format(random.Pick(formats), sample);
  const long double written = std::strtold(text.c_str(), nullptr);
  const long double rounded = width == 2   ? NearestHalf(written)
                              : width == 4 ? std::strtof(text.c_str(), nullptr)
                                           : std::strtod(text.c_str(), nullptr);
  return {text, {.real = std::isinf(rounded) ? written : rounded}};
}

/// The date and the time of day.
std::pair<std::string, std::string> Calendar(Wide nanoseconds) {
  const auto fraction = static_cast<int>((nanoseconds % kSecond + kSecond) % kSecond);
  const auto seconds = static_cast<std::time_t>((nanoseconds - fraction) / kSecond);
  std::tm parts{};
  gmtime_r(&seconds, &parts);
  const int year = parts.tm_year + 1900;
  return {Format("%s%04d-%02d-%02d", year < 0 ? "-" : "", std::abs(year), parts.tm_mon + 1,
                 parts.tm_mday),
          Format("%02d:%02d:%02d.%09d", parts.tm_hour, parts.tm_min, parts.tm_sec, fraction)};
}

NaiveLiteral TemporalLiteral(Random& random, const arrow::Scalar& sample) {
  const Type::type id = sample.type->id();
  const int64_t unit = NanosecondsPerUnit(*sample.type);
  const int64_t nudges[] = {0, 0, 0, 0, 1, -1, unit, -unit, unit / 2};
  const Wide time = IntegerOf(sample) * unit + random.Pick(nudges);
  const Wide reach = id == Type::DURATION ? INT64_MAX : Wide{1} << 84;
  const bool can_write =
      arrow::is_time(id) ? time >= 0 && time < kDay : time > -reach && time < reach;
  if (!can_write || random.OneIn(8)) {
    return {WideText(time / unit), Exact(WideText(time / unit * unit))};
  }
  const NaiveValue value = Exact(WideText(time));
  if (id == Type::DURATION) return {"'" + WideText(time) + "ns'", value};
  if (arrow::is_time(id)) return {"'" + Calendar(time).second + "'", value};
  const bool plain = random.OneIn(3);
  if (time % kDay == 0) return {(plain ? "'" : "DATE '") + Calendar(time).first + "'", value};
  const bool zoned = random.OneIn(3);
  const auto [date, clock] = Calendar(zoned ? time - 12'600 * kSecond : time);
  return {(plain ? "'" : "TIMESTAMP '") + date + " " + clock + (zoned ? "-03:30'" : "'"), value};
}

}  // namespace

int Compare(const NaiveValue& a, const NaiveValue& b) {
  if (std::isnan(a.real) || std::isnan(b.real)) return std::isnan(a.real) - std::isnan(b.real);
  if (a.real != b.real) return a.real < b.real ? -1 : 1;
  return a.key.compare(b.key);
}

NaiveValue NaiveValueOf(const arrow::Scalar& scalar) {
  const Type::type id = scalar.type->id();
  if (!scalar.is_valid) return {.is_null = true};
  if (arrow::is_nested(id)) return {};
  if (arrow::is_floating(id)) return {.real = FloatOf(scalar)};
  if (IsTemporal(id)) return Exact(WideText(IntegerOf(scalar) * NanosecondsPerUnit(*scalar.type)));
  if (arrow::is_primitive(id) || arrow::is_decimal(id)) return Exact(NumberText(scalar));
  return {.key = std::string(RawBytes(scalar))};
}

NaiveLiteral StringLiteral(Random& random, const std::string& bytes, bool is_utf8) {
  if (!is_utf8 || bytes.find('\0') != std::string::npos || random.OneIn(8)) {
    return {"x'" + ToHex(bytes) + "'", {.key = bytes}};
  }
  return {"'" + Join(Split(bytes, '\''), "''") + "'", {.key = bytes}};
}

NaiveLiteral LiteralNear(Random& random, const arrow::Scalar& sample) {
  const Type::type id = sample.type->id();
  if (id == Type::BOOL) {
    const NaiveLiteral flags[] = {
        {"TRUE", Exact("1")}, {"false", Exact("0")}, {"'true'", Exact("1")}, {"FALSE", Exact("0")}};
    return random.Pick(flags);
  }
  if (arrow::is_floating(id)) {
    return FloatLiteral(random, FloatOf(sample), sample.type->byte_width());
  }
  if (IsTemporal(id)) return TemporalLiteral(random, sample);
  if (arrow::is_integer(id) || arrow::is_decimal(id)) {
    return NumberLiteral(random, NumberText(sample));
  }
  std::string bytes(RawBytes(sample));
  if (random.OneIn(5)) bytes.resize(random.Below(std::ssize(bytes) + 1));
  if (random.OneIn(5)) bytes += random.Pick(std::string_view("a\0\xff", 3));
  return StringLiteral(random, bytes, IsUtf8(bytes));
}

}  // namespace scantoken::test
