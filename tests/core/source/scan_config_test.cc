#include "core/source/scan_config.h"

#include "core/source/write.h"
#include "tests/support/check.h"

namespace scantoken::test {
namespace {

SnapshotChoice SnapshotOf(const std::string& text) {
  const Options options = {{"snapshot", text}};
  OptionReader reader(options, "scan");
  const auto choice = SnapshotChoice::Read(reader, "snapshot");
  Ok(reader.Finish());
  return *choice;
}

TEST(SnapshotChoice, TellsVersionsFromTimesOfAnyPrecision) {
  EXPECT_EQ(SnapshotOf("latest").kind, SnapshotChoice::Kind::kLatest);
  EXPECT_EQ(SnapshotOf("2026").kind, SnapshotChoice::Kind::kVersion);
  EXPECT_EQ(SnapshotOf("1970-01-02").value, 86'400'000'000);
  EXPECT_EQ(SnapshotOf("1970-01-01T01:00:01.000002999+01:00").value, 1'000'002);
}

TEST(CommitConfig, TakesAWriterIdAndAnEpochOnlyTogether) {
  EXPECT_TRUE(Fails(CommitConfig::Parse({{"writer_id", "w"}}), Code::kInvalidArgument, "epoch"));
  EXPECT_TRUE(Fails(CommitConfig::Parse({{"epoch", "1"}}), Code::kInvalidArgument, "writer_id"));
}

}  // namespace
}  // namespace scantoken::test
