// What takes more than one fault to show, and what lies below the file-system interface.

#include <sys/stat.h>

#include <cerrno>
#include <nlohmann/json.hpp>

#include "core/io/durable.h"
#include "tests/core/faults/fault_points.h"
#include "tests/support/feed.h"

namespace {

ino_t last_synced = 0;
int sync_error = 0;

}  // namespace

// No test here cuts the real power, so waiting for the real disk would only take time.
extern "C" int fsync(int descriptor) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) return -1;
  last_synced = status.st_ino;
  errno = sync_error;
  return sync_error == 0 ? 0 : -1;
}

namespace scantoken::test {
namespace {

TEST(LocalDisk, SyncsReachTheKernelAndItsFailuresComeBack) {
  const TempDir dir;
  const Uri folder = Ok(Uri::Parse(dir.path()));
  const std::shared_ptr<FileSystem> fs = NewContext().environment->fs;
  const auto file = Ok(fs->Create(folder.Child("file")));
  Ok(file->Sync());
  EXPECT_EQ(last_synced, Ok(fs->Stat(folder.Child("file"))).inode);
  Ok(fs->SyncDirectory(folder));
  EXPECT_EQ(last_synced, Ok(fs->Stat(folder)).inode);

  sync_error = ENOSPC;
  EXPECT_TRUE(Fails(file->Sync(), Code::kIo, "No space left"));
  EXPECT_TRUE(Fails(fs->SyncDirectory(folder), Code::kIo, "No space left"));
  sync_error = 0;
}

/// Version 2 is visible, but `roots` cannot be synced.
class UnsyncedCommit : public testing::Test {
 protected:
  void SetUp() override {
    Ok(world_.Create(false));
    stage_ = Ok(world_.Stage({R"([[1,"a"]])"}));
    world_.faults().SetHook([](Op op, const Uri& uri) {
      return op == Op::kSyncDirectory && uri.name() == "roots" ? Error(Code::kIo, "refused")
                                                               : Status::OK();
    });
    EXPECT_TRUE(Fails(world_.Commit({stage_}), Code::kOutcomeUnknown));
  }

  void ExpectItSurvives() const {
    AfterEachPowerCut(world_, [](World& after) { EXPECT_EQ(Ok(after.Read()), Rows{"1|a"}); });
  }

  World world_;
  std::string stage_;
};

TEST_F(UnsyncedCommit, IsAcknowledgedOnlyOnceItIsDurable) {
  EXPECT_TRUE(Fails(world_.Commit({stage_}), Code::kOutcomeUnknown));
  world_.faults().Reset();
  Ok(Ok(world_.Editor())->Abort(world_.context(), {stage_}));
  EXPECT_TRUE(Ok(world_.Commit({stage_})).repeated);
  ExpectItSurvives();
}

TEST_F(UnsyncedCommit, CanBeReadButLetsNothingExpire) {
  EXPECT_EQ(Ok(world_.Read()), Rows{"1|a"});
  EXPECT_TRUE(Fails(world_.Expire(), Code::kIo, "refused"));
  EXPECT_EQ(Ok(world_.With(world_.disk().AfterPowerCut()).Read()), Rows());
}

// Else another commit could become version 2, and the consumer would skip its rows.
TEST_F(UnsyncedCommit, IsDurableOnceAStreamHasAnOffsetPastIt) {
  world_.faults().Reset();
  Feed feed(kTablePath, {{"start", "1"}}, "", world_.context());
  EXPECT_EQ(feed.Step(), Rows{"1|a|insert|2"});
  ExpectItSurvives();
}

TEST(Cancel, ACommitChangesNothingAndItsStageStaysGood) {
  const World world;
  Ok(world.Create(false));
  const std::string stage = Ok(world.Stage({R"([[1,"a"]])"}));
  const Context context{world.context().environment, Cancel::New()};
  world.faults().Before(Op::kLock, "_tablets/lock", [&] { context.cancel.Request(); });
  EXPECT_TRUE(Fails(Ok(world.Editor())->Commit(context, {stage}, {}), Code::kCancelled));
  EXPECT_EQ(Ok(world.Commit({stage})).version, 2);
}

}  // namespace
}  // namespace scantoken::test
