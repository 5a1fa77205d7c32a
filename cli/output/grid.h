#pragma once

#include <string>
#include <vector>

namespace scantoken::cli {

/// Lines up printable cells under their headings.
class Grid {
 public:
  using Row = std::vector<std::string>;

  /// `numeric` says which columns are set flush right.
  Grid(Row headings, std::vector<bool> numeric);

  void Add(Row row) { rows_.push_back(std::move(row)); }
  [[nodiscard]] size_t waiting_rows() const { return rows_.size(); }
  /// The rows added since the last call. The first call fixes the widths and gives the headings.
  std::string Take();

 private:
  [[nodiscard]] std::string Line(const Row& row) const;

  Row headings_;
  std::vector<bool> numeric_;
  std::vector<Row> rows_;
  std::vector<size_t> widths_;
};

}  // namespace scantoken::cli
