#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/filter/value.h"

namespace scantoken {

inline constexpr int64_t kNanosecondsPerSecond = 1'000'000'000;
inline constexpr int64_t kNanosecondsPerDay = 86'400 * kNanosecondsPerSecond;

/// The quotient rounded down; `divisor` is positive.
Int128 FloorDivide(Int128 dividend, Int128 divisor);

/// "2026-01-31" as days since 1970-01-01, in the proleptic Gregorian calendar.
std::optional<int64_t> ParseDate(std::string_view text);
/// A date, then perhaps " 10:00[:00[.5]]" and "Z" or "+01:00", as nanoseconds since 1970 in UTC.
std::optional<Int128> ParseTimestamp(std::string_view text);
/// "10:00[:00[.5]]", up to "24:00", as nanoseconds since midnight.
std::optional<int64_t> ParseTimeOfDay(std::string_view text);

std::string DateText(int64_t days);
std::string TimestampText(Int128 nanoseconds);
std::string TimeOfDayText(int64_t nanoseconds);

}  // namespace scantoken
