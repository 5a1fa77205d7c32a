#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cli/input/data_file.h"
#include "cli/input/input_config.h"
#include "cli/input/json_value.h"

namespace scantoken::cli {

/// One value of a text file, before its column's type gives it a meaning.
struct Cell {
  enum Kind : uint8_t {
    kAbsent,
    kNull,
    /// CSV.
    kBare,
    kQuoted,
    /// JSON. A number here always has a decimal point, never a comma.
    kString,
    kNumber,
    kBool,
    kNested,
  };
  Kind kind = kAbsent;
  std::string_view text;
  const JsonValue* nested = nullptr;

  static Cell Of(const JsonValue& value);
  [[nodiscard]] bool is_csv() const { return kind == kBare || kind == kQuoted; }
};

/// Valid until the next row is read.
struct TextRow {
  /// Where it begins.
  int64_t line = 0;
  std::string_view raw;
  /// Why it cannot be cut into cells, or "".
  std::string problem;
  /// One for each name.
  std::vector<Cell> cells;
};

/// One pass over the rows of a CSV or JSON file. Blank rows are passed over.
class TextRows {
 public:
  virtual ~TextRows() = default;
  /// False at the end.
  virtual bool Next(TextRow& row) = 0;
  /// The headings. JSON gains them as rows bring new keys.
  [[nodiscard]] virtual const std::vector<std::string>& names() const = 0;
  [[nodiscard]] virtual double fraction_read() const = 0;
};

struct TextFile {
  const DataFile& file;
  /// Starts a pass.
  std::function<std::unique_ptr<TextRows>()> open;
  /// Where commas do not part the fields, that may be because numbers hold them.
  bool may_use_decimal_comma = false;
};

/// The header is the row that has most of the `expected` names.
TextFile OpenCsv(const DataFile& file, const InputConfig& config,
                 const std::vector<std::string>& expected);
/// An object on each line, or a sequence or array of objects laid out in any way.
TextFile OpenJson(const DataFile& file);

inline TextFile OpenText(const DataFile& file, const InputConfig& config,
                         const std::vector<std::string>& expected) {
  return file.kind() == DataFile::Kind::kCsv ? OpenCsv(file, config, expected) : OpenJson(file);
}

/// Whether a CSV row begins with a word such as Total, as a spreadsheet's sums do.
bool LooksLikeTotal(const TextRow& row);

/// "data.csv, line 3".
inline std::string PlaceOf(const DataFile& file, int64_t line) {
  return file.name() + ", line " + std::to_string(line);
}

}  // namespace scantoken::cli
