#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "core/tablets/store/snapshot.h"
#include "core/tablets/store/tree.h"

namespace scantoken::tablets {

/// The version that committed a stage, or a writer's highest epoch.
struct Receipt {
  int64_t version = 0;
  int64_t epoch = 0;
};

/// A stage as a root's ledger knows it. Keys sort by time, so that old ones are cheap to forget.
std::string StageKey(int64_t lease_end, std::string_view id);

/// Looks `key` up in `tree`, which is the snapshot's `writers` or `stages`.
Result<std::optional<Receipt>> FindReceipt(const Context& context, const Snapshot& snapshot,
                                           const Blob& tree, const std::string& key);

/// The next version of a table, in memory until it is published.
class Draft {
 public:
  /// The first version of a new table.
  Draft(const Context& context, Uri table);
  Draft(const Context& context, SnapshotPtr parent);

  [[nodiscard]] Root& root() { return root_; }
  /// Begins the name of each file that is written for this draft alone. It holds the version, so
  /// a sweep can tell that the draft may still be published.
  [[nodiscard]] const std::string& owner() const { return segment_.name(); }

  /// As Snapshot's, but with the edits made so far.
  Result<std::vector<Range>> Ranges(const KeyRange& range_keys = {}) const;
  Result<std::vector<Tablet>> Tablets(const KeyRange& partition_keys = {}) const;

  Status SetDefinition(const Definition& definition, const std::vector<NodeEntry>& nodes);
  void AddRange(const Range& range);
  void RemoveRange(const Range& range);
  void AddTablet(Tablet tablet);
  /// `tablet` is as this draft has it now.
  void RemoveTablet(const Tablet& tablet);
  /// `updated` is how many of its keys are both added and removed.
  void AddChange(TabletChange change, int64_t updated);
  void RecordEpoch(const std::string& writer_id, int64_t epoch);
  void RecordStage(const std::string& stage_key);

  /// The names of the files that the added tablets and the changes have.
  [[nodiscard]] std::unordered_set<std::string> FileNames() const;

  /// Makes this the table's newest version. Its data files must be durable, and protected by
  /// owner() or by one of `leases`. CONFLICT if the parent is no longer the newest, STALE if a
  /// lease is gone; after any failure but OUTCOME_UNKNOWN the table is as it was.
  Status Publish(const std::vector<Uri>& leases, bool is_locked);

 private:
  Status ForgetOldStages();
  Status BuildTrees();
  void PlaceBlobs(std::vector<DataFile>* files);
  Status CheckParent() const;
  Status Link(const std::vector<Uri>& leases, bool is_locked);

  const Context& context_;
  Uri table_;
  SnapshotPtr parent_;
  Root root_;
  SegmentWriter segment_;
  std::map<std::string, std::optional<Range>> ranges_;
  std::map<std::string, std::optional<Tablet>> tablets_;
  std::vector<TabletChange> changes_;
  TreeEdits writers_;
  TreeEdits stages_;
};

/// STALE if a sweep or an abort has removed one of these lease files.
Status CheckLeases(const Context& context, const std::vector<Uri>& leases);

}  // namespace scantoken::tablets
