#include "cli/output/scalar_text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string_view>

#include "cli/calendar.h"

namespace scantoken::cli {
namespace {

char* Copy(std::string_view text, char* out) { return std::copy(text.begin(), text.end(), out); }

/// Exactly `kWidth` digits.
template <int kWidth>
char* PrintDigits(uint32_t value, char* out) {
  for (int i = kWidth - 1; i >= 0; --i, value /= 10) out[i] = static_cast<char>('0' + value % 10);
  return out + kWidth;
}

uint64_t Magnitude(int64_t value) {
  return value < 0 ? 0 - static_cast<uint64_t>(value) : static_cast<uint64_t>(value);
}

template <typename Float>
char* PrintShortest(Float value, char* out) {
  if (std::isnan(value)) return Copy("NaN", out);
  if (std::isinf(value)) return Copy(value < 0 ? "-Infinity" : "Infinity", out);
  const Float size = std::abs(value);
  const bool plain = size == 0 || (size >= Float{1e-4} && size < Float{1e15});
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  char* end = std::to_chars(out, out + kScalarTextBytes, value, format).ptr;
  // A reader that guesses types must not take it for an integer, and lose the sign of -0.
  return plain && std::find(out, end, '.') == end ? Copy(".0", end) : end;
}

}  // namespace

char* PrintFloat(float value, char* out) { return PrintShortest(value, out); }

char* PrintFloat(double value, char* out) { return PrintShortest(value, out); }

char* PrintDecimal(int64_t unscaled, int scale, char* out) {
  std::array<char, kScalarTextBytes> text;
  char* begin = text.end();
  uint64_t rest = Magnitude(unscaled);
  for (int digits = 0; rest != 0 || digits <= scale; ++digits, rest /= 10) {
    if (digits == scale && scale != 0) *--begin = '.';
    *--begin = static_cast<char>('0' + rest % 10);
  }
  if (unscaled < 0) *--begin = '-';
  return std::copy(begin, text.end(), out);
}

char* PrintDate(int64_t days, char* out) {
  const CivilDate date = DateOfDay(days);
  if (date.year < 0) *out++ = '-';
  const uint64_t year = Magnitude(date.year);
  out = year > 9999 ? std::to_chars(out, out + 20, year).ptr : PrintDigits<4>(year, out);
  *out++ = '-';
  out = PrintDigits<2>(date.month, out);
  *out++ = '-';
  return PrintDigits<2>(date.day, out);
}

char* PrintTime(int64_t ticks, int64_t ticks_per_second, char* out) {
  if (ticks < 0) *out++ = '-';
  const uint64_t seconds = Magnitude(ticks) / ticks_per_second;
  const uint64_t hours = seconds / 3600;
  out = hours > 99 ? std::to_chars(out, out + 20, hours).ptr : PrintDigits<2>(hours, out);
  *out++ = ':';
  out = PrintDigits<2>(seconds / 60 % 60, out);
  *out++ = ':';
  out = PrintDigits<2>(seconds % 60, out);
  const uint64_t fraction = Magnitude(ticks) % ticks_per_second;
  if (fraction == 0) return out;
  const uint64_t nanoseconds = fraction * (1'000'000'000 / ticks_per_second);
  *out++ = '.';
  PrintDigits<9>(nanoseconds, out);
  return out + (nanoseconds % 1'000'000 == 0 ? 3 : nanoseconds % 1000 == 0 ? 6 : 9);
}

char* PrintTimestamp(int64_t ticks, int64_t ticks_per_second, char* out) {
  const auto [days, rest] = FloorDivide(ticks, ticks_per_second * kSecondsPerDay);
  out = PrintDate(days, out);
  *out++ = 'T';
  return PrintTime(rest, ticks_per_second, out);
}

}  // namespace scantoken::cli
