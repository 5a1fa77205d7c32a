#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <vector>

#include "core/tablets/store/row_set.h"
#include "tests/support/check.h"

namespace scantoken::test {
namespace {

Result<tablets::RowSet> ParseBitmap(const std::string& start,
                                    const std::vector<uint16_t>& numbers) {
  std::string bytes = start;
  for (const uint16_t number : numbers) {
    bytes += {static_cast<char>(number), static_cast<char>(number >> 8)};
  }
  return tablets::RowSet::Parse(bytes, 1 << 20);
}

/// One container of `count` members: the number of runs, then each one's start and length less 1.
Result<tablets::RowSet> ParseRuns(uint16_t count, std::vector<uint16_t> runs) {
  runs.insert(runs.begin(), {0, static_cast<uint16_t>(count - 1)});
  return ParseBitmap({0x3B, 0x30, 0, 0, 1}, runs);
}

/// The number of containers, their keys and counts less 1, their offsets, and their contents.
Result<tablets::RowSet> ParseWithoutRuns(const std::vector<uint16_t>& numbers) {
  return ParseBitmap({0x3A, 0x30, 0, 0}, numbers);
}

TEST(DeletionBitmap, WhoseRunsAreOutOfOrderOrMiscountedIsCorrupt) {
  EXPECT_EQ(Ok(ParseRuns(5, {2, 1, 2, 9, 1})).count(), 5);
  EXPECT_TRUE(Fails(ParseRuns(5, {2, 9, 1, 1, 2}), Code::kCorrupt));
  EXPECT_TRUE(Fails(ParseRuns(5, {2, 1, 2, 3, 1}), Code::kCorrupt));
  EXPECT_TRUE(Fails(ParseRuns(6, {2, 1, 2, 9, 1}), Code::kCorrupt));
  EXPECT_TRUE(Fails(ParseRuns(10, {1, 65'530, 9}), Code::kCorrupt));
  EXPECT_TRUE(Fails(ParseRuns(1, {0}), Code::kCorrupt));
}

TEST(DeletionBitmap, WhoseMembersOrContainersAreOutOfOrderIsCorrupt) {
  EXPECT_EQ(Ok(ParseWithoutRuns({1, 0, 0, 1, 16, 0, 3, 7})).count(), 2);
  EXPECT_TRUE(Fails(ParseWithoutRuns({1, 0, 0, 1, 16, 0, 7, 3}), Code::kCorrupt));
  EXPECT_TRUE(Fails(ParseWithoutRuns({1, 0, 0, 1, 16, 0, 7, 7}), Code::kCorrupt));
  EXPECT_TRUE(Fails(ParseWithoutRuns({1, 0, 0, 1, 16, 0, 3, 7, 9}), Code::kCorrupt));
  EXPECT_EQ(Ok(ParseWithoutRuns({2, 0, 0, 0, 1, 0, 24, 0, 26, 0, 3, 7})).count(), 2);
  EXPECT_TRUE(Fails(ParseWithoutRuns({2, 0, 99, 0, 1, 0, 24, 0, 26, 0, 3, 7}), Code::kCorrupt));
}

TEST(DeletionBitmap, WhoseBitsAreMiscountedIsCorrupt) {
  std::vector<uint16_t> numbers = {1, 0, 0, 8191, 16, 0};
  numbers.insert(numbers.end(), 4096, 0x0101);
  EXPECT_EQ(Ok(ParseWithoutRuns(numbers)).count(), 8192);
  numbers.back() = 0xFFFF;
  EXPECT_TRUE(Fails(ParseWithoutRuns(numbers), Code::kCorrupt));
}

}  // namespace
}  // namespace scantoken::test
