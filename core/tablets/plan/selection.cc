#include "core/tablets/plan/selection.h"

#include <arrow/type.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "core/tablets/read/data_file.h"

namespace scantoken::tablets {
namespace {

/// Where the live rows of one file lie among its keys.
struct Profile {
  const DataFile* file;
  KeySamples samples;
  RowSet deleted;

  static Result<Profile> Load(const Context& context, const Snapshot& snapshot,
                              const DataFile& file) {
    STK_TRY(context.cancel.Check());
    STK_ASSIGN(KeySamples samples, snapshot.LoadSamples(context, file));
    STK_ASSIGN(RowSet deleted, snapshot.LoadDeletions(context, file));
    return Profile{&file, std::move(samples), std::move(deleted)};
  }

  [[nodiscard]] int64_t LiveRows(RowRange range) const {
    return range.size() <= 0 ? 0 : range.size() - deleted.CountIn(range);
  }
  [[nodiscard]] int64_t MostRowsIn(const KeyRange& keys) const {
    return LiveRows(RowsAround(samples, file->rows, keys));
  }
};

/// A key to cut at, with the live rows of its file that are counted just below and above it.
struct Mark {
  std::string_view key;
  double below = 0;
  double above = 0;
};

/// The rows between two samples are shared evenly between them, so that the errors of
/// overlapping files tend to cancel.
void AddMarks(const Profile& profile, const KeyRange& keys, std::vector<Mark>* marks) {
  const KeySamples& samples = profile.samples;
  const auto step = static_cast<double>(samples.step);
  const auto rows_from = [&](size_t sample) {
    const int64_t begin = static_cast<int64_t>(sample) * samples.step;
    return static_cast<double>(
        profile.LiveRows({begin, std::min(begin + samples.step, profile.file->rows)}));
  };
  size_t sample = samples.keys.LowerBound(keys.lower);
  double before = sample == 0 ? 0 : rows_from(sample - 1);
  for (; sample < samples.keys.size() && keys.Contains(samples.keys[sample]); ++sample) {
    const double after = rows_from(sample);
    const bool is_last = sample + 1 == samples.keys.size();
    marks->push_back({samples.keys[sample], before * (step - 1) / (2 * step),
                      is_last ? after : after * (step + 1) / (2 * step)});
    before = after;
  }
}

/// The marks nearest to each of `count - 1` evenly spaced ranks, none with nothing on one side.
std::vector<std::string> ChooseCuts(std::vector<Mark> marks, int64_t count) {
  std::sort(marks.begin(), marks.end(), [](const Mark& a, const Mark& b) {
    return std::tie(a.key, a.below, a.above) < std::tie(b.key, b.below, b.above);
  });
  std::vector<double> ranks;
  double total = 0;
  for (const Mark& mark : marks) {
    ranks.push_back(total + mark.below);
    total += mark.below + mark.above;
  }
  count = std::min(count, std::ssize(marks));
  std::vector<std::string> cuts;
  size_t last = 0;
  double last_rank = 0;
  for (int64_t part = 1; part < count; ++part) {
    const double target = total * static_cast<double>(part) / static_cast<double>(count);
    size_t at = std::lower_bound(ranks.begin(), ranks.end(), target) - ranks.begin();
    if (at == ranks.size() || (at > 0 && target - ranks[at - 1] < ranks[at] - target)) --at;
    if (ranks[at] <= last_rank || ranks[at] >= total || marks[at].key <= marks[last].key) continue;
    cuts.emplace_back(marks[at].key);
    last = at;
    last_rank = ranks[at];
  }
  return cuts;
}

/// The decoded bytes of the projected columns in one row of `file`.
double RowBytes(const ReadRequest& request, const DataFile& file) {
  int64_t bytes = 0;
  int64_t unsummarized = 0;
  for (const auto& field : request.spec.projection->fields()) {
    const uint32_t id = request.ids.at(field->name());
    if (const ColumnSummary* summary = file.FindColumn(id)) {
      bytes += summary->decoded_bytes;
    } else if (id <= file.last_column_id) {
      ++unsummarized;
    }
  }
  if (unsummarized > 0) bytes += file.decoded_bytes / file.last_column_id * unsummarized;
  return static_cast<double>(bytes) / static_cast<double>(file.rows);
}

void AddRows(int64_t rows, double row_bytes, Estimate* estimate) {
  estimate->rows += rows;
  estimate->bytes += std::llround(row_bytes * static_cast<double>(rows));
}

}  // namespace

Estimate WithinLimit(Estimate estimate, const ReadSettings& settings) {
  if (!settings.limit || *settings.limit >= estimate.rows) return estimate;
  return {*settings.limit,
          static_cast<int64_t>(Int128{estimate.bytes} * *settings.limit / estimate.rows)};
}

Result<Selection> Selection::Make(const Context& context, SnapshotPtr snapshot, ReadRequest request,
                                  const KeySpace& space, std::span<Tablet> tablets) {
  Selection selection{std::move(snapshot), std::move(request)};
  const KeyRange keys = selection.request.keys.Intersect(selection.request.filter_keys);
  std::multimap<std::string, SelectedFile> by_key;
  for (Tablet& tablet : tablets) {
    for (DataFile& file : tablet.files) {
      const KeyRange held = KeyRange::Closed(file.min_key, file.max_key);
      int64_t rows = selection.request.MayMatch(file) && space.HasKeys(held) ? file.live_rows() : 0;
      if (rows > 0 && !keys.Covers(held)) {
        STK_ASSIGN(const Profile profile, Profile::Load(context, *selection.snapshot, file));
        rows = profile.MostRowsIn(keys);
      }
      if (rows > 0) {
        const auto entry = by_key.emplace(file.min_key, SelectedFile{tablet.nodes, {}, rows});
        entry->second.file = std::move(file);
      } else {
        ++selection.files_skipped;
      }
    }
  }
  for (auto& [key, file] : by_key) selection.files.push_back(std::move(file));
  return selection;
}

Estimate Selection::Estimated() const {
  Estimate estimate;
  for (const SelectedFile& each : files)
    AddRows(each.rows, RowBytes(request, each.file), &estimate);
  return estimate;
}

int64_t Selection::StoredBytes() const {
  int64_t bytes = 0;
  for (const SelectedFile& each : files) {
    bytes += static_cast<int64_t>(Int128{each.file.size} * each.rows / each.file.rows);
  }
  return bytes;
}

Result<std::vector<Slice>> Selection::Cut(const Context& context, int64_t count) const {
  if (count < 2) return std::vector<Slice>{{request.keys, Estimated()}};
  const KeyRange keys = request.keys.Intersect(request.filter_keys);
  std::vector<Profile> profiles;
  for (const SelectedFile& each : files) {
    STK_ASSIGN(Profile profile, Profile::Load(context, *snapshot, each.file));
    profiles.push_back(std::move(profile));
  }
  std::vector<Mark> marks;
  for (const Profile& profile : profiles) AddMarks(profile, keys, &marks);

  // The outer slices keep the outer bounds: the table may have grown by the time they are read.
  std::vector<Slice> slices{{request.keys}};
  for (const std::string& cut : ChooseCuts(std::move(marks), count)) {
    slices.back().keys.upper = cut;
    slices.push_back({{cut, request.keys.upper}});
  }
  for (const Profile& profile : profiles) {
    const double row_bytes = RowBytes(request, *profile.file);
    auto slice = std::partition_point(slices.begin(), slices.end() - 1, [&](const Slice& each) {
      return each.keys.upper <= profile.file->min_key;
    });
    for (; slice != slices.end() && slice->keys.lower <= profile.file->max_key; ++slice) {
      AddRows(profile.MostRowsIn(slice->keys.Intersect(keys)), row_bytes, &slice->estimate);
    }
  }
  return slices;
}

}  // namespace scantoken::tablets
