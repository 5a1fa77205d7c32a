#include "core/io/local_file_system.h"

#include <dirent.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <optional>
#include <thread>

namespace scantoken {
namespace {

FileInfo Unreadable() { return {.size = -1, .is_unreadable = true}; }

FileInfo InfoOf(const struct stat& status) {
  const bool is_directory = S_ISDIR(status.st_mode);
  if (!is_directory && !S_ISREG(status.st_mode)) return Unreadable();
  constexpr int64_t kBillion = 1'000'000'000;
  constexpr int64_t kMostSeconds = INT64_MAX / kBillion - 1;
  const auto seconds = std::clamp<int64_t>(status.st_mtim.tv_sec, -kMostSeconds, kMostSeconds);
  return {.is_directory = is_directory,
          .size = is_directory ? 0 : status.st_size,
          .modified_ns = seconds * kBillion + status.st_mtim.tv_nsec,
          .device = status.st_dev,
          .inode = status.st_ino};
}

Status Sync(const Descriptor& file, const Uri& uri) {
  if (Uninterrupted([&] { return fsync(file.get()); }) == 0) return Status::OK();
  return SystemError("sync", uri);
}

class LocalInput final : public InputFile {
 public:
  LocalInput(Descriptor file, Uri uri, FileInfo info)
      : file_(std::move(file)), uri_(std::move(uri)), info_(std::move(info)) {}

  const Uri& uri() const override { return uri_; }
  const FileInfo& info() const override { return info_; }
  bool is_remote() const override { return false; }

  Status ReadAt(int64_t offset, std::span<uint8_t> out) const override {
    STK_TRY(CheckRange({offset, static_cast<int64_t>(out.size())}));
    while (!out.empty()) {
      const ssize_t got =
          Uninterrupted([&] { return pread(file_.get(), out.data(), out.size(), offset); });
      if (got == 0 || (got < 0 && errno == ESTALE)) return Changed();
      if (got < 0) return SystemError("read", uri_);
      out = out.subspan(got);
      offset += got;
    }
    return Status::OK();
  }

  Status CheckUnchanged() const override {
    struct stat status{};
    if (fstat(file_.get(), &status) != 0) {
      return errno == ESTALE ? Changed() : SystemError("inspect", uri_);
    }
    const FileInfo now = InfoOf(status);
    return now.size == info_.size && now.modified_ns == info_.modified_ns ? Status::OK()
                                                                          : Changed();
  }

 private:
  Descriptor file_;
  Uri uri_;
  FileInfo info_;
};

class LocalOutput final : public OutputFile {
 public:
  LocalOutput(Descriptor file, Uri uri) : file_(std::move(file)), uri_(std::move(uri)) {}

  Status Append(std::string_view bytes) override {
    while (!bytes.empty()) {
      const ssize_t put =
          Uninterrupted([&] { return write(file_.get(), bytes.data(), bytes.size()); });
      if (put < 0) return SystemError("write", uri_);
      bytes.remove_prefix(put);
    }
    return Status::OK();
  }

  Status Sync() override { return scantoken::Sync(file_, uri_); }

  Status Close() override {
    if (!file_.is_open() || close(file_.Release()) == 0 || errno == EINTR) return Status::OK();
    return SystemError("close", uri_);
  }

 private:
  Descriptor file_;
  Uri uri_;
};

class LocalLock final : public FileLock {
 public:
  explicit LocalLock(Descriptor file) : file_(std::move(file)) {}
  // Closing is not enough while a forked child has a copy of the descriptor.
  ~LocalLock() override {
    if (getpid() == owner_) flock(file_.get(), LOCK_UN);
  }

 private:
  Descriptor file_;
  pid_t owner_ = getpid();
};

class LocalDisk final : public FileSystem {
 public:
  explicit LocalDisk(AllowedRoots roots) : roots_(std::move(roots)) {}

  Result<FileInfo> Stat(const Uri& uri) override {
    STK_ASSIGN(const Place place, roots_.Locate(uri, /*follow_last=*/true));
    struct stat status{};
    const int flags = place.is_confined() ? AT_SYMLINK_NOFOLLOW : 0;
    if (fstatat(place.at(), place.name.c_str(), &status, flags) != 0)
      return SystemError("find", uri);
    if (S_ISLNK(status.st_mode)) return Error(Code::kNotFound, uri.Display(), " is a broken link");
    return InfoOf(status);
  }

  Result<std::vector<FileInfo>> List(const Uri& directory) override {
    STK_ASSIGN(Descriptor folder, OpenAs(directory, O_RDONLY | O_DIRECTORY, "list"));
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(fdopendir(folder.get()), closedir);
    if (!stream) return SystemError("list", directory);
    const int at = folder.Release();
    std::vector<FileInfo> entries;
    for (errno = 0; const dirent* entry = readdir(stream.get()); errno = 0) {
      const std::string name = entry->d_name;
      if (name == "." || name == "..") continue;
      STK_ASSIGN(std::optional<FileInfo> info, Describe(directory, at, name));
      if (info) entries.push_back(std::move(*info));
    }
    if (errno != 0) return SystemError("list", directory);
    SortByName(entries);
    return entries;
  }

