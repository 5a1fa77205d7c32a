#include "cli/input/key_finder.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "cli/input/column_builder.h"
#include "cli/text.h"

namespace scantoken::cli {
namespace {

/// Removes a literal such as `7`, `'a'`, `x'00'` or `DATE '2026-03-04'` and the `end` that follows
/// it, and gives what is within its quotes.
std::optional<std::string_view> TakeLiteral(std::string_view& text, const std::string& end) {
  const bool quoted = Accept(text, "'") || Accept(text, "x'") || Accept(text, "DATE '") ||
                      Accept(text, "TIMESTAMP '");
  const std::string closer = quoted ? "'" + end : end;
  const size_t size = text.find(closer);
  if (size == text.npos) return std::nullopt;
  const std::string_view literal = text.substr(0, size);
  text.remove_prefix(size + closer.size());
  return literal;
}

}  // namespace

std::optional<KeyFinder> KeyFinder::For(std::string_view message, const arrow::FieldVector& key) {
  constexpr std::string_view kOpening = "the key (";
  const size_t start = message.find(kOpening);
  if (start == message.npos) return std::nullopt;
  message.remove_prefix(start + kOpening.size());
  InputConfig config;
  config.decimal_mark = '.';
  Conventions conventions(config);
  KeyFinder finder;
  for (const auto& field : key) {
    const auto literal = TakeLiteral(message, field == key.back() ? ") is " : ", ");
    if (!literal) return std::nullopt;
    ColumnBuilder builder(field);
    std::string problem;
    builder.Append({Cell::kString, *literal}, conventions, 0, &problem);
    if (!problem.empty()) return std::nullopt;
    finder.names_.push_back(field->name());
    finder.values_.push_back(builder.Finish());
  }
  return finder;
}

void KeyFinder::Search(const arrow::RecordBatch& batch) {
  arrow::ArrayVector columns;
  for (const std::string& name : names_) columns.push_back(batch.GetColumnByName(name));
  for (int64_t row = 0; row < batch.num_rows() && rows_.size() < 2; ++row) {
    size_t equal = 0;
    while (equal < columns.size() && columns[equal] &&
           columns[equal]->RangeEquals(row, row + 1, 0, values_[equal])) {
      ++equal;
    }
    if (equal == columns.size()) rows_.push_back(searched_ + row + 1);
  }
  searched_ += batch.num_rows();
}

}  // namespace scantoken::cli
