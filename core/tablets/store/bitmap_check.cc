#include "core/tablets/store/bitmap_check.h"

#include <flatbuffers/base.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>

namespace scantoken::tablets {
namespace {

// Numbers from the Roaring format's specification.
constexpr uint32_t kCookieWithoutRuns = 12346;
constexpr uint16_t kCookieWithRuns = 12347;
constexpr size_t kFewestContainersWithOffsets = 4;
constexpr size_t kMostListedMembers = 4096;
constexpr size_t kContainerSpan = 1 << 16;

template <typename Number>
Number NumberIn(std::string_view numbers, size_t index) {
  Number number;
  std::memcpy(&number, numbers.data() + (index * sizeof(Number)), sizeof(Number));
  return flatbuffers::EndianScalar(number);
}

std::optional<std::string_view> TakeFront(std::string_view* bytes, size_t size) {
  if (size > bytes->size()) return {};
  const std::string_view front = bytes->substr(0, size);
  bytes->remove_prefix(size);
  return front;
}

// Each of these takes one container, which must have `count` members.

bool TakeList(std::string_view* bytes, size_t count) {
  const auto list = TakeFront(bytes, 2 * count);
  if (!list) return false;
  bool ascends = true;
  for (size_t i = 1; i < count; ++i) {
    ascends &= NumberIn<uint16_t>(*list, i - 1) < NumberIn<uint16_t>(*list, i);
  }
  return ascends;
}

bool TakeBitSet(std::string_view* bytes, size_t count) {
  const auto words = TakeFront(bytes, kContainerSpan / 8);
  if (!words) return false;
  for (size_t i = 0; i < kContainerSpan / 64; ++i) {
    count -= std::popcount(NumberIn<uint64_t>(*words, i));
  }
  return count == 0;
}

bool TakeRuns(std::string_view* bytes, size_t count) {
  const auto run_count = TakeFront(bytes, 2);
  if (!run_count) return false;
  const auto runs = TakeFront(bytes, size_t{4} * NumberIn<uint16_t>(*run_count, 0));
  if (!runs) return false;
  size_t end = 0;
  for (size_t i = 0; i < runs->size() / 2; i += 2) {
    const size_t begin = NumberIn<uint16_t>(*runs, i);
    if (i > 0 && begin <= end) return false;
    end = begin + NumberIn<uint16_t>(*runs, i + 1) + 1;
    count -= end - begin;
  }
  return end <= kContainerSpan && count == 0;
}

}  // namespace

bool IsSoundBitmap(std::string_view bytes) {
  if (bytes.size() < 8) return false;
  const bool has_runs = NumberIn<uint16_t>(bytes, 0) == kCookieWithRuns;
  if (!has_runs && NumberIn<uint32_t>(bytes, 0) != kCookieWithoutRuns) return false;
  const size_t containers =
      has_runs ? NumberIn<uint16_t>(bytes, 1) + 1 : NumberIn<uint32_t>(bytes, 1);
  bytes.remove_prefix(has_runs ? 4 : 8);
  const auto run_flags = TakeFront(&bytes, has_runs ? (containers + 7) / 8 : 0);
  const auto keys_and_counts = TakeFront(&bytes, 4 * containers);
  const bool has_offsets = !has_runs || containers >= kFewestContainersWithOffsets;
  if (!run_flags || !keys_and_counts || !TakeFront(&bytes, has_offsets ? 4 * containers : 0)) {
    return false;
  }
  const auto header = [&](size_t index) { return NumberIn<uint16_t>(*keys_and_counts, index); };
  for (size_t i = 0; i < containers; ++i) {
    if (i > 0 && header(2 * i) <= header((2 * i) - 2)) return false;
    const size_t count = header((2 * i) + 1) + 1;
    const bool is_runs = has_runs && (NumberIn<uint8_t>(*run_flags, i / 8) >> (i % 8) & 1) != 0;
    const auto take = is_runs ? TakeRuns : count > kMostListedMembers ? TakeBitSet : TakeList;
    if (!take(&bytes, count)) return false;
  }
  return bytes.empty();
}

}  // namespace scantoken::tablets
