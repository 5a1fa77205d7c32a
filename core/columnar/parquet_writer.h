#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <memory>
#include <vector>

#include "core/base/type_name.h"
#include "core/io/file_system.h"

namespace scantoken {

struct ParquetWriteOptions {
  /// Top-level columns that the rows ascend by, most significant first. The caller sorts.
  std::vector<int> sorted_by;
  /// Top-level columns that single values are looked up in. Each gets a bloom filter, unless it
  /// is the first sorted one, which the page index serves better.
  std::vector<int> lookup_columns;
  /// For a file that is read once, in order: cheap to write, with no dictionary, statistics or
  /// index, and in small row groups.
  bool temporary = false;
};

struct WrittenParquet {
  int64_t size = 0;
  /// The Checksum of the whole file.
  uint64_t checksum = 0;
  /// As ColumnarFile::footer_hash gives it.
  uint64_t footer_hash = 0;
  int64_t rows = 0;
};

/// Writes one standard Parquet file, holding at most one encoded row group in memory.
class ParquetWriter {
 public:
  /// `schema` has plain types, which read back unchanged. `file` must outlive the writer; the
  /// caller syncs and closes it after Finish.
  static Result<std::unique_ptr<ParquetWriter>> Open(OutputFile* file, SchemaPtr schema,
                                                     ParquetWriteOptions options,
                                                     arrow::MemoryPool* pool);
  /// Without Finish, the file is left incomplete.
  virtual ~ParquetWriter() = default;

  /// `batch` has the schema's types, and any number of rows. A failure repeats.
  virtual Status Append(const arrow::RecordBatch& batch) = 0;
  /// Roughly the size that the file would have if it ended now.
  [[nodiscard]] virtual int64_t estimated_size() const = 0;
  virtual Result<WrittenParquet> Finish() = 0;
};

}  // namespace scantoken
