#include "core/columnar/parquet/arrow_column.h"

#include <arrow/array/array_nested.h>
#include <arrow/array/concatenate.h>
#include <arrow/array/util.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>
#include <parquet/arrow/reader.h>

#include <algorithm>
#include <utility>

#include "core/columnar/parquet/damage.h"
#include "core/columnar/parquet/nonempty_pages.h"
#include "core/filter/evaluate.h"
#include "core/io/arrow_io.h"
#include "core/source/conform.h"

namespace scantoken::pq {

struct ArrowColumns::Shared {
  ReadState* state;
  std::unique_ptr<parquet::arrow::FileReader> reader;

  Result<parquet::arrow::FileReader*> Reader() {
    if (reader) return reader.get();
    arrow::MemoryPool* pool = state->context.pool();
    parquet::ReaderProperties properties(pool);
    properties.enable_buffered_stream();
    properties.set_buffer_size(state->most_ahead);
    properties.set_page_checksum_verification(true);
    auto file = AsArrowFile(state->bytes.input(), pool, &state->counters->bytes_read);
    auto opened = WithoutEmptyPages(
        parquet::ParquetFileReader::Open(file, properties, state->footer->metadata));
    STK_ASSIGN(reader,
               parquet::arrow::FileReader::Make(pool, std::move(opened), ArrowProperties()));
    return reader.get();
  }
};

namespace {

/// Arrow's reader leaves text unchecked.
Status CheckText(const std::shared_ptr<arrow::ArrayData>& array) {
  if (array->type->id() == arrow::Type::STRING) return arrow::MakeArray(array)->ValidateFull();
  for (const auto& child : array->child_data) STK_TRY(CheckText(child));
  return Status::OK();
}

class ArrowColumn final : public ColumnReader {
 public:
  ArrowColumn(ArrowColumns::Shared* shared, std::vector<int> leaves)
      : shared_(*shared), state_(*shared->state), leaves_(std::move(leaves)) {}

  Status Open(const GroupPlan& plan, std::vector<ByteRange>* /*ranges*/) override {
    group_ = plan.group;
    rows_ = {group_->rows.begin, group_->rows.begin};
    double bytes = 0;
    for (const int leaf : leaves_) {
      const auto chunk = group_->metadata->ColumnChunk(leaf);
      STK_TRY(state_.footer->Locate(*chunk).status());
      bytes += static_cast<double>(DecodedBytes(*chunk, nullptr));
    }
    usual_row_bytes_ = 1 + bytes / static_cast<double>(group_->rows.size());
    return Status::OK();
  }

  void Close() override {
    batches_.reset();
    array_.reset();
  }

  [[nodiscard]] double cost() const override { return 8 * usual_row_bytes_; }

  Result<int64_t> Seek(int64_t row) override {
    if (row < rows_.end) return rows_.end;
    while (row >= rows_.end) STK_TRY(ReadBatch());
    STK_TRY(array_->Validate());
    STK_ASSIGN(const TypePtr plain, PlainType(array_->type()));
    STK_ASSIGN(array_, Conform(array_, plain, pool()));
    STK_TRY(CheckText(array_->data()));
    return rows_.end;
  }

  Result<std::unique_ptr<ColumnTest>> MakeTest(const Predicate& predicate) override {
    STK_ASSIGN(auto matcher, Matcher::Make(predicate));
    return std::make_unique<Test>(this, predicate.column.path, std::move(matcher));
  }

  Result<size_t> Fit(int64_t /*base*/, Selection rows, int64_t budget) override {
    const double fit = static_cast<double>(budget) / latest_row_bytes_;
    return static_cast<size_t>(std::clamp(fit, 1.0, static_cast<double>(rows.size())));
  }

  Status Append(int64_t base, Selection rows, int64_t /*expected_rows*/) override {
    const ArrayPtr span =
        array_->Slice(base + rows.front() - rows_.begin, rows.back() - rows.front() + 1);
    if (IsConsecutive(rows)) {
      pieces_.push_back(span);
    } else {
      uint32_t* indices = state_.indices.at;
      for (size_t i = 0; i < rows.size(); ++i) indices[i] = rows[i] - rows.front();
      STK_ASSIGN(pieces_.emplace_back(), TakeRows(span, {indices, rows.size()}, pool()));
    }
    bytes_ += static_cast<int64_t>(latest_row_bytes_ * static_cast<double>(rows.size()));
    return Status::OK();
  }

