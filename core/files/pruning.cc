#include "core/files/pruning.h"

#include <algorithm>
#include <utility>

#include "core/base/parallel.h"
#include "core/files/table_schema.h"

namespace scantoken::files {
namespace {

/// Surveys do no I/O, so they are shared out in runs that are worth a thread.
constexpr size_t kFilesPerTask = 64;

Result<SurveyedFile> Survey(const FileFooter& footer, const FileRequest& request) {
  STK_ASSIGN(const std::vector<RowGroupSurvey> groups, footer.columnar->Survey(request));
  SurveyedFile surveyed{{footer.file, footer.columnar->footer_hash()},
                        static_cast<int64_t>(groups.size())};
  for (const RowGroupSurvey& group : groups) {
    if (group.verdict == Verdict::kNone) continue;
    surveyed.work.slices.push_back(
        {group.rows, std::clamp<int64_t>(group.total_stored_bytes, 1, footer.file.stamp.size),
         std::max<int64_t>(group.decoded_bytes, 0)});
  }
  return surveyed;
}

}  // namespace

Result<std::vector<size_t>> PruneByPartition(const std::vector<DataFile>& files,
                                             const Partitioning& partitioning,
                                             const Filter& filter) {
  std::vector<size_t> kept;
  bool may_match = false;
  for (size_t i = 0; i < files.size(); ++i) {
    if (i == 0 || files[i].folder != files[i - 1].folder) {
      STK_ASSIGN(may_match, partitioning.MayMatch(*files[i].folder, filter));
    }
    if (may_match) kept.push_back(i);
  }
  return kept;
}

Result<std::vector<SurveyedFile>> PruneByStatistics(const Context& context,
                                                    const std::vector<FileFooter>& footers,
                                                    const Partitioning& partitioning,
                                                    const ReadSpec& spec) {
  std::vector<Column> columns = ColumnsOf(*spec.projection);
  for (Column& column : spec.filter.Columns()) columns.push_back(std::move(column));
  for (const FileFooter* footer : WithDistinctSchemas(footers)) {
    STK_TRY(CheckReadableAs(*footer, columns, partitioning));
  }
  std::vector<SurveyedFile> surveyed(footers.size());
  const auto survey_run = [&](size_t task) -> Status {
    FileRequest request{.spec = spec};
    const size_t begin = task * kFilesPerTask;
    for (size_t i = begin; i < std::min(begin + kFilesPerTask, footers.size()); ++i) {
      STK_TRY(context.cancel.Check());
      if (i == begin || footers[i].file.folder != footers[i - 1].file.folder) {
        STK_ASSIGN(request.constants, partitioning.ValuesOf(*footers[i].file.folder));
      }
      STK_ASSIGN(surveyed[i], Survey(footers[i], request));
    }
    return Status::OK();
  };
  const size_t tasks = (footers.size() + kFilesPerTask - 1) / kFilesPerTask;
  STK_TRY(ParallelFor(tasks, context.environment->threads, survey_run));
  return surveyed;
}

}  // namespace scantoken::files
