#include "core/tablets/write/key_finder.h"

#include <arrow/record_batch.h>

#include <algorithm>

namespace scantoken::tablets {
namespace {

void AddRange(RowRange range, std::vector<RowRange>* ranges) {
  if (!ranges->empty() && ranges->back().end >= range.begin) {
    ranges->back().end = range.end;
  } else {
    ranges->push_back(range);
  }
}

}  // namespace

Result<const KeyFinder::Index*> KeyFinder::IndexOf(size_t file) {
  if (const auto found = indexes_.find(file); found != indexes_.end()) return &found->second;
  Index index;
  STK_ASSIGN(index.samples, shelf_.snapshot->LoadSamples(shelf_.context, files_[file]));
  STK_ASSIGN(index.deleted, shelf_.snapshot->LoadDeletions(shelf_.context, files_[file]));
  return &indexes_.emplace(file, std::move(index)).first->second;
}

Result<Hits> KeyFinder::Search(size_t file, const KeyList& keys, size_t begin, size_t end) {
  STK_ASSIGN(const Index* index, IndexOf(file));
  const auto& [step, samples] = index->samples;
  Hits hits{file};
  const auto add = [&](size_t key, int64_t row) {
    hits.keys.push_back(static_cast<uint32_t>(key));
    hits.rows.push_back(static_cast<uint32_t>(row));
  };
  std::vector<RowRange> ranges;
  for (size_t key = begin, sample = 0; key < end; ++key) {
    sample = samples.LowerBound(keys[key], sample);
    const int64_t row = static_cast<int64_t>(sample) * step;
    const bool is_sampled = sample < samples.size() && samples[sample] == keys[key];
    if (step == 1) {
      if (is_sampled && !index->deleted.Contains(row)) add(key, row);
    } else if (is_sampled) {
      AddRange({row, row + 1}, &ranges);
    } else if (sample > 0) {
      AddRange({row - step, std::min(row, files_[file].rows)}, &ranges);
    }
  }
  if (ranges.empty()) return hits;

  FileRead read = shelf_.Reading(files_[file], {});
  read.rows = std::move(ranges);
  STK_ASSIGN(const auto stored, OpenKeyedFile(shelf_.context, std::move(read)));
  size_t key = begin;
  STK_TRY(ForEachBatch(*stored, [&](const KeyedBatch& batch) {
    for (size_t row = 0; key < end; ++key) {
      row = batch.keys.LowerBound(keys[key], row);
      if (row == batch.keys.size()) break;
      if (batch.keys[row] == keys[key]) add(key, batch.RowNumber(static_cast<int64_t>(row)));
    }
    return Status::OK();
  }));
  return hits;
}

Result<std::vector<Hits>> KeyFinder::Find(const KeyList& keys) {
  std::vector<Hits> all;
  for (size_t i = 0; i < files_.size(); ++i) {
    const size_t begin = keys.LowerBound(files_[i].min_key);
    const size_t end = keys.LowerBound(KeyAfter(files_[i].max_key), begin);
    if (begin == end || files_[i].live_rows() == 0) {
      indexes_.erase(i);
      continue;
    }
    STK_ASSIGN(Hits hits, Search(i, keys, begin, end));
    if (!hits.keys.empty()) all.push_back(std::move(hits));
  }
  return all;
}

Result<std::vector<BatchPtr>> KeyFinder::Fetch(const Hits& hits,
                                               std::span<const uint32_t> columns) const {
  FileRead read = shelf_.Reading(files_[hits.file], columns);
  read.rows.emplace();
  for (const uint32_t row : hits.rows) AddRange({row, int64_t{row} + 1}, &*read.rows);
  STK_ASSIGN(const auto reader, OpenDataFile(shelf_.context, std::move(read)));
  std::vector<BatchPtr> batches;
  STK_TRY(ForEachBatch(*reader, [&](const FileBatch& batch) {
    batches.push_back(batch.rows);
    return Status::OK();
  }));
  return batches;
}

}  // namespace scantoken::tablets
