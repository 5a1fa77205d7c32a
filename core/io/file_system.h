#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/cancel.h"
#include "core/base/status.h"
#include "core/io/uri.h"

namespace scantoken {

struct FileInfo {
  /// From List: the path below the listed folder.
  std::string name;
  bool is_directory = false;
  int64_t size = 0;
  int64_t modified_ns = 0;
  /// Set by an object store's Open, though not by its Stat or listings.
  std::string etag;
  /// From List: the entry is a symbolic link, and the other fields describe its target.
  bool is_link = false;
  /// Neither a file nor a folder that can be read: a pipe, a device, or a link that dangles or
  /// leaves the allowed roots. Its size is -1, and Open says what is wrong with it.
  bool is_unreadable = false;
  /// Together these tell local files and folders apart, whatever their names. 0 in object stores.
  uint64_t device = 0;
  uint64_t inode = 0;
};

void SortByName(std::vector<FileInfo>& entries);

struct ByteRange {
  int64_t offset = 0;
  int64_t length = 0;
};

/// An open file. Threads may share it.
class InputFile {
 public:
  virtual ~InputFile() = default;
  /// Where it was really found, after any remap. For messages.
  [[nodiscard]] virtual const Uri& uri() const = 0;
  /// As it was when opened.
  [[nodiscard]] virtual const FileInfo& info() const = 0;
  /// Whether each read is a costly request, so that nearby ranges are better fetched as one.
  [[nodiscard]] virtual bool is_remote() const = 0;
  /// Fills all of `out`. A range past info().size is CORRUPT; a file that has shrunk, or an object
  /// that was replaced, is STALE.
  virtual Status ReadAt(int64_t offset, std::span<uint8_t> out) const = 0;
  /// STALE if the file was written in place since it was opened.
  virtual Status CheckUnchanged() const = 0;

  /// CORRUPT unless `range` lies within the file. Worth asking before allocating for a read.
  Status CheckRange(ByteRange range) const;

 protected:
  /// The STALE failure of this file.
  Status Changed() const;
};

/// A new file being written. Dropping it without Close leaves it partial.
class OutputFile {
 public:
  virtual ~OutputFile() = default;
  virtual Status Append(std::string_view bytes) = 0;
  /// Makes the contents durable, though not yet the file's name.
  virtual Status Sync() = 0;
  virtual Status Close() = 0;
};

/// An advisory lock, held until it is destroyed or its process dies.
class FileLock {
 public:
  virtual ~FileLock() = default;
};

/// All storage access goes through this, so that guards and injected faults see all of it.
/// Failures name the place and are NOT_FOUND, ALREADY_EXISTS, PERMISSION_DENIED, IO or, for a
/// change to read-only storage, UNSUPPORTED. Threads may share it.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  virtual Result<FileInfo> Stat(const Uri& uri) = 0;
  /// The entries of one folder, sorted by name, with links followed.
  virtual Result<std::vector<FileInfo>> List(const Uri& directory) = 0;
  virtual Result<std::shared_ptr<InputFile>> Open(const Uri& uri) = 0;

  /// Open, for a file whose size and ETag are known. It saves an object store a request; there a
  /// file that no longer matches `info` is STALE when it is read.
  virtual Result<std::shared_ptr<InputFile>> OpenListed(const Uri& uri, const FileInfo& /*info*/) {
    return Open(uri);
  }
  /// Whether `uri` is in an object store, where ListTree is far cheaper than a walk with List.
  [[nodiscard]] virtual bool IsRemote(const Uri& /*uri*/) const { return false; }
  /// Every file at any depth below a remote folder, sorted by name, without the folders.
  virtual Result<std::vector<FileInfo>> ListTree(const Uri& directory) {
    return Error(Code::kUnsupported, directory.Display(), " can only be listed folder by folder");
  }

  /// ALREADY_EXISTS if the name is taken.
  virtual Result<std::unique_ptr<OutputFile>> Create(const Uri& uri) = 0;
  /// Atomically gives `from` a second name. ALREADY_EXISTS if `to` names another file.
  virtual Status Link(const Uri& from, const Uri& to) = 0;
  /// Atomically replaces `to`.
  virtual Status Rename(const Uri& from, const Uri& to) = 0;
  /// Removes a file, a link or an empty folder. ALREADY_EXISTS if the folder has entries.
  virtual Status Remove(const Uri& uri) = 0;
  /// Makes one folder, whose parent exists. ALREADY_EXISTS if the name is taken.
  virtual Status MakeDirectory(const Uri& uri) = 0;
  /// Makes the names in a folder durable.
  virtual Status SyncDirectory(const Uri& uri) = 0;
  /// Waits for a lock on `uri`, creating it. Locks also exclude each other within one process.
  virtual Result<std::unique_ptr<FileLock>> Lock(const Uri& uri, bool exclusive,
                                                 const Cancel& cancel) = 0;

  /// Whether this process finds `uri` at another place than the planner did.
  [[nodiscard]] virtual bool IsRemapped(const Uri& /*uri*/) const { return false; }
};

}  // namespace scantoken
