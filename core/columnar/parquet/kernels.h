#pragma once

#include <cstddef>
#include <cstdint>

/// Vector loops, each compiled for several instruction sets and chosen at run time. They may read
/// and write up to kSlack bytes past their arguments.
namespace scantoken::pq {

/// A place in Parquet's hybrid of repeated and bit-packed runs.
struct RunCursor {
  /// The next run's header, and the end of all runs.
  const uint8_t* next = nullptr;
  const uint8_t* end = nullptr;
  /// Of each number, from 0 to 32 bits.
  int width = 0;
  /// How many numbers of the current run are left.
  uint32_t left = 0;
  /// If the run is bit-packed, its bytes and how many numbers were taken from them. Else null.
  const uint8_t* packed = nullptr;
  uint32_t taken = 0;
  uint32_t repeated = 0;
};

/// DecodeRuns may overwrite this many numbers before `out`.
inline constexpr size_t kRunsFrontSlack = 8;

/// Takes `count` numbers. False if the runs end first, or a number is above `most`.
bool DecodeRuns(RunCursor* cursor, size_t count, uint32_t most, uint32_t* out);

/// Unpacks `count` numbers of up to 32 bits each.
void Unpack(const uint8_t* packed, int width, size_t count, uint32_t* out);

/// Copies to `out` each `rows[i]` whose `values[i] - least`, wrapping, is at most `spread`, and
/// gives their count. `out` may be `rows`. `values` need not be aligned.
size_t KeepInRange32(const uint8_t* values, uint32_t least, uint32_t spread, const uint32_t* rows,
                     size_t count, uint32_t* out);
size_t KeepInRange64(const uint8_t* values, uint64_t least, uint64_t spread, const uint32_t* rows,
                     size_t count, uint32_t* out);

/// Extends the sign of each 64-bit integer to 128 bits.
void Widen(const uint8_t* values, size_t count, uint8_t* out);

bool IsAscii(const uint8_t* bytes, size_t size);

/// The CRC-32 of gzip, which Parquet's pages carry.
uint32_t Crc32(const uint8_t* bytes, size_t size);

}  // namespace scantoken::pq
