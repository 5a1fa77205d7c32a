#include "tests/fuzz/reading.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <nlohmann/json.hpp>

#include "tests/fuzz/target.h"

namespace scantoken::test {

void RequireValid(const arrow::RecordBatch& batch) {
  Ok(batch.Validate());
  for (const ArrayPtr& column : batch.columns()) {
    const Status status = column->ValidateFull();
    const auto says = [&](const char* text) {
      return status.message().find(text) != std::string::npos;
    };
    Require(status.ok() || says("does not fit in precision") || says("the acceptable range"),
            status.message());
  }
}

Result<Rows> ReadValid(Scanner& scanner, int64_t most) {
  Rows rows;
  while (std::ssize(rows) < most) {
    const double before = scanner.progress();
    STK_ASSIGN(const BatchPtr batch, scanner.Next(most - std::ssize(rows)));
    Require(before <= scanner.progress() && scanner.progress() <= 1, "progress rises to 1");
    if (!batch) break;
    Require(batch->num_rows() > 0, "a batch has rows");
    Require(batch->schema()->Equals(*scanner.schema()), "a batch has the scanner's schema");
    RequireValid(*batch);
    Append(&rows, RowTexts({batch}));
    Require(rows.size() < 100'000, "a small table gives few rows");
  }
  return rows;
}

Result<Rows> ReadValid(const Context& context, const Tokens& tokens) {
  Rows rows;
  for (const Token& token : tokens) {
    STK_ASSIGN(const auto scanner, Scanner::Open(context, Reparse(token)));
    STK_ASSIGN(const Rows more, ReadValid(*scanner));
    Append(&rows, more);
  }
  return rows;
}

Result<Rows> ReadValid(const Context& context, const Scan& scan) {
  STK_TRY(ExplainScan(scan));
  STK_ASSIGN(const Tokens tokens, TokensOf(scan));
  return ReadValid(context, tokens);
}

Result<Rows> ReadValid(const Context& context, Stream& stream, const std::string& start,
                       const std::string& end) {
  STK_ASSIGN(const auto scan, stream.Plan(context, start, end));
  return ReadValid(context, *scan);
}

}  // namespace scantoken::test
