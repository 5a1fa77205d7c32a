#pragma once

#include <array>
#include <deque>
#include <string>

#include "cli/input/text_rows.h"

namespace scantoken::cli {

/// Cuts CSV into records and fields. Arrow's reader does not tell on which line a row began, and
/// passes over stray quotes.
class CsvRecords {
 public:
  CsvRecords(const DataFile& file, char delimiter, int64_t skip_lines);

  /// Gives every record, blank ones too. False at the end.
  bool Next(TextRow& row);
  [[nodiscard]] double fraction_read() const { return window_.fraction_read(); }

 private:
  /// The size of the record that `text` begins with, before its line break.
  size_t Parse(std::string_view text, TextRow& row);
  /// These give the position after the field that begins at `at`.
  size_t ParseBare(std::string_view text, size_t at, TextRow& row) const;
  size_t ParseQuoted(std::string_view text, size_t at, TextRow& row);
  [[nodiscard]] size_t FieldEnd(std::string_view text, size_t at) const;
  [[nodiscard]] size_t SkipPadding(std::string_view text, size_t at) const;
  /// Whether the record that ends at `size` is surely whole. If so, consumes it.
  bool Finish(size_t size, int64_t inner_lines);

  TextWindow window_;
  char delimiter_;
  std::array<bool, 256> ends_field_{};
  std::deque<std::string> unescaped_;
  int64_t inner_lines_ = 0;
};

}  // namespace scantoken::cli
