#include "core/files/work.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/files/work_codec.h"

namespace scantoken::files {
namespace {

int64_t Share(int64_t amount, int64_t part, int64_t whole) {
  return static_cast<int64_t>(Int128{amount} * part / whole);
}

/// Damaged statistics may claim any size.
int64_t SaturatedSum(int64_t a, int64_t b) {
  return static_cast<int64_t>(std::min<Int128>(Int128{a} + b, INT64_MAX));
}

/// Even cuts, each moved to the nearest of `edges` if that is at most `slack` rows away.
std::vector<int64_t> EndsNear(const std::vector<int64_t>& edges, int64_t count, int64_t slack) {
  std::vector<int64_t> ends;
  for (int64_t run = 1; run <= count; ++run) {
    const int64_t ideal = Share(edges.back(), run, count);
    const auto above = std::lower_bound(edges.begin(), edges.end(), ideal);
    const int64_t nearest = *above - ideal <= ideal - above[-1] ? *above : above[-1];
    ends.push_back(std::abs(nearest - ideal) <= slack ? nearest : ideal);
  }
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
  return ends;
}

/// Where each run ends, counting only the rows in slices.
std::vector<int64_t> ChooseEnds(const std::vector<FileWork>& files, int64_t count, bool seeks) {
  std::vector<int64_t> edges = {0};
  for (const FileWork& file : files) {
    for (const Slice& slice : file.slices) edges.push_back(edges.back() + slice.rows.size());
  }
  const int64_t rows = edges.back();
  count = std::min(count, rows);
  if (count == 0) return {};
  if (!seeks) {
    std::vector<int64_t> ends = EndsNear(edges, count, rows / count / 2);
    const auto is_edge = [&](int64_t end) {
      return std::binary_search(edges.begin(), edges.end(), end);
    };
    if (std::all_of(ends.begin(), ends.end(), is_edge)) return ends;
  }
  return EndsNear(edges, count, rows / count / 10);
}

}  // namespace

Slice Slice::Within(RowRange range) const {
  const int64_t begin = std::clamp(range.begin, rows.begin, rows.end);
  const int64_t end = std::clamp(range.end, begin, rows.end);
  const auto share = [&](int64_t bytes) {
    return Share(bytes, end - rows.begin, rows.size()) -
           Share(bytes, begin - rows.begin, rows.size());
  };
  return {{begin, end}, share(stored_bytes), share(decoded_bytes)};
}

FileWork FileWork::With(std::vector<Slice> others) const {
  return {file, footer_hash, std::move(others)};
}

std::vector<RowRange> FileWork::Ranges() const {
  std::vector<RowRange> ranges;
  for (const Slice& slice : slices) {
    if (!ranges.empty() && ranges.back().end == slice.rows.begin) {
      ranges.back().end = slice.rows.end;
    } else {
      ranges.push_back(slice.rows);
    }
  }
  return ranges;
}

void Totals::Add(const Slice& slice) {
  rows = SaturatedSum(rows, slice.rows.size());
  stored_bytes = SaturatedSum(stored_bytes, slice.stored_bytes);
  decoded_bytes = SaturatedSum(decoded_bytes, slice.decoded_bytes);
}

Totals Totals::Of(const FileWork& file) {
  Totals totals;
  for (const Slice& slice : file.slices) totals.Add(slice);
  return totals;
}

Totals Totals::Of(const std::vector<FileWork>& files) {
  Totals totals;
  for (const FileWork& file : files) {
    for (const Slice& slice : file.slices) totals.Add(slice);
  }
  return totals;
}

std::vector<std::vector<FileWork>> CutByRows(const std::vector<FileWork>& files, int64_t count,
                                             bool seeks) {
  const std::vector<int64_t> ends = ChooseEnds(files, count, seeks);
  std::vector<std::vector<FileWork>> runs(ends.size());
  size_t run = 0;
  int64_t done = 0;
  for (const FileWork& file : files) {
    bool is_in_run = false;
    for (const Slice& slice : file.slices) {
      for (int64_t row = slice.rows.begin; row < slice.rows.end;) {
        const int64_t rows = std::min(slice.rows.end - row, ends[run] - done);
        if (!is_in_run) runs[run].push_back(file.With({}));
        runs[run].back().slices.push_back(slice.Within({row, row + rows}));
        row += rows;
        done += rows;
        is_in_run = done < ends[run];
        if (!is_in_run) ++run;
      }
    }
  }
  return runs;
}

Result<Part> PartFor(Part like, const WorkColumns& columns, const std::vector<FileWork>& files) {
  const Totals totals = Totals::Of(files);
  like.estimate = {totals.rows, totals.decoded_bytes};
  STK_ASSIGN(like.work, EncodeWork(like.table, columns, files));
  return like;
}

}  // namespace scantoken::files
