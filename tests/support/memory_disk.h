#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/io/file_system.h"

namespace scantoken::test {

/// A disk that promises no more than POSIX does: bytes are durable once their file is synced, and a
/// name once its folder is. A copy is another disk. For one thread, so its locks never wait.
class MemoryDisk final : public FileSystem {
 public:
  /// After a power cut that loses all that was not synced.
  [[nodiscard]] MemoryDisk AfterPowerCut() const;
  /// That disk first; then one that kept every name, with zeros for the bytes not synced; then one
  /// for each unsynced change to a folder, which lost just that change and the unsynced bytes.
  [[nodiscard]] std::vector<MemoryDisk> AfterEachPowerCut() const;

  void SyncAll();
  /// Makes every file older.
  void Age(std::chrono::nanoseconds time);
  /// The path and size of every file.
  [[nodiscard]] std::map<std::string, int64_t> Files() const;

  Result<FileInfo> Stat(const Uri& uri) override;
  Result<std::vector<FileInfo>> List(const Uri& directory) override;
  Result<std::shared_ptr<InputFile>> Open(const Uri& uri) override;
  Result<std::unique_ptr<OutputFile>> Create(const Uri& uri) override;
  Status Link(const Uri& from, const Uri& to) override;
  /// Within one folder.
  Status Rename(const Uri& from, const Uri& to) override;
  Status Remove(const Uri& uri) override;
  Status MakeDirectory(const Uri& uri) override;
  Status SyncDirectory(const Uri& uri) override;
  Result<std::unique_ptr<FileLock>> Lock(const Uri& uri, bool exclusive,
                                         const Cancel& cancel) override;

 private:
  class Output;
  static constexpr size_t kNoNode = SIZE_MAX;
  /// To indexes of `nodes_`. In a change, kNoNode removes the name.
  using Names = std::map<std::string, size_t, std::less<>>;

  struct Node {
    bool is_directory = false;
    int64_t modified_ns = 0;
    std::string bytes;
    size_t synced_size = 0;
    Names names;
    Names synced_names;
  };
  /// It is kept or lost as a whole.
  struct Change {
    size_t folder;
    Names names;
  };

  static void Apply(const Names& change, Names* names);
  Result<size_t> Find(const Uri& uri) const;
  /// The folder of `uri`, in which its name is free.
  Result<size_t> FindPlace(const Uri& uri) const;
  Result<size_t> Add(const Uri& uri, bool is_directory);
  Status Record(Change change);
  [[nodiscard]] FileInfo InfoOf(size_t node, std::string name = "") const;
  /// Loses the unsynced changes from `first` up to `end`.
  [[nodiscard]] MemoryDisk Without(size_t first, size_t end, bool keeps_sizes) const;

  std::vector<Node> nodes_{{.is_directory = true}};
  std::vector<Change> unsynced_;
};

}  // namespace scantoken::test
