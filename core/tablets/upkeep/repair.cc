#include "core/tablets/upkeep/repair.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "core/base/checksum.h"
#include "core/tablets/read/replicas.h"
#include "core/tablets/store/layout.h"
#include "core/tablets/upkeep/census.h"
#include "core/tablets/write/shelf.h"

namespace scantoken::tablets {
namespace {

constexpr int64_t kReadBytes = 32 * kBlockBytes;

Status CheckCopy(const Context& context, const Replica& replica, const DataFile& file,
                 const std::vector<uint64_t>& sums) {
  STK_ASSIGN(const FileInfo info, context.fs().Stat(replica.Locate(file)));
  if (info.size != file.size) return Damaged(replica.Locate(file));
  Counters counters;
  const auto input = OpenReplicated(context, {replica}, file, sums, &counters);
  std::vector<uint8_t> bytes;
  for (int64_t offset = 0; offset < file.size; offset += kReadBytes) {
    bytes.resize(std::min(kReadBytes, file.size - offset));
    STK_TRY(input->ReadAt(offset, bytes));
  }
  return Status::OK();
}

class Repair {
 public:
  Repair(const Context& context, SnapshotPtr head)
      : context_(context),
        head_(std::move(head)),
        // No sweep runs during a repair, so its temporary files need no lease.
        workspace_(context, head_->table(), Lease::OwnerFor(RandomId())) {}

  /// Fails only if it is cancelled.
  Status Mend(const std::string& name, const Census::File& entry) {
    const DataFile file{.name = name, .size = entry.size, .block_sums = entry.block_sums};
    NodeList nodes(entry.nodes.begin(), entry.nodes.end());
    // Those in the table's own folder had no other copy then.
    if (std::erase(nodes, Census::kOwnFolder) > 0) Note(MendOn(file, {}, nodes));
    for (const uint32_t node : nodes) {
      if (head_->nodes()[node].removed_in == 0) Note(MendOn(file, {node}, nodes));
    }
    return context_.cancel.Check();
  }

  Result<RepairReport> Finish(int64_t files) {
    std::vector<Uri> node_folders;
    for (uint32_t node = 0; node < head_->nodes().size(); ++node) {
      if (head_->nodes()[node].removed_in != 0) continue;
      node_folders.push_back(head_->Replicas({node})[0].folder);
    }
    // Even where nothing was mended: a copy that looks sound may be an interrupted repair's.
    Sync(Layout{head_->table()}.data());
    for (const Uri& folder : node_folders) Sync(folder);
    if (failed_ > 0) {
      return Annotate(first_failure_, std::to_string(repaired_) + " replicas were repaired, but " +
                                          std::to_string(failed_) + " could not be");
    }
    // A wiped node that held no file needs its folder too, to be written to.
    for (const Uri& folder : node_folders) STK_TRY(MakeFolder(context_, head_->table(), folder));
    return RepairReport{files, checked_, repaired_};
  }

 private:
  Status MendOn(const DataFile& file, const NodeList& target, const NodeList& sources) {
    STK_ASSIGN(const std::vector<uint64_t> sums, head_->LoadBlockSums(context_, file));
    const Replica replica = head_->Replicas(target)[0];
    ++checked_;
    if (CheckCopy(context_, replica, file, sums).ok()) return Status::OK();
    STK_TRY((Shelf{context_, head_, workspace_, sources}.Copy(file, replica.folder)));
    ++repaired_;
    return Status::OK();
  }

  void Sync(const Uri& folder) {
    if (const Status synced = context_.fs().SyncDirectory(folder); !IsNotFound(synced))
      Note(synced);
  }

  void Note(const Status& status) {
    const std::lock_guard lock(mutex_);
    if (!status.ok() && failed_++ == 0) first_failure_ = status;
  }

  const Context& context_;
  const SnapshotPtr head_;
  Workspace workspace_;
  std::atomic<int64_t> checked_ = 0;
  std::atomic<int64_t> repaired_ = 0;
  std::mutex mutex_;
  int64_t failed_ = 0;
  Status first_failure_;
};

}  // namespace

Result<RepairReport> RepairTable(const Context& context, const TableRef& table) {
  STK_ASSIGN(const auto lock, LockUpkeep(context, table.uri));
  STK_ASSIGN(const SnapshotPtr head, OpenForWriting(context, table));
  STK_ASSIGN(const int64_t oldest, OldestVersion(context, table.uri));
  STK_ASSIGN(const Census census, Census::Take(context, *head, oldest));
  std::vector<const std::pair<const std::string, Census::File>*> files;
  for (const auto& file : census.files) files.push_back(&file);
  Repair repair(context, head);
  STK_TRY(ForEachTablet(context, files.size(),
                        [&](size_t i) { return repair.Mend(files[i]->first, files[i]->second); }));
  return repair.Finish(std::ssize(files));
}

}  // namespace scantoken::tablets
