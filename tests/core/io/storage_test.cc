#include "core/io/storage.h"

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "core/io/arrow_io.h"
#include "core/io/durable.h"
#include "tests/support/check.h"
#include "tests/support/fixtures.h"

namespace scantoken::test {
namespace {

Result<std::shared_ptr<FileSystem>> StorageWith(const Options& options) {
  OptionReader reader(options, "client");
  STK_ASSIGN(auto storage, MakeStorage(reader));
  STK_TRY(reader.Finish());
  return storage;
}

class Storage : public testing::Test {
 protected:
  Uri At(std::string_view relative) const { return Ok(Uri::Parse(dir_.path())).Child(relative); }
  void MakeLink(std::string_view name, const std::string& target) const {
    ASSERT_EQ(symlink(target.c_str(), (dir_ / name).c_str()), 0);
  }
  void Confine() {
    WriteBytes(dir_ / "root/file", "inside");
    WriteBytes(dir_ / "root2/file", "outside");
    fs_ = Ok(StorageWith({{"allow_root", dir_ / "root"}}));
  }

  TempDir dir_;
  std::shared_ptr<FileSystem> fs_ = Ok(StorageWith({}));
};

TEST_F(Storage, ListingReportsWhatCannotBeRead) {
  WriteBytes(dir_ / "b", "123");
  MakeLink("a", "gone");
  MakeLink("c", "b");
  ASSERT_EQ(mkfifo((dir_ / "d").c_str(), 0600), 0);
  Ok(fs_->MakeDirectory(At("e")));
  std::string seen;
  for (const FileInfo& entry : Ok(fs_->List(At("")))) {
    seen += entry.name + std::to_string(entry.size) + (entry.is_link ? "@" : "") +
            (entry.is_unreadable ? "!" : "") + (entry.is_directory ? "/ " : " ");
  }
  EXPECT_EQ(seen, "a-1@! b3 c3@ d-1! e0/ ");
  EXPECT_TRUE(Fails(fs_->Open(At("a")), Code::kNotFound, dir_ / "a"));
  EXPECT_TRUE(Fails(fs_->Open(At("d")), Code::kInvalidArgument, "pipe"));
  EXPECT_TRUE(Fails(fs_->Open(At("e")), Code::kInvalidArgument, "folder"));
}

TEST_F(Storage, ReadsAreWholeOrFail) {
  WriteBytes(dir_ / "f", "0123456789");
  const auto file = Ok(fs_->Open(At("f")));
  std::vector<uint8_t> out(4);
  Ok(file->ReadAt(6, out));
  EXPECT_EQ(std::string(out.begin(), out.end()), "6789");
  for (const int64_t offset : {int64_t{-1}, int64_t{7}, INT64_MAX}) {
    EXPECT_TRUE(Fails(file->ReadAt(offset, out), Code::kCorrupt));
  }
  Ok(file->CheckUnchanged());
  WriteBytes(dir_ / "f", "01234567");
  EXPECT_TRUE(Fails(file->ReadAt(6, out), Code::kStale));
  EXPECT_TRUE(Fails(file->CheckUnchanged(), Code::kStale));
}

TEST_F(Storage, ArrowReadsAndWritesThroughIt) {
  const auto output = Ok(fs_->Create(At("f")));
  Ok(AsArrowStream(output.get())->Write("abcdef"));
  int64_t bytes_read = 0;
  const auto file = AsArrowFile(Ok(fs_->Open(At("f"))), arrow::default_memory_pool(), &bytes_read);
  EXPECT_EQ(Ok(file->Read(2))->ToString(), "ab");
  EXPECT_EQ(Ok(file->Read(int64_t{1} << 50))->ToString(), "cdef");
  EXPECT_TRUE(Fails(file->ReadAt(4, 3, /*allow_short_read=*/false), Code::kCorrupt));
  EXPECT_EQ(bytes_read, 6);
}

TEST_F(Storage, LocksExcludeWithinAProcessAndHeedCancel) {
  const Cancel cancelled = Cancel::New();
  cancelled.Request();
  auto first = Ok(fs_->Lock(At("lock"), false, {}));
  auto second = Ok(fs_->Lock(At("lock"), false, cancelled));
  EXPECT_TRUE(Fails(fs_->Lock(At("lock"), true, cancelled), Code::kCancelled));
  std::thread releaser([&] {
    first.reset();
    second.reset();
  });
  const auto exclusive = Ok(fs_->Lock(At("lock"), true, {}));
  releaser.join();
  EXPECT_TRUE(Fails(fs_->Lock(At("lock"), false, cancelled), Code::kCancelled));
}

TEST_F(Storage, RootsHoldForEveryOperation) {
  Confine();
  MakeLink("root/out", "../root2");
  const Uri inside = At("root/file");
  for (const Uri& folder : {At("root2"), At("root/out"), Ok(Uri::Parse(dir_ / "root/../root2"))}) {
    const Uri file = folder.Child("file");
    const Uri fresh = folder.Child("new");
    for (const Status& status :
         {fs_->Stat(file).status(), fs_->Stat(fresh.Child("deeper")).status(),
          fs_->List(folder).status(), fs_->Open(file).status(), fs_->Create(fresh).status(),
          fs_->Link(inside, fresh), fs_->Link(file, At("root/new")), fs_->Rename(inside, file),
          fs_->Rename(file, inside), fs_->Remove(file), fs_->MakeDirectory(fresh),
          fs_->SyncDirectory(folder), fs_->Lock(fresh, true, {}).status()}) {
      EXPECT_TRUE(Fails(status, Code::kPermissionDenied, "allow_root")) << folder.path();
    }
  }
  EXPECT_EQ(Ok(LocalFileSystem()->List(At("root2"))).size(), 1);
  EXPECT_EQ(Ok(ReadFile(*fs_, inside)), "inside");
}

TEST_F(Storage, LinksToFilesOutsideRevealAndCreateNothing) {
  Confine();
  MakeLink("root/leak", "../root2/file");
  MakeLink("root/trap", "../root2/new");
  EXPECT_TRUE(Fails(fs_->Open(At("root/leak")), Code::kPermissionDenied));
  EXPECT_EQ(Ok(fs_->List(At("root"))).at(1).size, -1);
  EXPECT_FALSE(fs_->Create(At("root/trap")).ok());
  EXPECT_FALSE(fs_->Lock(At("root/trap"), true, {}).ok());
  Ok(RemoveTree(*fs_, At("root")));
  EXPECT_EQ(Ok(LocalFileSystem()->List(At("root2"))).size(), 1);
}

TEST_F(Storage, RootsHoldWhileALinkIsSwappedIn) {
  Confine();
  WriteBytes(dir_ / "root/real/file", "inside");
  MakeLink("root/link", "../root2");
  std::atomic<bool> done = false;
  std::thread swapper([&, real = dir_ / "root/real", link = dir_ / "root/link"] {
    while (!done) renameat2(AT_FDCWD, real.c_str(), AT_FDCWD, link.c_str(), RENAME_EXCHANGE);
  });
  for (int round = 0; round < 3000; ++round) {
    EXPECT_NE(ReadFile(*fs_, At("root/real/file")).ValueOr(""), "outside");
  }
  done = true;
  swapper.join();
}

TEST_F(Storage, ARootMayBeALinkOrNotExistYet) {
  WriteBytes(dir_ / "real/file", "1");
  MakeLink("alias", "real");
  MakeLink("real/within", "file");
  fs_ = Ok(StorageWith({{"allow_root", dir_ / "alias"}, {"allow_root", dir_ / "later"}}));
  EXPECT_EQ(Ok(ReadFile(*fs_, At("alias/within"))), "1");
  Ok(MakeDirectories(*fs_, At("later/a/b")));
  Ok(PublishFile(*fs_, At("later/a/b/c"), "2"));
  EXPECT_EQ(Ok(ReadFile(*Ok(StorageWith({{"allow_root", "/"}})), At("later/a/b/c"))), "2");
}

TEST_F(Storage, TheLongestRemapAppliesBeforeRoots) {
  Confine();
  fs_ = Ok(StorageWith({{"allow_root", dir_ / "root"},
                        {"remap", "s3://b/k=1=" + (dir_ / "root")},
                        {"remap", "s3://b=" + (dir_ / "root2")},
                        {"remap", (dir_ / "root/moved") + "=" + (dir_ / "root2")}}));
  const Uri file = Ok(Uri::Parse("s3://b/k=1/file"));
  EXPECT_EQ(Ok(ReadFile(*fs_, file)), "inside");
  EXPECT_TRUE(fs_->IsRemapped(file));
  EXPECT_FALSE(fs_->IsRemote(file));
  EXPECT_FALSE(fs_->IsRemapped(At("root/file")));
  EXPECT_TRUE(Fails(fs_->Open(Ok(Uri::Parse("s3://b/file"))), Code::kPermissionDenied));
  EXPECT_TRUE(Fails(fs_->Open(At("root/moved/file")), Code::kPermissionDenied));
}

TEST_F(Storage, BadOptionsAreRefusedByName) {
  EXPECT_TRUE(Fails(StorageWith({{"remap", "/a"}}), Code::kInvalidArgument, "remap"));
  EXPECT_TRUE(Fails(StorageWith({{"allow_root", ""}}), Code::kInvalidArgument, "allow_root"));
  EXPECT_TRUE(Fails(StorageWith({{"s3.timeout", "0s"}}), Code::kInvalidArgument, "s3.timeout"));
  for (const auto& [key, value] : Options{{"s3.secret_key", "SECRET"},
                                          {"s3.session_token", "SECRET"},
                                          {"s3.endpoint", "http://me:SECRET@127.0.0.1"},
                                          {"s3.endpoint", "ftp://SECRET"},
                                          {"allow_root", "s3://me:SECRET@b"},
                                          {"remap", "/a=s3://me:SECRET@b"}}) {
    const Status status = StorageWith({{key, value}}).status();
    EXPECT_TRUE(Fails(status, Code::kInvalidArgument)) << key;
    EXPECT_EQ(status.message().find("SECRET"), std::string::npos) << key;
  }
}

TEST_F(Storage, S3IsReadOnlyAndHeldToItsPrefixesWithoutARequest) {
  fs_ = Ok(StorageWith({{"allow_root", "s3://b/sales"},
                        {"s3.endpoint", "http://127.0.0.1:1"},
                        {"s3.region", "us-east-1"},
                        {"s3.anonymous", "true"}}));
  const Uri sales = Ok(Uri::Parse("s3://b/sales"));
  EXPECT_TRUE(Fails(fs_->Open(Ok(Uri::Parse("s3://b/sales2/f"))), Code::kPermissionDenied));
  EXPECT_TRUE(Fails(fs_->ListTree(sales.Parent()), Code::kPermissionDenied));
  EXPECT_TRUE(Fails(fs_->Open(sales.Child("../private")), Code::kInvalidArgument, "'..'"));
  EXPECT_TRUE(Fails(fs_->Stat(At("")), Code::kPermissionDenied));
  EXPECT_TRUE(Fails(PublishFile(*fs_, sales.Child("f"), ""), Code::kUnsupported, "read-only"));
}

}  // namespace
}  // namespace scantoken::test
