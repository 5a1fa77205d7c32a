#include "core/tablets/changes/pieces.h"

#include <arrow/type.h>

#include <utility>

namespace scantoken::tablets {
namespace {

/// A version, and a short name with its offset.
constexpr int64_t kChangeRowBytes = 20;

Result<std::vector<TabletChange>> LoadChanges(const Context& context, const Snapshot& snapshot,
                                              bool is_snapshot, const KeyRange& partition_keys) {
  if (!is_snapshot) return snapshot.Changes(context, partition_keys);
  STK_ASSIGN(std::vector<Tablet> tablets, snapshot.Tablets(context, partition_keys));
  std::vector<TabletChange> changes;
  for (Tablet& tablet : tablets) {
    if (tablet.files.empty()) continue;
    changes.push_back(
        {std::move(tablet.partition), std::move(tablet.nodes), std::move(tablet.files), {}});
  }
  return changes;
}

Status AddLanes(const Root& root, bool is_snapshot, Lane lane, std::vector<Lane>* lanes) {
  const ChangeKind alone = lane.is_new ? ChangeKind::kInsert : ChangeKind::kDelete;
  const ChangeKind paired = lane.is_new ? ChangeKind::kUpdateAfter : ChangeKind::kUpdateBefore;
  const auto add = [&](std::optional<ChangeKind> if_alone, std::optional<ChangeKind> if_paired,
                       const Filter& filter) {
    if (filter.is_false()) return;
    const ReadSpec spec{lane.spec.projection, filter, lane.spec.settings};
    lanes->push_back({if_alone, if_paired, lane.is_new, spec});
  };
  STK_ASSIGN(const Filter alone_filter, FilterFor(lane.spec.filter, alone, root.version));
  // An overwrite counts no updates, so a key that it keeps is deleted and inserted.
  if (is_snapshot || root.rows_updated == 0) {
    add(alone, alone, alone_filter);
    return Status::OK();
  }
  STK_ASSIGN(const Filter paired_filter, FilterFor(lane.spec.filter, paired, root.version));
  if ((lane.is_new ? root.rows_inserted : root.rows_deleted) == 0) {
    add(paired, paired, paired_filter);
  } else if (alone_filter == paired_filter) {
    add(alone, paired, alone_filter);
  } else {
    add(alone, std::nullopt, alone_filter);
    add(std::nullopt, paired, paired_filter);
  }
  return Status::OK();
}

}  // namespace

Result<SnapshotPtr> History::Open(const Context& context, int64_t version) const {
  STK_TRY(context.cancel.Check());
  return Snapshot::Open(context, table, {SnapshotChoice::Kind::kVersion, version}, table_id);
}

Result<SnapshotPtr> History::OpenHead(const Context& context) const {
  STK_TRY(context.cancel.Check());
  return Snapshot::Open(context, table, {}, table_id);
}

Result<std::vector<Piece>> LoadPieces(const Context& context, const Snapshot& snapshot,
                                      const Stretch& stretch, const KeyRange& partition_keys) {
  const KeyRange starts{stretch.from.partition, stretch.to ? KeyAfter(stretch.to->partition) : ""};
  const KeyRange wanted = starts.Intersect(partition_keys);
  std::vector<Piece> pieces;
  if (wanted.is_empty()) return pieces;
  STK_ASSIGN(auto changes, LoadChanges(context, snapshot, stretch.is_snapshot, wanted));
  for (TabletChange& change : changes) {
    const std::string start = change.partition.StartKey();
    KeyRange keys;
    if (start == stretch.from.partition) keys.lower = stretch.from.key;
    if (stretch.to && start == stretch.to->partition) {
      if (stretch.to->key <= keys.lower) continue;
      keys.upper = stretch.to->key;
    }
    if (starts.Contains(start)) pieces.push_back({std::move(change), std::move(keys)});
  }
  return pieces;
}

Result<std::vector<Lane>> LanesOf(const Snapshot& snapshot, bool is_snapshot,
                                  const ReadSpec& spec) {
  const arrow::FieldVector& fields = spec.projection->fields();
  const ReadSpec own{arrow::schema(arrow::FieldVector(fields.begin(), fields.end() - 2)),
                     spec.filter, spec.settings};
  std::vector<Lane> lanes;
  for (const bool is_new : {false, true}) {
    STK_TRY(AddLanes(snapshot.root(), is_snapshot, {.is_new = is_new, .spec = own}, &lanes));
  }
  return lanes;
}

Result<Selection> SelectSide(const Context& context, const SnapshotPtr& snapshot,
                             const Piece& piece, bool is_new, ReadRequest request,
                             const KeySpace& space) {
  const TabletChange& change = piece.change;
  request.keys = request.keys.Intersect(piece.keys);
  Tablet side{.nodes = change.nodes};
  if (!request.keys.is_empty()) side.files = is_new ? change.added : change.removed;
  return Selection::Make(context, snapshot, std::move(request), space, {&side, 1});
}

Estimate WithChangeBytes(Estimate estimate) {
  estimate.bytes += estimate.rows * kChangeRowBytes;
  return estimate;
}

}  // namespace scantoken::tablets
