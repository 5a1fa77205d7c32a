#include "cli/destination.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>

#include "cli/failure.h"

namespace scantoken::cli {
namespace {

constexpr size_t kBufferBytes = 64 << 10;
/// The leading dot keeps a table's listing from taking a temporary file for data.
constexpr const char* kTemporaryPrefix = ".scantoken-";
constexpr const char* kTemporarySuffix = ".tmp";

bool IsStillAt(const Descriptor& file, const std::string& path) {
  struct stat opened = {};
  struct stat named = {};
  return fstat(file.get(), &opened) == 0 && lstat(path.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

}  // namespace

Destination::Destination(const std::string& path) : name_(path) {
  struct stat status = {};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (path == "-" || path == "/dev/stdout") {
    name_ = "standard output";
    file_ = Descriptor(dup(STDOUT_FILENO));
  } else if (path == "/dev/stderr") {
    file_ = Descriptor(dup(STDERR_FILENO));
  } else if (exists && !S_ISREG(status.st_mode)) {
    file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  } else {
    OpenTemporary();
    if (exists) fchmod(file_.get(), status.st_mode & 0777);
  }
  if (file_.get() < 0) throw SystemFailure("open", name_);
  is_terminal_ = isatty(file_.get()) != 0;
}

void Destination::OpenTemporary() {
  target_ = RealPath(name_);
  const std::string stem = FolderOf(target_) + "/" + kTemporaryPrefix + std::to_string(getpid());
  for (int attempt = 0; file_.get() < 0; ++attempt) {
    temporary_ = stem + "-" + std::to_string(attempt) + kTemporarySuffix;
    file_ = Descriptor(open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file_.get() < 0 && errno != EEXIST) throw SystemFailure("create", name_);
    if (file_.get() < 0) continue;
    // The lock shows that its writer lives. Until it is taken, the file may pass for abandoned.
    const bool lost = flock(file_.get(), LOCK_EX | LOCK_NB) == 0
                          ? access(temporary_.c_str(), F_OK) != 0
                          : errno == EWOULDBLOCK;
    if (lost) file_ = Descriptor();
  }
}

Destination::~Destination() {
  if (is_atomic()) unlink(temporary_.c_str());
}

void Destination::Write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() > kBufferBytes) Flush();
  if (bytes.size() > kBufferBytes) {
    WriteAll(file_.get(), bytes, name_);
  } else {
    buffer_ += bytes;
  }
}

void Destination::Flush() { WriteAll(file_.get(), std::exchange(buffer_, {}), name_); }

void Destination::Sync() {
  Flush();
  SyncDescriptor(file_.get(), name_);
}

void Destination::Publish() {
  if (!is_atomic()) return Flush();
  Sync();
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) throw SystemFailure("create", name_);
  temporary_.clear();
  SyncFolderOf(target_);
}

void RemoveAbandonedFiles(const std::string& folder) {
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
  while (const dirent* entry = listing ? readdir(listing.get()) : nullptr) {
    const std::string_view name = entry->d_name;
    if (!name.starts_with(kTemporaryPrefix) || !name.ends_with(kTemporarySuffix)) continue;
    const std::string path = folder + "/" + entry->d_name;
    const Descriptor file(open(path.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    if (file.get() >= 0 && flock(file.get(), LOCK_EX | LOCK_NB) == 0 && IsStillAt(file, path)) {
      unlink(path.c_str());
    }
  }
}

void PublishFile(const std::string& path, std::string_view bytes) {
  Destination file(path);
  file.Write(bytes);
  file.Publish();
}

}  // namespace scantoken::cli
