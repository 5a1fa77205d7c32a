#include "cli/files.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>

#include "cli/failure.h"
#include "cli/input/encoding.h"
#include "cli/signals.h"

namespace scantoken::cli {
namespace {

constexpr size_t kBufferBytes = 64 << 10;

std::string FolderOf(const std::string& path) {
  const size_t slash = path.rfind('/');
  return slash == path.npos ? "." : path.substr(0, slash == 0 ? 1 : slash);
}

void SyncDescriptor(int descriptor, std::string_view name) {
  // Pipes, terminals and some file systems' folders have nothing to sync.
  if (fsync(descriptor) != 0 && errno != EINVAL && errno != EROFS && errno != ENOTSUP) {
    throw SystemFailure("write", name);
  }
}

void SyncFolderOf(const std::string& path) {
  const Descriptor folder(open(FolderOf(path).c_str(), O_RDONLY | O_CLOEXEC));
  if (folder.get() >= 0) SyncDescriptor(folder.get(), path);
}

/// After a failed read or write: whether to try again. Waits if the descriptor does not block.
bool CanRetry(int descriptor, int16_t event) {
  if (errno != EAGAIN) return errno == EINTR;
  pollfd waiting = {descriptor, event, 0};
  poll(&waiting, 1, -1);
  return true;
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::string InputName(const std::string& path) { return path == "-" ? "standard input" : path; }

Descriptor OpenForReading(const std::string& path) {
  Descriptor file(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) throw SystemFailure("open", InputName(path));
  return file;
}

size_t ReadSome(int descriptor, char* data, size_t size, std::string_view name) {
  while (true) {
    ThrowIfStopped();
    const ssize_t count = read(descriptor, data, size);
    if (count >= 0) return count;
    if (!CanRetry(descriptor, POLLIN)) throw SystemFailure("read", name);
  }
}

void WriteAll(int descriptor, std::string_view bytes, std::string_view name) {
  while (!bytes.empty()) {
    ThrowIfStopped();
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EPIPE) {
      throw ClosedPipe();
    } else if (!CanRetry(descriptor, POLLOUT)) {
      throw SystemFailure("write", name);
    }
  }
}

std::string ReadTextFile(const std::string& path) {
  const Descriptor file = OpenForReading(path);
  std::string text;
  std::string block(kBufferBytes, '\0');
  while (const size_t size = ReadSome(file.get(), block.data(), block.size(), InputName(path))) {
    text.append(block, 0, size);
  }
  if (const auto encoding = WideEncodingOf(text)) {
    Transcoder transcoder(*encoding, InputName(path));
    text = transcoder.Convert(text);
    transcoder.Finish();
  }
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

std::string TextOrFile(const std::string& argument) {
  return argument.starts_with('@') ? ReadTextFile(argument.substr(1)) : argument;
}

bool Exists(const std::string& path) {
  if (access(path.c_str(), F_OK) == 0) return true;
  if (errno != ENOENT) throw SystemFailure("open", path);
  return false;
}

bool IsFolder(const std::string& path) {
  struct stat status = {};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

std::string RealPath(const std::string& path) {
  std::array<char, PATH_MAX> resolved{};
  if (realpath(path.c_str(), resolved.data()) != nullptr) return resolved.data();
  if (path.empty() || realpath(FolderOf(path).c_str(), resolved.data()) == nullptr) {
    throw SystemFailure("create", path);
  }
  return std::string(resolved.data()) + "/" + path.substr(path.rfind('/') + 1);
}

void MakeFolders(const std::string& path) {
  if (IsFolder(path)) return;
  if (FolderOf(path) != path) MakeFolders(FolderOf(path));
  if (mkdir(path.c_str(), 0777) != 0 && !(errno == EEXIST && IsFolder(path))) {
    throw SystemFailure("create the folder", path);
  }
  SyncFolderOf(path);
}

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
  // The leading dot keeps a table's listing from taking it for data.
  const std::string stem = FolderOf(target_) + "/.scantoken-" + std::to_string(getpid()) + "-";
  for (int attempt = 0; file_.get() < 0; ++attempt) {
    temporary_ = stem + std::to_string(attempt) + ".tmp";
    file_ = Descriptor(open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file_.get() < 0 && errno != EEXIST) throw SystemFailure("create", name_);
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

void PublishFile(const std::string& path, std::string_view bytes) {
  Destination file(path);
  file.Write(bytes);
  file.Publish();
}

}  // namespace scantoken::cli
