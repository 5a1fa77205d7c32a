#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/filter/prune.h"
#include "core/tablets/keys/partition.h"
#include "core/tablets/store/blob.h"

namespace scantoken::tablets {

/// Each block of a data file, of this many bytes or fewer at the end, has a Checksum.
inline constexpr int64_t kBlockBytes = 32 << 10;

/// What a data file calls a column. A column that a file lacks is null in all its rows.
inline std::string StoredName(uint32_t column_id) { return "c" + std::to_string(column_id); }

/// One column over all rows of a file, deleted ones too.
struct ColumnSummary {
  uint32_t id = 0;
  Bounds bounds;
  int64_t decoded_bytes = 0;
};

/// A Parquet file whose keys strictly ascend, as one tablet or change sees it.
struct DataFile {
  /// Within a replica's folder.
  std::string name;
  int64_t size = 0;
  int64_t rows = 0;
  int64_t decoded_bytes = 0;
  /// Inclusive bounds on the encoded keys of the live rows.
  std::string min_key;
  std::string max_key;
  /// The files of a tablet that have the same run do not overlap.
  uint32_t run = 0;
  /// By ascending id. A very wide table has only its first columns here.
  std::vector<ColumnSummary> columns;
  /// The file has no column with a greater id.
  uint32_t last_column_id = 0;
  /// Rows that do not count: deleted ones, and after a split those of other tablets.
  int64_t deleted_rows = 0;
  Blob deletions;
  Blob samples;
  Blob block_sums;

  [[nodiscard]] int64_t live_rows() const { return rows - deleted_rows; }
  /// The live rows' share of `size`.
  [[nodiscard]] int64_t LiveBytes() const;
  /// Null if the file has no summary of the column.
  [[nodiscard]] const ColumnSummary* FindColumn(uint32_t id) const;
  /// What is known of a top-level column.
  [[nodiscard]] Bounds ColumnBounds(uint32_t id) const;
};

/// The keys of rows 0, `step`, 2 * `step` and so on of a data file, deleted rows counted. A file
/// has every key here or at least 128, and `step` is at most 1024 unless its keys are very long.
struct KeySamples {
  int64_t step = 1;
  KeyList keys;
};

/// Numbers of the nodes that hold some files, leader first. None means the table's own folder.
using NodeList = std::vector<uint32_t>;

/// A key is live in at most one of a tablet's files, and every live row lies in its partition.
struct Tablet {
  uint64_t id = 0;
  Partition partition;
  NodeList nodes;
  /// Each has a live row.
  std::vector<DataFile> files;

  [[nodiscard]] int64_t live_rows() const;
};

/// What one commit did to the rows of one tablet. A key is live at most once in `added` and once in
/// `removed`: in both it was updated, else it was inserted or deleted.
struct TabletChange {
  /// As they were when the commit was made.
  Partition partition;
  NodeList nodes;
  /// Their live rows are the new rows.
  std::vector<DataFile> added;
  /// Their live rows are the old rows: `deletions` masks all that the commit did not remove.
  std::vector<DataFile> removed;
};

}  // namespace scantoken::tablets
