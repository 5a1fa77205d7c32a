#pragma once

#include <cstdint>

// The proleptic Gregorian calendar. That of <chrono> ends at the year 32767, and Arrow's dates and
// timestamps do not.
namespace scantoken::cli {

inline constexpr int64_t kSecondsPerDay = 86'400;

struct CivilDate {
  int64_t year = 1970;
  int month = 1;
  int day = 1;
};

/// Days count from 1970-01-01.
CivilDate DateOfDay(int64_t days);
int64_t DayOfDate(const CivilDate& date);
bool IsRealDate(const CivilDate& date);

struct Quotient {
  int64_t whole;
  /// Never negative.
  int64_t rest;
};

inline Quotient FloorDivide(int64_t value, int64_t divisor) {
  const int64_t rest = value % divisor;
  return rest < 0 ? Quotient{value / divisor - 1, rest + divisor} : Quotient{value / divisor, rest};
}

/// For the number of an arrow::TimeUnit.
inline int64_t TicksPerSecond(int unit) {
  constexpr int64_t kTicks[] = {1, 1'000, 1'000'000, 1'000'000'000};
  return kTicks[unit];
}

}  // namespace scantoken::cli
