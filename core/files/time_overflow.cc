#include "core/files/time_overflow.h"

#include <arrow/type.h>

#include <optional>
#include <utility>

#include "core/base/parallel.h"
#include "core/files/pruning.h"
#include "core/filter/far_times.h"
#include "core/filter/locate.h"

namespace scantoken::files {
namespace {

SchemaPtr Only(const Column& column) {
  TypePtr type = column.type;
  for (auto name = column.path.rbegin(); name != column.path.rend(); ++name) {
    type = arrow::struct_({arrow::field(*name, type)});
  }
  return arrow::schema(type->fields());
}

/// The rows of a file whose time may not fit the table's `column`.
Filter Suspects(const FileKind& kind, const FileFooter& footer, const Column& column) {
  const Result<Column> stored =
      ResolveColumn(*footer.columnar->schema(), ColumnPathText(column.path));
  if (!stored.ok() || stored->path != column.path) return Filter::False();
  const Domain table(*column.type);
  const Domain file(*stored->type);
  if (file.family() != table.family()) return Filter::False();
  if (kind.has_times_beyond_its_types) return {};
  const ValueSet fitting =
      ValueSet::Range({LocateNanoseconds(table.least() * table.tick(), file).ceiling,
                       LocateNanoseconds(table.most() * table.tick() + 1, file).ceiling});
  return Filter::Of({*stored, false, fitting.Complement()});
}

Status ReadSuspects(const Context& context, const FileKind& kind, const FileFooter& footer,
                    const Column& column) {
  FileRequest request{
      .spec = {.projection = Only(column), .filter = Suspects(kind, footer, column)}};
  if (request.spec.filter.is_false()) return Status::OK();
  Counters counters;
  STK_ASSIGN(const OpenFile open,
             ReopenFile(context, kind, footer.file, footer.columnar->footer_hash(),
                        TimeCheck::kNever, &counters));
  STK_ASSIGN(const auto reader,
             open.footer.columnar->Read(context, open.input, std::move(request), &counters));
  while (true) {
    STK_ASSIGN(const FileBatch batch, reader->Next(INT64_MAX));
    if (!batch.rows) return Status::OK();
  }
}

}  // namespace

Status CheckTimesFit(const Context& context, const FileKind& kind, const Expression& filter,
                     const arrow::Schema& schema, const Partitioning& partitioning,
                     const std::vector<DataFile>& files, const FooterLoader& load_footers) {
  STK_ASSIGN(FarTimes far, FarTimes::Find(filter, schema));
  std::erase_if(far.columns,
                [&](const Column& column) { return partitioning.Find(column.path.front()); });
  if (far.columns.empty()) return Status::OK();
  STK_ASSIGN(const Filter others, Bind(far.other_terms, schema,
                                       partitioning.KnownValues(FoldersOf(files)), context.cancel));
  STK_ASSIGN(const auto indexes, PruneByPartition(files, partitioning, others));
  STK_ASSIGN(const std::vector<FileFooter> footers, load_footers(indexes));
  return ParallelFor(footers.size(), context.environment->threads, [&](size_t i) -> Status {
    for (const Column& column : far.columns)
      STK_TRY(ReadSuspects(context, kind, footers[i], column));
    return Status::OK();
  });
}

}  // namespace scantoken::files
