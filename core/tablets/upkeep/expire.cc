#include "core/tablets/upkeep/expire.h"

#include <algorithm>
#include <set>

#include "core/tablets/store/holds.h"
#include "core/tablets/store/layout.h"
#include "core/tablets/upkeep/census.h"
#include "core/tablets/upkeep/lifecycle.h"

namespace scantoken::tablets {
namespace {

/// One expiry, under the upkeep lock. Its order is what makes it safe beside commits:
///  1. List the files. Each had its lease, or its draft's version in its name, before it existed.
///  2. With commits locked out, fix the head, the oldest version and the leases that go on.
///  3. Remove the listed files that none of these covers. No later commit can name one, since a
///     commit names only its parent's files, its own, and those whose lease it sees under the lock.
///     An alter that copies files to other nodes waits for the upkeep lock.
class Expiry {
 public:
  Expiry(const Context& context, const TableRef& table)
      : context_(context), table_(table), layout_{table.uri} {}

  Result<ExpireReport> Run(std::chrono::microseconds older_than) {
    const Status status = Pass(older_than);
    if (status.ok()) return report_;
    if (!could_not_record_) return status;
    // The disk may be full, which is when expiry is needed most. Orphans and the head hint can go
    // without any record, and the hint alone takes as much room as the record needs.
    STK_TRY(Pass(std::nullopt));
    STK_TRY(Remove(layout_.head()));
    STK_TRY(Pass(older_than));
    WriteHeadHint(context_, table_.uri, head_->version());
    return report_;
  }

 private:
  struct Folder {
    Uri uri;
    /// If it holds data files: a node's number, or Census::kOwnFolder.
    std::optional<uint32_t> node;
    std::vector<FileInfo> files;
  };

  /// Without `older_than` it only sweeps.
  Status Pass(std::optional<std::chrono::microseconds> older_than) {
    leased_.clear();
    report_.nodes_skipped.clear();
    STK_TRY(ListFiles());
    STK_TRY(Decide(older_than));
    STK_TRY(RemoveRoots());
    STK_ASSIGN(const Census census, Census::Take(context_, *head_, report_.oldest_version));
    for (const Folder& folder : folders_) STK_TRY(Tolerate(folder, Sweep(folder, census)));
    return RemoveDroppedMetadata(context_, table_.uri);
  }

  /// A node that is down must not keep the rest of the table from being swept.
  Status Tolerate(const Folder& folder, const Status& status) {
    if (status.ok() || CodeOf(status) == Code::kCancelled ||
        folder.node.value_or(Census::kOwnFolder) == Census::kOwnFolder) {
      return status;
    }
    const NodeEntry& entry = head_->nodes()[*folder.node];
    if (entry.removed_in == 0) report_.nodes_skipped.push_back(entry.node.host);
    return Status::OK();
  }

  Status ListFiles() {
    STK_ASSIGN(head_, OpenForWriting(context_, table_));
    folders_ = {{layout_.segments()}, {layout_.spills()}, {layout_.data(), Census::kOwnFolder}};
    for (uint32_t node = 0; node < head_->nodes().size(); ++node) {
      folders_.push_back({head_->Replicas({node})[0].folder, node});
    }
    for (Folder& folder : folders_) {
      STK_TRY(Tolerate(folder, ListFolder(context_, folder.uri).Value(&folder.files)));
    }
    return ListFolder(context_, layout_.roots()).Value(&roots_);
  }

  Status Decide(std::optional<std::chrono::microseconds> older_than) {
    STK_ASSIGN(const auto lock, LockTable(context_, table_.uri, LockMode::kExclusive));
    STK_ASSIGN(head_, OpenForWriting(context_, table_));
    // A commit whose outcome was unknown may have left a head that is not yet durable.
    STK_TRY(context_.fs().SyncDirectory(layout_.roots()));
    STK_ASSIGN(const int64_t oldest, OldestVersion(context_, table_.uri));
    STK_ASSIGN(const int64_t young, older_than ? FirstYoungVersion(*older_than) : oldest);
    STK_ASSIGN(const int64_t held, FirstHeldVersion());
    if (!oldest_at_first_) oldest_at_first_ = oldest;
    report_.oldest_version = std::max(oldest, std::min(young, held));
    report_.snapshots_expired = report_.oldest_version - *oldest_at_first_;
    if (report_.oldest_version > oldest) {
      const Status recorded = WriteOldestVersion(context_, table_.uri, report_.oldest_version);
      could_not_record_ = CodeOf(recorded) == Code::kIo;
      STK_TRY(recorded);
    } else {
      // An interrupted expiry may have moved the mark without making that durable.
      STK_TRY(context_.fs().SyncDirectory(layout_.metadata()));
    }
    WriteHeadHint(context_, table_.uri, head_->version());
    STK_TRY(EndLeases());
    return RemoveTemporaries();
  }

