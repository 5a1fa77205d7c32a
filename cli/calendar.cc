#include "cli/calendar.h"

#include <chrono>

namespace scantoken::cli {
namespace {

// The calendar repeats every 400 years, so <chrono> need only answer within one such era.
constexpr int64_t kDaysPerEra = 146'097;
constexpr int64_t kYearsPerEra = 400;

std::chrono::year_month_day WithinEra(const CivilDate& date) {
  return std::chrono::year(static_cast<int>(FloorDivide(date.year, kYearsPerEra).rest)) /
         date.month / date.day;
}

}  // namespace

CivilDate DateOfDay(int64_t days) {
  const auto [era, day] = FloorDivide(days, kDaysPerEra);
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(day))};
  return {static_cast<int>(date.year()) + era * kYearsPerEra,
          static_cast<int>(static_cast<unsigned>(date.month())),
          static_cast<int>(static_cast<unsigned>(date.day()))};
}

int64_t DayOfDate(const CivilDate& date) {
  return std::chrono::sys_days(WithinEra(date)).time_since_epoch().count() +
         FloorDivide(date.year, kYearsPerEra).whole * kDaysPerEra;
}

bool IsRealDate(const CivilDate& date) {
  return date.month >= 1 && date.month <= 12 && date.day >= 1 && date.day <= 31 &&
         WithinEra(date).ok();
}

}  // namespace scantoken::cli
