#include "core/client/scanner.h"

#include <arrow/record_batch.h>

#include <algorithm>

#include "core/base/catch.h"
#include "core/client/registry.h"
#include "core/source/output.h"

namespace scantoken {

Scanner::Scanner(Context context, Token token, SchemaPtr schema)
    : context_(std::move(context)), token_(std::move(token)), schema_(std::move(schema)) {}

Result<std::unique_ptr<Scanner>> Scanner::Open(const Context& context, const Token& token) {
  STK_TRY(context.cancel.Check());
  const ReadSpec& spec = token.part().spec;
  STK_ASSIGN(const Format* format, FormatOf(token.part()));
  std::unique_ptr<Scanner> scanner(
      new Scanner(context, token, OutputSchema(*spec.projection, spec.settings)));
  STK_ASSIGN(scanner->source_, format->Read(context, scanner->token_.part(), &scanner->counters_));
  return scanner;
}

int64_t Scanner::RowsAllowed() const {
  return token_.part().spec.settings.limit.value_or(INT64_MAX) - counters_.rows_returned;
}

int64_t Scanner::unsent() const { return pending_ == nullptr ? 0 : pending_->num_rows() - sent_; }

Result<BatchPtr> Scanner::Next(int64_t max_rows) {
  if (max_rows < 0) return Error(Code::kInvalidArgument, "max_rows is negative: ", max_rows);
  STK_TRY(failure_);
  BatchPtr batch;
  failure_ = Catch([&] { return Advance(max_rows == 0 ? INT64_MAX : max_rows).Value(&batch); });
  STK_TRY(failure_);
  return batch;
}

Result<BatchPtr> Scanner::Advance(int64_t max_rows) {
  while (!ended_ && unsent() == 0 && RowsAllowed() > 0) {
    STK_TRY(context_.cancel.Check());
    pending_ = nullptr;
    sent_ = 0;
    progress_before_pending_ = progress_;
    STK_ASSIGN(pending_, source_->Next(RowsAllowed()));
    ended_ = pending_ == nullptr;
  }
  if (ended_ || RowsAllowed() == 0) {
    progress_ = 1;
    return nullptr;
  }
  STK_TRY(context_.cancel.Check());

  const ReadSettings& settings = token_.part().spec.settings;
  const int64_t most_rows = std::min({max_rows, unsent(), RowsAllowed(), settings.batch_rows});
  const int64_t rows = RowsThatFit(*pending_, sent_, most_rows, settings.batch_bytes);
  STK_ASSIGN(BatchPtr batch,
             ToOutput(rows == pending_->num_rows() ? pending_ : pending_->Slice(sent_, rows),
                      schema_, context_.pool()));
  sent_ += rows;
  counters_.rows_returned += rows;
  ++counters_.batches_returned;
  UpdateProgress();
  return batch;
}

void Scanner::UpdateProgress() {
  const double sent_share = static_cast<double>(sent_) / static_cast<double>(pending_->num_rows());
  double now =
      progress_before_pending_ + (source_->progress() - progress_before_pending_) * sent_share;
  if (const auto limit = token_.part().spec.settings.limit) {
    now = std::max(now, static_cast<double>(counters_.rows_returned) / static_cast<double>(*limit));
  }
  progress_ = std::clamp(now, progress_, 1.0);
}

void Scanner::Retract(int64_t rows, Status why) {
  sent_ -= rows;
  counters_.rows_returned -= rows;
  --counters_.batches_returned;
  failure_ = std::move(why);
}

Result<std::optional<Token>> Scanner::Checkpoint() const {
  STK_ASSIGN(const Format* format, FormatOf(token_.part()));
  if (!format->CanResume(token_.part())) {
    return Error(Code::kInvalidArgument,
                 "this token cannot resume, since its rows come in no key order; plan it "
                 "fault-tolerant (the option fault_tolerant, or --fault-tolerant)");
  }
  if (ended_ || RowsAllowed() == 0) return std::nullopt;
  STK_ASSIGN(std::optional<Part> rest, source_->Remainder(unsent()));
  if (!rest) return std::nullopt;
  if (rest->spec.settings.limit) {
    rest->spec.settings.limit = RowsAllowed();
    rest->estimate.rows = std::min(rest->estimate.rows, RowsAllowed());
  }
  return token_.Derive(std::move(*rest));
}

}  // namespace scantoken