  Result<std::shared_ptr<InputFile>> Open(const Uri& uri) override {
    STK_ASSIGN(Descriptor file, OpenAs(uri, O_RDONLY, "open"));
    struct stat status{};
    if (fstat(file.get(), &status) != 0) return SystemError("inspect", uri);
    if (!S_ISREG(status.st_mode)) {
      return Error(Code::kInvalidArgument, uri.Display(), " is ",
                   S_ISDIR(status.st_mode) ? "a folder" : "a pipe or device",
                   ", not a regular file");
    }
    return std::make_shared<LocalInput>(std::move(file), uri, InfoOf(status));
  }

  Result<std::unique_ptr<OutputFile>> Create(const Uri& uri) override {
    STK_ASSIGN(Descriptor file, OpenAs(uri, O_WRONLY | O_CREAT | O_EXCL, "create"));
    return std::make_unique<LocalOutput>(std::move(file), uri);
  }

  Status Link(const Uri& from, const Uri& to) override {
    STK_ASSIGN(const Place source, roots_.Locate(from, /*follow_last=*/false));
    STK_ASSIGN(const Place target, roots_.Locate(to, /*follow_last=*/false));
    if (linkat(source.at(), source.name.c_str(), target.at(), target.name.c_str(), 0) == 0) {
      return Status::OK();
    }
    const Status failure = SystemError("link", to);
    // A network file system may repeat a request that succeeded, and then report the name taken.
    return CodeOf(failure) == Code::kAlreadyExists && IsSameFile(source, target) ? Status::OK()
                                                                                 : failure;
  }

  Status Rename(const Uri& from, const Uri& to) override {
    STK_ASSIGN(const Place source, roots_.Locate(from, /*follow_last=*/false));
    STK_ASSIGN(const Place target, roots_.Locate(to, /*follow_last=*/false));
    if (renameat(source.at(), source.name.c_str(), target.at(), target.name.c_str()) == 0) {
      return Status::OK();
    }
    return SystemError("rename a file to", to);
  }

  Status Remove(const Uri& uri) override {
    STK_ASSIGN(const Place place, roots_.Locate(uri, /*follow_last=*/false));
    if (unlinkat(place.at(), place.name.c_str(), 0) == 0 ||
        (errno == EISDIR && unlinkat(place.at(), place.name.c_str(), AT_REMOVEDIR) == 0)) {
      return Status::OK();
    }
    return SystemError("remove", uri);
  }

  Status MakeDirectory(const Uri& uri) override {
    STK_ASSIGN(const Place place, roots_.Locate(uri, /*follow_last=*/false));
    if (mkdirat(place.at(), place.name.c_str(), 0777) == 0) return Status::OK();
    return SystemError("make the folder", uri);
  }

  Status SyncDirectory(const Uri& uri) override {
    STK_ASSIGN(const Descriptor folder, OpenAs(uri, O_RDONLY | O_DIRECTORY, "sync"));
    return Sync(folder, uri);
  }

  // A lock belongs to an open file, not to a process, so two in one process exclude each other.
  Result<std::unique_ptr<FileLock>> Lock(const Uri& uri, bool exclusive,
                                         const Cancel& cancel) override {
    STK_ASSIGN(Descriptor file, OpenAs(uri, O_RDWR | O_CREAT, "lock"));
    constexpr std::chrono::microseconds kLongestPause(10'000);
    std::chrono::microseconds pause(100);
    while (flock(file.get(), (exclusive ? LOCK_EX : LOCK_SH) | LOCK_NB) != 0) {
      if (errno != EWOULDBLOCK && errno != EINTR) return SystemError("lock", uri);
      STK_TRY(cancel.Check());
      std::this_thread::sleep_for(pause);
      pause = std::min(2 * pause, kLongestPause);
    }
    return std::make_unique<LocalLock>(std::move(file));
  }

 private:
  // O_NONBLOCK keeps a pipe from hanging the call, and means nothing to a regular file.
  Result<Descriptor> OpenAs(const Uri& uri, int flags, std::string_view action) const {
    STK_ASSIGN(const Place place, roots_.Locate(uri, /*follow_last=*/(flags & O_EXCL) == 0));
    flags |= O_CLOEXEC | O_NOCTTY | O_NONBLOCK | (place.is_confined() ? O_NOFOLLOW : 0);
    Descriptor file(
        Uninterrupted([&] { return openat(place.at(), place.name.c_str(), flags, 0666); }));
    if (!file.is_open()) return SystemError(action, uri);
    return file;
  }

  // Nothing if the entry has vanished since it was listed.
  Result<std::optional<FileInfo>> Describe(const Uri& directory, int at, const std::string& name) {
    struct stat status{};
    if (fstatat(at, name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) {
      if (errno == ENOENT) return std::nullopt;
      return SystemError("inspect an entry of", directory);
    }
    const bool is_link = S_ISLNK(status.st_mode);
    FileInfo info = is_link ? Stat(directory.Child(name)).ValueOr(Unreadable()) : InfoOf(status);
    info.name = name;
    info.is_link = is_link;
    return info;
  }

  static bool IsSameFile(const Place& a, const Place& b) {
    struct stat first{};
    struct stat second{};
    return fstatat(a.at(), a.name.c_str(), &first, AT_SYMLINK_NOFOLLOW) == 0 &&
           fstatat(b.at(), b.name.c_str(), &second, AT_SYMLINK_NOFOLLOW) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
  }

  AllowedRoots roots_;
};

}  // namespace

std::shared_ptr<FileSystem> MakeLocalFileSystem(AllowedRoots roots) {
  return std::make_shared<LocalDisk>(std::move(roots));
}

}  // namespace scantoken
