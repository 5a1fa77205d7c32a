#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/tablets/read/merge.h"
#include "core/tablets/read/request.h"
#include "core/tablets/store/snapshot.h"

namespace scantoken::tablets {

/// One data file, and what to read from it.
struct FileRead {
  /// Any snapshot that has the file's nodes. If the file is gone, its expiry is the explanation.
  SnapshotPtr snapshot;
  NodeList nodes;
  DataFile file;
  ReadRequest request;
  /// Ascending and disjoint. Absent means all.
  std::optional<std::vector<RowRange>> rows;
  /// These may be null, and otherwise outlive the reader.
  Counters* counters = nullptr;
  /// Grows by `weight` in all as the file is gone through.
  double* progress = nullptr;
  double weight = 0;
};

/// Reads the live rows that the request asks for, with their row numbers, from whichever replica
/// can give them. A file that none can give is CORRUPT, or EXPIRED if the snapshot is.
Result<std::unique_ptr<FileReader>> OpenDataFile(const Context& context, FileRead read);

/// The same rows with their keys, whether or not the key columns are projected. Text is plain.
Result<std::unique_ptr<KeyedSource>> OpenKeyedFile(const Context& context, FileRead read);

/// OpenKeyedFile, put off until a merge needs the file.
MergeInput MergeInputOf(const Context& context, FileRead read);

/// The least stretch of a file of `rows` rows that its samples prove to hold all of `keys`.
RowRange RowsAround(const KeySamples& samples, int64_t rows, const KeyRange& keys);

}  // namespace scantoken::tablets