  /// The version that was newest `older_than` ago: all before it were superseded by then.
  Result<int64_t> FirstYoungVersion(std::chrono::microseconds older_than) const {
    if (older_than.count() == 0) return head_->version();
    const int64_t time = std::max<int64_t>(Now() - older_than.count(), 0);
    const Result<Root> root = ReadRootAt(context_, table_.uri, time);
    if (IsNotFound(root.status()) || CodeOf(root.status()) == Code::kExpired) return kFirstVersion;
    STK_TRY(root);
    return root->version;
  }

  Result<int64_t> FirstHeldVersion() const {
    STK_ASSIGN(const std::vector<Hold> holds, ListHolds(context_, table_.uri));
    int64_t first = head_->version();
    for (const Hold& hold : holds) {
      if (hold.expires > Now()) {
        first = std::min(first, hold.version);
      } else if (const Status removed = RemoveHold(context_, table_.uri, hold.name);
                 !IsNotFound(removed)) {
        STK_TRY(removed);
      }
    }
    return first;
  }

  Status EndLeases() {
    STK_ASSIGN(const std::vector<FileInfo> leases, ListFolder(context_, layout_.leases()));
    for (const FileInfo& lease : leases) {
      const std::optional<int64_t> end = Lease::EndOf(lease);
      if (!end) continue;
      if (*end > Now()) {
        leased_.emplace(*OwnerOf(lease.name));
      } else {
        STK_TRY(Remove(layout_.leases().Child(lease.name)));
      }
    }
    const Status synced = context_.fs().SyncDirectory(layout_.leases());
    return IsNotFound(synced) ? Status::OK() : synced;
  }

  /// These are only written under the lock, so any that is there now was left by a crash.
  Status RemoveTemporaries() const {
    const auto remove = [&](const Uri& folder, const std::vector<FileInfo>& files) {
      for (const FileInfo& file : files) {
        if (file.name.starts_with(".tmp-")) STK_TRY(Remove(folder.Child(file.name)));
      }
      return Status::OK();
    };
    for (const Uri& folder : {layout_.metadata(), layout_.holds()}) {
      STK_ASSIGN(const std::vector<FileInfo> files, ListFolder(context_, folder));
      STK_TRY(remove(folder, files));
    }
    return remove(layout_.roots(), roots_);
  }

  Status RemoveRoots() const {
    int64_t unlisted = report_.oldest_version - report_.snapshots_expired;
    for (const FileInfo& file : roots_) {
      const std::optional<int64_t> version = RootVersion(file.name);
      if (!version || *version >= report_.oldest_version) continue;
      STK_TRY(Remove(layout_.root(*version)));
      unlisted = std::max(unlisted, *version + 1);
    }
    for (; unlisted < report_.oldest_version; ++unlisted) STK_TRY(Remove(layout_.root(unlisted)));
    return Status::OK();
  }

  [[nodiscard]] bool IsNeeded(const Folder& folder, const std::string& name,
                              const Census& census) const {
    const std::optional<std::string_view> owner = OwnerOf(name);
    if (!owner || leased_.contains(*owner) || DraftVersionOf(*owner) > head_->version())
      return true;
    if (!folder.node) return census.segments.contains(name);
    const auto file = census.files.find(name);
    return file != census.files.end() && file->second.nodes.contains(*folder.node);
  }

  Status Sweep(const Folder& folder, const Census& census) {
    for (const FileInfo& file : folder.files) {
      if (IsNeeded(folder, file.name, census)) continue;
      STK_TRY(Remove(folder.uri.Child(file.name)));
      ++report_.files_removed;
      report_.bytes_removed += std::max<int64_t>(file.size, 0);
    }
    return Status::OK();
  }

  Status Remove(const Uri& uri) const {
    STK_TRY(context_.cancel.Check());
    const Status removed = context_.fs().Remove(uri);
    return IsNotFound(removed) ? Status::OK() : removed;
  }

  const Context& context_;
  const TableRef& table_;
  const Layout layout_;
  SnapshotPtr head_;
  std::vector<Folder> folders_;
  std::vector<FileInfo> roots_;
  std::set<std::string, std::less<>> leased_;
  std::optional<int64_t> oldest_at_first_;
  bool could_not_record_ = false;
  ExpireReport report_;
};

}  // namespace

Result<ExpireReport> ExpireTable(const Context& context, const TableRef& table,
                                 std::chrono::microseconds older_than) {
  STK_ASSIGN(const auto lock, LockUpkeep(context, table.uri));
  return Expiry(context, table).Run(older_than);
}

}  // namespace scantoken::tablets
