#include "core/tablets/write/staged_edits.h"

#include <algorithm>

#include "core/tablets/keys/spec.h"
#include "core/tablets/store/layout.h"

namespace scantoken::tablets {

StagedEdits::Work& StagedEdits::WorkFor(Tablet tablet) {
  std::string key = tablet.partition.StartKey();
  if (const auto found = work_.find(key); found != work_.end()) return found->second;
  TabletEdit edit(context_, attempt_.head, attempt_.workspace, std::move(tablet));
  return work_.emplace(std::move(key), Work{std::move(edit)}).first->second;
}

Status StagedEdits::Clear() {
  STK_ASSIGN(std::vector<Tablet> tablets, attempt_.head->Tablets(context_));
  for (Tablet& tablet : tablets) {
    if (!tablet.files.empty()) WorkFor(std::move(tablet)).edit.Clear();
  }
  return Status::OK();
}

Status StagedEdits::Add(Step step) {
  const std::vector<uint32_t> columns = AllColumns(attempt_.head->definition());
  const auto is_dropped = [&](uint32_t id) {
    return !std::binary_search(columns.begin(), columns.end(), id);
  };
  if (std::any_of(step.given_columns.begin(), step.given_columns.end(), is_dropped)) {
    return Error(Code::kStale, "a column of the staged rows was dropped; write them again");
  }
  std::erase_if(step.action.columns, is_dropped);
  for (Tablet& staged : step.tablets) STK_TRY(AddFiles(step.action, std::move(staged)));
  return Status::OK();
}

Status StagedEdits::AddFiles(const Action& action, Tablet staged) {
  STK_TRY(context_.cancel.Check());
  const Shelf from{context_, attempt_.head, attempt_.workspace, staged.nodes};
  const Partition& partition = staged.partition;
  if (const auto known = work_.find(partition.StartKey());
      known != work_.end() && known->second.edit.tablet().partition == partition) {
    return Hand(action, from, std::move(staged.files), known->second);
  }
  STK_ASSIGN(std::vector<Tablet> tablets,
             attempt_.head->Tablets(context_, partition.buckets, partition.range));
  std::erase_if(tablets, [&](const Tablet& now) { return now.partition.hash != partition.hash; });
  if (tablets.size() == 1 && tablets[0].partition.range.Covers(partition.range)) {
    return Hand(action, from, std::move(staged.files), WorkFor(std::move(tablets[0])));
  }

  std::vector<KeyRange> ranges;
  for (const Tablet& tablet : tablets) ranges.push_back(tablet.partition.range);
  std::vector<Run> runs(tablets.size());
  int64_t placed = 0;
  for (const DataFile& file : staged.files) {
    STK_ASSIGN(auto shares, from.Divide(file, ranges));
    for (size_t i = 0; i < shares.size(); ++i) {
      if (shares[i]) placed += runs[i].emplace_back(*std::move(shares[i])).live_rows();
    }
  }
  if (placed != staged.live_rows()) {
    return Error(Code::kStale, "the range ",
                 RangeToText(partition.range, attempt_.head->partitioner().range_codec()),
                 " was dropped or hashed anew after rows were staged for it; write them again");
  }
  for (size_t i = 0; i < tablets.size(); ++i) {
    if (runs[i].empty()) continue;
    STK_TRY(Hand(action, from, std::move(runs[i]), WorkFor(std::move(tablets[i]))));
  }
  return Status::OK();
}

Status StagedEdits::Hand(const Action& action, const Shelf& from, Run run, Work& work) const {
  const std::vector<Replica> replicas = attempt_.head->Replicas(work.edit.tablet().nodes);
  STK_TRY(CheckMounted(context_, *attempt_.head, replicas));
  // A file may become the table's without being read, so see at least that every copy is there.
  for (const Replica& replica : replicas) {
    for (const DataFile& file : run) {
      const Result<FileInfo> copy = context_.fs().Stat(replica.Locate(file));
      if (!IsNotFound(copy.status())) STK_TRY(copy);
      if (!copy.ok() || copy->size != file.size || from.nodes != work.edit.tablet().nodes) {
        STK_TRY(from.Copy(file, replica.folder));
      }
    }
  }
  if (work.series.empty() || work.series.back().action != action) work.series.push_back({action});
  work.series.back().runs.push_back(std::move(run));
  return Status::OK();
}

Status StagedEdits::Apply() {
  std::vector<Work*> all;
  for (auto& [key, work] : work_) all.push_back(&work);
  STK_TRY(ForEachTablet(context_, all.size(), [&](size_t i) {
    for (Series& series : all[i]->series) {
      STK_TRY(all[i]->edit.Apply(series.action, std::move(series.runs)));
    }
    return all[i]->edit.Finish();
  }));
  for (Work* work : all) std::move(work->edit).Record(attempt_.draft);
  return Status::OK();
}

}  // namespace scantoken::tablets
