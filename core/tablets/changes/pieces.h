#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/tablets/changes/columns.h"
#include "core/tablets/changes/position.h"
#include "core/tablets/plan/selection.h"

namespace scantoken::tablets {

/// The table that a stream or a token reads.
struct History {
  Uri table;
  std::string table_id;

  Result<SnapshotPtr> Open(const Context& context, int64_t version) const;
  Result<SnapshotPtr> OpenHead(const Context& context) const;
};

/// What a stretch has of one tablet. In a snapshot all rows count as added.
struct Piece {
  TabletChange change;
  KeyRange keys;
};

/// The pieces of `stretch` that overlap `partition_keys`, in order.
Result<std::vector<Piece>> LoadPieces(const Context& context, const Snapshot& snapshot,
                                      const Stretch& stretch, const KeyRange& partition_keys = {});

/// The added or the removed rows of a version that pass one filter.
struct Lane {
  /// What a row is if the other side lacks its key, and if it has it. Absent where such a row is
  /// not for this lane. They are equal if the commit's counts tell what all rows are.
  std::optional<ChangeKind> alone;
  std::optional<ChangeKind> paired;
  bool is_new = false;
  /// Of the table's own columns.
  ReadSpec spec;
};

/// Lanes that together give each row of the version that passes `spec` once, removed rows first.
Result<std::vector<Lane>> LanesOf(const Snapshot& snapshot, bool is_snapshot, const ReadSpec& spec);

/// The added or removed files of `piece` that `request` needs, within the piece's keys.
Result<Selection> SelectSide(const Context& context, const SnapshotPtr& snapshot,
                             const Piece& piece, bool is_new, ReadRequest request,
                             const KeySpace& space);

/// Counts in `_change` and `_version`.
Estimate WithChangeBytes(Estimate estimate);

}  // namespace scantoken::tablets
