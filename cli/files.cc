#include "cli/files.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>

#include "cli/failure.h"
#include "cli/input/encoding.h"
#include "cli/signals.h"
#include "cli/text.h"

namespace scantoken::cli {
namespace {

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
  std::string block(64 << 10, '\0');
  while (const size_t size = ReadSome(file.get(), block.data(), block.size(), InputName(path))) {
    text.append(block, 0, size);
  }
  const auto wide = WideEncodingOf(text);
  if (wide || (!IsUtf8(text) && text.find('\0') == text.npos)) {
    // A guess at a narrow encoding could change what a filter deletes, so that is refused.
    Transcoder transcoder(wide.value_or("UTF-8"), InputName(path), "save it as UTF-8");
    text = transcoder.Convert(text);
    transcoder.Finish();
  }
  while (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

std::string TextOrFile(const std::string& argument) {
  return argument.starts_with('@') ? ReadTextFile(argument.substr(1)) : argument;
}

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

}  // namespace scantoken::cli
