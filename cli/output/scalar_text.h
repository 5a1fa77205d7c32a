#pragma once

#include <cstddef>
#include <cstdint>

// Each function writes a value's one exact spelling at `out`, and gives the end.
namespace scantoken::cli {

/// The most that any of them writes.
inline constexpr size_t kScalarTextBytes = 64;

/// The shortest text that reads back as the same bits, or NaN, Infinity or -Infinity.
char* PrintFloat(float value, char* out);
char* PrintFloat(double value, char* out);
/// `scale` is from 0 to 38.
char* PrintDecimal(int64_t unscaled, int scale, char* out);
/// 2026-03-04, with a longer or negative year where needed.
char* PrintDate(int64_t days, char* out);
/// 05:06:07, with 3, 6 or 9 more digits where needed.
char* PrintTime(int64_t ticks, int64_t ticks_per_second, char* out);
/// 2026-03-04T05:06:07.
char* PrintTimestamp(int64_t ticks, int64_t ticks_per_second, char* out);

}  // namespace scantoken::cli
