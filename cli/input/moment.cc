#include "cli/input/moment.h"

#include <array>
#include <span>

#include "cli/calendar.h"
#include "cli/text.h"

namespace scantoken::cli {
namespace {

constexpr int64_t kNanosecondsPerSecond = 1'000'000'000;
constexpr std::array<std::string_view, 12> kMonths = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr std::array<std::string_view, 7> kWeekdays = {
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"};

/// Removes an English name, or three or more letters of it, and gives its number from 1; else 0.
int TakeName(std::string_view& text, std::span<const std::string_view> names) {
  size_t size = 0;
  while (size < text.size() && (text[size] | 0x20) >= 'a' && (text[size] | 0x20) <= 'z') ++size;
  if (size < 3) return 0;
  const std::string word = Lowercase(text.substr(0, size));
  for (size_t i = 0; i < names.size(); ++i) {
    if (!names[i].starts_with(word)) continue;
    text.remove_prefix(size);
    return static_cast<int>(i) + 1;
  }
  return 0;
}

bool AcceptWord(std::string_view& text, std::string_view lowercase) {
  if (text.size() < lowercase.size() || (text[0] | 0x20) != (lowercase[0] | 0x20)) return false;
  if (Lowercase(text.substr(0, lowercase.size())) != lowercase) return false;
  text.remove_prefix(lowercase.size());
  return true;
}

/// Removes the characters of `set` that the text begins with, and gives them.
std::string_view TakeAny(std::string_view& text, std::string_view set) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(set));
  text.remove_prefix(taken.size());
  return taken;
}

class MomentParser {
 public:
  MomentParser(std::string_view text, DateOrder order, std::optional<int64_t> first_year)
      : text_(text), order_(order), first_year_(first_year) {}

  std::optional<Moment> Parse() {
    if (!ReadDate()) return std::nullopt;
    if (text_.empty()) return moment_;
    if (!AcceptWord(text_, "t") && TakeAny(text_, ", ").empty()) return std::nullopt;
    AcceptWord(text_, "at ");
    if (!ReadTime() || !ReadZone() || !text_.empty()) return std::nullopt;
    return moment_;
  }

 private:
  struct Part {
    std::string_view digits;
    int month = 0;
  };

  /// The common case, which deserves a short cut.
  [[nodiscard]] bool BeginsWithIsoDate() const {
    if (text_.size() < 10 || text_[4] != '-' || text_[7] != '-') return false;
    for (const int i : {0, 1, 2, 3, 5, 6, 8, 9}) {
      if (!IsDigit(text_[i])) return false;
    }
    return true;
  }

  bool ReadDate() {
    if (BeginsWithIsoDate()) {
      const std::string_view date = text_;
      text_.remove_prefix(10);
      return SetDate(date.substr(0, 4), {date.substr(5, 2)}, date.substr(8, 2));
    }
    if (TakeName(text_, kWeekdays) != 0) TakeAny(text_, "., ");
    negative_year_ = Accept(text_, "-");
    const bool has_sign = negative_year_ || Accept(text_, "+");
    std::array<Part, 3> parts;
    std::array<std::string_view, 3> separators;
    for (size_t i = 0; i < parts.size(); ++i) {
      if (i > 0) separators[i] = TakeAny(text_, "-/., ");
      parts[i].digits = TakeDigits(text_);
      const std::string_view digits = parts[i].digits;
      if (i == 0 && digits.size() == 8 && !text_.starts_with('-') && !has_sign) {
        return SetDate(digits.substr(0, 4), {digits.substr(4, 2)}, digits.substr(6));
      }
      if (i == 0 && (Accept(text_, "年") || Accept(text_, "년"))) return ReadEastAsianDate(digits);
      if (digits.empty() && (parts[i].month = TakeName(text_, kMonths)) == 0) return false;
      for (const char* ordinal : {"st", "nd", "rd", "th"}) AcceptWord(text_, ordinal);
    }
    const bool all_numbers = parts[0].month == 0 && parts[1].month == 0;
    if (all_numbers &&
        (separators[1] != separators[2] || separators[1].find_first_of("-/.") != 0)) {
      return false;
    }
    // In Hungary and Korea a point follows the day too.
    if (separators[2].starts_with('.') && (text_ == "." || text_.starts_with(". ")))
      Accept(text_, ".");
    if (has_sign && parts[0].digits.size() < 4) return false;
    return Arrange(parts[0], parts[1], parts[2]);
  }

  bool ReadEastAsianDate(std::string_view year) {
    TakeAny(text_, " ");
    const std::string_view month = TakeDigits(text_);
    if (!Accept(text_, "月") && !Accept(text_, "월")) return false;
    TakeAny(text_, " ");
    const std::string_view day = TakeDigits(text_);
    return (Accept(text_, "日") || Accept(text_, "일")) && SetDate(year, {month}, day);
  }

