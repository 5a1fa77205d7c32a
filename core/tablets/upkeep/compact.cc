#include "core/tablets/upkeep/compact.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/tablets/write/compaction.h"

namespace scantoken::tablets {
namespace {

constexpr std::chrono::microseconds kLease = std::chrono::days(1);

/// The work done for one tablet. It is under a lease, so that after a lost race only the tablets
/// that the winner changed are compacted again.
struct Rewrite {
  Tablet before;
  Run after;
};

/// Rows are only ever deleted from a file, so an equal count means an equal set.
bool HasSameFiles(const Tablet& a, const Tablet& b) {
  return a.nodes == b.nodes && std::equal(a.files.begin(), a.files.end(), b.files.begin(),
                                          b.files.end(), [](const DataFile& x, const DataFile& y) {
                                            return x.name == y.name &&
                                                   x.deleted_rows == y.deleted_rows;
                                          });
}

/// Adds `rewrite` to `report`. False if it wrote nothing.
bool Count(const Rewrite& rewrite, CompactReport* report) {
  std::set<std::string_view> removed;
  for (const DataFile& file : rewrite.before.files) removed.insert(file.name);
  for (const DataFile& file : rewrite.after) {
    if (removed.erase(file.name) > 0) continue;
    ++report->files_written;
    report->bytes_written += file.size;
  }
  report->files_removed += std::ssize(removed);
  report->tablets_compacted += removed.empty() ? 0 : 1;
  return !removed.empty();
}

}  // namespace

Result<CompactReport> CompactTable(const Context& context, const TableRef& table) {
  STK_TRY(OpenForWriting(context, table));
  STK_ASSIGN(const auto lease, Lease::Take(context, table.uri, kLease));
  Workspace workspace(context, table.uri, Lease::OwnerFor(lease->id()));
  std::map<uint64_t, Rewrite> rewrites;
  std::unordered_set<std::string> named;
  CompactReport report;
  const Result<CommitResult> result = Transact(context, table, [&](Attempt& attempt) -> Status {
    STK_ASSIGN(std::vector<Tablet> tablets, attempt.head->Tablets(context));
    std::erase_if(tablets, [](const Tablet& tablet) { return tablet.files.empty(); });
    for (const Tablet& tablet : tablets) rewrites[tablet.id];
    STK_TRY(ForEachTablet(context, tablets.size(), [&](size_t i) -> Status {
      Rewrite& rewrite = rewrites.at(tablets[i].id);
      if (HasSameFiles(rewrite.before, tablets[i])) return Status::OK();
      const Shelf shelf{context, attempt.head, workspace, tablets[i].nodes};
      STK_ASSIGN(rewrite.after, CompactFully(shelf, tablets[i].files));
      rewrite.before = tablets[i];
      return Status::OK();
    }));
    report = {};
    for (Tablet& tablet : tablets) {
      const Rewrite& rewrite = rewrites.at(tablet.id);
      if (!Count(rewrite, &report)) continue;
      attempt.draft.RemoveTablet(tablet);
      tablet.files = rewrite.after;
      attempt.draft.AddTablet(std::move(tablet));
    }
    if (report.tablets_compacted == 0) attempt.settled = {.version = attempt.head->version()};
    attempt.draft.root().operation = "compact";
    attempt.leases = {lease->uri()};
    named = attempt.draft.FileNames();
    return workspace.SyncFolders();
  });
  if (result.ok() || CodeOf(result.status()) == Code::kOutcomeUnknown) workspace.Keep(named);
  STK_TRY(result);
  report.version = result->version;
  return report;
}

}  // namespace scantoken::tablets
