#include "core/io/durable.h"

#include <unistd.h>

#include "tests/support/check.h"
#include "tests/support/fault_file_system.h"
#include "tests/support/fixtures.h"
#include "tests/support/memory_disk.h"

namespace scantoken::test {
namespace {

std::string Contents(FileSystem& fs, const Uri& uri) { return ReadFile(fs, uri).ValueOr("absent"); }

struct Disk {
  std::shared_ptr<MemoryDisk> memory = std::make_shared<MemoryDisk>();
  FaultFileSystem fs{memory};
  Uri root = Ok(Uri::Parse("/"));
  Uri file = root.Child("file");
};

// Runs `check` with a fault at each change in turn, until it gets through with none.
void AtEveryFault(const std::function<void(Disk&, int64_t, Fault)>& check) {
  for (const Fault fault : {Fault::kFail, Fault::kCutShort, Fault::kCrash, Fault::kFull}) {
    for (int64_t n = 1; n <= 12; ++n) {
      Disk disk;
      check(disk, n, fault);
    }
  }
}

TEST(Durable, APublishedFileIsWholeOrAbsentAndSaysWhich) {
  AtEveryFault([](Disk& disk, int64_t n, Fault fault) {
    disk.fs.FailNth(n, fault);
    const Status status = PublishFile(disk.fs, disk.file, "whole");
    EXPECT_TRUE(status.ok() || n < 12);
    for (MemoryDisk& after : disk.memory->AfterEachPowerCut()) {
      const std::string found = Contents(after, disk.file);
      if (CodeOf(status) == Code::kOutcomeUnknown && found == "whole") continue;
      EXPECT_EQ(found, status.ok() ? "whole" : "absent") << n;
    }
  });
}

TEST(Durable, AReplacedFileIsOldOrNew) {
  AtEveryFault([](Disk& disk, int64_t n, Fault fault) {
    Ok(ReplaceFile(disk.fs, disk.file, "old"));
    disk.fs.FailNth(n, fault);
    const Status status = ReplaceFile(disk.fs, disk.file, "new");
    for (MemoryDisk& after : disk.memory->AfterEachPowerCut()) {
      const std::string found = Contents(after, disk.file);
      EXPECT_TRUE(found == "new" || (found == "old" && !status.ok())) << n << found;
    }
  });
}

TEST(Durable, FoldersSurviveAPowerCutEvenIfAnEarlierTryFailed) {
  AtEveryFault([](Disk& disk, int64_t n, Fault fault) {
    const Uri deep = disk.root.Child("a/b/c");
    disk.fs.FailNth(n, fault);
    const Status first = MakeDirectories(disk.fs, deep);
    disk.fs.Reset();
    if (!first.ok()) Ok(MakeDirectories(disk.fs, deep));
    EXPECT_TRUE(disk.memory->AfterPowerCut().Stat(deep).ok()) << n;
  });
}

TEST(Durable, TheLoserOfARaceToPublishLeavesNothing) {
  Disk disk;
  disk.fs.Before(Op::kLink, "file", [&] { Ok(PublishFile(disk.fs, disk.file, "winner")); });
  EXPECT_TRUE(Fails(PublishFile(disk.fs, disk.file, "loser"), Code::kAlreadyExists));
  EXPECT_EQ(Contents(disk.fs, disk.file), "winner");
  EXPECT_EQ(Ok(disk.fs.List(disk.root)).size(), 1);
  EXPECT_EQ(disk.fs.count(Op::kLink), 2);
  EXPECT_EQ(disk.fs.bytes_written(), 11);
}

TEST(Durable, RemovingATreeSparesWhatItLinksTo) {
  const TempDir dir;
  const Uri root = Ok(Uri::Parse(dir.path()));
  const std::shared_ptr<FileSystem> fs = LocalFileSystem();
  WriteBytes(dir / "kept/file", "1");
  WriteBytes(dir / "tree/a/b", "2");
  ASSERT_EQ(symlink("../kept", (dir / "tree/link").c_str()), 0);
  Ok(RemoveTree(*fs, root.Child("tree")));
  Ok(RemoveTree(*fs, root.Child("tree")));
  EXPECT_EQ(Ok(fs->List(root)).size(), 1);
  EXPECT_EQ(Contents(*fs, root.Child("kept/file")), "1");
}

TEST(MemoryDisk, APowerCutLosesAllOrOneOfWhatWasNotSynced) {
  Disk disk;
  const Uri removed = disk.root.Child("removed");
  const Uri added = disk.root.Child("added");
  Ok(WriteNewFile(disk.fs, removed, "r"));
  const auto output = Ok(disk.fs.Create(disk.file));
  Ok(output->Append("kept"));
  Ok(output->Sync());
  Ok(disk.fs.SyncDirectory(disk.root));
  Ok(output->Append("!"));
  Ok(WriteNewFile(disk.fs, added, "a"));
  Ok(disk.fs.Remove(removed));
  std::vector<std::string> found;
  for (MemoryDisk& after : disk.memory->AfterEachPowerCut()) {
    found.push_back(Contents(after, added) + " " + Contents(after, removed) + " " +
                    Contents(after, disk.file));
  }
  EXPECT_EQ(found, (std::vector<std::string>{"absent r kept", std::string("a absent kept") + '\0',
                                             "absent absent kept", "a r kept"}));
}

}  // namespace
}  // namespace scantoken::test
