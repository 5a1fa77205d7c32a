#pragma once

#include <cstdint>
#include <vector>

#include "core/columnar/columnar_file.h"
#include "core/files/partitions.h"
#include "core/source/part.h"

namespace scantoken::files {

/// Neighbouring rows of one file: at first a row group.
struct Slice {
  RowRange rows;
  int64_t stored_bytes = 0;
  int64_t decoded_bytes = 0;

  /// The rows that are also in `range`, with their share of the bytes. It may be empty.
  [[nodiscard]] Slice Within(RowRange range) const;
};

/// What a token reads of one file.
struct FileWork {
  DataFile file;
  uint64_t footer_hash = 0;
  /// Ascending, disjoint and not empty.
  std::vector<Slice> slices;

  /// The same file with other slices.
  [[nodiscard]] FileWork With(std::vector<Slice> others) const;
  /// The slices' rows, with neighbours joined.
  [[nodiscard]] std::vector<RowRange> Ranges() const;
};

/// As much of the table's schema as the footer of any file in a token does not tell.
struct WorkColumns {
  Partitioning partitioning;
  arrow::FieldVector others;
  /// Whether the table has no columns but these.
  bool complete = false;
};

struct Work {
  WorkColumns columns;
  std::vector<FileWork> files;
};

struct Totals {
  int64_t rows = 0;
  int64_t stored_bytes = 0;
  int64_t decoded_bytes = 0;

  void Add(const Slice& slice);
  static Totals Of(const FileWork& file);
  static Totals Of(const std::vector<FileWork>& files);
};

/// Cuts `files` by rows into at most `count` near-equal runs. A cut moves to the edge of a slice if
/// that leaves every run within 1.2 times the mean. Unless the reader `seeks`, all cuts move to
/// edges if each has one within half a run.
std::vector<std::vector<FileWork>> CutByRows(const std::vector<FileWork>& files, int64_t count,
                                             bool seeks);

/// `like` with these files as its work, and their estimate.
Result<Part> PartFor(Part like, const WorkColumns& columns, const std::vector<FileWork>& files);

}  // namespace scantoken::files
