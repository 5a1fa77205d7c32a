#pragma once

#include <parquet/arrow/schema.h>
#include <parquet/metadata.h>
#include <parquet/properties.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/columnar/columnar_file.h"
#include "core/columnar/parquet/leaf.h"

namespace scantoken::pq {

/// A row group that has rows.
struct RowGroup {
  /// Among all of the file's, empty ones included.
  int index = 0;
  RowRange rows;
  std::unique_ptr<parquet::RowGroupMetaData> metadata;
};

/// How a file's columns map to Arrow's. Files with the same schema may share one.
struct MappedSchema {
  /// That of the file it was made for, which `manifest` points into.
  std::shared_ptr<parquet::FileMetaData> metadata;
  parquet::arrow::SchemaManifest manifest;
  SchemaPtr schema;
};

/// A file's parsed and checked footer.
struct Footer {
  std::shared_ptr<parquet::FileMetaData> metadata;
  std::shared_ptr<const MappedSchema> mapped;
  /// In plain types.
  SchemaPtr schema;
  std::vector<RowGroup> groups;
  int64_t row_count = 0;
  /// Where the footer begins, and so where pages and indexes must end.
  int64_t offset = 0;
  uint64_t hash = 0;

  static Result<std::string> ReadBytes(const Context& context, const InputFile& input,
                                       Counters* counters);
  /// Shares the mapping of `similar` if their schemas agree, since mapping costs more than parsing
  /// a small footer. May throw.
  static Result<std::shared_ptr<const Footer>> Parse(std::string_view bytes, int64_t file_size,
                                                     const Footer* similar = nullptr);

  /// The column at `path`, which the schema has, if the flat decoders can read it.
  [[nodiscard]] std::optional<Leaf> FindLeaf(const ColumnPath& path) const;
  /// Adds the leaf columns that top-level column `index` needs to be read as `wanted`.
  void AddLeaves(int index, const arrow::DataType& wanted, std::vector<int>* leaves) const;
  /// Adds the leaf columns that a test of `path` needs.
  void AddLeaves(const ColumnPath& path, std::vector<int>* leaves) const;
  /// Where a column chunk's pages are.
  Result<ByteRange> Locate(const parquet::ColumnChunkMetaData& chunk) const;
  /// Fails unless `range` lies between the file's magic number and its footer.
  Status CheckRange(ByteRange range) const;
};

/// For parsing `length` bytes: no list or string in them is longer, so damage cannot ask for much
/// memory.
parquet::ReaderProperties ThriftLimits(int64_t length);

/// How Arrow is to map and read columns, wherever it does.
parquet::ArrowReaderProperties ArrowProperties();

/// About how many bytes a chunk of `leaf`, or of any column without one, takes once decoded.
int64_t DecodedBytes(const parquet::ColumnChunkMetaData& chunk, const Leaf* leaf);

}  // namespace scantoken::pq
