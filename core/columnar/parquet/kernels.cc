#include "core/columnar/parquet/kernels.h"

#include <arrow/util/crc32.h>

#include <algorithm>
#include <array>

#include "core/columnar/parquet/runs.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/columnar/parquet/kernels.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace scantoken::pq::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Packed numbers come in groups of eight, which take as many bytes as a number takes bits.
constexpr size_t kGroup = 8;
using GroupTag = hn::CappedTag<uint32_t, kGroup>;

HWY_INLINE void UnpackScalar(const uint8_t* packed, int width, size_t count, uint32_t* out) {
  for (size_t i = 0; i < count; ++i) out[i] = static_cast<uint32_t>(PackedAt(packed, width, i));
}

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL || \
    HWY_TARGET == HWY_NEON

/// A wider number may straddle five bytes, more than a lane holds.
constexpr int kWidestInLane = 25;

/// Which bytes each number of a group lies in, and how far into the first of them. The bytes of
/// the last four numbers are counted from the middle of the group.
struct Shuffle {
  alignas(32) uint8_t bytes[4 * kGroup];
  alignas(32) uint32_t shifts[kGroup];
};

constexpr auto kShuffles = [] {
  std::array<Shuffle, kWidestInLane + 1> shuffles{};
  for (int width = 0; width <= kWidestInLane; ++width) {
    for (int lane = 0; lane < 8; ++lane) {
      const int bit = lane * width - (lane < 4 ? 0 : width / 2 * 8);
      shuffles[width].shifts[lane] = bit % 8;
      for (int i = 0; i < 4; ++i) shuffles[width].bytes[4 * lane + i] = bit / 8 + i;
    }
  }
  return shuffles;
}();

HWY_INLINE void UnpackGroups(const uint8_t* packed, int width, size_t count, uint32_t* out) {
  if (HWY_UNLIKELY(width > kWidestInLane)) return UnpackScalar(packed, width, count, out);
  const GroupTag d;
  const hn::Repartition<uint8_t, GroupTag> d8;
  const Shuffle& shuffle = kShuffles[width];
  const auto mask = hn::Set(d, (1U << width) - 1);
  for (size_t i = 0; i < count; i += kGroup, packed += width) {
#if HWY_TARGET == HWY_NEON
    for (size_t half = 0; half < 2; ++half) {
      const auto bytes = hn::TableLookupBytes(hn::LoadU(d8, packed + half * (width / 2)),
                                              hn::Load(d8, shuffle.bytes + 16 * half));
      const auto numbers = hn::BitCast(d, bytes) >> hn::Load(d, shuffle.shifts + 4 * half);
      hn::StoreU(numbers & mask, d, out + i + 4 * half);
    }
#else
    const hn::Half<decltype(d8)> half;
    const auto both = hn::Combine(d8, hn::LoadU(half, packed + width / 2), hn::LoadU(half, packed));
    const auto bytes = hn::TableLookupBytes(both, hn::Load(d8, shuffle.bytes));
    hn::StoreU((hn::BitCast(d, bytes) >> hn::Load(d, shuffle.shifts)) & mask, d, out + i);
#endif
  }
}

#else

/// Without a shift that differs by lane, vectors are no faster.
HWY_INLINE void UnpackGroups(const uint8_t* packed, int width, size_t count, uint32_t* out) {
  UnpackScalar(packed, width, count, out);
}

#endif

HWY_INLINE void Fill(uint32_t value, size_t count, uint32_t* out) {
  const hn::CappedTag<uint32_t, 16> d;
  const auto values = hn::Set(d, value);
  for (size_t i = 0; i < count; i += hn::Lanes(d)) hn::StoreU(values, d, out + i);
}

