// Finds a CSV file's delimiter and header, and gives the rows below it.
#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "cli/failure.h"
#include "cli/input/csv_records.h"
#include "cli/input/encoding.h"
#include "cli/text.h"

namespace scantoken::cli {
namespace {

struct Layout {
  char delimiter = ',';
  /// Those of the header, and all above it.
  int64_t skip_lines = 0;
  /// For each field; "" if the header gives it no name.
  std::vector<std::string> headings;
  bool trim = false;
  bool ignore_unnamed = false;
};

bool IsBlank(const Cell& cell) { return Trimmed(cell.text).empty(); }

bool IsBlankRow(const TextRow& row) {
  const bool is_empty_text = row.cells.size() == 1 && row.cells[0].kind == Cell::kQuoted;
  return row.problem.empty() && !is_empty_text &&
         std::all_of(row.cells.begin(), row.cells.end(), IsBlank);
}

/// One of a file's first records.
struct Sample {
  int64_t line = 0;
  int64_t next_line = 0;
  std::vector<std::string> fields;
  size_t filled = 0;
  bool is_padded = false;
};

/// Whether a record has the shape of `row`, rather than that of a title.
bool IsAsFull(const Sample& record, const Sample& row) {
  return record.fields.size() == row.fields.size() && record.filled * 2 > row.filled;
}

std::vector<Sample> ReadSamples(const DataFile& file, char delimiter, int64_t skip_lines) {
  constexpr size_t kSamples = 100;
  CsvRecords records(file, delimiter, skip_lines);
  std::vector<Sample> samples;
  for (TextRow row; samples.size() < kSamples && records.Next(row);) {
    if (IsBlankRow(row)) continue;
    Sample& sample =
        samples.emplace_back(Sample{row.line, row.line + CountLineBreaks(row.raw) + 1});
    for (const Cell& cell : row.cells) {
      sample.fields.emplace_back(cell.text);
      sample.filled += IsBlank(cell) ? 0 : 1;
      sample.is_padded |= cell.kind == Cell::kBare && Trimmed(cell.text) != cell.text;
    }
  }
  return samples;
}

/// What a first line such as `sep=;` declares.
std::optional<char> DeclaredDelimiter(const DataFile& file) {
  TextWindow window(file);
  window.Extend();
  std::string_view line = window.text().substr(0, window.text().find_first_of("\r\n"));
  if (line.size() == 7 && line.ends_with('"') && Accept(line, "\"")) line.remove_suffix(1);
  if (line.size() != 5 || Lowercase(line.substr(0, 4)) != "sep=" || line[4] == '"')
    return std::nullopt;
  return line[4];
}

class LayoutFinder {
 public:
  LayoutFinder(const DataFile& file, const InputConfig& config,
               const std::vector<std::string>& expected)
      : file_(file), config_(config), expected_(expected) {
    for (const std::string& name : expected) normal_names_.insert(NormalName(name));
  }

  Layout Find() {
    const std::optional<char> declared = DeclaredDelimiter(file_);
    const std::optional<char> given = config_.delimiter ? config_.delimiter : declared;
    skip_lines_ = std::max<int64_t>(config_.skip_lines.value_or(0), declared ? 1 : 0);
    for (const char delimiter : given ? std::string(1, *given) : ",;\t|") Consider(delimiter);
    Layout layout{delimiter_, skip_lines_, config_.header, config_.trim, config_.ignore_unknown};
    if (!config_.header.empty()) return layout;
    if (samples_.empty()) throw Failure(STK_INVALID_ARGUMENT, file_.name() + " is empty");
    if (std::get<0>(score_) == 0) RefuseHeaderless();
    CheckTitle();
    const Sample& header = samples_[header_];
    layout.skip_lines = header.next_line - 1;
    layout.headings = header.fields;
    layout.headings.resize(std::max(header.fields.size(), CommonWidth()));
    // Padding in the header shows that it is the file's layout, not part of its values.
    layout.trim |= header.is_padded;
    return layout;
  }

 private:
  void Consider(char delimiter) {
    std::vector<Sample> samples = ReadSamples(file_, delimiter, skip_lines_);
    const bool first_only = config_.skip_lines || !config_.header.empty();
    bool is_best = false;
    for (size_t i = 0; i < (first_only ? std::min<size_t>(samples.size(), 1) : samples.size());
         ++i) {
      const std::tuple score(Matches(samples[i]), samples[i].filled + 1);
      if (score <= score_ || (std::get<0>(score) == 0 && i > 0)) continue;
      // A row may hold a column's name as a value, and be fuller than a header with gaps.
      if (is_best && std::get<0>(score) == std::get<0>(score_) &&
          IsAsFull(samples[header_], samples[i])) {
        continue;
      }
      score_ = score;
      header_ = i;
      is_best = true;
    }
    if (!is_best) return;
    samples_ = std::move(samples);
    delimiter_ = delimiter;
  }

  [[nodiscard]] size_t Matches(const Sample& sample) const {
    if (!config_.header.empty()) return sample.fields.size() == config_.header.size() ? 1 : 0;
    std::unordered_set<std::u32string> found;
    for (const std::string& field : sample.fields) {
      std::u32string name = NormalName(field);
      if (normal_names_.contains(name)) found.insert(std::move(name));
    }
    return found.size();
  }

