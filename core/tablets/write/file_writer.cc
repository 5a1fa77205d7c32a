#include "core/tablets/write/file_writer.h"

#include <arrow/record_batch.h>
#include <flatbuffers/base.h>

#include <algorithm>

#include "core/base/checksum.h"
#include "core/columnar/parquet_writer.h"
#include "core/tablets/write/summary.h"

namespace scantoken::tablets {
namespace {

/// Writes the same bytes to every replica, and sums each block.
class ReplicatedOutput final : public OutputFile {
 public:
  void Add(std::unique_ptr<OutputFile> copy) { copies_.push_back(std::move(copy)); }

  Status Append(std::string_view bytes) override {
    for (const auto& copy : copies_) STK_TRY(copy->Append(bytes));
    while (!bytes.empty()) {
      const std::string_view piece = bytes.substr(0, kBlockBytes - block_.size());
      block_ += piece;
      if (block_.size() == kBlockBytes) EndBlock();
      bytes.remove_prefix(piece.size());
    }
    return Status::OK();
  }
  Status Sync() override {
    for (const auto& copy : copies_) STK_TRY(copy->Sync());
    return Status::OK();
  }
  Status Close() override {
    if (!block_.empty()) EndBlock();
    for (const auto& copy : copies_) STK_TRY(copy->Close());
    return Status::OK();
  }

  [[nodiscard]] const std::string& block_sums() const { return sums_; }

 private:
  void EndBlock() {
    const uint64_t sum = flatbuffers::EndianScalar(Checksum(block_));
    sums_.append(reinterpret_cast<const char*>(&sum), sizeof(sum));
    block_.clear();
  }

  std::vector<std::unique_ptr<OutputFile>> copies_;
  std::string block_;
  std::string sums_;
};

}  // namespace

struct RunWriter::OpenFile {
  std::string name;
  FileSummarizer summary;
  ReplicatedOutput output;
  std::unique_ptr<ParquetWriter> parquet;
};

RunWriter::RunWriter(const Shelf& shelf, std::vector<uint32_t> columns)
    : shelf_(shelf), columns_(std::move(columns)) {}

RunWriter::~RunWriter() = default;

Status RunWriter::BeginFile() {
  open_ = std::make_unique<OpenFile>(
      OpenFile{shelf_.workspace.NewName(".parquet"), FileSummarizer(columns_)});
  const std::vector<Replica> replicas = shelf_.snapshot->Replicas(shelf_.nodes);
  STK_TRY(CheckMounted(shelf_.context, *shelf_.snapshot, replicas));
  for (const Replica& replica : replicas) {
    STK_ASSIGN(auto copy, shelf_.workspace.Create(replica.folder.Child(open_->name)));
    open_->output.Add(std::move(copy));
  }
  const Definition& definition = shelf_.snapshot->definition();
  ParquetWriteOptions options;
  for (const uint32_t id : definition.primary_key) {
    const auto place = std::lower_bound(columns_.begin(), columns_.end(), id) - columns_.begin();
    options.sorted_by.push_back(static_cast<int>(place));
  }
  return ParquetWriter::Open(&open_->output, StoredSchema(definition, columns_), std::move(options),
                             shelf_.context.pool())
      .Value(&open_->parquet);
}

Status RunWriter::EndFile() {
  const std::unique_ptr<OpenFile> open = std::move(open_);
  STK_ASSIGN(const WrittenParquet written, open->parquet->Finish());
  STK_TRY(open->output.Sync());
  STK_TRY(open->output.Close());
  DataFile file = std::move(open->summary).Finish();
  file.name = open->name;
  file.size = written.size;
  file.block_sums.bytes = open->output.block_sums();
  run_.push_back(std::move(file));
  return Status::OK();
}

Status RunWriter::Append(const BatchPtr& rows, const KeyList& keys) {
  for (int64_t done = 0; done < rows->num_rows();) {
    STK_TRY(shelf_.context.cancel.Check());
    if (open_ == nullptr) STK_TRY(BeginFile());
    const BatchPtr slice = rows->Slice(done, kFileRows - open_->summary.rows());
    STK_TRY(open_->summary.Add(*slice, keys, done));
    STK_TRY(open_->parquet->Append(*slice));
    done += slice->num_rows();
    if (open_->summary.rows() == kFileRows || open_->parquet->estimated_size() >= kFileBytes) {
      STK_TRY(EndFile());
    }
  }
  return Status::OK();
}

Result<Run> RunWriter::Finish() {
  if (open_ != nullptr) STK_TRY(EndFile());
  return std::move(run_);
}

}  // namespace scantoken::tablets
