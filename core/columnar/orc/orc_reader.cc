#include "core/columnar/orc/orc_reader.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/byte_size.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <set>

#include "core/filter/evaluate.h"
#include "core/source/conform.h"

namespace scantoken {
namespace {

// Few enough that cancellation is seen soon, whatever batch size was asked for.
constexpr int64_t kMostDecodedRows = 64 << 10;
constexpr int64_t kFewestRowsForALimit = 1024;
constexpr int64_t kAssumedExpansion = 8;

/// Distances from the start of some rows; nothing means all of them.
using Selection = std::optional<std::vector<uint32_t>>;

class OrcReader final : public FileReader {
 public:
  OrcReader(Context context, std::shared_ptr<const OrcFooter> footer,
            std::shared_ptr<InputFile> input, FileRequest request, FileMapping mapping,
            std::unique_ptr<Evaluator> evaluator, Counters* counters)
      : context_(std::move(context)),
        footer_(std::move(footer)),
        input_(std::move(input)),
        request_(std::move(request)),
        mapping_(std::move(mapping)),
        evaluator_(std::move(evaluator)),
        counters_(counters != nullptr ? counters : &uncounted_),
        columns_(OrcColumnsToRead(mapping_, *footer_->schema)),
        most_rows_(std::min(request_.spec.settings.batch_rows, kMostDecodedRows)) {
    if (!mapping_.filter().is_false()) ranges_ = RequestedRows(request_, {0, footer_->row_count});
  }

  Result<FileBatch> Next(int64_t wanted) override {
    while (next_range_ < ranges_.size()) {
      STK_TRY(context_.cancel.Check());
      const RowRange range = ranges_[next_range_];
      position_ = std::max(position_, range.begin);
      STK_ASSIGN(const int64_t ready_until, Prepare(wanted));
      const RowRange rows{position_, std::min(range.end, ready_until)};
      STK_ASSIGN(FileBatch batch, Produce(rows));
      position_ = rows.end;
      if (position_ == range.end) ++next_range_;
      if (batch.rows) return batch;
    }
    position_ = footer_->row_count;
    return FileBatch{};
  }

  int64_t position() const override { return position_; }

 private:
  // Readies the rows from position_ on, and says where they end.
  Result<int64_t> Prepare(int64_t wanted) {
    if (columns_.empty()) return position_ + std::min(most_rows_, footer_->row_count - position_);
    if (stripe_ == nullptr || position_ >= stripe_->rows.end) EnterStripe();
    while (position_ >= decoded_rows_.end) {
      STK_TRY(context_.cancel.Check());
      if (step_ == 0) STK_TRY(StartStripe(wanted));
      STK_TRY(Decode());
    }
    return std::min(decoded_rows_.end, position_ + most_rows_);
  }

  void EnterStripe() {
    stripe_ = &*std::partition_point(
        footer_->stripes.begin(), footer_->stripes.end(),
        [&](const OrcStripe& stripe) { return stripe.rows.end <= position_; });
    step_ = 0;
    ++counters_->row_groups_read;
  }

  [[nodiscard]] int64_t RowsThatFit(int64_t bytes_per_row) const {
    return std::clamp<int64_t>(
        request_.spec.settings.batch_bytes / std::max<int64_t>(bytes_per_row, 1), 1, most_rows_);
  }

  Status StartStripe(int64_t wanted) {
    if (!decoder_) {
      STK_ASSIGN(decoder_, OrcDecoder::Open(context_, input_, counters_));
    }
    step_ = RowsThatFit(kAssumedExpansion * (stripe_->bytes / stripe_->rows.size()));
    if (!evaluator_) step_ = std::min(step_, std::max(wanted, kFewestRowsForALimit));
    decoded_rows_ = {stripe_->rows.begin, stripe_->rows.begin};
    std::vector<std::string> names;
    for (const int index : columns_) names.push_back(footer_->schema->field(index)->name());
    return decoder_->Start(*stripe_, names, step_);
  }

  // The adapter's batch size is fixed at the start of a stripe, so rows that prove wide restart it.
  Status Decode() {
    decoded_.reset();
    const int64_t count = std::min(step_, stripe_->rows.end - decoded_rows_.end);
    const Result<BatchPtr> batch = decoder_->Next(count);
    if (CodeOf(batch.status()) == Code::kOutOfMemory && count > 1) {
      most_rows_ = (count + 7) / 8;
      step_ = 0;
      return Status::OK();
    }
    STK_TRY(batch.status());
    const int64_t bytes = arrow::util::TotalBufferSize(**batch);
    if (bytes / 2 > request_.spec.settings.batch_bytes && count > 1) {
      most_rows_ = RowsThatFit(bytes / count);
      step_ = 0;
    }
    STK_ASSIGN(decoded_, InPlainTypes(**batch));
    decoded_rows_ = {decoded_rows_.end, decoded_rows_.end + count};
    counters_->rows_scanned += count;
    return Status::OK();
  }

