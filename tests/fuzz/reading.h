#pragma once

#include "tests/support/query.h"

namespace scantoken::test {

/// Arrow's full validation, except that a number may lie beyond the range of its decimal or time
/// type, as it may in a file.
void RequireValid(const arrow::RecordBatch& batch);

/// Up to `most` more rows, in valid batches of the scanner's schema.
Result<Rows> ReadValid(Scanner& scanner, int64_t most = INT64_MAX);
/// Each token passes through its bytes, which must parse.
Result<Rows> ReadValid(const Context& context, const Tokens& tokens);
Result<Rows> ReadValid(const Context& context, const Scan& scan);
/// The rows of a stream from `start` to `end`.
Result<Rows> ReadValid(const Context& context, Stream& stream, const std::string& start,
                       const std::string& end);

}  // namespace scantoken::test
