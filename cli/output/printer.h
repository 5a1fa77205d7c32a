#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "cli/output/text_buffer.h"

namespace scantoken::cli {

struct TextStyle {
  enum Syntax : uint8_t { kCsv, kJson, kCell };
  Syntax syntax = kCsv;
  /// Escapes control characters and bytes that are not UTF-8, at the price of exactness.
  bool for_people = false;
  /// CSV: puts an apostrophe before text that a spreadsheet would evaluate.
  bool escape_formulas = false;
};

/// Appends one row of the array that it was made for, which must outlive it.
using Printer = std::function<void(int64_t row, TextBuffer& out)>;

/// One for each column. Nested values are JSON in every syntax.
std::vector<Printer> MakePrinters(const arrow::RecordBatch& batch, const TextStyle& style);

/// Text as a CSV field or a table's cell.
void AppendText(std::string_view text, const TextStyle& style, TextBuffer& out);

}  // namespace scantoken::cli
