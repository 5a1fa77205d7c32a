#include "core/files/stream_intake.h"

#include <arrow/type.h>

#include <algorithm>
#include <utility>

#include "core/base/parallel.h"
#include "core/files/listing.h"

namespace scantoken::files {
namespace {

/// Bounds the footers in memory and the size of an entry.
constexpr size_t kFilesPerEntry = 4096;

Status CheckServable(const StreamSchema& schema, const std::vector<Column>& columns,
                     const FileFooter& footer) {
  const Folder& folder = *footer.file.folder;
  const Partitioning partitioning = PartitioningFor(schema, {&folder});
  if (!schema.open_layout && !partitioning.HasKeysOf(folder)) {
    return Error(Code::kInvalidArgument, footer.file.Display(), " has ", KeysText(KeyNames(folder)),
                 ", but the table has ",
                 KeysText(arrow::Schema(partitioning.columns).field_names()));
  }
  STK_TRY(partitioning.ValuesOf(folder));
  return CheckReadableAs(footer, columns, partitioning);
}

FileWork WholeFile(const FileFooter& footer) {
  FileWork work{footer.file, footer.columnar->footer_hash()};
  const int64_t rows = footer.columnar->row_count();
  if (rows > 0) work.slices.push_back({{0, rows}, footer.file.stamp.size});
  return work;
}

}  // namespace

StreamIntake::StreamIntake(TableOptions table, const Uri& state_directory)
    : table_(std::move(table)),
      state_directory_(state_directory),
      waiting_(state_directory, table_.settle_time) {}

Result<StreamSchema> StreamIntake::InitialSchema(const Context& context) {
  STK_ASSIGN(const auto files, ListDataFiles(context, table_.roots, state_directory_));
  STK_ASSIGN(Partitioning partitioning,
             Partitioning::Infer(files, table_.partition_types, table_.schema));
  std::vector<FileFooter> footers;
  const size_t step = table_.first_schema_only ? 1 : files.size();
  for (size_t i = 0; !table_.schema && footers.empty() && i < files.size(); i += step) {
    STK_ASSIGN(footers, ReadWholeFiles(context, std::span(files).subspan(i, step)));
  }
  if (!table_.schema && footers.empty() && !files.empty()) {
    return Error(Code::kNotFound, "no file is whole yet (", files.front().Display(),
                 " is not), so the stream has nothing to take columns from; give a schema, or try "
                 "again later");
  }
  STK_ASSIGN(TableSchema schema, TableSchema::Make(table_, std::move(partitioning), footers));
  schema.columns = AllowNulls(*schema.columns);
  return StreamSchema{std::move(schema), files.empty()};
}

Status StreamIntake::Poll(const Context& context, StreamLog* log) {
  STK_ASSIGN(std::vector<DataFile> files, ListDataFiles(context, table_.roots, state_directory_));
  std::erase_if(files, [&](const DataFile& file) { return log->Contains(file); });
  STK_TRY(waiting_.KeepOnly(context, files));
  std::erase_if(files, [&](const DataFile& file) { return waiting_.Contains(file); });

  const std::vector<Column> columns = ColumnsOf(*log->schema().table.columns);
  Status first_misfit;
  for (std::span<const DataFile> rest = files; !rest.empty();) {
    const size_t count = std::min(rest.size(), kFilesPerEntry);
    STK_ASSIGN(const auto footers, ReadWholeFiles(context, rest.first(count)));
    rest = rest.subspan(count);
    std::vector<FileWork> accepted;
    for (const FileFooter& footer : footers) {
      const Status fit = CheckServable(log->schema(), columns, footer);
      if (fit.ok()) accepted.push_back(WholeFile(footer));
      first_misfit &= fit;
    }
    STK_TRY(log->Append(context, std::move(accepted)));
  }
  STK_TRY(AsUnservable(first_misfit));
  return waiting_.CheckOverdue();
}

Result<std::vector<FileFooter>> StreamIntake::ReadWholeFiles(const Context& context,
                                                             std::span<const DataFile> files) {
  std::vector<Result<FileFooter>> results(files.size());
  const int threads = RequestThreads(context, table_.uri(), files.size());
  STK_TRY(ParallelFor(files.size(), threads, [&](size_t i) {
    results[i] = ReadFooter(context, *table_.kind, files[i]);
    const Code code = CodeOf(results[i].status());
    return code == Code::kCorrupt || code == Code::kStale ? Status::OK() : results[i].status();
  }));
  std::vector<FileFooter> footers;
  for (size_t i = 0; i < files.size(); ++i) {
    if (results[i].ok()) {
      footers.push_back(*std::move(results[i]));
    } else if (CodeOf(results[i].status()) == Code::kCorrupt) {
      STK_TRY(waiting_.Add(context, files[i], results[i].status()));
    }
  }
  return footers;
}

Partitioning PartitioningFor(const StreamSchema& schema,
                             const std::vector<const Folder*>& folders) {
  Partitioning partitioning = schema.table.partitioning;
  partitioning.KeepNumeric(folders);
  if (!schema.open_layout) return partitioning;
  for (const auto& column : schema.table.columns->fields()) {
    const auto names_it = [&](const Folder* folder) { return folder->FindKey(column->name()); };
    if (!partitioning.Find(column->name()) && IsOrdered(*column->type()) &&
        std::any_of(folders.begin(), folders.end(), names_it)) {
      partitioning.columns.push_back(column);
    }
  }
  return partitioning;
}

Status AsUnservable(const Status& status) {
  if (CodeOf(status) != Code::kInvalidArgument) return status;
  return Error(Code::kStale, "the stream keeps the schema that it began with, and ",
               status.message(), "; move the file away, or start again with a new state directory");
}

}  // namespace scantoken::files
