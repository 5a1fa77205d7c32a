#include "core/io/durable.h"

#include <unistd.h>

#include "tests/support/check.h"
#include "tests/support/fault_file_system.h"
#include "tests/support/fixtures.h"

namespace scantoken::test {
namespace {

struct Disk {
  std::string Contents(const Uri& uri) { return ReadFile(fs, uri).ValueOr("absent"); }

  TempDir dir;
  Uri root = Ok(Uri::Parse(dir.path()));
  Uri file = root.Child("file");
  FaultFileSystem fs;
};

// Runs `check` with a fault at each change in turn, until it gets through with none.
void AtEveryFault(const std::function<void(Disk&, int64_t, Fault, bool)>& check) {
  for (const Fault fault : {Fault::kFail, Fault::kCutShort, Fault::kCrash}) {
    for (const bool keep_names : {false, true}) {
      for (int64_t n = 1; n <= 12; ++n) {
        Disk disk;
        check(disk, n, fault, keep_names);
      }
    }
  }
}

TEST(Durable, APublishedFileIsWholeOrAbsentAndSaysWhich) {
  AtEveryFault([](Disk& disk, int64_t n, Fault fault, bool keep_names) {
    disk.fs.FailNth(n, fault);
    const Status status = PublishFile(disk.fs, disk.file, "whole");
    EXPECT_TRUE(status.ok() || n < 12);
    disk.fs.PowerCut(keep_names);
    const std::string found = disk.Contents(disk.file);
    if (CodeOf(status) == Code::kOutcomeUnknown && found == "whole") return;
    EXPECT_EQ(found, status.ok() ? "whole" : "absent") << n;
  });
}

TEST(Durable, AReplacedFileIsOldOrNew) {
  AtEveryFault([](Disk& disk, int64_t n, Fault fault, bool keep_names) {
    Ok(ReplaceFile(disk.fs, disk.file, "old"));
    disk.fs.FailNth(n, fault);
    const Status status = ReplaceFile(disk.fs, disk.file, "new");
    disk.fs.PowerCut(keep_names);
    const std::string found = disk.Contents(disk.file);
    EXPECT_TRUE(found == "new" || (found == "old" && !status.ok())) << n << found;
  });
}

TEST(Durable, FoldersSurviveAPowerCutEvenIfAnEarlierTryFailed) {
  AtEveryFault([](Disk& disk, int64_t n, Fault fault, bool keep_names) {
    const Uri deep = disk.root.Child("a/b/c");
    disk.fs.FailNth(n, fault);
    const Status first = MakeDirectories(disk.fs, deep);
    disk.fs.Reset();
    if (!first.ok()) Ok(MakeDirectories(disk.fs, deep));
    disk.fs.PowerCut(keep_names);
    EXPECT_TRUE(disk.fs.Stat(deep).ok()) << n;
  });
}

TEST(Durable, TheLoserOfARaceToPublishLeavesNothing) {
  Disk disk;
  disk.fs.Before(Op::kLink, "file", [&] { Ok(PublishFile(disk.fs, disk.file, "winner")); });
  EXPECT_TRUE(Fails(PublishFile(disk.fs, disk.file, "loser"), Code::kAlreadyExists));
  EXPECT_EQ(disk.Contents(disk.file), "winner");
  EXPECT_EQ(Ok(disk.fs.List(disk.root)).size(), 1);
  EXPECT_EQ(disk.fs.count(Op::kLink), 2);
  EXPECT_EQ(disk.fs.bytes_written(), 11);
}

TEST(Durable, RemovingATreeSparesWhatItLinksTo) {
  Disk disk;
  WriteBytes(disk.dir / "kept/file", "1");
  WriteBytes(disk.dir / "tree/a/b", "2");
  ASSERT_EQ(symlink("../kept", (disk.dir / "tree/link").c_str()), 0);
  Ok(RemoveTree(disk.fs, disk.root.Child("tree")));
  Ok(RemoveTree(disk.fs, disk.root.Child("tree")));
  EXPECT_EQ(Ok(disk.fs.List(disk.root)).size(), 1);
  EXPECT_EQ(disk.Contents(disk.root.Child("kept/file")), "1");
}

TEST(FaultFileSystem, APowerCutLosesWhatWasNotSynced) {
  Disk disk;
  const Uri removed = disk.root.Child("removed");
  const Uri unnamed = disk.root.Child("unnamed");
  Ok(WriteNewFile(disk.fs, removed, "back"));
  const auto output = Ok(disk.fs.Create(disk.file));
  Ok(output->Append("synced"));
  Ok(output->Sync());
  Ok(disk.fs.SyncDirectory(disk.root));
  Ok(output->Append(" and lost"));
  Ok(WriteNewFile(disk.fs, unnamed, "lost"));
  Ok(disk.fs.Remove(removed));
  disk.fs.PowerCut();
  EXPECT_EQ(disk.Contents(disk.file), "synced");
  EXPECT_EQ(disk.Contents(unnamed), "absent");
  EXPECT_EQ(disk.Contents(removed), "back");
}

}  // namespace
}  // namespace scantoken::test
