#include "core/columnar/parquet/row_filter.h"

#include <algorithm>
#include <cstring>

namespace scantoken::pq {

size_t RemoveRows(Selection rows, Selection unwanted, uint32_t* out) {
  size_t kept = 0;
  size_t i = 0;
  for (size_t next = 0; i < rows.size() && next < unwanted.size(); ++i) {
    const uint32_t row = rows[i];
    const bool removed = row == unwanted[next];
    out[kept] = row;
    kept += !removed;
    next += removed;
  }
  std::memmove(out + kept, rows.data() + i, (rows.size() - i) * sizeof(uint32_t));
  return kept + rows.size() - i;
}

Result<RowFilter::Node> RowFilter::Build(const Filter& filter) {
  Node node{.kind = filter.kind()};
  if (node.kind == Filter::Kind::kPredicate) {
    node.column = &columns_->Tested(filter.predicate().column.path);
    node.cost = node.column->reader->cost();
    STK_ASSIGN(node.test, columns_->TestOf(filter));
  }
  for (const Filter& child : filter.children()) {
    STK_ASSIGN(node.children.emplace_back(), Build(child));
    node.cost += node.children.back().cost;
  }
  return node;
}

Status RowFilter::Reset(const Filter& filter) {
  STK_ASSIGN(root_, Build(filter));
  tested_.clear();
  for (const Column& column : filter.Columns()) {
    tested_.push_back(&columns_->Tested(column.path));
    tested_.back()->reader->ExpectDenseReads();
  }
  return Status::OK();
}

Result<int64_t> RowFilter::Seek(int64_t row) {
  int64_t shared = INT64_MAX;
  for (const NamedColumn* column : tested_) {
    STK_ASSIGN(const int64_t reach, column->Named(column->reader->Seek(row)));
    shared = std::min(shared, reach);
  }
  return shared;
}

void RowFilter::Reorder(Node& node) {
  const auto worth = [needs_all = node.kind == Filter::Kind::kAnd](const Node& child) {
    const double passing = child.rows_passed / child.rows_seen;
    return (needs_all ? 1 - passing : passing) / child.cost;
  };
  const auto is_better = [&](const Node& a, const Node& b) { return worth(a) > worth(b); };
  if (!std::is_sorted(node.children.begin(), node.children.end(), is_better)) {
    std::sort(node.children.begin(), node.children.end(), is_better);
  }
}

Result<size_t> RowFilter::Keep(Node& node, size_t depth, RowRange step, Selection rows,
                               uint32_t* out) {
  Reorder(node);
  STK_ASSIGN(const size_t kept, node.test ? node.column->Named(node.test->Keep(step, rows, out))
                                : node.kind == Filter::Kind::kAnd
                                    ? KeepAll(node, depth, step, rows, out)
                                    : KeepAny(node, depth, step, rows, out));
  node.rows_seen += static_cast<double>(rows.size());
  node.rows_passed += static_cast<double>(kept);
  return kept;
}

Result<size_t> RowFilter::KeepAll(Node& node, size_t depth, RowRange step, Selection rows,
                                  uint32_t* out) {
  for (Node& child : node.children) {
    STK_ASSIGN(const size_t kept, Keep(child, depth, step, rows, out));
    if (kept == 0) return 0;
    rows = {out, kept};
  }
  return rows.size();
}

Result<size_t> RowFilter::KeepAny(Node& node, size_t depth, RowRange step, Selection rows,
                                  uint32_t* out) {
  if (depth == scratch_.size()) scratch_.push_back(std::make_unique<Scratch>());
  Scratch& scratch = *scratch_[depth];
  Selection undecided = rows;
  for (Node& child : node.children) {
    STK_ASSIGN(const size_t passing, Keep(child, depth + 1, step, undecided, scratch.passing.at));
    if (passing == 0) continue;
    undecided = {scratch.undecided.at,
                 RemoveRows(undecided, {scratch.passing.at, passing}, scratch.undecided.at)};
    if (undecided.empty()) break;
  }
  return undecided.size() == rows.size() ? 0 : RemoveRows(rows, undecided, out);
}

}  // namespace scantoken::pq
