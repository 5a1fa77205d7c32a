#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "core/tablets/store/draft.h"
#include "core/tablets/write/key_finder.h"
#include "core/tablets/write/stage.h"

namespace scantoken::tablets {

/// What one commit does to the rows of one tablet.
class TabletEdit {
 public:
  TabletEdit(const Context& context, SnapshotPtr head, Workspace& workspace, Tablet tablet);

  [[nodiscard]] const Tablet& tablet() const { return before_; }

  /// Removes every row. Comes before all else.
  void Clear();
  /// Applies staged runs, which lie on the tablet's nodes, one after another.
  Status Apply(const Action& action, std::vector<Run> runs);
  /// `filter` is bound to the head's schema.
  Status DeleteWhere(const Filter& filter);
  /// Ends the edit, compacting where runs have piled up.
  Status Finish();
  /// Puts the finished tablet, and what was done to it, in `draft`.
  void Record(Draft& draft) &&;

 private:
  /// Makes as few runs of `runs` as are worth the rewriting.
  Result<std::vector<Run>> Combine(const Action& action, std::vector<Run> runs) const;
  Status ApplyRun(const Action& action, Run run);
  /// Refuses an insert of a key that is there, and an update of one that is not.
  Status CheckHits(WriteMode mode, const KeyList& keys, const std::vector<Hits>& hits) const;
  Status Remove(size_t file, const RowSet& rows);
  Status CompactAdded();
  Result<int64_t> CountUpdated() const;

  Shelf shelf_;
  Tablet before_;
  /// The tablet's earlier files, and from `first_added_` on the new ones. Some may have no live
  /// row.
  std::vector<DataFile> files_;
  size_t first_added_;
  /// The rows removed from earlier files.
  std::map<size_t, RowSet> removed_;
  bool is_cleared_ = false;
  bool has_deletes_ = false;
  TabletChange change_;
  int64_t updated_ = 0;
};

}  // namespace scantoken::tablets