HWY_INLINE uint32_t Largest(const uint32_t* values, size_t count) {
  const hn::CappedTag<uint32_t, 16> d;
  auto lanes = hn::Zero(d);
  size_t i = 0;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
    lanes = hn::Max(lanes, hn::LoadU(d, values + i));
  }
  uint32_t largest = hn::GetLane(hn::MaxOfLanes(d, lanes));
  for (; i < count; ++i) largest = std::max(largest, values[i]);
  return largest;
}

template <typename T>
HWY_INLINE size_t KeepInRange(const uint8_t* values, T least, T spread, const uint32_t* rows,
                              size_t count, uint32_t* out) {
  size_t kept = 0;
  size_t i = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::CappedTag<T, 16> d;
  const hn::Repartition<uint8_t, decltype(d)> d8;
  const hn::Rebind<uint32_t, decltype(d)> d32;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
    const auto loaded = hn::BitCast(d, hn::LoadU(d8, values + i * sizeof(T)));
    const auto inside = hn::Not(hn::Gt(hn::Sub(loaded, hn::Set(d, least)), hn::Set(d, spread)));
    if constexpr (sizeof(T) == 4) {
      hn::StoreU(hn::Compress(hn::LoadU(d32, rows + i), inside), d32, out + kept);
    } else {
      const auto narrow = hn::MaskFromVec(hn::TruncateTo(d32, hn::VecFromMask(d, inside)));
      hn::StoreU(hn::Compress(hn::LoadU(d32, rows + i), narrow), d32, out + kept);
    }
    kept += hn::CountTrue(d, inside);
  }
#endif
  for (; i < count; ++i) {
    out[kept] = rows[i];
    kept += static_cast<T>(LoadAs<T>(values + i * sizeof(T)) - least) <= spread;
  }
  return kept;
}

}  // namespace

bool DecodeRuns(RunCursor* shared, size_t count, uint32_t most, uint32_t* out) {
  RunCursor cursor = *shared;
  for (size_t done = 0; done < count;) {
    if (cursor.left == 0 && !NextRun(&cursor)) return false;
    const auto taking = static_cast<uint32_t>(std::min<size_t>(cursor.left, count - done));
    if (cursor.packed != nullptr) {
      // Only the first run can have been left inside a group.
      const size_t again = cursor.taken % kGroup;
      UnpackGroups(cursor.packed + cursor.taken / kGroup * cursor.width, cursor.width,
                   again + taking, out + done - again);
      cursor.taken += taking;
    } else {
      Fill(cursor.repeated, taking, out + done);
    }
    cursor.left -= taking;
    done += taking;
  }
  *shared = cursor;
  return Largest(out, count) <= most;
}

void Unpack(const uint8_t* packed, int width, size_t count, uint32_t* out) {
  UnpackGroups(packed, width, count, out);
}

size_t KeepInRange32(const uint8_t* values, uint32_t least, uint32_t spread, const uint32_t* rows,
                     size_t count, uint32_t* out) {
  return KeepInRange(values, least, spread, rows, count, out);
}

size_t KeepInRange64(const uint8_t* values, uint64_t least, uint64_t spread, const uint32_t* rows,
                     size_t count, uint32_t* out) {
  return KeepInRange(values, least, spread, rows, count, out);
}

void Widen(const uint8_t* values, size_t count, uint8_t* out) {
  const hn::CappedTag<int64_t, 8> d;
  HWY_ALIGN int64_t lanes[8];
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    std::memcpy(lanes, values + 8 * i, 8 * hn::Lanes(d));
    const auto low = hn::Load(d, lanes);
    hn::StoreInterleaved2(low, hn::BroadcastSignBit(low), d,
                          reinterpret_cast<int64_t*>(out) + 2 * i);
  }
}

