#pragma once

#include <chrono>
#include <vector>

#include "core/files/footers.h"
#include "core/files/partitions.h"

namespace scantoken::files {

/// What the caller said of a table on opening it.
struct TableOptions {
  const FileKind* kind = nullptr;
  /// The table's own URI, then its further paths.
  std::vector<Uri> roots;
  /// The caller's columns, in plain types; or null.
  SchemaPtr schema;
  bool first_schema_only = false;
  arrow::FieldVector partition_types;
  /// How long a stream waits for an unreadable file that does not change.
  std::chrono::microseconds settle_time = std::chrono::minutes(15);

  /// The caller finishes `options`.
  static Result<TableOptions> Read(const FileKind& kind, const Uri& uri, OptionReader& options,
                                   const SchemaPtr& schema);
  [[nodiscard]] const Uri& uri() const { return roots.front(); }
  /// NOT_FOUND, saying that there is nothing to take columns from.
  [[nodiscard]] Status NoDataFile() const;
};

struct TableSchema {
  /// All of them, partition columns included.
  SchemaPtr columns;
  Partitioning partitioning;

  /// The caller's columns if there are any, else the union of those in `footers`.
  static Result<TableSchema> Make(const TableOptions& options, Partitioning partitioning,
                                  const std::vector<FileFooter>& footers);
};

/// `schema` with nulls allowed at every depth, as files not yet seen may need.
SchemaPtr AllowNulls(const arrow::Schema& schema);

/// INVALID_ARGUMENT unless the file's columns can be read as `columns`.
Status CheckReadableAs(const FileFooter& footer, const std::vector<Column>& columns,
                       const Partitioning& partitioning);
std::vector<Column> ColumnsOf(const arrow::Schema& schema);

}  // namespace scantoken::files