  [[noreturn]] void RefuseHeaderless() const {
    throw Failure(STK_INVALID_ARGUMENT,
                  "no header names any of " + Quoted(Joined(expected_, ", ")) +
                      "; the first row is " + Quoted(Joined(samples_[0].fields, {&delimiter_, 1})) +
                      ". Give --header A,B,... if the file has none, or --delimiter or "
                      "--skip-lines to find it")
        .At(PlaceOf(file_, samples_[0].line));
  }

  /// What is above the header is passed over, unless it could be rows.
  void CheckTitle() const {
    if (header_ == 0) return;
    const Sample& header = samples_[header_];
    const Sample& above = samples_[header_ - 1];
    const std::string count = std::to_string(header.line - 1);
    if (above.next_line == header.line && IsAsFull(above, header) &&
        !above.fields[0].starts_with('#')) {
      throw Failure(STK_INVALID_ARGUMENT,
                    "this looks like a row, but the header is on line " +
                        std::to_string(header.line) + "; move the header to the top, or give " +
                        "--skip-lines " + count + " to leave out what is above it")
          .At(PlaceOf(file_, above.line));
    }
    Note(file_.name() + ": left out " + Counted(header.line - 1, "line") + " above the header");
  }

  /// Of the rows below the header, if they all agree; some programs end each with a delimiter.
  [[nodiscard]] size_t CommonWidth() const {
    const size_t width = samples_.back().fields.size();
    const bool agree =
        std::all_of(samples_.begin() + static_cast<ptrdiff_t>(header_) + 1, samples_.end(),
                    [&](const Sample& sample) {
                      return sample.fields.size() == width && sample.fields.back().empty();
                    });
    return agree ? width : 0;
  }

  const DataFile& file_;
  const InputConfig& config_;
  const std::vector<std::string>& expected_;
  std::unordered_set<std::u32string> normal_names_;

  int64_t skip_lines_ = 0;
  std::tuple<size_t, size_t> score_ = {0, 0};
  char delimiter_ = ',';
  std::vector<Sample> samples_;
  size_t header_ = 0;
};

class CsvRows : public TextRows {
 public:
  CsvRows(const DataFile& file, Layout layout)
      : layout_(std::move(layout)), records_(file, layout_.delimiter, layout_.skip_lines) {
    for (size_t i = 0; i < layout_.headings.size(); ++i) {
      is_named_.push_back(!Trimmed(layout_.headings[i]).empty());
      if (!is_named_.back()) continue;
      names_.push_back(layout_.headings[i]);
      least_fields_ = i + 1;
    }
  }

  bool Next(TextRow& row) override {
    do {
      if (!records_.Next(row)) return false;
    } while (IsBlankRow(row));
    if (row.problem.empty()) row.problem = ShapeProblem(row);
    if (row.problem.empty() && (layout_.trim || row.cells.size() != names_.size())) Tidy(row);
    return true;
  }

  [[nodiscard]] const std::vector<std::string>& names() const override { return names_; }
  [[nodiscard]] double fraction_read() const override { return records_.fraction_read(); }

 private:
  [[nodiscard]] std::string ShapeProblem(const TextRow& row) const {
    const size_t size = row.cells.size();
    if (size < least_fields_ || size > layout_.headings.size()) {
      return "the row has " + Counted(static_cast<int64_t>(size), "field") +
             " but the header has " + std::to_string(least_fields_) +
             (size > least_fields_ ? "; put quotes around a value that holds the delimiter"
                                   : "; complete or remove it");
    }
    const auto repeats = [](const std::string& heading, const Cell& cell) {
      const size_t mark = cell.text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
      return cell.text.substr(mark) == heading;
    };
    if (least_fields_ > 1 && std::equal(layout_.headings.begin(),
                                        layout_.headings.begin() + static_cast<ptrdiff_t>(size),
                                        row.cells.begin(), repeats)) {
      return "the row repeats the header; remove it";
    }
    return "";
  }

  void Tidy(TextRow& row) const {
    size_t kept = 0;
    for (size_t i = 0; i < row.cells.size(); ++i) {
      Cell cell = row.cells[i];
      if (layout_.trim && cell.kind == Cell::kBare) cell.text = Trimmed(cell.text);
      if (is_named_[i]) {
        row.cells[kept++] = cell;
      } else if (!IsBlank(cell) && !layout_.ignore_unnamed) {
        row.problem = "field " + std::to_string(i + 1) + " holds " + Quoted(cell.text) +
                      " but has no heading; name it, or give --ignore-unknown";
      }
    }
    row.cells.resize(kept);
  }

  Layout layout_;
  CsvRecords records_;
  std::vector<std::string> names_;
  std::vector<bool> is_named_;
  size_t least_fields_ = 0;
};

}  // namespace

bool LooksLikeTotal(const TextRow& row) {
  if (!row.problem.empty() || row.cells.size() < 2 || !row.cells[0].is_csv()) return false;
  const std::string_view first = row.cells[0].text;
  if (first.size() < 3 || first.size() > 12 || IsDigit(first[0])) return false;
  std::string word = Lowercase(Trimmed(first));
  if (word.ends_with(':')) word.pop_back();
  return word == "total" || word == "totals" || word == "grand total" || word == "sum";
}

TextFile OpenCsv(const DataFile& file, const InputConfig& config,
                 const std::vector<std::string>& expected) {
  const Layout layout = LayoutFinder(file, config, expected).Find();
  return {file, [&file, layout] { return std::make_unique<CsvRows>(file, layout); },
          layout.delimiter != ','};
}

}  // namespace scantoken::cli