  bool Arrange(const Part& first, const Part& second, const Part& third) {
    const bool year_first =
        first.digits.size() > 2 ||
        (order_ == DateOrder::kYearFirst && first.month == 0 && third.digits.size() <= 2);
    if (year_first) return SetDate(first.digits, second, third.digits);
    if (third.digits.size() > 4) return false;
    if (first.month != 0) return SetDate(third.digits, first, second.digits);
    if (second.month != 0) return SetDate(third.digits, second, first.digits);
    moment_.used_order = true;
    if (order_ == DateOrder::kDayFirst) return SetDate(third.digits, second, first.digits);
    return order_ == DateOrder::kMonthFirst && SetDate(third.digits, first, second.digits);
  }

  bool SetDate(std::string_view year, const Part& month, std::string_view day) {
    moment_.has_short_year = year.size() == 2;
    if (!moment_.has_short_year && (year.size() < 4 || year.size() > 12)) return false;
    if (month.digits.size() > 2 || day.size() > 2) return false;
    CivilDate date{negative_year_ ? -DigitsValue(year) : DigitsValue(year),
                   month.month + static_cast<int>(DigitsValue(month.digits)),
                   static_cast<int>(DigitsValue(day))};
    if (moment_.has_short_year) {
      const int64_t first = first_year_.value_or(2000);
      date.year = first + FloorDivide(date.year - first, 100).rest;
    }
    if (!IsRealDate(date)) return false;
    moment_.day = DayOfDate(date);
    return true;
  }

  bool ReadTime() {
    std::string_view hours = TakeDigits(text_);
    std::string_view minutes = "00";
    std::string_view seconds = "00";
    const bool is_compact = hours.size() == 6;
    const bool has_minutes = is_compact || Accept(text_, ":");
    if (is_compact) {
      minutes = hours.substr(2, 2);
      seconds = hours.substr(4);
      hours = hours.substr(0, 2);
    } else if (has_minutes) {
      minutes = TakeDigits(text_);
    }
    const bool has_seconds = is_compact || Accept(text_, ":");
    if (has_seconds && !is_compact) seconds = TakeDigits(text_);
    if (hours.empty() || hours.size() > 2 || minutes.size() != 2 || seconds.size() != 2)
      return false;
    if (has_seconds && !ReadFraction()) return false;
    int64_t hour = DigitsValue(hours);
    const bool has_half = ReadHalfOfDay(hour);
    if (hour > 23 || DigitsValue(minutes) > 59 || DigitsValue(seconds) > 59) return false;
    moment_.nanoseconds +=
        ((hour * 60 + DigitsValue(minutes)) * 60 + DigitsValue(seconds)) * kNanosecondsPerSecond;
    moment_.has_time = true;
    return has_minutes || has_half;
  }

  bool ReadFraction() {
    if (!Accept(text_, ".") && !Accept(text_, ",")) return true;
    const std::string_view digits = TakeDigits(text_);
    if (digits.empty() || digits.find_first_not_of('0', 9) != digits.npos) return false;
    moment_.nanoseconds = DigitsValue(digits.substr(0, 9));
    for (size_t i = digits.size(); i < 9; ++i) moment_.nanoseconds *= 10;
    return true;
  }

  bool ReadHalfOfDay(int64_t& hour) {
    if (!Accept(text_, "\u202F")) TakeAny(text_, " ");
    if (hour < 1 || hour > 12) return false;
    const bool afternoon = AcceptWord(text_, "pm") || AcceptWord(text_, "p.m.");
    if (!afternoon && !AcceptWord(text_, "am") && !AcceptWord(text_, "a.m.")) return false;
    hour = hour % 12 + (afternoon ? 12 : 0);
    return true;
  }

  bool ReadZone() {
    TakeAny(text_, " ");
    if (AcceptWord(text_, "z") || AcceptWord(text_, "utc") || AcceptWord(text_, "gmt")) {
      moment_.offset = 0;
    }
    const bool west = Accept(text_, "-");
    if (!west && !Accept(text_, "+")) return true;
    std::string_view hours = TakeDigits(text_);
    std::string_view minutes = Accept(text_, ":") ? TakeDigits(text_) : "00";
    if (hours.size() == 4 && minutes == "00") {
      minutes = hours.substr(2);
      hours = hours.substr(0, 2);
    }
    if (hours.empty() || hours.size() > 2 || minutes.size() != 2) return false;
    moment_.offset = (DigitsValue(hours) * 60 + DigitsValue(minutes)) * (west ? -60 : 60);
    return DigitsValue(hours) <= 18 && DigitsValue(minutes) <= 59;
  }

  std::string_view text_;
  DateOrder order_;
  std::optional<int64_t> first_year_;
  bool negative_year_ = false;
  Moment moment_;
};

}  // namespace

std::optional<int64_t> Moment::ToMicroseconds() const {
  const __int128 seconds = __int128{day} * kSecondsPerDay - offset.value_or(0);
  const __int128 microseconds = seconds * 1'000'000 + nanoseconds / 1000;
  if (microseconds < INT64_MIN || microseconds > INT64_MAX) return std::nullopt;
  return static_cast<int64_t>(microseconds);
}

std::optional<Moment> ParseMoment(std::string_view text, DateOrder order,
                                  std::optional<int64_t> first_year) {
  return MomentParser(text, order, first_year).Parse();
}

}  // namespace scantoken::cli
