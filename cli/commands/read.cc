#include <arrow/type.h>

#include "cli/commands/commands.h"
#include "cli/reading.h"
#include "cli/signals.h"
#include "cli/text.h"
#include "cli/token_file.h"

namespace scantoken::cli {
namespace {

std::string ColumnAt(const arrow::Schema& schema, int index) {
  return index < schema.num_fields() ? Quoted(schema.field(index)->ToString()) : "missing";
}

/// Null if there is no token.
SchemaPtr CommonSchema(const std::vector<TokenLine>& tokens) {
  SchemaPtr common;
  for (const TokenLine& line : tokens) {
    const SchemaPtr schema = MakeSchema(stk_token_schema, line.token.get());
    if (!common) common = schema;
    if (schema->Equals(*common)) continue;
    int i = 0;
    const int shared = std::min(schema->num_fields(), common->num_fields());
    while (i < shared && schema->field(i)->Equals(common->field(i))) ++i;
    throw Failure(STK_INVALID_ARGUMENT, "its schema differs from the first token's: column " +
                                            std::to_string(i + 1) + " is " + ColumnAt(*schema, i) +
                                            " here and " + ColumnAt(*common, i) +
                                            " there; read the tokens of each scan separately")
        .At(line.place);
  }
  return common;
}

void RefuseUnresumable(const std::vector<TokenLine>& tokens) {
  for (const TokenLine& line : tokens) {
    if (stk_token_can_resume(line.token.get()) != 0) continue;
    throw Failure(STK_INVALID_ARGUMENT,
                  "this token cannot resume from a checkpoint; plan it with --fault-tolerant")
        .At(line.place);
  }
}

/// Reads tokens in order until they end, a scanner fails or enough rows are written.
class Run {
 public:
  Run(const std::vector<TokenLine>& tokens, int64_t max_rows, bool resumable)
      : tokens_(tokens), rows_left_(max_rows), resumable_(resumable) {}

  void Read(const Reading& reading) {
    while (begun_ < tokens_.size() && rows_left_ > 0 && !failure_) {
      std::optional<TokenReader> reader;
      const stk_token* token = tokens_[begun_].token.get();
      if (!Try(begun_, [&] { reader.emplace(reading, token, SignalCancel()); })) return;
      ++begun_;
      if (!Copy(*reader, reading.output) && resumable_) KeepRest(*reader);
    }
  }

  /// A scanner's failure. One of the output is thrown instead, since then nobody knows which rows
  /// arrived.
  [[nodiscard]] const std::optional<Failure>& failure() const { return failure_; }

  /// Tokens for the rows that were not written.
  [[nodiscard]] std::string Remainder() const {
    return (rest_ ? TokenText(rest_.get()) : "") + TokensFrom(begun_);
  }

  [[nodiscard]] std::string TokensFrom(size_t first) const {
    std::string text;
    for (size_t i = first; i < tokens_.size(); ++i) text += TokenText(tokens_[i].token.get());
    return text;
  }

 private:
  template <typename Body>
  bool Try(size_t index, Body body) {
    try {
      body();
    } catch (const Failure& failure) {
      failure_ = failure.At(tokens_[index].place);
    }
    return !failure_;
  }

  /// Whether the token was read to its end.
  bool Copy(TokenReader& reader, Output& output) {
    while (rows_left_ > 0) {
      ArrowArray batch{};
      bool more = false;
      if (!Try(begun_ - 1, [&] { more = reader.Next(rows_left_, &batch); })) return false;
      if (!more) return true;
      rows_left_ -= batch.length;
      output.Write(output.Prepare(&batch));
    }
    return false;
  }

  void KeepRest(TokenReader& reader) {
    rest_ = reader.Checkpoint();
    if (!rest_ || failure_) return;
    // Only looking further shows whether the last row written was the last that matches.
    try {
      ArrowArray batch{};
      reader.Next(1, &batch) ? batch.release(&batch) : rest_.reset();
    } catch (const Failure&) {
      // Whoever resumes meets the failure, if it lasts.
    }
  }

  const std::vector<TokenLine>& tokens_;
  int64_t rows_left_;
  bool resumable_;
  size_t begun_ = 0;
  Owned<stk_token> rest_;
  std::optional<Failure> failure_;
};

[[noreturn]] void CheckpointAndFail(const Run& run, Output& output, Destination& checkpoint) {
  const bool delivered = output.delivers_as_it_goes();
  if (delivered) output.Flush();
  checkpoint.Write(delivered ? run.Remainder() : run.TokensFrom(0));
  checkpoint.Publish();
  const Failure& failure = run.failure().value();
  throw Failure(failure.status(),
                std::string(failure.what()) +
                    (delivered ? "; the checkpoint has all that follows the " +
                                     Counted(output.rows(), "row") + " written"
                               : "; there is no output, so the checkpoint has every token"));
}

void ReadAll(Run& run, const Reading& reading, std::optional<Destination>& checkpoint) {
  run.Read(reading);
  reading.progress.Stop();
  if (run.failure() && !checkpoint) throw Failure(*run.failure());
  if (run.failure() && run.failure()->status() != STK_CANCELLED) {
    CheckpointAndFail(run, reading.output, *checkpoint);
  }
  const std::string remainder = checkpoint ? run.Remainder() : "";
  reading.output.Finish();
  if (!checkpoint) return;
  reading.output.Flush();
  checkpoint->Write(remainder);
  checkpoint->Publish();
}

}  // namespace

void RunRead(Request& request) {
  Totals totals;
  Settings& settings = request.settings;
  const OutputConfig config = OutputConfig::Take(settings);
  const int64_t max_rows = settings.TakeInteger("max_rows", 0).value_or(INT64_MAX);
  const auto checkpoint_path = settings.TakeText("checkpoint");
  if (checkpoint_path && RealPath(*checkpoint_path) == RealPath(config.path)) {
    throw UsageError("--checkpoint needs a file of its own, apart from the output");
  }
  if (checkpoint_path) FinishWritesOnStop();
  const auto client = OpenClient(settings);
  settings.RefuseRest();

  const std::vector<TokenLine> tokens = ReadTokens(request);
  std::optional<Destination> checkpoint;
  if (checkpoint_path) {
    RefuseUnresumable(tokens);
    checkpoint.emplace(*checkpoint_path);
  }
  Output output(config, CommonSchema(tokens));
  Progress progress("reading", !output.prints_on_terminal());
  Reading reading{client.get(), output, totals, progress};
  for (const TokenLine& line : tokens) {
    const int64_t rows = stk_token_estimated_rows(line.token.get());
    reading.estimated_rows += std::min(rows, INT64_MAX - reading.estimated_rows);
  }
  Run run(tokens, max_rows, checkpoint.has_value());
  try {
    ReadAll(run, reading, checkpoint);
  } catch (const ClosedPipe&) {
    if (!checkpoint) throw;
    throw Failure(STK_IO,
                  "the output was closed early, so it is unknown which rows arrived and no "
                  "checkpoint was written");
  }
  if (config.stats) totals.Print(output.rows());
}

}  // namespace scantoken::cli
