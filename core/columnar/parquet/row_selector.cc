#include "core/columnar/parquet/row_selector.h"

#include <algorithm>

namespace scantoken::pq {

RowSelector::RowSelector(ReadState* state, ColumnSet* columns, const FileRequest* request,
                         const Filter* filter)
    : state_(*state),
      columns_(*columns),
      request_(*request),
      filter_(*filter),
      row_filter_(columns) {
  if (!request->rows || request->rows->empty()) return;
  const std::vector<RowGroup>& groups = state->footer->groups;
  const int64_t first_row = request->rows->front().begin;
  next_group_ =
      std::partition_point(groups.begin(), groups.end(),
                           [&](const RowGroup& each) { return each.rows.end <= first_row; }) -
      groups.begin();
}

Result<bool> RowSelector::OpenGroup(const RowGroup& group) {
  plan_ = {&group, RequestedRows(request_, group.rows)};
  if (plan_.candidates.empty()) return false;
  const Filter filter = PruneByStatistics(*state_.footer, group, filter_);
  if (filter.is_false()) {
    ++state_.counters->row_groups_skipped_by_statistics;
    return false;
  }
  STK_TRY(columns_.Open(plan_, filter));
  STK_ASSIGN(pruned_, PruneGroup(state_, columns_, plan_, filter));
  if (pruned_.segments.empty()) return false;
  ++state_.counters->row_groups_read;
  if (pruned_.filter.is_true()) {
    for (const NamedColumn* column : columns_.outputs()) column->reader->ExpectDenseReads();
  } else {
    STK_TRY(row_filter_.Reset(pruned_.filter));
  }
  return true;
}

Result<bool> RowSelector::NextGroup() {
  const std::vector<RowGroup>& groups = state_.footer->groups;
  for (;;) {
    columns_.Close();
    pruned_ = {};
    segment_ = 0;
    if (next_group_ == groups.size()) {
      step_.end = state_.footer->row_count;
      return false;
    }
    const RowGroup& group = groups[next_group_++];
    step_.end = group.rows.begin;
    STK_TRY(state_.context.cancel.Check());
    STK_ASSIGN(const bool survives, OpenGroup(group));
    if (survives) return true;
  }
}

void RowSelector::RemoveDeleted() {
  deleted_.clear();
  request_.deleted_rows(step_, &deleted_);
  if (deleted_.empty()) return;
  state_.counters->rows_deleted += std::ssize(deleted_);
  uint32_t* unwanted = state_.indices.at;
  for (size_t i = 0; i < deleted_.size(); ++i) unwanted[i] = deleted_[i] - step_.begin;
  rows_ = {selected_.at, RemoveRows(rows_, {unwanted, deleted_.size()}, selected_.at)};
}

Result<bool> RowSelector::NextStep() {
  const std::vector<Segment>& segments = pruned_.segments;
  if (segment_ < segments.size() && step_.end >= segments[segment_].rows.end) ++segment_;
  if (segment_ == segments.size()) return false;
  STK_TRY(state_.context.cancel.Check());
  const Segment& segment = segments[segment_];
  const int64_t begin = std::max(step_.end, segment.rows.begin);
  int64_t end = std::min(begin + kStepRows, segment.rows.end);
  proved_ = segment.proved || pruned_.filter.is_true();
  if (!proved_) {
    STK_ASSIGN(const int64_t reach, row_filter_.Seek(begin));
    end = std::min(end, reach);
  }
  step_ = {begin, end};
  rows_ = AllRows(step_.size());
  if (request_.deleted_rows) RemoveDeleted();
  if (proved_ || rows_.empty()) return true;
  state_.counters->rows_scanned += step_.size();
  STK_ASSIGN(const size_t kept, row_filter_.Keep(step_, rows_, selected_.at));
  rows_ = {selected_.at, kept};
  return true;
}

int64_t RowSelector::ExpectedRows() const {
  const int64_t later = pruned_.segments[segment_].rows.end - step_.end;
  const int64_t now = std::ssize(rows_);
  return now + (proved_ ? later : std::min<int64_t>(later, 1 << 30) * now / step_.size());
}

}  // namespace scantoken::pq
