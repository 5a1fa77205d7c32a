#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/tablets/store/snapshot.h"
#include "tests/support/fault_file_system.h"
#include "tests/support/tablets_table.h"

namespace scantoken::test {

/// Three nodes in two locations, with two replicas, as members of a spec.
inline constexpr const char* kThreeNodes = R"("replicas": 2, "nodes": [
    {"host": "a", "location": "/r1", "uri": "$DIR/a"},
    {"host": "b", "location": "/r1", "uri": "$DIR/b"},
    {"host": "c", "location": "/r2", "uri": "$DIR/c"}])";

/// Rows of id:int64 and v:string.
BatchPtr Pairs(const std::string& json_rows);
/// Rows of id and n, both int64: `count` ids from `first` on, `step` apart, each with `n`.
BatchPtr Numbers(int64_t first, int64_t count, int64_t n = 0, int64_t step = 1);

/// A table, by default of id and v keyed by id, with a second way in that can be disturbed.
class WrittenTable : public TabletsTable {
 public:
  explicit WrittenTable(const std::string& more = "",
                        const std::string& columns = "id:int64,v:string",
                        const std::string& key = "id")
      : TabletsTable(SpecOf(columns, key, more)) {}

  /// What is done with watched() goes through disk(), on one thread.
  [[nodiscard]] FaultFileSystem& disk() const { return *disk_; }
  [[nodiscard]] Context watched() const;
  [[nodiscard]] Uri uri() const { return Ok(Uri::Parse(path())); }

  Result<std::string> TryStage(const std::vector<BatchPtr>& batches, const Options& options = {},
                               const Context* through = nullptr) const;
  [[nodiscard]] std::string Stage(const BatchPtr& batch, const std::string& mode = "insert") const;
  /// These go through disk().
  Result<CommitResult> Commit(const std::vector<std::string>& stages,
                              const CommitConfig& config = {}) const;
  Result<CommitResult> TryWrite(const BatchPtr& batch, const std::string& mode = "insert") const;
  Result<CommitResult> TryAlter(const std::string& changes) const;
  /// Runs `action` when the next watched commit has resolved its keys but not yet taken the lock.
  void BeforePublishing(std::function<void()> action) const;

  void Expire(const std::string& older_than = "0s") const;
  [[nodiscard]] tablets::SnapshotPtr Head() const;
  [[nodiscard]] std::vector<tablets::Tablet> Tablets() const;
  /// All rows, sorted as text.
  [[nodiscard]] Rows Contents() const { return Sorted(Read()); }
  /// "+row" for each row that a version added and "-row" for each that it removed, sorted.
  [[nodiscard]] Rows Changes(int64_t version) const;
  /// The paths in a folder below the table, sorted.
  [[nodiscard]] Rows Files(const std::string& relative) const;

 private:
  std::shared_ptr<FaultFileSystem> disk_ = std::make_shared<FaultFileSystem>();
};

/// Inverts one byte of a file.
void FlipByte(const std::string& path, size_t offset);

}  // namespace scantoken::test
