#pragma once

#include <arrow/record_batch.h>

#include <string_view>
#include <vector>

#include "core/filter/bind.h"
#include "core/filter/evaluate.h"
#include "tests/support/check.h"

namespace scantoken::test {

inline Result<Filter> BindText(std::string_view text, const arrow::Schema& schema,
                               const KnownTextValues& known = {}) {
  STK_ASSIGN(const Expression expression, Expression::Parse(text));
  return Bind(expression, schema, known);
}

inline std::vector<uint32_t> SelectRows(const Filter& filter, const arrow::RecordBatch& batch) {
  return Ok(Ok(Evaluator::Make(filter))->Select(batch));
}

}  // namespace scantoken::test
