#include "cli/output/grid.h"

#include <algorithm>

#include "cli/text.h"

namespace scantoken::cli {

Grid::Grid(Row headings, std::vector<bool> numeric)
    : headings_(std::move(headings)), numeric_(std::move(numeric)) {}

std::string Grid::Take() {
  std::string text;
  if (widths_.empty() && !headings_.empty()) {
    Row rules;
    for (size_t i = 0; i < headings_.size(); ++i) {
      size_t width = DisplayWidth(headings_[i]);
      for (const Row& row : rows_) width = std::max(width, DisplayWidth(row[i]));
      widths_.push_back(width);
      rules.emplace_back(width, '-');
    }
    text = Line(headings_) + Line(rules);
  }
  for (const Row& row : rows_) text += Line(row);
  rows_.clear();
  return text;
}

std::string Grid::Line(const Row& row) const {
  std::string line;
  for (size_t i = 0; i < row.size(); ++i) {
    const size_t padding = widths_[i] - std::min(widths_[i], DisplayWidth(row[i]));
    if (numeric_[i]) line.append(padding, ' ');
    line += row[i];
    if (i + 1 < row.size()) line.append((numeric_[i] ? 0 : padding) + 2, ' ');
  }
  return line + "\n";
}

}  // namespace scantoken::cli