/// Folds the bytes into 16 that leave the same remainder, by carry-less multiplication.
uint32_t Crc32(const uint8_t* bytes, size_t size) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4
  if (size >= 64) {
    const hn::Full128<uint64_t> d;
    const hn::Full128<uint8_t> d8;
    // The powers of x, modulo the polynomial, that move a block's halves 64 or 16 bytes on.
    HWY_ALIGN static constexpr uint64_t kBy64[] = {0x154442bd4, 0x1c6e41596};
    HWY_ALIGN static constexpr uint64_t kBy16[] = {0x1751997d0, 0x0ccaa009e};
    HWY_ALIGN static constexpr uint64_t kInitial[] = {UINT32_MAX, 0};
    const auto block = [&](size_t at)
                           HWY_ATTR { return hn::BitCast(d, hn::LoadU(d8, bytes + at)); };
    const auto moved = [&](auto value, const uint64_t* by) HWY_ATTR {
      return hn::CLMulLower(value, hn::Load(d, by)) ^ hn::CLMulUpper(value, hn::Load(d, by));
    };
    auto first = block(0) ^ hn::Load(d, kInitial);
    auto second = block(16);
    auto third = block(32);
    auto fourth = block(48);
    size_t done = 64;
    for (; done + 64 <= size; done += 64) {
      first = moved(first, kBy64) ^ block(done);
      second = moved(second, kBy64) ^ block(done + 16);
      third = moved(third, kBy64) ^ block(done + 32);
      fourth = moved(fourth, kBy64) ^ block(done + 48);
    }
    HWY_ALIGN uint64_t folded[2];
    hn::Store(moved(moved(moved(first, kBy16) ^ second, kBy16) ^ third, kBy16) ^ fourth, d, folded);
    return arrow::internal::crc32(arrow::internal::crc32(UINT32_MAX, folded, sizeof(folded)),
                                  bytes + done, size - done);
  }
#endif
  return arrow::internal::crc32(0, bytes, size);
}

bool IsAscii(const uint8_t* bytes, size_t size) {
  const hn::ScalableTag<uint8_t> d;
  auto lanes = hn::Zero(d);
  size_t i = 0;
  for (; i + hn::Lanes(d) <= size; i += hn::Lanes(d))
    lanes = hn::Or(lanes, hn::LoadU(d, bytes + i));
  uint8_t rest = 0;
  for (; i < size; ++i) rest |= bytes[i];
  return rest < 0x80 && hn::AllFalse(d, hn::TestBit(lanes, hn::Set(d, 0x80)));
}

}  // namespace scantoken::pq::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scantoken::pq {

HWY_EXPORT(DecodeRuns);
bool DecodeRuns(RunCursor* cursor, size_t count, uint32_t most, uint32_t* out) {
  return HWY_DYNAMIC_DISPATCH(DecodeRuns)(cursor, count, most, out);
}

HWY_EXPORT(Unpack);
void Unpack(const uint8_t* packed, int width, size_t count, uint32_t* out) {
  HWY_DYNAMIC_DISPATCH(Unpack)(packed, width, count, out);
}

HWY_EXPORT(KeepInRange32);
size_t KeepInRange32(const uint8_t* values, uint32_t least, uint32_t spread, const uint32_t* rows,
                     size_t count, uint32_t* out) {
  return HWY_DYNAMIC_DISPATCH(KeepInRange32)(values, least, spread, rows, count, out);
}

HWY_EXPORT(KeepInRange64);
size_t KeepInRange64(const uint8_t* values, uint64_t least, uint64_t spread, const uint32_t* rows,
                     size_t count, uint32_t* out) {
  return HWY_DYNAMIC_DISPATCH(KeepInRange64)(values, least, spread, rows, count, out);
}

HWY_EXPORT(Widen);
void Widen(const uint8_t* values, size_t count, uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(Widen)(values, count, out);
}

HWY_EXPORT(Crc32);
uint32_t Crc32(const uint8_t* bytes, size_t size) {
  return HWY_DYNAMIC_DISPATCH(Crc32)(bytes, size);
}

HWY_EXPORT(IsAscii);
bool IsAscii(const uint8_t* bytes, size_t size) {
  return HWY_DYNAMIC_DISPATCH(IsAscii)(bytes, size);
}

}  // namespace scantoken::pq
#endif
