#include "core/filter/calendar.h"

#include <chrono>
#include <cstdlib>

namespace scantoken {
namespace {

// The calendar repeats every 400 years, which carries std::chrono's short years to any timestamp.
constexpr int64_t kYearsPerEra = 400;
constexpr int64_t kDaysPerEra = 146'097;
constexpr int64_t kNanosecondsPerMinute = 60 * kNanosecondsPerSecond;

bool Take(std::string_view* text, std::string_view expected) {
  if (!text->starts_with(expected)) return false;
  text->remove_prefix(expected.size());
  return true;
}

bool StartsWithDigit(std::string_view text) {
  return !text.empty() && text.front() >= '0' && text.front() <= '9';
}

std::optional<int64_t> TakeNumber(std::string_view* text, int least, int most) {
  int64_t number = 0;
  int count = 0;
  for (; count < most && StartsWithDigit(*text); ++count, text->remove_prefix(1)) {
    number = number * 10 + (text->front() - '0');
  }
  return count < least ? std::nullopt : std::optional(number);
}

std::optional<int64_t> TakeDate(std::string_view* text) {
  const bool negative = Take(text, "-");
  if (!negative) Take(text, "+");
  const auto digits = TakeNumber(text, 4, 12);
  const auto month = digits && Take(text, "-") ? TakeNumber(text, 1, 2) : std::nullopt;
  const auto day = month && Take(text, "-") ? TakeNumber(text, 1, 2) : std::nullopt;
  if (!day) return std::nullopt;
  const int64_t year = negative ? -*digits : *digits;
  const std::chrono::year_month_day date(std::chrono::year(static_cast<int>(year % kYearsPerEra)),
                                         std::chrono::month(*month), std::chrono::day(*day));
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count() + year / kYearsPerEra * kDaysPerEra;
}

std::optional<int64_t> TakeFraction(std::string_view* text) {
  const size_t before = text->size();
  std::optional<int64_t> fraction = TakeNumber(text, 1, 9);
  if (!fraction) return std::nullopt;
  for (size_t digits = before - text->size(); digits < 9; ++digits) *fraction *= 10;
  while (text->starts_with('0')) text->remove_prefix(1);
  return fraction;
}

std::optional<int64_t> TakeTime(std::string_view* text) {
  const auto hour = TakeNumber(text, 1, 2);
  const auto minute = hour && Take(text, ":") ? TakeNumber(text, 2, 2) : std::nullopt;
  if (!minute || *minute > 59) return std::nullopt;
  int64_t time = (*hour * 60 + *minute) * kNanosecondsPerMinute;
  if (Take(text, ":")) {
    const auto second = TakeNumber(text, 2, 2);
    const auto fraction = Take(text, ".") ? TakeFraction(text) : 0;
    if (!second || *second > 59 || !fraction) return std::nullopt;
    time += *second * kNanosecondsPerSecond + *fraction;
  }
  return time > kNanosecondsPerDay ? std::nullopt : std::optional(time);
}

std::optional<int64_t> ParseOffset(std::string_view text) {
  if (text.empty()) return 0;
  Take(&text, " ");
  if (text == "Z" || text == "z" || text == "UTC") return 0;
  const bool negative = Take(&text, "-");
  if (!negative && !Take(&text, "+")) return std::nullopt;
  const auto hours = TakeNumber(&text, 2, 2);
  const auto minutes = Take(&text, ":") || !text.empty() ? TakeNumber(&text, 2, 2) : 0;
  if (!hours || *hours > 23 || !minutes || *minutes > 59 || !text.empty()) return std::nullopt;
  return (negative ? -1 : 1) * (*hours * 60 + *minutes) * kNanosecondsPerMinute;
}

std::string Padded(int64_t number, size_t width) {
  const std::string digits = std::to_string(number);
  return digits.size() < width ? std::string(width - digits.size(), '0') + digits : digits;
}

}  // namespace

Int128 FloorDivide(Int128 dividend, Int128 divisor) {
  return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

std::optional<int64_t> ParseDate(std::string_view text) {
  const auto days = TakeDate(&text);
  return text.empty() ? days : std::nullopt;
}

std::optional<Int128> ParseTimestamp(std::string_view text) {
  const auto days = TakeDate(&text);
  if (!days) return std::nullopt;
  const Int128 midnight = Int128{*days} * kNanosecondsPerDay;
  if (text.empty()) return midnight;
  if (!Take(&text, " ") && !Take(&text, "T") && !Take(&text, "t")) return std::nullopt;
  const auto time = TakeTime(&text);
  const auto offset = ParseOffset(text);
  if (!time || !offset) return std::nullopt;
  return midnight + *time - *offset;
}

std::optional<int64_t> ParseTimeOfDay(std::string_view text) {
  const auto time = TakeTime(&text);
  return text.empty() ? time : std::nullopt;
}

std::string DateText(int64_t days) {
  const std::chrono::year_month_day date{
      std::chrono::sys_days(std::chrono::days(days % kDaysPerEra))};
  const int64_t year = static_cast<int>(date.year()) + days / kDaysPerEra * kYearsPerEra;
  return (year < 0 ? "-" : "") + Padded(std::abs(year), 4) + "-" +
         Padded(static_cast<unsigned>(date.month()), 2) + "-" +
         Padded(static_cast<unsigned>(date.day()), 2);
}

std::string TimestampText(Int128 nanoseconds) {
  const Int128 days = FloorDivide(nanoseconds, kNanosecondsPerDay);
  return DateText(static_cast<int64_t>(days)) + " " +
         TimeOfDayText(static_cast<int64_t>(nanoseconds - days * kNanosecondsPerDay));
}

std::string TimeOfDayText(int64_t nanoseconds) {
  const int64_t seconds = nanoseconds / kNanosecondsPerSecond;
  std::string text = Padded(seconds / 3600, 2) + ":" + Padded(seconds / 60 % 60, 2) + ":" +
                     Padded(seconds % 60, 2);
  if (nanoseconds % kNanosecondsPerSecond == 0) return text;
  text += "." + Padded(nanoseconds % kNanosecondsPerSecond, 9);
  while (text.ends_with("000")) text.resize(text.size() - 3);
  return text;
}

}  // namespace scantoken
