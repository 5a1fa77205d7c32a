#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/tablets/read/data_file.h"
#include "core/tablets/write/workspace.h"

namespace scantoken::tablets {

/// Files in key order that do not overlap.
using Run = std::vector<DataFile>;

/// A data file ends once it reaches either of these.
inline constexpr int64_t kFileBytes = 128 << 20;
inline constexpr int64_t kFileRows = 2 << 20;

/// The ids of all of a table's columns, ascending.
std::vector<uint32_t> AllColumns(const Definition& definition);
/// The schema of a data file with these columns.
SchemaPtr StoredSchema(const Definition& definition, std::span<const uint32_t> columns);
/// Makes `deleted` the rows of `file` that do not count.
void SetDeletions(const RowSet& deleted, DataFile* file);

/// IO if none of `replicas` has its folder. They are then more likely unmounted than wiped, and
/// files written in their place would vanish when they return.
Status CheckMounted(const Context& context, const Snapshot& snapshot,
                    const std::vector<Replica>& replicas);

/// Reads and writes the data files on one list of nodes.
struct Shelf {
  const Context& context;
  SnapshotPtr snapshot;
  Workspace& workspace;
  NodeList nodes;

  [[nodiscard]] FileRead Reading(const DataFile& file, std::span<const uint32_t> columns) const;
  /// The live rows of `files` in key order. Of equal keys, the earlier file's come first.
  [[nodiscard]] std::unique_ptr<KeyedSource> Merged(std::span<const DataFile> files,
                                                    std::span<const uint32_t> columns) const;
  /// Writes and syncs `rows`, whose keys strictly ascend, on every node. Blobs are left in place.
  Result<Run> Write(KeyedSource& rows, const std::vector<uint32_t>& columns) const;

  /// Divides the live rows of `file` among `ranges` of range keys, which are sorted and disjoint,
  /// by masking the others. Gives nothing for a range without rows.
  Result<std::vector<std::optional<DataFile>>> Divide(const DataFile& file,
                                                      std::span<const KeyRange> ranges) const;
  /// Puts a checked copy of `file` in `folder`, replacing any there. The workspace syncs the
  /// folder.
  Status Copy(const DataFile& file, const Uri& folder) const;
};

/// Calls `visit` with each batch of a KeyedSource or FileReader.
template <typename Reader, typename Visit>
Status ForEachBatch(Reader& reader, Visit visit) {
  while (true) {
    STK_ASSIGN(const auto batch, reader.Next(INT64_MAX));
    if (batch.rows == nullptr) return Status::OK();
    STK_TRY(visit(batch));
  }
}

}  // namespace scantoken::tablets
