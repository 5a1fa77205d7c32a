#pragma once

#include <cstdint>
#include <optional>

#include "core/tablets/plan/scope.h"
#include "core/tablets/plan/selection.h"

namespace scantoken::tablets {

/// The work of reading the live rows of a scope.
struct RowsWork {
  Scope scope;
  /// Absent for the newest snapshot at the time of opening.
  std::optional<int64_t> version;

  /// Failures are INVALID_TOKEN.
  static Result<RowsWork> Decode(const Part& part);
  /// `part` with this as its work.
  Result<Part> Into(Part part) const;
  /// The version, or "latest".
  [[nodiscard]] Json SnapshotToJson() const;

  /// The snapshot to read. STALE if the table, a column or the scope's hash schema is gone.
  Result<SnapshotPtr> OpenSnapshot(const Context& context, const Part& part) const;
  /// What `spec` needs of the tablets that lie in the scope in `snapshot`.
  Result<Selection> Select(const Context& context, const SnapshotPtr& snapshot,
                           const ReadSpec& spec) const;
  /// OpenSnapshot, and Select for the part's own spec.
  Result<Selection> Resolve(const Context& context, const Part& part) const;
};

}  // namespace scantoken::tablets
