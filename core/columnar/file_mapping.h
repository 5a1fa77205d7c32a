#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/columnar/columnar_file.h"

namespace scantoken {

/// The part of a request that is the same for every file format: it turns the table's names and
/// types into one file's, and what was read from the file back into the table's.
class FileMapping {
 public:
  /// A top-level column of the file that the result is made from.
  struct StoredColumn {
    /// Its place in the file's schema.
    int index = 0;
    /// As the table wants it. A struct field that this lacks need not be read.
    TypePtr wanted;
  };

  /// `file_schema` is in plain types.
  static Result<FileMapping> Make(const FileRequest& request, const arrow::Schema& file_schema);

  /// In the file's names and types. Tests of constants and of what the file lacks are folded away.
  [[nodiscard]] const Filter& filter() const { return filter_; }
  [[nodiscard]] const std::vector<StoredColumn>& stored() const { return stored_; }

  /// The requested columns, given `rows` rows of each of stored(), in that order and in the file's
  /// types. Text and binary that come as views or dictionaries stay so.
  Result<BatchPtr> Assemble(const std::vector<ArrayPtr>& stored, int64_t rows,
                            arrow::MemoryPool* pool);

 private:
  struct Output {
    /// Into stored(). Absent for a constant.
    std::optional<size_t> source;
    std::optional<Value> constant;
    /// The constant as last repeated, since most batches are as long as the one before.
    ArrayPtr repeated;
  };

  SchemaPtr projection_;
  Filter filter_;
  std::vector<StoredColumn> stored_;
  std::vector<Output> outputs_;
};

/// The parts of `range` that `request` asks for, ascending and not empty.
std::vector<RowRange> RequestedRows(const FileRequest& request, RowRange range);

}  // namespace scantoken
