#include "core/files/files_table.h"

#include <arrow/type.h>

#include <nlohmann/json.hpp>
#include <numeric>
#include <optional>
#include <set>
#include <utility>

#include "core/base/parallel.h"
#include "core/files/files_scan.h"
#include "core/files/files_stream.h"
#include "core/files/listing.h"
#include "core/files/managed_tables.h"
#include "core/files/waiting_lock.h"

namespace scantoken::files {
namespace {

std::vector<size_t> FirstIndexes(size_t count) {
  std::vector<size_t> indexes(count);
  std::iota(indexes.begin(), indexes.end(), 0);
  return indexes;
}

class FilesTable final : public Table {
 public:
  FilesTable(TableOptions options, std::vector<DataFile> files)
      : options_(std::move(options)), files_(std::move(files)), footers_(files_.size()) {}

  [[nodiscard]] std::string_view format() const override { return options_.kind->name; }
  [[nodiscard]] uint32_t capabilities() const override { return kBatchRead | kStreamRead; }

  Result<SchemaPtr> Schema(const Context& context) override {
    STK_TRY(LoadSchema(context));
    return schema_->columns;
  }

  Result<Json> Describe(const Context& context) override {
    STK_TRY(LoadSchema(context));
    int64_t bytes = 0;
    for (const DataFile& file : files_) bytes += file.stamp.size;
    std::set<Constants> partitions;
    for (const Folder* folder : FoldersOf(files_)) {
      STK_ASSIGN(Constants values, schema_->partitioning.ValuesOf(*folder));
      if (!values.empty()) partitions.insert(std::move(values));
    }
    return Json{{"format", format()},
                {"table", options_.uri().ToString()},
                {"columns", ColumnsToJson(*schema_->columns)},
                {"snapshot", nullptr},
                {"partition_columns", arrow::Schema(schema_->partitioning.columns).field_names()},
                {"partitions", partitions.size()},
                {"files", files_.size()},
                {"stored_bytes", bytes},
                {"rows", row_count_ ? Json(*row_count_) : Json()}};
  }

  Status CheckFilter(const Context& context, const Expression& filter) override {
    STK_TRY(LoadSchema(context));
    return Bind(filter, *schema_->columns, known_values_, context.cancel).status();
  }

  Result<std::shared_ptr<const Scan>> Plan(const Context& context,
                                           const ScanConfig& config) override {
    STK_TRY(RefuseUnsupported(*options_.kind, config));
    STK_TRY(LoadSchema(context));
    STK_ASSIGN(ReadSpec spec,
               ReadSpec::Make(config, *schema_->columns, known_values_, context.cancel));
    const auto load = [&](const std::vector<size_t>& indexes) -> Result<std::vector<FileFooter>> {
      STK_ASSIGN(const auto lock, WaitForLock(mutex_, context.cancel));
      return LoadFooters(context, indexes);
    };
    return PlanFiles(context, options_, *schema_, files_, load, config, std::move(spec));
  }

  Result<std::shared_ptr<Stream>> NewStream(const Context& context,
                                            const StreamConfig& config) override {
    return OpenFilesStream(context, options_, config);
  }

 private:
  /// Not done on opening, since a stream must be able to start beside a half-written file.
  Status LoadSchema(const Context& context) {
    STK_ASSIGN(const auto lock, WaitForLock(mutex_, context.cancel));
    if (schema_) return Status::OK();
    STK_ASSIGN(Partitioning partitioning,
               Partitioning::Infer(files_, options_.partition_types, options_.schema));
    const size_t count = options_.schema ? 0 : options_.first_schema_only ? 1 : files_.size();
    STK_ASSIGN(const auto footers, LoadFooters(context, FirstIndexes(count)));
    if (count == files_.size()) {
      Int128 rows = 0;
      for (const FileFooter& footer : footers) rows += footer.columnar->row_count();
      if (rows <= INT64_MAX) row_count_ = static_cast<int64_t>(rows);
    }
    known_values_ = partitioning.KnownValues(FoldersOf(files_));
    STK_ASSIGN(schema_, TableSchema::Make(options_, std::move(partitioning), footers));
    return Status::OK();
  }

  /// `damage`, unless neither `file` nor the table's first files ever were of this kind.
  Status Diagnose(const Context& context, const DataFile& file, Status damage) const {
    const FileKind& kind = *options_.kind;
    if (LookLike(context, kind, {file}).ValueOr(true) ||
        LookLike(context, kind, files_).ValueOr(true)) {
      return damage;
    }
    return Error(Code::kUnsupported, file.Display(), " is not in the format '", kind.name,
                 "'. A table is Parquet files, ORC files or tablets; to scan CSV or JSON, first "
                 "write it into a tablets table");
  }

  /// The caller holds the mutex.
  Result<std::vector<FileFooter>> LoadFooters(const Context& context,
                                              const std::vector<size_t>& indexes) {
    std::vector<size_t> missing = indexes;
    std::erase_if(missing, [&](size_t index) { return footers_[index].columnar != nullptr; });
    const int threads = RequestThreads(context, options_.uri(), missing.size());
    STK_TRY(ParallelFor(missing.size(), threads, [&](size_t i) {
      const DataFile& file = files_[missing[i]];
      const Status read = ReadFooter(context, *options_.kind, file).Value(&footers_[missing[i]]);
      return CodeOf(read) == Code::kCorrupt ? Diagnose(context, file, read) : read;
    }));
    std::vector<FileFooter> footers;
    footers.reserve(indexes.size());
    for (const size_t index : indexes) footers.push_back(footers_[index]);
    return footers;
  }

  const TableOptions options_;
  const std::vector<DataFile> files_;
  std::timed_mutex mutex_;
  std::vector<FileFooter> footers_;
  /// These never change once LoadSchema has succeeded.
  std::optional<TableSchema> schema_;
  KnownTextValues known_values_;
  std::optional<int64_t> row_count_;
};

}  // namespace

Result<std::shared_ptr<Table>> OpenFilesTable(const Context& context, TableOptions options) {
  STK_ASSIGN(std::vector<DataFile> files, ListDataFiles(context, options.roots));
  STK_TRY(RefuseManagedAncestors(context, options.roots));
  if (files.empty() && !options.schema) return options.NoDataFile();
  return std::make_shared<FilesTable>(std::move(options), std::move(files));
}

}  // namespace scantoken::files
