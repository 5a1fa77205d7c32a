#pragma once

#include "core/source/stream.h"
#include "core/tablets/changes/pieces.h"

namespace scantoken::tablets {

/// The furthest position from `start` to `end`, which is later, that keeps within the limits on
/// rows, stored bytes and files. It passes at least one key, whatever that takes. Rows are counted
/// before any filter.
Result<Position> Advance(const Context& context, const History& history, const Position& start,
                         const Position& end, const StepLimits& limits);

}  // namespace scantoken::tablets
