#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/source/write.h"
#include "core/tablets/store/draft.h"
#include "core/tablets/write/workspace.h"

namespace scantoken::tablets {

/// A table, told apart from any that is made later in its place.
struct TableRef {
  Uri uri;
  std::string id;
};

/// The newest version, if this library may change the table.
Result<SnapshotPtr> OpenForWriting(const Context& context, const TableRef& table);

/// One try at a change to a table.
struct Attempt {
  SnapshotPtr head;
  Draft& draft;
  /// For new files, of which those that the draft names are kept.
  Workspace& workspace;
  /// The leases that protect the draft's other new files.
  std::vector<Uri> leases;
  /// Set to finish without publishing.
  std::optional<CommitResult> settled;
};

/// Publishes the draft that `prepare` makes from the newest version, starting over whenever another
/// commit comes first. After a few lost races it keeps other commits out, so it cannot starve.
Result<CommitResult> Transact(const Context& context, const TableRef& table,
                              const std::function<Status(Attempt&)>& prepare);

/// Settles `attempt` as a repeat of what `version` committed.
Status SettleAsRepeated(const Context& context, int64_t version, Attempt& attempt);
/// Settles `attempt` if the writer in `config` has reached its epoch, else records the epoch.
Status ClaimEpoch(const Context& context, const CommitConfig& config, Attempt& attempt);

/// Runs a task for each of `count` tablets, on few enough threads to keep memory bounded.
Status ForEachTablet(const Context& context, size_t count,
                     const std::function<Status(size_t)>& task);

}  // namespace scantoken::tablets
