#include "core/files/narrow.h"

#include <arrow/type.h>

#include <unordered_set>
#include <utility>
#include <vector>

#include "core/base/parallel.h"
#include "core/files/listing.h"
#include "core/files/packing.h"
#include "core/files/pruning.h"
#include "core/files/time_overflow.h"

namespace scantoken::files {
namespace {

Result<FileFooter> Reread(const Context& context, const FileKind& kind, const FileWork& work) {
  return RereadFooter(context, kind, work.file, work.footer_hash, TimeCheck::kUnlessRemapped);
}

/// The table's columns, though not in their order. `any` is null if `carried` is complete.
arrow::Schema RebuildSchema(const WorkColumns& carried, const ColumnarFile* any) {
  arrow::FieldVector fields;
  std::unordered_set<std::string> names;
  const auto add = [&](const arrow::FieldVector& more) {
    for (const auto& field : more) {
      if (names.insert(field->name()).second) fields.push_back(field);
    }
  };
  add(carried.partitioning.columns);
  add(carried.others);
  if (any != nullptr) add(any->schema()->fields());
  return arrow::Schema(std::move(fields));
}

/// The rows that are in both lists, with the edges of both and the bytes of `groups`.
std::vector<Slice> Intersect(const std::vector<Slice>& groups, const std::vector<Slice>& slices) {
  std::vector<Slice> common;
  auto group = groups.begin();
  auto slice = slices.begin();
  while (group != groups.end() && slice != slices.end()) {
    const Slice overlap = group->Within(slice->rows);
    if (overlap.rows.size() > 0) common.push_back(overlap);
    ++(group->rows.end < slice->rows.end ? group : slice);
  }
  return common;
}

}  // namespace

Result<std::optional<Part>> NarrowWork(const Context& context, const FileKind& kind, Part part,
                                       const Work& work, const Expression& expression) {
  const Partitioning& partitioning = work.columns.partitioning;
  std::vector<DataFile> files;
  for (const FileWork& file : work.files) files.push_back(file.file);
  FileFooter first;
  if (!work.columns.complete) {
    STK_ASSIGN(first, Reread(context, kind, work.files.front()));
  }
  const auto load = [&](const std::vector<size_t>& indexes) -> Result<std::vector<FileFooter>> {
    std::vector<FileFooter> footers(indexes.size(), first);
    const int threads = RequestThreads(context, part.table, indexes.size());
    STK_TRY(ParallelFor(indexes.size(), threads, [&](size_t i) {
      if (indexes[i] == 0 && first.columnar) return Status::OK();
      return Reread(context, kind, work.files[indexes[i]]).Value(&footers[i]);
    }));
    return footers;
  };
  const arrow::Schema schema = RebuildSchema(work.columns, first.columnar.get());
  STK_ASSIGN(Filter filter,
             Bind(expression, schema, partitioning.KnownValues(FoldersOf(files)), context.cancel));
  STK_TRY(CheckTimesFit(context, kind, expression, schema, partitioning, files, load));
  part.spec.filter = Filter::And({part.spec.filter, std::move(filter)});

  STK_ASSIGN(const auto indexes, PruneByPartition(files, partitioning, part.spec.filter));
  STK_ASSIGN(const std::vector<FileFooter> footers, load(indexes));
  STK_ASSIGN(const auto surveyed, PruneByStatistics(context, footers, partitioning, part.spec));

  std::vector<FileWork> kept;
  for (size_t i = 0; i < indexes.size(); ++i) {
    const FileWork& file = work.files[indexes[i]];
    std::vector<Slice> slices = Intersect(surveyed[i].work.slices, file.slices);
    Coarsen(&slices);
    if (!slices.empty()) kept.push_back(file.With(std::move(slices)));
  }
  if (kept.empty()) return std::nullopt;
  return PartFor(std::move(part), work.columns, kept);
}

}  // namespace scantoken::files
