#include "core/tablets/write/tablet_edit.h"

#include <arrow/record_batch.h>

#include <algorithm>

#include "core/tablets/write/compaction.h"
#include "core/tablets/write/file_writer.h"
#include "core/tablets/write/fill.h"
#include "core/tablets/write/unique_keys.h"

namespace scantoken::tablets {
namespace {

constexpr size_t kMostRunsMerged = 16;
/// Each batch of keys opens the files that it may hit, so batches are large.
constexpr int64_t kLookupRows = 128 << 10;
constexpr int64_t kLookupBytes = 32 << 20;

bool Overlap(const DataFile& a, const DataFile& b) {
  return a.min_key <= b.max_key && b.min_key <= a.max_key;
}

Run Flatten(std::span<const Run> runs) {
  Run files;
  for (const Run& run : runs) files.insert(files.end(), run.begin(), run.end());
  return files;
}

/// All the files of `runs` as one run, unless some overlap.
std::optional<Run> JoinDisjoint(std::span<const Run> runs) {
  Run files = Flatten(runs);
  std::sort(files.begin(), files.end(),
            [](const DataFile& a, const DataFile& b) { return a.min_key < b.min_key; });
  if (std::adjacent_find(files.begin(), files.end(), Overlap) != files.end()) return {};
  return files;
}

/// As many keys as keep a batch of whole rows, old or new, near kLookupBytes.
int64_t LookupRows(std::span<const DataFile> files, const DataFile& staged) {
  int64_t widest = staged.decoded_bytes / staged.rows;
  for (const DataFile& file : files) widest = std::max(widest, file.decoded_bytes / file.rows);
  return std::clamp<int64_t>(kLookupBytes / (widest + 1), 1, kLookupRows);
}

}  // namespace

TabletEdit::TabletEdit(const Context& context, SnapshotPtr head, Workspace& workspace,
                       Tablet tablet)
    : shelf_{context, std::move(head), workspace, tablet.nodes},
      before_(std::move(tablet)),
      files_(before_.files),
      first_added_(files_.size()),
      change_{before_.partition, before_.nodes} {}

void TabletEdit::Clear() {
  change_.removed = std::exchange(files_, {});
  first_added_ = 0;
  is_cleared_ = true;
}

Result<std::vector<Run>> TabletEdit::Combine(const Action& action, std::vector<Run> runs) const {
  if (std::optional<Run> joined = JoinDisjoint(runs)) return std::vector<Run>{*std::move(joined)};
  while (runs.size() >= kRunsInTier) {
    std::vector<Run> merged;
    for (size_t begin = 0; begin < runs.size(); begin += kMostRunsMerged) {
      const auto group =
          std::span(runs).subspan(begin, std::min(kMostRunsMerged, runs.size() - begin));
      std::optional<Run> run = JoinDisjoint(group);
      if (!run) {
        const auto rows =
            UniqueKeys(shelf_.Merged(Flatten(group), action.columns), action.mode,
                       shelf_.snapshot->partitioner().key_codec(), shelf_.context.pool());
        STK_ASSIGN(run, shelf_.Write(*rows, action.columns));
      }
      merged.push_back(*std::move(run));
    }
    runs = std::move(merged);
  }
  return runs;
}

Status TabletEdit::Apply(const Action& action, std::vector<Run> runs) {
  has_deletes_ |= action.mode == WriteMode::kDelete;
  STK_ASSIGN(runs, Combine(action, std::move(runs)));
  for (Run& run : runs) {
    STK_TRY(CompactAdded());
    STK_TRY(ApplyRun(action, std::move(run)));
  }
  return Status::OK();
}

Status TabletEdit::CompactAdded() {
  std::vector<DataFile> added;
  for (size_t i = first_added_; i < files_.size(); ++i) {
    if (files_[i].live_rows() > 0) added.push_back(std::move(files_[i]));
  }
  files_.resize(first_added_);
  STK_ASSIGN(added, CompactTiers(shelf_, std::move(added)));
  uint32_t first_run = 0;
  for (const DataFile& file : files_) first_run = std::max(first_run, file.run + 1);
  for (DataFile& file : added) {
    file.run += first_run;
    files_.push_back(std::move(file));
  }
  return Status::OK();
}

Status TabletEdit::CheckHits(WriteMode mode, const KeyList& keys,
                             const std::vector<Hits>& hits) const {
  const KeyCodec& codec = shelf_.snapshot->partitioner().key_codec();
  if (mode == WriteMode::kInsert && !hits.empty()) {
    const std::string_view key = keys[hits[0].keys[0]];
    if (hits[0].file >= first_added_) return KeyGivenTwice(codec, key);
    return Error(Code::kAlreadyExists, "the key ", codec.ToText(key),
                 " is already in the table; upsert to replace its row");
  }
  if (mode != WriteMode::kUpdate) return Status::OK();
  const size_t miss = FirstMiss(hits, keys.size());
  if (miss == keys.size()) return Status::OK();
  return Error(Code::kNotFound, "the key ", codec.ToText(keys[miss]),
               " is not in the table; upsert to add its row");
}

Status TabletEdit::ApplyRun(const Action& action, Run run) {
  const WriteMode mode = action.mode;
  const Definition& definition = shelf_.snapshot->definition();
  const bool is_partial = (mode == WriteMode::kUpsert || mode == WriteMode::kUpdate) &&
                          action.columns.size() < definition.columns.size();
  KeyFinder finder(shelf_, files_);
  RunWriter whole_rows(shelf_, AllColumns(definition));
  std::map<size_t, RowSet> replaced;
  const auto resolve = [&](const KeyedBatch& batch) -> Status {
    STK_ASSIGN(const std::vector<Hits> hits, finder.Find(batch.keys));
    STK_TRY(CheckHits(mode, batch.keys, hits));
    for (const Hits& in_file : hits) {
      replaced[in_file.file] = replaced[in_file.file].Union(RowSet::Of(in_file.rows));
    }
    if (!is_partial) return Status::OK();
    STK_ASSIGN(const BatchPtr rows,
               FillOmittedColumns(shelf_, finder, batch, action.columns, hits));
    return whole_rows.Append(rows, batch.keys);
  };
  for (const DataFile& staged : run) {
    if (!is_partial && mode != WriteMode::kUpdate &&
        std::none_of(files_.begin(), files_.end(),
                     [&](const DataFile& file) { return Overlap(file, staged); })) {
      continue;
    }
    FileRead read = shelf_.Reading(staged, is_partial ? action.columns : std::vector<uint32_t>());
    read.request.spec.settings.batch_rows = is_partial ? LookupRows(files_, staged) : kLookupRows;
    read.request.spec.settings.batch_bytes = kLookupBytes;
    STK_ASSIGN(const auto rows, OpenKeyedFile(shelf_.context, std::move(read)));
    STK_TRY(ForEachBatch(*rows, resolve));
  }
  for (const auto& [file, rows] : replaced) STK_TRY(Remove(file, rows));
  if (is_partial) {
    STK_ASSIGN(run, whole_rows.Finish());
  }
  if (mode != WriteMode::kDelete) AppendRun(std::move(run), &files_);
  return Status::OK();
}

Status TabletEdit::Remove(size_t file, const RowSet& rows) {
  if (rows.empty()) return Status::OK();
  STK_ASSIGN(const RowSet deleted, shelf_.snapshot->LoadDeletions(shelf_.context, files_[file]));
  SetDeletions(deleted.Union(rows), &files_[file]);
  if (file < first_added_) removed_[file] = removed_[file].Union(rows);
  return Status::OK();
}

Status TabletEdit::DeleteWhere(const Filter& filter) {
  has_deletes_ = true;
  const ReadRequest request = ReadRequest::Of(shelf_.snapshot->definition(), {}, filter);
  for (size_t i = 0; i < files_.size(); ++i) {
    if (!request.MayMatch(files_[i])) continue;
    STK_ASSIGN(const auto reader,
               OpenDataFile(shelf_.context, {shelf_.snapshot, shelf_.nodes, files_[i], request}));
    std::vector<uint32_t> rows;
    STK_TRY(ForEachBatch(*reader, [&](const FileBatch& batch) {
      for (int64_t row = 0; row < batch.rows->num_rows(); ++row) {
        rows.push_back(static_cast<uint32_t>(batch.RowNumber(row)));
      }
      return Status::OK();
    }));
    STK_TRY(Remove(i, RowSet::Of(rows)));
  }
  return Status::OK();
}

Result<int64_t> TabletEdit::CountUpdated() const {
  int64_t updated = 0;
  if (is_cleared_ || change_.added.empty()) return updated;
  KeyFinder finder(shelf_, change_.added);
  for (const DataFile& file : change_.removed) {
    // Without deletes, a row is only ever removed by the one that replaces it.
    if (!has_deletes_) {
      updated += file.live_rows();
      continue;
    }
    STK_ASSIGN(const auto keys, OpenKeyedFile(shelf_.context, shelf_.Reading(file, {})));
    STK_TRY(ForEachBatch(*keys, [&](const KeyedBatch& batch) -> Status {
      STK_ASSIGN(const std::vector<Hits> hits, finder.Find(batch.keys));
      for (const Hits& in_file : hits) updated += std::ssize(in_file.keys);
      return Status::OK();
    }));
  }
  return updated;
}

Status TabletEdit::Finish() {
  for (const auto& [file, rows] : removed_) {
    DataFile& old_rows = change_.removed.emplace_back(files_[file]);
    SetDeletions(rows.Complement(old_rows.rows), &old_rows);
  }
  std::copy_if(files_.begin() + static_cast<ptrdiff_t>(first_added_), files_.end(),
               std::back_inserter(change_.added),
               [](const DataFile& file) { return file.live_rows() > 0; });
  if (change_.added.empty() && change_.removed.empty()) return Status::OK();
  STK_ASSIGN(updated_, CountUpdated());
  std::erase_if(files_, [](const DataFile& file) { return file.live_rows() == 0; });
  return CompactTiers(shelf_, std::move(files_)).Value(&files_);
}

void TabletEdit::Record(Draft& draft) && {
  if (change_.added.empty() && change_.removed.empty()) return;
  draft.RemoveTablet(before_);
  before_.files = std::move(files_);
  draft.AddTablet(std::move(before_));
  draft.AddChange(std::move(change_), updated_);
}

}  // namespace scantoken::tablets
