#include "core/tablets/write/transaction.h"

#include <algorithm>

#include "core/base/parallel.h"
#include "core/tablets/store/layout.h"

namespace scantoken::tablets {
namespace {

constexpr int kUnlockedAttempts = 2;
/// Reached only where locks do not exclude, as on some network file systems.
constexpr int kMostAttempts = 50;
constexpr int kMostThreads = 4;
constexpr Limit kWriterIdLimit{"writer id size in bytes", 1024};

Result<CommitResult> TryOnce(const Context& context, const SnapshotPtr& head, bool is_locked,
                             const std::function<Status(Attempt&)>& prepare) {
  Draft draft(context, head);
  Workspace workspace(context, head->table(), draft.owner());
  Attempt attempt{head, draft, workspace};
  Status status = prepare(attempt);
  if (status.ok() && attempt.settled) return *attempt.settled;
  if (status.ok()) status = workspace.SyncFolders();
  if (status.ok()) status = draft.Publish(attempt.leases, is_locked);
  if (status.ok() || CodeOf(status) == Code::kOutcomeUnknown) workspace.Keep(draft.FileNames());
  if (CodeOf(status) == Code::kCorrupt) STK_TRY(CheckLeases(context, attempt.leases));
  STK_TRY(status);
  const Root& root = draft.root();
  return CommitResult{root.version, false, root.rows_inserted, root.rows_updated,
                      root.rows_deleted};
}

/// Whether `failure` may come of later commits, or of a sweep after them, removing what was read.
bool WasOvertaken(const Context& context, const Snapshot& head, const Status& failure) {
  const Code code = CodeOf(failure);
  if (code == Code::kConflict || code == Code::kExpired) return true;
  if (code != Code::kNotFound && code != Code::kCorrupt && code != Code::kStale) return false;
  const Result<Root> newest = ReadHead(context, head.table());
  if (!newest.ok()) return IsNotFound(newest.status());
  return newest->version != head.version() || newest->table_id != head.table_id();
}

}  // namespace

Result<SnapshotPtr> OpenForWriting(const Context& context, const TableRef& table) {
  STK_ASSIGN(SnapshotPtr head, Snapshot::Open(context, table.uri, {}, table.id));
  STK_TRY(CheckFeatures(head->root().write_features, kLastWriteFeature,
                        "changing " + table.uri.Display()));
  return head;
}

Result<CommitResult> Transact(const Context& context, const TableRef& table,
                              const std::function<Status(Attempt&)>& prepare) {
  for (int attempt = 1;; ++attempt) {
    std::unique_ptr<FileLock> lock;
    if (attempt > kUnlockedAttempts) {
      STK_ASSIGN(lock, LockTable(context, table.uri, LockMode::kExclusive));
    }
    STK_ASSIGN(const SnapshotPtr head, OpenForWriting(context, table));
    Result<CommitResult> result = TryOnce(context, head, lock != nullptr, prepare);
    if (attempt == kMostAttempts || !WasOvertaken(context, *head, result.status())) return result;
  }
}

Status SettleAsRepeated(const Context& context, int64_t version, Attempt& attempt) {
  // The first commit may have failed between linking its root and making that durable.
  const Status synced = context.fs().SyncDirectory(Layout{attempt.head->table()}.roots());
  if (!synced.ok()) {
    return Error(Code::kOutcomeUnknown,
                 "the commit was made before but may not be durable: ", synced.message());
  }
  attempt.settled = CommitResult{.version = version, .repeated = true};
  return Status::OK();
}

Status ClaimEpoch(const Context& context, const CommitConfig& config, Attempt& attempt) {
  if (config.writer_id.empty()) return Status::OK();
  STK_TRY(kWriterIdLimit.Check(std::ssize(config.writer_id)));
  STK_ASSIGN(const std::optional<Receipt> last,
             FindReceipt(context, *attempt.head, attempt.head->root().writers, config.writer_id));
  if (last && config.epoch <= last->epoch) return SettleAsRepeated(context, last->version, attempt);
  attempt.draft.RecordEpoch(config.writer_id, config.epoch);
  return Status::OK();
}

Status ForEachTablet(const Context& context, size_t count,
                     const std::function<Status(size_t)>& task) {
  return ParallelFor(count, std::min(context.environment->threads, kMostThreads), [&](size_t i) {
    STK_TRY(context.cancel.Check());
    return task(i);
  });
}

}  // namespace scantoken::tablets
