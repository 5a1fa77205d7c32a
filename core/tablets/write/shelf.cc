#include "core/tablets/write/shelf.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>
#include <unordered_map>

#include "core/base/text.h"
#include "core/tablets/read/replicas.h"
#include "core/tablets/store/layout.h"
#include "core/tablets/write/file_writer.h"

namespace scantoken::tablets {
namespace {

/// Small, since a merge holds a batch of every run.
constexpr int64_t kShelfBatchRows = 8192;
constexpr int64_t kShelfBatchBytes = 4 << 20;
constexpr int64_t kCopyBytes = 32 * kBlockBytes;

/// The index of the range that holds `key`, or the number of ranges.
size_t RangeOf(std::span<const KeyRange> ranges, std::string_view key) {
  const auto above = std::partition_point(
      ranges.begin(), ranges.end(), [&](const KeyRange& range) { return range.lower <= key; });
  if (above == ranges.begin() || !std::prev(above)->Contains(key)) return ranges.size();
  return static_cast<size_t>(above - ranges.begin()) - 1;
}

}  // namespace

std::vector<uint32_t> AllColumns(const Definition& definition) {
  std::vector<uint32_t> ids;
  for (const TableColumn& column : definition.columns) ids.push_back(column.id);
  std::sort(ids.begin(), ids.end());
  return ids;
}

SchemaPtr StoredSchema(const Definition& definition, std::span<const uint32_t> columns) {
  arrow::FieldVector fields;
  for (const uint32_t id : columns) {
    const TableColumn& column = *definition.FindColumn(id);
    fields.push_back(arrow::field(StoredName(id), column.type, column.nullable));
  }
  return arrow::schema(std::move(fields));
}

void SetDeletions(const RowSet& deleted, DataFile* file) {
  file->deleted_rows = deleted.count();
  file->deletions = {.bytes = deleted.Serialize()};
}

Status CheckMounted(const Context& context, const Snapshot& snapshot,
                    const std::vector<Replica>& replicas) {
  for (const Replica& replica : replicas) {
    if (replica.folder == Layout{snapshot.table()}.data()) return Status::OK();
    STK_ASSIGN(const bool exists, Exists(context, replica.folder));
    if (exists) return Status::OK();
  }
  Status retained = snapshot.CheckRetained(context);
  if (CodeOf(retained) == Code::kStale) return retained;
  return Error(Code::kIo, "node ", Quote(replicas[0].host), " lacks the table's folder ",
               replicas[0].folder.Display(),
               replicas.size() > 1 ? ", as do the other replicas" : "",
               "; mount it or give a remap, or if it was wiped, repair the table");
}

FileRead Shelf::Reading(const DataFile& file, std::span<const uint32_t> columns) const {
  FileRead read{snapshot, nodes, file, ReadRequest::Of(snapshot->definition(), columns)};
  read.request.spec.settings.batch_rows = kShelfBatchRows;
  read.request.spec.settings.batch_bytes = kShelfBatchBytes;
  return read;
}

std::unique_ptr<KeyedSource> Shelf::Merged(std::span<const DataFile> files,
                                           std::span<const uint32_t> columns) const {
  std::vector<MergeInput> inputs;
  for (const DataFile& file : files) {
    inputs.push_back(MergeInputOf(context, Reading(file, columns)));
  }
  return Merge(context, std::move(inputs), kShelfBatchRows);
}

Result<Run> Shelf::Write(KeyedSource& rows, const std::vector<uint32_t>& columns) const {
  RunWriter writer(*this, columns);
  STK_TRY(ForEachBatch(
      rows, [&](const KeyedBatch& batch) { return writer.Append(batch.rows, batch.keys); }));
  return writer.Finish();
}

Result<std::vector<std::optional<DataFile>>> Shelf::Divide(const DataFile& file,
                                                           std::span<const KeyRange> ranges) const {
  const Partitioner& partitioner = snapshot->partitioner();
  std::vector<std::optional<DataFile>> shares(ranges.size());
  std::vector<std::vector<uint32_t>> rows(ranges.size());
  STK_ASSIGN(const auto keys, OpenKeyedFile(context, Reading(file, {})));
  STK_TRY(ForEachBatch(*keys, [&](const KeyedBatch& batch) {
    const KeyList range_keys = partitioner.RangeKeys(batch.keys);
    for (size_t i = 0; i < range_keys.size(); ++i) {
      const size_t index = RangeOf(ranges, range_keys[i]);
      if (index == ranges.size()) continue;
      if (!shares[index]) shares[index].emplace(file).min_key = batch.keys[i];
      shares[index]->max_key = batch.keys[i];
      rows[index].push_back(static_cast<uint32_t>(batch.RowNumber(static_cast<int64_t>(i))));
    }
    return Status::OK();
  }));
  for (size_t i = 0; i < shares.size(); ++i) {
    if (shares[i]) SetDeletions(RowSet::Of(rows[i]).Complement(file.rows), &*shares[i]);
  }
  return shares;
}

Status Shelf::Copy(const DataFile& file, const Uri& folder) const {
  STK_ASSIGN(std::vector<uint64_t> sums, snapshot->LoadBlockSums(context, file));
  Counters counters;
  const std::shared_ptr<InputFile> input =
      OpenReplicated(context, snapshot->Replicas(nodes), file, std::move(sums), &counters);
  const Uri temporary = folder.Child(workspace.NewName(".copy"));
  STK_ASSIGN(const std::unique_ptr<OutputFile> output, workspace.Create(temporary));
  std::string bytes;
  for (int64_t offset = 0; offset < file.size; offset += kCopyBytes) {
    bytes.resize(std::min(kCopyBytes, file.size - offset));
    STK_TRY(input->ReadAt(offset, {reinterpret_cast<uint8_t*>(bytes.data()), bytes.size()}));
    STK_TRY(output->Append(bytes));
  }
  STK_TRY(output->Sync());
  STK_TRY(output->Close());
  return context.fs().Rename(temporary, folder.Child(file.name));
}

}  // namespace scantoken::tablets
