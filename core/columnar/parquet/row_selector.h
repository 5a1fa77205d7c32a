#pragma once

#include <cstdint>
#include <vector>

#include "core/columnar/parquet/pruning.h"
#include "core/columnar/parquet/row_filter.h"

namespace scantoken::pq {

/// Finds the rows of a file that are asked for, live and passing: a row group at a time, and within
/// it a step at a time. Its functions may throw.
class RowSelector {
 public:
  /// All four must outlive the selector.
  RowSelector(ReadState* state, ColumnSet* columns, const FileRequest* request,
              const Filter* filter);

  /// Opens the columns on the next row group that survives pruning. False if there is none.
  Result<bool> NextGroup();
  /// Selects among the next rows of the group, perhaps none of them. False at its end.
  Result<bool> NextStep();

  /// What is left of the step's selection, counted from base().
  [[nodiscard]] Selection rows() const { return rows_; }
  [[nodiscard]] int64_t base() const { return step_.begin; }
  void Consume(size_t count) { rows_ = rows_.subspan(count); }

  /// Whether the step's rows were selected without decoding anything.
  [[nodiscard]] bool is_proved() const { return proved_; }
  /// A guess at how many rows, from those of rows() on, the group will yield in all.
  [[nodiscard]] int64_t ExpectedRows() const;
  /// No selected row that is yet to be consumed comes before this.
  [[nodiscard]] int64_t position() const { return rows_.empty() ? step_.end : base() + rows_[0]; }

 private:
  Result<bool> OpenGroup(const RowGroup& group);
  void RemoveDeleted();

  ReadState& state_;
  ColumnSet& columns_;
  const FileRequest& request_;
  const Filter& filter_;
  RowFilter row_filter_;

  size_t next_group_ = 0;
  GroupPlan plan_;
  Pruned pruned_;
  size_t segment_ = 0;

  RowRange step_;
  bool proved_ = false;
  Selection rows_;
  StepArray selected_;
  std::vector<int64_t> deleted_;
};

}  // namespace scantoken::pq
