#include "core/token/flat.h"

#include <gtest/gtest.h>

#include <vector>

#include "schema/manifest_generated.h"
#include "schema/tablets_generated.h"

namespace scantoken::test {
namespace {

/// Each of these is a buffer that names one value of `size` bytes `times` times.
std::string NodeOfOneEntry(size_t size, size_t times) {
  FlatBuilder builder;
  const auto entry =
      fb::manifest::CreateTreeEntry(builder, PutBytes(builder, std::string(size, 0)));
  const auto entries = builder.CreateVector(std::vector(times, entry));
  return FinishFlat(builder, fb::manifest::CreateTreeNode(builder, 0, entries));
}

std::string NodeOfOneSegment(size_t size, size_t times) {
  FlatBuilder builder;
  const auto segment = PutText(builder, std::string(size, 's'));
  std::vector<flatbuffers::Offset<fb::manifest::TreeEntry>> entries(times);
  for (auto& entry : entries) {
    const auto child = fb::manifest::CreateBlob(builder, segment, 1, 2, 3);
    entry = fb::manifest::CreateTreeEntry(builder, {}, {}, child);
  }
  return FinishFlat(builder,
                    fb::manifest::CreateTreeNode(builder, 1, builder.CreateVector(entries)));
}

std::string SchemaOfOneZone(size_t size, size_t times) {
  FlatBuilder builder;
  const auto zone = PutText(builder, std::string(size, 'z'));
  return FinishFlat(
      builder, fb::CreateSchema(builder, {}, {}, builder.CreateVector(std::vector(times, zone))));
}

TEST(Flat, ABufferThatWouldUnfoldManyTimesOverIsRefused) {
  using fb::manifest::TreeNode;
  EXPECT_NE(VerifyFlat<TreeNode>(NodeOfOneEntry(100'000, 8)), nullptr);
  EXPECT_EQ(VerifyFlat<TreeNode>(NodeOfOneEntry(100'000, 9)), nullptr);
  EXPECT_NE(VerifyFlat<TreeNode>(NodeOfOneSegment(100'000, 8)), nullptr);
  EXPECT_EQ(VerifyFlat<TreeNode>(NodeOfOneSegment(100'000, 9)), nullptr);
  EXPECT_NE(VerifyFlat<fb::Schema>(SchemaOfOneZone(100'000, 8)), nullptr);
  EXPECT_EQ(VerifyFlat<fb::Schema>(SchemaOfOneZone(100'000, 9)), nullptr);
}

TEST(Flat, AnyNumberOfBlobsMayShareASegmentsName) {
  EXPECT_NE(VerifyFlat<fb::manifest::TreeNode>(NodeOfOneSegment(255, 10'000)), nullptr);
}

TEST(Flat, AUnionCountsOnlyAMemberThatIsKnown) {
  const auto unfolded = [](fb::tablets::Kind kind) {
    FlatBuilder builder;
    const auto versions = builder.CreateVector(std::vector<int64_t>{1, 2, 3});
    const auto changes = fb::tablets::CreateChanges(builder, versions);
    const std::string bytes =
        FinishFlat(builder, fb::tablets::CreateWork(builder, {}, kind, changes.Union()));
    return UnfoldedBytes(*flatbuffers::GetRoot<flatbuffers::Table>(bytes.data()),
                         *fb::tablets::Work::MiniReflectTypeTable());
  };
  EXPECT_EQ(unfolded(fb::tablets::Kind::Changes), 24U);
  EXPECT_EQ(unfolded(fb::tablets::Kind::NONE), 0U);
  EXPECT_EQ(unfolded(static_cast<fb::tablets::Kind>(200)), 0U);
}

}  // namespace
}  // namespace scantoken::test
