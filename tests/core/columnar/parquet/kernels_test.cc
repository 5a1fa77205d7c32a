#include "core/columnar/parquet/kernels.h"

#include <arrow/util/crc32.h>
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

#include "core/columnar/parquet/runs.h"
#include "tests/support/random_data.h"

namespace scantoken::pq {
namespace {

using test::Random;

/// Runs each test on every instruction set that this machine has.
class ParquetKernels : public testing::TestWithParam<int64_t> {
 protected:
  void SetUp() override { Use(GetParam()); }
  void TearDown() override { Use(0); }
  static void Use(int64_t target) {
    hwy::SetSupportedTargetsForTest(target);
    hwy::GetChosenTarget().Update(hwy::SupportedTargets());
  }

  Random random_{1};
};

INSTANTIATE_TEST_SUITE_P(Targets, ParquetKernels,
                         testing::ValuesIn(hwy::SupportedAndGeneratedTargets()));

void AppendVarint(uint64_t value, std::vector<uint8_t>* bytes) {
  for (; value >= 0x80; value >>= 7) bytes->push_back(value | 0x80);
  bytes->push_back(value);
}

/// Appends a random run to `bytes`, a bit at a time, and its numbers to `numbers`.
void AppendRun(Random& random, int width, std::vector<uint8_t>* bytes,
               std::vector<uint32_t>* numbers) {
  const auto draw = [&] { return static_cast<uint32_t>(random.Bits() & ((1ULL << width) - 1)); };
  const int64_t count = 1 + random.Below(random.OneIn(4) ? 100 : 6);
  const bool packed = random.OneIn(2);
  AppendVarint(2 * count + (packed ? 1 : 0), bytes);
  if (!packed) {
    numbers->insert(numbers->end(), count, draw());
    for (int bit = 0; bit < width; bit += 8) bytes->push_back(numbers->back() >> bit);
    return;
  }
  size_t at = 8 * bytes->size();
  bytes->resize(bytes->size() + count * width);
  for (int64_t i = 0; i < 8 * count; ++i) {
    numbers->push_back(draw());
    for (int bit = 0; bit < width; ++bit, ++at) {
      (*bytes)[at / 8] |= (numbers->back() >> bit & 1) << (at % 8);
    }
  }
}

TEST_P(ParquetKernels, RunsOfEveryWidthDecodeInAnyPieces) {
  for (int width = 0; width <= 32; ++width) {
    std::vector<uint8_t> bytes;
    std::vector<uint32_t> numbers;
    for (int run = 0; run < 20; ++run) AppendRun(random_, width, &bytes, &numbers);
    const size_t size = bytes.size();
    bytes.resize(size + kSlack, 0xFF);
    RunCursor cursor{.next = bytes.data(), .end = bytes.data() + size, .width = width};
    std::vector<uint32_t> room(kRunsFrontSlack + 300 + kSlack / 4);
    uint32_t* out = room.data() + kRunsFrontSlack;
    for (auto next = numbers.begin(); next != numbers.end();) {
      const int64_t count = 1 + random_.Below(std::min<int64_t>(300, numbers.end() - next));
      if (random_.OneIn(4)) {
        ASSERT_TRUE(SkipRuns(&cursor, count));
      } else {
        const uint32_t largest = *std::max_element(next, next + count);
        RunCursor copy = cursor;
        ASSERT_TRUE(largest == 0 || !DecodeRuns(&copy, count, largest - 1, out));
        ASSERT_TRUE(DecodeRuns(&cursor, count, largest, out));
        ASSERT_TRUE(std::equal(next, next + count, out)) << width;
      }
      next += count;
    }
    EXPECT_FALSE(DecodeRuns(&cursor, 1, UINT32_MAX, out));
  }
}

template <typename T, typename Kernel>
void ExpectRangesKept(Random& random, const Kernel& kernel) {
  for (size_t count = 0; count < 100; ++count) {
    const T least = random.OneIn(2) ? T(random.Bits()) : T(-3);
    const T spread = random.OneIn(4) ? T(random.Bits()) : T(random.Below(8));
    std::vector<uint8_t> values(1 + count * sizeof(T) + kSlack);
    std::vector<uint32_t> rows(count + kSlack / 4);
    std::iota(rows.begin(), rows.end(), 100);
    std::vector<uint32_t> expected;
    for (size_t i = 0; i < count; ++i) {
      const T value = random.OneIn(5) ? T(random.Bits()) : T(least + random.Below(12) - 2);
      std::memcpy(&values[1 + i * sizeof(T)], &value, sizeof(T));
      if (T(value - least) <= spread) expected.push_back(rows[i]);
    }
    rows.resize(kernel(&values[1], least, spread, rows.data(), count, rows.data()));
    ASSERT_EQ(rows, expected);
  }
}

TEST_P(ParquetKernels, RangesKeepJustTheRowsInside) {
  ExpectRangesKept<uint32_t>(random_, KeepInRange32);
  ExpectRangesKept<uint64_t>(random_, KeepInRange64);
}

TEST_P(ParquetKernels, WideningKeepsTheValue) {
  for (size_t count = 0; count < 40; ++count) {
    std::vector<uint8_t> values(1 + 8 * count + kSlack);
    for (uint8_t& byte : values) byte = random_.Bits();
    std::vector<__int128_t> wide(count + kSlack / 16);
    Widen(&values[1], count, reinterpret_cast<uint8_t*>(wide.data()));
    for (size_t i = 0; i < count; ++i) ASSERT_TRUE(wide[i] == LoadAs<int64_t>(&values[1 + 8 * i]));
  }
}

TEST_P(ParquetKernels, ChecksumsAreArrows) {
  std::vector<uint8_t> bytes(600);
  for (uint8_t& byte : bytes) byte = random_.Bits();
  for (size_t size = 0; size < bytes.size(); ++size) {
    ASSERT_EQ(Crc32(&bytes[1], size), arrow::internal::crc32(0, &bytes[1], size)) << size;
  }
}

TEST_P(ParquetKernels, OneHighBitAnywhereIsNotAscii) {
  for (size_t size = 1; size < 200; ++size) {
    std::vector<uint8_t> bytes(size, 0x7F);
    bytes.resize(size + kSlack, 0xFF);
    ASSERT_TRUE(IsAscii(bytes.data(), size));
    bytes[random_.Below(static_cast<int64_t>(size))] = 0x80;
    ASSERT_FALSE(IsAscii(bytes.data(), size));
  }
}

}  // namespace
}  // namespace scantoken::pq
