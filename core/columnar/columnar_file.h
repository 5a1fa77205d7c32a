#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/filter/prune.h"
#include "core/source/counters.h"
#include "core/source/environment.h"
#include "core/source/scan_config.h"

namespace scantoken {

/// The rows of a file from `begin` up to but not including `end`.
struct RowRange {
  int64_t begin = 0;
  int64_t end = 0;
  [[nodiscard]] int64_t size() const { return end - begin; }
};

/// What to read from one file, in the table's names and types. The reader finds each column by its
/// exact name, widens it if the file's type is narrower, and gives nulls if the file lacks it.
struct FileRequest {
  /// Its `settings.limit` is ignored. Text may come back plain although another layout is set.
  ReadSpec spec;
  /// Top-level columns with one value (or null) in every row, whatever the file holds.
  std::map<std::string, std::optional<Value>> constants;
  /// Where the file knows a top-level column by another name: the table's name to the file's.
  std::map<std::string, std::string> stored_names;
  /// Ascending and disjoint. Absent means all.
  std::optional<std::vector<RowRange>> rows;
  /// If set, adds the deleted rows within a range to a list, ascending. They are never returned.
  std::function<void(RowRange, std::vector<int64_t>*)> deleted_rows;
};

/// Rows that passed, and where in the file they are.
struct FileBatch {
  BatchPtr rows;
  int64_t base = 0;
  /// Each row's distance from `base`. Empty if they are consecutive from `base` on.
  std::vector<uint32_t> offsets;

  [[nodiscard]] int64_t RowNumber(int64_t index) const {
    return base + (offsets.empty() ? index : offsets[index]);
  }
};

/// Reads one file in row order, applying the filter exactly, in memory that follows the batch and
/// page sizes. It heeds cancellation even while nothing passes.
class FileReader {
 public:
  virtual ~FileReader() = default;
  /// At least one row, or null `rows` at the end. `wanted` is as for Source::Next. Damage is
  /// CORRUPT and names the file.
  virtual Result<FileBatch> Next(int64_t wanted) = 0;
  /// Every passing row below this has been returned, and none from it on. True after a failure too.
  [[nodiscard]] virtual int64_t position() const = 0;
};

/// A row group or stripe as a request sees it.
struct RowGroupSurvey {
  RowRange rows;
  /// By constants and footer statistics alone.
  Verdict verdict = Verdict::kUnknown;
  /// Of the columns that the request reads.
  int64_t stored_bytes = 0;
  int64_t decoded_bytes = 0;
  /// Of all columns.
  int64_t total_stored_bytes = 0;
};

/// The parsed footer of one Parquet or ORC file. It holds no descriptor, so many can be kept.
/// Immutable, so threads may share it.
class ColumnarFile {
 public:
  virtual ~ColumnarFile() = default;
  /// In plain types: see PlainType.
  [[nodiscard]] virtual const SchemaPtr& schema() const = 0;
  [[nodiscard]] virtual int64_t row_count() const = 0;
  /// The Checksum of the footer's bytes.
  [[nodiscard]] virtual uint64_t footer_hash() const = 0;
  /// Every row group that has rows, in order. Does no I/O, and ignores `rows` and `deleted_rows`.
  virtual Result<std::vector<RowGroupSurvey>> Survey(const FileRequest& request) const = 0;
  /// `input` holds the bytes that this footer came from. The reader keeps what it needs alive,
  /// except `counters`.
  virtual Result<std::unique_ptr<FileReader>> Read(const Context& context,
                                                   std::shared_ptr<InputFile> input,
                                                   FileRequest request,
                                                   Counters* counters) const = 0;
};

/// A file format that ColumnarFile can stand for.
struct FileKind {
  std::string_view name;
  /// What such a file begins with.
  std::string_view magic;
  /// Reads the footer. A file that is damaged, cut short or of another kind is CORRUPT.
  Result<std::shared_ptr<const ColumnarFile>> (*open)(const Context& context,
                                                      const std::shared_ptr<InputFile>& input,
                                                      Counters* counters);
  /// Whether a read can begin inside a row group without decoding the rows before it.
  bool seeks_in_row_groups = false;
  /// Whether a file can hold times that the type in its own schema cannot.
  bool has_times_beyond_its_types = false;
};

const FileKind& ParquetKind();
const FileKind& OrcKind();

}  // namespace scantoken
