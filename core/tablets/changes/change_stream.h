#pragma once

#include <memory>

#include "core/source/stream.h"
#include "core/tablets/changes/pieces.h"

namespace scantoken::tablets {

/// A stream of the table's rows and then its changes. `snapshot` chooses the columns and, unless
/// the config has a start, the rows to begin with.
Result<std::shared_ptr<Stream>> NewChangeStream(const Context& context, const History& history,
                                                SnapshotChoice snapshot,
                                                const StreamConfig& config);

}  // namespace scantoken::tablets