  [[nodiscard]] int fixed_bytes() const override { return 0; }
  [[nodiscard]] int64_t variable_bytes() const override { return bytes_; }

  Result<ArrayPtr> Finish() override {
    const arrow::ArrayVector pieces = std::exchange(pieces_, {});
    bytes_ = 0;
    if (pieces.size() == 1 && pieces[0]->offset() == 0) return pieces[0];
    return arrow::Concatenate(pieces, pool());
  }

 private:
  class Test final : public ColumnTest {
   public:
    Test(ArrowColumn* column, ColumnPath path, std::unique_ptr<Matcher> matcher)
        : column_(*column), path_(std::move(path)), matcher_(std::move(matcher)) {}

    Result<bool> DictionaryRulesOut() override { return false; }

    Result<size_t> Keep(RowRange step, Selection rows, uint32_t* out) override {
      ArrayPtr array = column_.array_->Slice(step.begin - column_.rows_.begin, step.size());
      for (size_t depth = 1; depth < path_.size(); ++depth) {
        const auto& parent = static_cast<const arrow::StructArray&>(*array);
        const int index = parent.struct_type()->GetFieldIndex(path_[depth]);
        if (index < 0) return Damaged("a struct lacks a field that its schema has");
        STK_ASSIGN(array, parent.GetFlattenedField(index, column_.pool()));
      }
      passes_.resize(step.size());
      matcher_->Match(*array->data(), passes_.data());
      size_t kept = 0;
      for (const uint32_t row : rows) {
        out[kept] = row;
        kept += passes_[row];
      }
      return kept;
    }

   private:
    ArrowColumn& column_;
    ColumnPath path_;
    std::unique_ptr<Matcher> matcher_;
    std::vector<uint8_t> passes_;
  };

  [[nodiscard]] arrow::MemoryPool* pool() const { return state_.context.pool(); }

  Status ReadBatch() {
    STK_TRY(state_.context.cancel.Check());
    STK_ASSIGN(parquet::arrow::FileReader * reader, shared_.Reader());
    // The footer cannot tell how large repeated dictionary entries are, so batches start small.
    const double fit = static_cast<double>(state_.settings.batch_bytes) / 2 /
                       std::max(usual_row_bytes_, latest_row_bytes_);
    batch_rows_ = std::clamp<int64_t>(static_cast<int64_t>(std::min<double>(fit, kStepRows)), 1,
                                      8 * batch_rows_);
    reader->set_batch_size(batch_rows_);
    if (!batches_) {
      STK_ASSIGN(batches_, reader->GetRecordBatchReader({group_->index}, leaves_));
    }
    array_.reset();
    STK_ASSIGN(const BatchPtr batch, batches_->Next());
    if (!batch || batch->num_rows() == 0) return Damaged("its pages end before its rows do");
    array_ = batch->column(0);
    rows_ = {rows_.end, rows_.end + array_->length()};
    if (rows_.end > group_->rows.end) return Damaged("its pages hold too many rows");
    latest_row_bytes_ = 1 + static_cast<double>(arrow::util::TotalBufferSize(*array_)) /
                                static_cast<double>(array_->length());
    return Status::OK();
  }

  ArrowColumns::Shared& shared_;
  ReadState& state_;
  std::vector<int> leaves_;
  const RowGroup* group_ = nullptr;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
  int64_t batch_rows_ = 1;
  double usual_row_bytes_ = 1;
  double latest_row_bytes_ = 1;

  /// The latest batch.
  ArrayPtr array_;
  RowRange rows_;

  arrow::ArrayVector pieces_;
  int64_t bytes_ = 0;
};

}  // namespace

ArrowColumns::ArrowColumns(ReadState* state) : shared_(std::make_unique<Shared>(Shared{state})) {}
ArrowColumns::~ArrowColumns() = default;

std::unique_ptr<ColumnReader> ArrowColumns::Make(std::vector<int> leaves) {
  std::sort(leaves.begin(), leaves.end());
  leaves.erase(std::unique(leaves.begin(), leaves.end()), leaves.end());
  return std::make_unique<ArrowColumn>(shared_.get(), std::move(leaves));
}

}  // namespace scantoken::pq
