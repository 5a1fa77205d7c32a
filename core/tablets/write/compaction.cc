#include "core/tablets/write/compaction.h"

#include <algorithm>
#include <map>

namespace scantoken::tablets {
namespace {

constexpr int64_t kSmallestTierRows = 512;
constexpr int64_t kTierRatio = 8;
/// Wide rows count as several.
constexpr int64_t kBytesPerRow = 256;

int TierOf(const Run& run) {
  int64_t weight = 0;
  for (const DataFile& file : run) {
    weight += file.live_rows() * (1 + (file.decoded_bytes / file.rows / kBytesPerRow));
  }
  int tier = 0;
  for (; weight >= kSmallestTierRows; weight /= kTierRatio) ++tier;
  return tier;
}

bool IsLarge(const DataFile& file) {
  return file.LiveBytes() >= kFileBytes / 4 || file.live_rows() >= kFileRows / 4;
}

/// Merges `files` into one run. One that overlaps no other and for which `is_sound` holds is kept
/// as it is, unless it is small and has a neighbour to join.
template <typename IsSound>
Result<Run> MergeIntoRun(const Shelf& shelf, std::vector<DataFile> files, IsSound is_sound) {
  std::sort(files.begin(), files.end(),
            [](const DataFile& a, const DataFile& b) { return a.min_key < b.min_key; });
  const std::vector<uint32_t> columns = AllColumns(shelf.snapshot->definition());
  Run run;
  const auto rewrite = [&](std::span<const DataFile> group) -> Status {
    Run written(group.begin(), group.end());
    if (group.size() > 1 || (group.size() == 1 && !is_sound(group[0]))) {
      STK_ASSIGN(written, shelf.Write(*shelf.Merged(group, columns), columns));
    }
    run.insert(run.end(), written.begin(), written.end());
    return Status::OK();
  };
  size_t begin = 0;
  std::string_view greatest;
  for (size_t i = 0; i < files.size(); ++i) {
    const DataFile& file = files[i];
    const bool is_alone = (i == 0 || greatest < file.min_key) &&
                          (i + 1 == files.size() || file.max_key < files[i + 1].min_key);
    greatest = std::max<std::string_view>(greatest, file.max_key);
    if (!is_alone || !IsLarge(file) || !is_sound(file)) continue;
    STK_TRY(rewrite(std::span(files).subspan(begin, i - begin)));
    run.push_back(file);
    begin = i + 1;
  }
  STK_TRY(rewrite(std::span(files).subspan(begin)));
  return run;
}

}  // namespace

void AppendRun(Run run, std::vector<DataFile>* files) {
  uint32_t number = 0;
  for (const DataFile& file : *files) number = std::max(number, file.run + 1);
  for (DataFile& file : run) {
    file.run = number;
    files->push_back(std::move(file));
  }
}

Result<std::vector<DataFile>> CompactTiers(const Shelf& shelf, std::vector<DataFile> files) {
  std::map<uint32_t, Run> by_number;
  for (DataFile& file : files) by_number[file.run].push_back(std::move(file));
  std::multimap<int, Run> by_tier;
  for (auto& [number, run] : by_number) {
    const int tier = TierOf(run);
    by_tier.emplace(tier, std::move(run));
  }
  for (auto first = by_tier.begin(); first != by_tier.end();) {
    const auto end = by_tier.upper_bound(first->first);
    if (static_cast<size_t>(std::distance(first, end)) < kRunsInTier) {
      first = end;
      continue;
    }
    std::vector<DataFile> inputs;
    for (auto each = first; each != end; each = by_tier.erase(each)) {
      inputs.insert(inputs.end(), each->second.begin(), each->second.end());
    }
    STK_ASSIGN(Run merged, MergeIntoRun(shelf, std::move(inputs), [](const DataFile& file) {
                 return file.deleted_rows < file.live_rows();
               }));
    const int tier = TierOf(merged);
    by_tier.emplace(tier, std::move(merged));
    first = by_tier.begin();
  }
  files.clear();
  for (auto run = by_tier.rbegin(); run != by_tier.rend(); ++run) {
    AppendRun(std::move(run->second), &files);
  }
  return files;
}

Result<Run> CompactFully(const Shelf& shelf, std::vector<DataFile> files) {
  const std::vector<uint32_t> columns = AllColumns(shelf.snapshot->definition());
  const auto is_clean = [&](const DataFile& file) {
    return file.deleted_rows == 0 &&
           std::all_of(file.columns.begin(), file.columns.end(), [&](const ColumnSummary& column) {
             return std::binary_search(columns.begin(), columns.end(), column.id);
           });
  };
  STK_ASSIGN(Run run, MergeIntoRun(shelf, std::move(files), is_clean));
  for (DataFile& file : run) file.run = 0;
  return run;
}

}  // namespace scantoken::tablets
