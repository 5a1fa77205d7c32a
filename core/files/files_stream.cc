#include "core/files/files_stream.h"

#include <algorithm>
#include <utility>

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/files/files_scan.h"
#include "core/files/listing.h"
#include "core/files/stream_intake.h"
#include "core/files/waiting_lock.h"
#include "core/source/offset.h"

namespace scantoken::files {
namespace {

/// A position is a count of files in the log, so consumers with different limits can share it.
class FilesStream final : public Stream {
 public:
  FilesStream(TableOptions table, StreamConfig config, ReadSpec spec, StreamIntake intake,
              StreamLog log)
      : table_(std::move(table)),
        config_(std::move(config)),
        spec_(std::move(spec)),
        codec_(table_.kind->name, table_.uri()),
        intake_(std::move(intake)),
        log_(std::move(log)) {}

  [[nodiscard]] const ReadSpec& spec() const override { return spec_; }

  Result<std::string> InitialOffset(const Context& context) override {
    STK_ASSIGN(const auto lock, Synchronize(context));
    if (!config_.start) return OffsetAt(0);
    STK_TRY(intake_.Poll(context, &log_));
    return OffsetAt(log_.files().size());
  }

  Result<std::string> NextOffset(const Context& context, std::string_view start,
                                 const StepLimits& limits) override {
    STK_ASSIGN(const auto lock, Synchronize(context));
    STK_ASSIGN(const size_t begin, PositionOf(start));
    if (limits.ceiling) {
      STK_ASSIGN(const size_t ceiling, PositionOf(*limits.ceiling));
      return OffsetAt(StepEnd(begin, ceiling, limits));
    }
    const bool log_suffices = StepEnd(begin, log_.files().size(), limits) < log_.files().size();
    if (!log_suffices) STK_TRY(intake_.Poll(context, &log_));
    return OffsetAt(StepEnd(begin, log_.files().size(), limits));
  }

  Result<std::shared_ptr<const Scan>> Plan(const Context& context, std::string_view start,
                                           std::string_view end) override {
    STK_ASSIGN(const std::vector<FileWork> logged, FilesBetween(context, start, end));
    std::vector<DataFile> files;
    for (const FileWork& file : logged) files.push_back(file.file);
    const std::vector<const Folder*> folders = FoldersOf(files);
    const TableSchema schema{log_.schema().table.columns, PartitioningFor(log_.schema(), folders)};
    STK_ASSIGN(ReadSpec spec, BindFor(context, schema, folders));
    const auto load = [&](const std::vector<size_t>& indexes) {
      return Reread(context, logged, indexes);
    };
    return PlanFiles(context, table_, schema, files, load, config_.scan, std::move(spec));
  }

  /// The log must outlast every offset, to know old files from new, so there is nothing to free.
  Status Commit(const Context& context, std::string_view offset) override {
    STK_ASSIGN(const auto lock, Synchronize(context));
    return PositionOf(offset).status();
  }

 private:
  Result<std::unique_lock<std::timed_mutex>> Synchronize(const Context& context) {
    STK_ASSIGN(auto lock, WaitForLock(mutex_, context.cancel));
    STK_TRY(log_.CatchUp(context));
    return lock;
  }

  [[nodiscard]] std::string HashText(size_t position) const {
    return std::to_string(log_.HashOfFirst(position));
  }

  [[nodiscard]] std::string OffsetAt(size_t position) const {
    return codec_.Encode(
        {{{"files", static_cast<int64_t>(position)}, {"log", HashText(position)}}});
  }

  Result<size_t> PositionOf(std::string_view offset) const {
    STK_ASSIGN(const StreamPosition position, codec_.Decode(offset));
    STK_ASSIGN(const int64_t files, position.Integer("files"));
    STK_ASSIGN(const std::string hash, position.Text("log"));
    const auto count = static_cast<size_t>(files);
    if (count <= log_.files().size() && hash == HashText(count)) return count;
    return Error(Code::kInvalidArgument, "the offset does not come from the log in ",
                 Printable(config_.state_directory->Display()),
                 "; use the state directory that it was made with");
  }

