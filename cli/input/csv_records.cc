#include "cli/input/csv_records.h"

#include <algorithm>

namespace scantoken::cli {

CsvRecords::CsvRecords(const DataFile& file, char delimiter, int64_t skip_lines)
    : window_(file), delimiter_(delimiter) {
  for (const char c : {delimiter, '\r', '\n'}) ends_field_[static_cast<unsigned char>(c)] = true;
  while (window_.line() <= skip_lines && !(window_.text().empty() && window_.reaches_end())) {
    Finish(std::min(window_.text().find_first_of("\r\n"), window_.text().size()), 0);
  }
}

bool CsvRecords::Finish(size_t size, int64_t inner_lines) {
  const std::string_view rest = window_.text().substr(size);
  if (rest.size() < 2 && !window_.reaches_end()) {
    window_.Extend();
    return false;
  }
  const size_t line_break = rest.starts_with("\r\n") ? 2 : std::min<size_t>(rest.size(), 1);
  window_.Consume(size + line_break, inner_lines + 1);
  return true;
}

bool CsvRecords::Next(TextRow& row) {
  while (!window_.text().empty() || !window_.reaches_end()) {
    row.line = window_.line();
    row.raw = window_.text().substr(0, Parse(window_.text(), row));
    if (Finish(row.raw.size(), inner_lines_)) return true;
  }
  return false;
}

size_t CsvRecords::Parse(std::string_view text, TextRow& row) {
  row.cells.clear();
  row.problem.clear();
  unescaped_.clear();
  inner_lines_ = 0;
  for (size_t at = 0;; ++at) {
    const size_t start = SkipPadding(text, at);
    const bool quoted = start < text.size() && text[start] == '"';
    at = quoted ? ParseQuoted(text, start, row) : ParseBare(text, at, row);
    if (at == text.size() || text[at] != delimiter_) return at;
  }
}

size_t CsvRecords::SkipPadding(std::string_view text, size_t at) const {
  while (at < text.size() && (text[at] == ' ' || text[at] == '\t') && text[at] != delimiter_) ++at;
  return at;
}

size_t CsvRecords::FieldEnd(std::string_view text, size_t at) const {
  while (at < text.size() && !ends_field_[static_cast<unsigned char>(text[at])]) ++at;
  return at;
}

size_t CsvRecords::ParseBare(std::string_view text, size_t at, TextRow& row) const {
  const size_t end = FieldEnd(text, at);
  row.cells.push_back({Cell::kBare, {text.data() + at, end - at}});
  return end;
}

size_t CsvRecords::ParseQuoted(std::string_view text, size_t at, TextRow& row) {
  size_t close = text.find('"', at + 1);
  bool has_quotes = false;
  while (close != text.npos && text.substr(close).starts_with("\"\"")) {
    has_quotes = true;
    close = text.find('"', close + 2);
  }
  if (close == text.npos) {
    row.problem =
        "the quote that opens field " + std::to_string(row.cells.size() + 1) + " is never closed";
    return window_.reaches_end() ? std::min(text.find_first_of("\r\n", at), text.size())
                                 : text.size();
  }
  std::string_view field = text.substr(at + 1, close - at - 1);
  inner_lines_ += CountLineBreaks(field);
  if (has_quotes) {
    std::string& plain = unescaped_.emplace_back();
    for (size_t i = 0; i < field.size(); i += field[i] == '"' ? 2 : 1) plain += field[i];
    field = plain;
  }
  row.cells.push_back({Cell::kQuoted, field});
  const size_t end = FieldEnd(text, close + 1);
  if (SkipPadding(text, close + 1) != end && row.problem.empty()) {
    row.problem = "text follows the closing quote of field " + std::to_string(row.cells.size()) +
                  "; write a quote within quotes twice";
  }
  return end;
}

}  // namespace scantoken::cli
