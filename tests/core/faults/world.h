#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <ostream>
#include <string>

#include "tests/support/fault_file_system.h"
#include "tests/support/memory_disk.h"
#include "tests/support/query.h"

namespace scantoken::test {

inline constexpr const char* kTablePath = "/disk/table";

/// What a user can see of a table. Without snapshots, there is no table.
struct Model {
  /// The sorted rows of each retained version.
  std::map<int64_t, Rows> snapshots;
  /// The version that each hold keeps.
  std::map<std::string, int64_t> holds;
  bool needs_repair = false;

  [[nodiscard]] int64_t version() const {
    return snapshots.empty() ? 0 : snapshots.rbegin()->first;
  }
  [[nodiscard]] const Rows& rows() const { return snapshots.rbegin()->second; }
  void Commit(Rows rows) { snapshots.emplace(version() + 1, Sorted(std::move(rows))); }
  void ExpireBefore(int64_t version) {
    snapshots.erase(snapshots.begin(), snapshots.find(version));
  }

  bool operator==(const Model&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const Model& model);
};

/// A disk that may hold a table of id:int64 and v:string, and what its user has written down. Each
/// call opens the table anew, as a new process would.
class World {
 public:
  explicit World(MemoryDisk disk = {}, std::map<std::string, std::string> notes = {});

  [[nodiscard]] World Copy() const { return With(*disk_); }
  [[nodiscard]] World With(MemoryDisk disk) const { return World(std::move(disk), notes); }
  [[nodiscard]] MemoryDisk& disk() const { return *disk_; }
  /// What context() reaches the disk through.
  [[nodiscard]] FaultFileSystem& faults() const { return *faults_; }
  [[nodiscard]] const Context& context() const { return context_; }

  /// With three nodes and two replicas, or none.
  Status Create(bool has_replicas) const;
  Result<std::shared_ptr<TableEditor>> Editor() const;
  /// Each of `batches` is a JSON array of rows.
  Result<std::string> Stage(const Rows& batches, const Options& options = {},
                            const std::string& columns = "id:int64,v:string") const;
  Result<CommitResult> Commit(const Rows& stages, const CommitConfig& config = {}) const;
  Status Write(const std::string& rows, const std::string& mode = "insert") const;
  Status Alter(const std::string& changes) const;
  Status Compact() const;
  Result<Json> Expire(const std::string& older_than = "0s") const;
  Result<Json> Repair() const;
  /// Of the newest version, if `version` is 0.
  Result<Rows> Read(int64_t version = 0) const;

  /// Repairs the table and reads every snapshot, on a copy of the disk. Throws if it cannot.
  [[nodiscard]] Model Observe() const;

  /// Stages and offsets, once they have been acknowledged.
  std::map<std::string, std::string> notes;

 private:
  std::shared_ptr<MemoryDisk> disk_;
  std::shared_ptr<FaultFileSystem> faults_;
  Context context_;
};

}  // namespace scantoken::test