  [[nodiscard]] size_t StepEnd(size_t begin, size_t ceiling, const StepLimits& limits) const {
    Totals totals;
    size_t end = begin;
    for (; end < ceiling; ++end) {
      for (const Slice& slice : log_.files()[end].slices) totals.Add(slice);
      const bool is_over = totals.rows > limits.rows.value_or(INT64_MAX) ||
                           totals.stored_bytes > limits.bytes.value_or(INT64_MAX) ||
                           std::cmp_greater_equal(end - begin, limits.files.value_or(INT64_MAX));
      if (is_over && end > begin) break;
    }
    return end;
  }

  Result<std::vector<FileWork>> FilesBetween(const Context& context, std::string_view start,
                                             std::string_view end) {
    STK_ASSIGN(const auto lock, Synchronize(context));
    STK_ASSIGN(const size_t first, PositionOf(start));
    STK_ASSIGN(const size_t last, PositionOf(end));
    if (first > last) {
      return Error(Code::kInvalidArgument, "the range is reversed: it starts after ", first,
                   " files but ends after ", last);
    }
    const auto files = std::span(log_.files()).subspan(first, last - first);
    return std::vector<FileWork>(files.begin(), files.end());
  }

  /// A comparison of a text partition column with a number is bound anew for the values at hand.
  Result<ReadSpec> BindFor(const Context& context, const TableSchema& schema,
                           const std::vector<const Folder*>& folders) const {
    auto spec = ReadSpec::Make(config_.scan, *schema.columns,
                               schema.partitioning.KnownValues(folders), context.cancel);
    if (spec.ok() || context.cancel.requested()) return spec;
    for (const Folder* folder : folders) {
      const KnownTextValues known = PartitioningFor(log_.schema(), {folder}).KnownValues({folder});
      if (Bind(config_.scan.filter, *schema.columns, known).ok()) continue;
      return Error(Code::kStale, "the stream's filter compares a partition column with a number, ",
                   "but the folder ", Printable(folder->uri().Display()),
                   " holds other text; compare with text instead");
    }
    return spec;
  }

  /// A logged file must stay readable for good, so a mere change of its time is let pass.
  Result<std::vector<FileFooter>> Reread(const Context& context,
                                         const std::vector<FileWork>& logged,
                                         const std::vector<size_t>& indexes) const {
    std::vector<FileFooter> footers(indexes.size());
    const int threads = RequestThreads(context, table_.uri(), indexes.size());
    STK_TRY(ParallelFor(indexes.size(), threads, [&](size_t i) {
      return RereadFooter(context, *table_.kind, logged[indexes[i]].file,
                          logged[indexes[i]].footer_hash, TimeCheck::kNever)
          .Value(&footers[i]);
    }));
    return footers;
  }

  const TableOptions table_;
  const StreamConfig config_;
  const ReadSpec spec_;
  const OffsetCodec codec_;
  /// Guards the rest, but for the log's schema, which never changes.
  std::timed_mutex mutex_;
  StreamIntake intake_;
  StreamLog log_;
};

Status CheckConfig(const FileKind& kind, const StreamConfig& config) {
  STK_TRY(RefuseUnsupported(kind, config.scan));
  if (config.start && config.start->kind != SnapshotChoice::Kind::kLatest) {
    return Error(Code::kUnsupported, "a stream of ", kind.name,
                 " files has no versions or times to start at; leave start out or use 'latest'");
  }
  if (!config.state_directory) {
    return Error(Code::kInvalidArgument, "a stream of ", kind.name,
                 " files needs the option state_dir: a folder for its log of files seen");
  }
  return Status::OK();
}

}  // namespace

Result<std::shared_ptr<Stream>> OpenFilesStream(const Context& context, const TableOptions& table,
                                                const StreamConfig& config) {
  STK_TRY(CheckConfig(*table.kind, config));
  const auto bind = [&](const TableSchema& schema) {
    return ReadSpec::Make(config.scan, *schema.columns, schema.partitioning.KnownValues({}),
                          context.cancel);
  };
  StreamIntake intake(table, *config.state_directory);
  const auto begin = [&]() -> Result<StreamSchema> {
    STK_ASSIGN(StreamSchema schema, intake.InitialSchema(context));
    STK_TRY(bind(schema.table));  // A mistyped column must not fix the schema.
    return schema;
  };
  STK_ASSIGN(StreamLog log, StreamLog::Open(context, table, *config.state_directory, begin));
  STK_ASSIGN(ReadSpec spec, bind(log.schema().table));
  return std::make_shared<FilesStream>(table, config, std::move(spec), std::move(intake),
                                       std::move(log));
}

}  // namespace scantoken::files
