#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "core/source/scan.h"
#include "core/tablets/store/snapshot.h"

namespace scantoken::tablets {

inline constexpr std::string_view kFormatName = "tablets";

/// Plans against `snapshot`. The tokens read that version if `pinned`, and otherwise the newest.
Result<std::shared_ptr<const Scan>> PlanRows(const Context& context, const SnapshotPtr& snapshot,
                                             const ScanConfig& config, bool pinned);

/// Leader first. None for the table's own folder.
std::vector<ReplicaHint> HintsOf(const Snapshot& snapshot, const NodeList& nodes);

}  // namespace scantoken::tablets
