#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "core/source/counters.h"
#include "core/source/environment.h"
#include "core/source/source.h"
#include "core/token/token.h"

namespace scantoken {

/// A running token. One thread uses it at a time.
class Scanner {
 public:
  static Result<std::unique_ptr<Scanner>> Open(const Context& context, const Token& token);

  [[nodiscard]] const SchemaPtr& schema() const { return schema_; }
  /// From 1 to `max_rows` rows (0 for no such cap), or null at the end. A failure repeats.
  Result<BatchPtr> Next(int64_t max_rows = 0);
  /// Takes back the batch that Next just gave, which never reached the caller, and fails for good.
  void Retract(int64_t rows, Status why);
  /// A token for the rows that Next has not given, or nothing if none is left.
  Result<std::optional<Token>> Checkpoint() const;
  [[nodiscard]] double progress() const { return progress_; }
  [[nodiscard]] const Counters& counters() const { return counters_; }

 private:
  Scanner(Context context, Token token, SchemaPtr schema);
  Result<BatchPtr> Advance(int64_t max_rows);
  void UpdateProgress();
  [[nodiscard]] int64_t RowsAllowed() const;
  [[nodiscard]] int64_t unsent() const;

  Context context_;
  Token token_;
  SchemaPtr schema_;
  Counters counters_;
  std::unique_ptr<Source> source_;
  /// The source's latest batch, and how many of its rows have been given out.
  BatchPtr pending_;
  int64_t sent_ = 0;
  bool ended_ = false;
  Status failure_;
  double progress_ = 0;
  double progress_before_pending_ = 0;
};

}  // namespace scantoken
