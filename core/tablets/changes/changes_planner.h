#pragma once

#include <memory>
#include <optional>

#include "core/source/scan.h"
#include "core/tablets/changes/pieces.h"

namespace scantoken::tablets {

/// One step of a stream.
struct StepRequest {
  History history;
  /// Of any version: only the primary key and the range columns count.
  const Definition* definition = nullptr;
  StreamColumns columns;
  KeyRange keys;
  std::optional<int64_t> split_bytes;
  Position start;
  Position end;
};

/// One token for each set of changed tablets that can share a key.
Result<std::shared_ptr<const Scan>> PlanChanges(const Context& context, const StepRequest& request);

}  // namespace scantoken::tablets
