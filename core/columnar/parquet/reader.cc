#include "core/columnar/parquet/reader.h"

#include <arrow/record_batch.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/columnar/parquet/damage.h"
#include "core/columnar/parquet/row_selector.h"
#include "core/io/verified_file.h"

namespace scantoken::pq {
namespace {

/// Gathers the selected rows of one row group into batches.
class Reader final : public FileReader {
 public:
  Reader(const Context& context, std::shared_ptr<const Footer> footer,
         std::shared_ptr<InputFile> input, FileRequest request, FileMapping mapping,
         Counters* counters)
      : request_(std::move(request)),
        mapping_(std::move(mapping)),
        state_{context, std::move(footer), request_.spec.settings,
               counters ? counters : &uncounted_,
               FileBytes(std::move(input), context.pool(), counters)},
        columns_(&state_, mapping_),
        selector_(&state_, &columns_, &request_, &mapping_.filter()),
        most_bytes_(std::min(state_.settings.batch_bytes, ReadSettings::kMostBatchBytes)) {
    state_.input_is_verified = dynamic_cast<VerifiedFile*>(state_.bytes.input().get()) != nullptr;
    for (const NamedColumn* column : columns_.outputs()) {
      row_bytes_ += column->reader->fixed_bytes();
      if (column->flat == nullptr || column->flat->leaf().width == 0) variable_.push_back(column);
    }
  }

  Result<FileBatch> Next(int64_t wanted) override {
    STK_TRY(failure_);
    FileBatch batch;
    failure_ = Build(wanted, &batch);
    STK_TRY(failure_);
    position_ = selector_.position();
    return batch;
  }

  [[nodiscard]] int64_t position() const override { return position_; }

 private:
  /// A batch as it grows.
  struct Draft {
    FileBatch* batch;
    int64_t most_rows;
    int64_t rows = 0;
    int64_t bytes = 0;
  };

  Status Build(int64_t wanted, FileBatch* batch) {
    const int64_t fit = most_bytes_ / std::max<int64_t>(row_bytes_, 1);
    Draft draft{batch, std::max<int64_t>(1, std::min({wanted, state_.settings.batch_rows, fit}))};
    std::vector<ArrayPtr> arrays;
    const Status decoded = Catching([&] {
      STK_TRY(Fill(&draft));
      if (draft.rows == 0) return Status::OK();
      for (const NamedColumn* column : columns_.outputs()) {
        STK_ASSIGN(arrays.emplace_back(), column->Named(column->reader->Finish()));
      }
      return Status::OK();
    });
    const Uri& uri = state_.bytes.input()->uri();
    if (!decoded.ok()) return Blame(decoded, Code::kCorrupt, uri.Display());
    if (draft.rows == 0) return Status::OK();
    const Status assembled =
        mapping_.Assemble(arrays, draft.rows, state_.context.pool()).Value(&batch->rows);
    return assembled.ok() ? assembled : Annotate(assembled, uri.Display());
  }

  Status Fill(Draft* draft) {
    // The last of a byte budget would be filled a few rows at a time.
    while (draft->rows < draft->most_rows && draft->bytes <= most_bytes_ / 4 * 3) {
      if (!selector_.rows().empty()) {
        STK_ASSIGN(const size_t count, Fit(*draft));
        if (count == 0) break;
        STK_TRY(Append(selector_.rows().first(count), draft));
        continue;
      }
      if (draft->rows == 0) position_ = selector_.position();
      STK_ASSIGN(bool more, selector_.NextStep());
      if (more) continue;
      // Dictionaries change with the row group.
      if (draft->rows > 0) break;
      STK_ASSIGN(more, selector_.NextGroup());
      if (!more) break;
    }
    return Status::OK();
  }

  /// How many of the selected rows can be added at once.
  Result<size_t> Fit(const Draft& draft) {
    const int64_t base = selector_.base();
    if (draft.rows > 0 && base - draft.batch->base > INT32_MAX) return 0;
    Selection rows = selector_.rows();
    rows = rows.first(std::min<size_t>(rows.size(), draft.most_rows - draft.rows));
    int64_t end = base + rows.back() + 1;
    for (const NamedColumn* column : columns_.outputs()) {
      STK_ASSIGN(const int64_t reach, column->Named(column->reader->Seek(base + rows.front())));
      end = std::min(end, reach);
    }
    rows = {rows.begin(), std::lower_bound(rows.begin(), rows.end(), end - base)};
    if (variable_.empty()) return rows.size();

    // The fixed part of the rows gets a share of the budget, as each variable column does.
    const int64_t budget = (most_bytes_ - draft.bytes) / (std::ssize(variable_) + 1);
    const int64_t fit = std::max<int64_t>(1, budget / std::max<int64_t>(row_bytes_, 1));
    rows = rows.first(std::min<size_t>(rows.size(), fit));
    for (const NamedColumn* column : variable_) {
      STK_ASSIGN(const size_t count, column->Named(column->reader->Fit(base, rows, budget)));
      if (count == 0) return 0;
      rows = rows.first(count);
    }
    return rows.size();
  }

  Status Append(Selection rows, Draft* draft) {
    const int64_t base = selector_.base();
    const int64_t expected = std::min(draft->most_rows, draft->rows + selector_.ExpectedRows());
    for (const NamedColumn* column : columns_.outputs()) {
      STK_TRY(column->Named(column->reader->Append(base, rows, expected)));
    }
    NoteRowNumbers(base, rows, draft);
    draft->rows += std::ssize(rows);
    draft->bytes = variable_.empty() ? 0 : draft->rows * row_bytes_;
    for (const NamedColumn* column : variable_) draft->bytes += column->reader->variable_bytes();
    if (selector_.is_proved()) {
      Counters& counters = *state_.counters;
      (columns_.outputs().empty() ? counters.rows_from_metadata : counters.rows_scanned) +=
          std::ssize(rows);
    }
    selector_.Consume(rows.size());
    return Status::OK();
  }

  static void NoteRowNumbers(int64_t base, Selection rows, Draft* draft) {
    FileBatch& batch = *draft->batch;
    if (draft->rows == 0) batch.base = base + rows.front();
    if (batch.offsets.empty()) {
      if (base + rows.front() == batch.base + draft->rows && IsConsecutive(rows)) return;
      batch.offsets.resize(draft->rows);
      std::iota(batch.offsets.begin(), batch.offsets.end(), 0);
    }
    batch.offsets.insert(batch.offsets.end(), rows.begin(), rows.end());
    const auto shift = static_cast<uint32_t>(base - batch.base);
    for (uint32_t& offset : std::span(batch.offsets).last(rows.size())) offset += shift;
  }

  FileRequest request_;
  FileMapping mapping_;
  Counters uncounted_;
  ReadState state_;
  ColumnSet columns_;
  RowSelector selector_;
  int64_t most_bytes_;
  /// What each row takes, apart from the contents of `variable_`.
  int64_t row_bytes_ = 0;
  std::vector<const NamedColumn*> variable_;
  int64_t position_ = 0;
  Status failure_;
};

}  // namespace

Result<std::unique_ptr<FileReader>> MakeReader(const Context& context,
                                               std::shared_ptr<const Footer> footer,
                                               std::shared_ptr<InputFile> input,
                                               FileRequest request, Counters* counters) {
  Result<FileMapping> mapping = FileMapping::Make(request, *footer->schema);
  if (!mapping.ok()) return Annotate(mapping.status(), input->uri().Display());
  return std::make_unique<Reader>(context, std::move(footer), std::move(input), std::move(request),
                                  *std::move(mapping), counters);
}

}  // namespace scantoken::pq
