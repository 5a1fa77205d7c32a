#include <unordered_map>

#include "cli/failure.h"
#include "cli/input/text_rows.h"
#include "cli/text.h"

namespace scantoken::cli {
namespace {

class JsonRows : public TextRows {
 public:
  explicit JsonRows(const DataFile& file) : file_(file), window_(file) {
    SkipSpace();
    in_array_ = window_.text().starts_with('[');
    if (in_array_) window_.Consume(1, 0);
    const std::string_view first = in_array_ ? "" : Trimmed(PeekLine());
    // An object that is spread over lines opens a bracket or ends a member on its first.
    by_line_ = !in_array_ && !(first.starts_with('{') && BracketedSize(first) == 0 &&
                               (first.ends_with('{') || first.ends_with(',')));
  }

  bool Next(TextRow& row) override {
    if (!FindRow()) return false;
    row.line = window_.line();
    row.raw = by_line_ ? PeekLine() : PeekObject();
    window_.Consume(row.raw.size(), by_line_ ? 0 : CountLineBreaks(row.raw));
    row.problem = ParseJson(row.raw, &object_);
    if (row.problem.empty() && object_.kind != JsonValue::kObject) {
      row.problem = "a row must be a JSON object";
    }
    row.cells.assign(names_.size(), {});
    if (row.problem.empty()) SetCells(row);
    return true;
  }

  [[nodiscard]] const std::vector<std::string>& names() const override { return names_; }
  [[nodiscard]] double fraction_read() const override { return window_.fraction_read(); }

 private:
  [[noreturn]] void Refuse(const std::string& why) const {
    throw Failure(STK_INVALID_ARGUMENT, why).At(PlaceOf(file_, window_.line()));
  }

  void SkipSpace() {
    size_t size = 0;
    while ((size = window_.text().find_first_not_of(" \t\r\n")) == std::string_view::npos &&
           !window_.reaches_end()) {
      window_.Extend();
    }
    const std::string_view space = window_.text().substr(0, size);
    window_.Consume(space.size(), CountLineBreaks(space));
  }

  bool Accept(char symbol) {
    if (!window_.text().starts_with(symbol)) return false;
    window_.Consume(1, 0);
    SkipSpace();
    return true;
  }

  bool FindRow() {
    SkipSpace();
    if (in_array_) {
      Accept(',');
      in_array_ = !Accept(']');
      if (in_array_ && window_.text().empty()) Refuse("the array of rows is cut short");
    }
    return !window_.text().empty();
  }

  std::string_view PeekLine() {
    size_t end = 0;
    while ((end = window_.text().find('\n')) == std::string_view::npos && !window_.reaches_end()) {
      window_.Extend();
    }
    const std::string_view line = window_.text().substr(0, end);
    return line.substr(0, line.find('\r'));
  }

  std::string_view PeekObject() {
    if (!window_.text().starts_with('{')) Refuse("a row must be a JSON object");
    while (true) {
      if (const size_t size = BracketedSize(window_.text())) return window_.text().substr(0, size);
      if (window_.reaches_end()) Refuse("the object that begins here does not end");
      window_.Extend();
    }
  }

  size_t IndexOf(const std::string& key, size_t guess) {
    constexpr size_t kMostKeys = 20'000;
    if (guess < names_.size() && names_[guess] == key) return guess;
    const auto [entry, is_new] = indexes_.try_emplace(key, names_.size());
    if (is_new) names_.push_back(key);
    if (names_.size() > kMostKeys) Refuse("the rows have more keys than a table can have columns");
    return entry->second;
  }

  void SetCells(TextRow& row) {
    size_t index = SIZE_MAX;
    for (const JsonValue& member : object_.children) {
      index = IndexOf(member.key, index + 1);
      row.cells.resize(names_.size());
      if (row.cells[index].kind != Cell::kAbsent)
        row.problem = Quoted(member.key) + " is there twice";
      row.cells[index] = Cell::Of(member);
    }
  }

  const DataFile& file_;
  TextWindow window_;
  bool in_array_ = false;
  bool by_line_ = true;
  JsonValue object_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, size_t> indexes_;
};

}  // namespace

Cell Cell::Of(const JsonValue& value) {
  constexpr Kind kKinds[] = {kNull, kBool, kNumber, kString, kNested, kNested};
  return {kKinds[value.kind], value.text, &value};
}

TextFile OpenJson(const DataFile& file) {
  return {file, [&file] { return std::make_unique<JsonRows>(file); }};
}

}  // namespace scantoken::cli