  Result<BatchPtr> InPlainTypes(const arrow::RecordBatch& batch) const {
    arrow::FieldVector fields;
    std::vector<ArrayPtr> arrays;
    for (const int index : columns_) {
      const auto& field = fields.emplace_back(footer_->schema->field(index));
      const ArrayPtr array = batch.GetColumnByName(field->name());
      if (!array) return Error(Code::kStale, input_->uri().Display(), " no longer has its columns");
      STK_ASSIGN(arrays.emplace_back(), Conform(array, field->type(), context_.pool()));
    }
    return arrow::RecordBatch::Make(arrow::schema(std::move(fields)), batch.num_rows(),
                                    std::move(arrays));
  }

  Result<FileBatch> Produce(RowRange rows) {
    const BatchPtr window =
        decoded_ ? decoded_->Slice(rows.begin - decoded_rows_.begin, rows.size()) : nullptr;
    Selection selection;
    if (evaluator_) {
      STK_ASSIGN(selection, evaluator_->Select(*window));
    }
    DropDeleted(rows, selection);
    const int64_t count = selection ? std::ssize(*selection) : rows.size();
    if (!window) counters_->rows_from_metadata += count;
    if (count == 0) return FileBatch{};

    FileBatch batch{.base = rows.begin};
    if (count < rows.size()) batch.offsets = *std::move(selection);
    std::vector<ArrayPtr> stored;
    for (const FileMapping::StoredColumn& column : mapping_.stored()) {
      const auto place = std::lower_bound(columns_.begin(), columns_.end(), column.index);
      ArrayPtr& array =
          stored.emplace_back(window->column(static_cast<int>(place - columns_.begin())));
      if (batch.offsets.empty()) continue;
      STK_ASSIGN(array, TakeRows(array, batch.offsets, context_.pool()));
    }
    const Result<BatchPtr> assembled = mapping_.Assemble(stored, count, context_.pool());
    if (!assembled.ok()) return Annotate(assembled.status(), input_->uri().Display());
    batch.rows = *assembled;
    return batch;
  }

  void DropDeleted(RowRange rows, Selection& selection) {
    std::vector<int64_t> deleted;
    if (request_.deleted_rows) request_.deleted_rows(rows, &deleted);
    if (deleted.empty()) return;
    counters_->rows_deleted += std::ssize(deleted);
    if (!selection) {
      selection.emplace(rows.size());
      std::iota(selection->begin(), selection->end(), 0);
    }
    std::erase_if(*selection, [&](uint32_t offset) {
      return std::binary_search(deleted.begin(), deleted.end(), rows.begin + offset);
    });
  }

  Context context_;
  std::shared_ptr<const OrcFooter> footer_;
  std::shared_ptr<InputFile> input_;
  FileRequest request_;
  FileMapping mapping_;
  /// Null if every row passes.
  std::unique_ptr<Evaluator> evaluator_;
  Counters uncounted_;
  Counters* counters_;
  std::vector<int> columns_;
  int64_t most_rows_;

  std::vector<RowRange> ranges_;
  size_t next_range_ = 0;
  int64_t position_ = 0;

  std::unique_ptr<OrcDecoder> decoder_;
  const OrcStripe* stripe_ = nullptr;
  /// The decoder's batch size, or 0 if it must start the stripe first.
  int64_t step_ = 0;
  BatchPtr decoded_;
  RowRange decoded_rows_;
};

}  // namespace

std::vector<int> OrcColumnsToRead(const FileMapping& mapping, const arrow::Schema& file_schema) {
  std::set<int> columns;
  for (const FileMapping::StoredColumn& column : mapping.stored()) columns.insert(column.index);
  for (const Column& column : mapping.filter().Columns()) {
    columns.insert(file_schema.GetFieldIndex(column.path.front()));
  }
  return {columns.begin(), columns.end()};
}

Result<std::unique_ptr<FileReader>> MakeOrcReader(const Context& context,
                                                  std::shared_ptr<const OrcFooter> footer,
                                                  std::shared_ptr<InputFile> input,
                                                  FileRequest request, Counters* counters) {
  Result<FileMapping> mapping = FileMapping::Make(request, *footer->schema);
  if (!mapping.ok()) return Annotate(mapping.status(), input->uri().Display());
  std::unique_ptr<Evaluator> evaluator;
  if (!mapping->filter().is_true()) {
    STK_ASSIGN(evaluator, Evaluator::Make(mapping->filter()));
  }
  return std::make_unique<OrcReader>(context, std::move(footer), std::move(input),
                                     std::move(request), *std::move(mapping), std::move(evaluator),
                                     counters);
}

}  // namespace scantoken
