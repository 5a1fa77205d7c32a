#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/tablets/read/request.h"
#include "core/tablets/store/snapshot.h"

namespace scantoken::tablets {

/// Definition::Check keeps these names free.
inline constexpr std::string_view kChangeColumn = "_change";
inline constexpr std::string_view kVersionColumn = "_version";
/// No table reaches these ids.
inline constexpr uint32_t kChangeId = UINT32_MAX - 1;
inline constexpr uint32_t kVersionId = UINT32_MAX;

enum class ChangeKind : uint8_t { kDelete, kUpdateBefore, kInsert, kUpdateAfter };
/// By ChangeKind.
inline constexpr std::array<std::string_view, 4> kChangeNames{"delete", "update_before", "insert",
                                                              "update_after"};
/// Whether such a row is one that the commit added, rather than removed.
inline bool IsNewRow(ChangeKind kind) { return kind >= ChangeKind::kInsert; }

/// `definition` with `_change` and `_version` as its last columns.
Definition WithChangeColumns(Definition definition);

/// A stream's config, bound to the columns that it began with.
struct StreamColumns {
  /// Its projection ends in `_change` and `_version`.
  ReadSpec spec;
  /// Of the table's own columns that `spec` uses.
  ColumnIds ids;

  /// For a stream that begins now.
  static Result<StreamColumns> Bind(const ScanConfig& config, const Definition& definition,
                                    const Cancel& cancel);
  /// For a stream that began with `ids`, all of which `definition` has.
  static Result<StreamColumns> Rebind(const ScanConfig& config, Definition definition,
                                      const ColumnIds& ids, const Cancel& cancel);
};

/// STALE if one of `ids` was dropped by the time of `snapshot`. One not yet added reads as null.
Status CheckNoneDropped(const ColumnIds& ids, const Snapshot& snapshot);

/// What `filter` asks of the table's own columns in a row of this kind and version.
Result<Filter> FilterFor(const Filter& filter, ChangeKind kind, int64_t version);

}  // namespace scantoken::tablets
