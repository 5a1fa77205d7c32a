#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/columnar/parquet/column_set.h"

namespace scantoken::pq {

/// Evaluates a filter a step at a time. Each test sees only the rows that are still undecided, and
/// tests are reordered so that those which decide the most rows for their cost come first.
class RowFilter {
 public:
  explicit RowFilter(ColumnSet* columns) : columns_(columns) {}

  /// For each row group, once its columns are open. `filter` is neither TRUE nor FALSE.
  Status Reset(const Filter& filter);
  /// Moves the tested columns to `row`, and gives the reach that they share.
  Result<int64_t> Seek(int64_t row);
  /// As ColumnTest::Keep.
  Result<size_t> Keep(RowRange step, Selection rows, uint32_t* out) {
    return Keep(root_, 0, step, rows, out);
  }

 private:
  struct Node {
    Filter::Kind kind = Filter::Kind::kPredicate;
    const NamedColumn* column = nullptr;
    ColumnTest* test = nullptr;
    std::vector<Node> children;
    double cost = 0;
    /// They start out as if half of some rows had passed.
    double rows_seen = 2;
    double rows_passed = 1;
  };
  struct Scratch {
    StepArray undecided;
    StepArray passing;
  };

  Result<Node> Build(const Filter& filter);
  static void Reorder(Node& node);
  Result<size_t> Keep(Node& node, size_t depth, RowRange step, Selection rows, uint32_t* out);
  Result<size_t> KeepAll(Node& node, size_t depth, RowRange step, Selection rows, uint32_t* out);
  Result<size_t> KeepAny(Node& node, size_t depth, RowRange step, Selection rows, uint32_t* out);

  ColumnSet* columns_;
  Node root_;
  std::vector<const NamedColumn*> tested_;
  /// One for each depth of OR.
  std::vector<std::unique_ptr<Scratch>> scratch_;
};

/// Writes those of `rows` that are not among `unwanted`, a part of them, to `out`, which may be the
/// same memory as `rows`. Gives their count.
size_t RemoveRows(Selection rows, Selection unwanted, uint32_t* out);

}  // namespace scantoken::pq
