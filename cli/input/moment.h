#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "cli/input/input_config.h"

namespace scantoken::cli {

/// A date, and perhaps a time of day, exactly as it was written.
struct Moment {
  /// Since 1970-01-01.
  int64_t day = 0;
  /// Since midnight.
  int64_t nanoseconds = 0;
  /// Seconds east of UTC.
  std::optional<int64_t> offset;

  bool has_time = false;
  /// Its day and month are numbers that come before the year, so the order that was asked for
  /// decided which is which.
  bool used_order = false;
  /// The year has two digits. Without a first year, `day` is only good for telling real dates.
  bool has_short_year = false;

  /// In UTC. Nothing if it is out of range.
  [[nodiscard]] std::optional<int64_t> ToMicroseconds() const;
};

/// Reads trimmed text such as 2026-03-04T05:06:07.8+01:00, 4.3.2026 5:06, 20260304, 4-Mar-2026 or
/// "Wed, March 4th, 2026 5:06 PM".
std::optional<Moment> ParseMoment(std::string_view text, DateOrder order,
                                  std::optional<int64_t> first_year);

}  // namespace scantoken::cli
