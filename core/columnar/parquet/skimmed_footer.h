#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "core/columnar/columnar_file.h"

namespace parquet {
class EncodedStatistics;
}

namespace scantoken::pq {

/// A footer's bytes, and where in them each column chunk is: enough to prune the file, at a small
/// part of the cost of Arrow's parser.
class SkimmedFooter {
 public:
  /// A row group that has rows.
  struct Group {
    RowRange rows;
    /// Where each column's ColumnChunk begins.
    std::vector<uint32_t> chunks;
  };

  /// `shape` gets all that the footer says apart from its rows: schema, writer, column orders and
  /// notes. Footers of equal shape give their statistics the same meaning.
  SkimmedFooter(std::string bytes, std::string* shape);

  /// Whether nothing was unusual, for a schema of that many leaves. If something was, only bytes()
  /// may be used, and Arrow's parser has the last word.
  [[nodiscard]] bool IsSound(size_t leaf_count) const;

  [[nodiscard]] const std::string& bytes() const { return bytes_; }
  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }
  [[nodiscard]] int64_t row_count() const { return groups_.empty() ? 0 : groups_.back().rows.end; }

  /// False if the chunk is malformed or not of `physical_type`. The deprecated bounds are left out.
  bool ReadStatistics(const Group& group, int leaf, int physical_type,
                      parquet::EncodedStatistics* statistics) const;

 private:
  bool Skim(std::string* shape);

  std::string bytes_;
  std::vector<Group> groups_;
  bool is_well_formed_;
};

}  // namespace scantoken::pq
