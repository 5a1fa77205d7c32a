#include "cli/input/guess.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "cli/input/conventions.h"
#include "cli/input/table_type.h"
#include "cli/text.h"

namespace scantoken::cli {
namespace {

/// Whether the nearest double prints as the same number.
bool SurvivesDouble(const Number& number) {
  const std::optional<double> value = number.ToFloat<double>();
  if (!value) return false;
  std::array<char, 32> text{};
  char* end = std::to_chars(text.begin(), text.end(), *value, std::chars_format::scientific).ptr;
  const std::optional<Number> printed = ParseNumber({text.data(), end}, '.');
  return printed && printed->SameValue(number);
}

/// What a column's numbers need of a type.
class NumberRange {
 public:
  void Add(const Number& number) {
    const bool is_integer = !number.has_fraction && !number.has_exponent;
    all_integers_ &= is_integer;
    fit_int64_ &= number.ToInteger().has_value();
    fit_double_ &= FitsDouble(number, is_integer);
    whole_digits_ = std::max(whole_digits_, number.whole_digits());
    scale_ = std::max(scale_, -number.last_place);
    has_fractions_ |= number.has_fraction || number.last_place < 0;
  }

  void AddNonFinite() { has_non_finite_ = true; }

  /// Tells of a value such as 12E3, which is likelier a code unless others have fractions.
  void AddLikelyCode() { has_likely_codes_ = true; }
  /// Tells of a value that is not like 555 123 456 or 192.168.100.200.
  void AddSureNumber() { is_sure_ = true; }

  [[nodiscard]] std::string Type(bool is_key) const {
    if (!has_fractions_ && !has_non_finite_ && (has_likely_codes_ || !is_sure_)) return "string";
    if (fit_int64_ && (all_integers_ || is_key) && !has_non_finite_) return "int64";
    if (fit_double_ && !is_key && (!all_integers_ || has_non_finite_)) return "double";
    if (has_non_finite_ || whole_digits_ + scale_ > 38) return "string";
    return "decimal(38," + std::to_string(scale_) + ")";
  }

 private:
  /// Seventeen digits are how programs print a double; an integer that long is meant exactly.
  static bool FitsDouble(const Number& number, bool is_integer) {
    if (is_integer) return number.whole_digits() <= 15;
    if (number.digits.size() > (number.has_exponent ? 19U : 17U)) return false;
    // Programs do not always choose the nearest last digit, so only an amount is held to it.
    const bool is_amount = !number.has_exponent && number.last_place >= -4;
    if (is_amount && number.digits.size() > 15) return SurvivesDouble(number);
    return std::abs(number.exponent) < 200 || number.ToFloat<double>();
  }

  bool all_integers_ = true;
  bool fit_int64_ = true;
  bool fit_double_ = true;
  bool has_non_finite_ = false;
  bool has_fractions_ = false;
  bool has_likely_codes_ = false;
  bool is_sure_ = false;
  int64_t whole_digits_ = 1;
  int64_t scale_ = 0;
};

/// For text that is a number with points between its thousands.
bool IsNetworkAddress(std::string_view text) {
  if (std::count(text.begin(), text.end(), '.') != 3) return false;
  const std::vector<std::string> groups = SplitAt(text, '.');
  return std::all_of(groups.begin(), groups.end(),
                     [](const std::string& group) { return group.size() < 3 || group <= "255"; });
}

struct Example {
  std::string text;
  int64_t line;
};

/// The kinds of type that every value so far allows.
class Guess {
 public:
  explicit Guess(const InputConfig& config) : config_(&config), conventions_(config) {}

  void Add(const Cell& cell, int64_t line) {
    if (cell.kind == Cell::kAbsent || cell.kind == Cell::kNull) return;
    if (cell.kind == Cell::kNested) return AddNested(*cell.nested, line);
    const std::string_view text = Trimmed(cell.text);
    if (cell.is_csv() && conventions_.IsMissing(text)) return;
    has_scalars_ = true;
    is_bool_ = is_bool_ && cell.kind != Cell::kString &&
               (Lowercase(text) == "true" || Lowercase(text) == "false");
    // Plain text need not be tried any further.
    if (misfits_ > fits_ + 3) return;
    const bool is_number = AddNumber(cell, text, line);
    const bool is_moment = !is_number && cell.kind != Cell::kNumber && AddMoment(text);
    is_number_ &= is_number;
    is_moment_ &= is_moment;
    if (is_number || is_moment) {
      ++fits_;
    } else if (misfits_++ == 0) {
      misfit_ = {std::string(text), line};
    }
  }

  /// If most values are numbers or dates, the first that makes the column text.
  [[nodiscard]] std::optional<Example> misfit() const {
    return fits_ >= misfits_ && !has_codes_ ? misfit_ : std::nullopt;
  }

  [[nodiscard]] Content content() const {
    if (!has_scalars_ || items_ || is_object_) return Content::kText;
    if (is_number_) return Content::kNumber;
    return is_bool_ ? Content::kOther : is_moment_ ? Content::kMoment : Content::kText;
  }

  /// A value whose mark decides between a whole number and a fraction, if there is one.
  [[nodiscard]] const std::optional<Example>& doubtful_number() const { return doubtful_; }
  void Settle(const Number& doubtful) { numbers_.Add(doubtful); }

  [[nodiscard]] std::string Type(bool is_key) const {
    if (items_ && !has_scalars_ && !is_object_) return "list<" + items_->Type(false) + ">";
    if (!fields_.empty() && !has_scalars_ && !items_) return StructType();
    switch (content()) {
      case Content::kNumber:
        return numbers_.Type(is_key);
      case Content::kMoment:
        return has_offset_ ? "timestamp" : has_time_ ? "timestamp_ntz" : "date";
      default:
        return content() == Content::kOther && !is_key ? "bool" : "string";
    }
  }

 private:
  bool AddNumber(const Cell& cell, std::string_view text, int64_t line) {
    if (ParseNonFinite(text)) {
      numbers_.AddNonFinite();
      return true;
    }
    if (cell.kind == Cell::kString) return false;
    const char given = cell.is_csv() ? config_->decimal_mark.value_or('\0') : '.';
    const auto point = given != ',' ? ParseNumber(text, '.') : std::nullopt;
    const bool may_differ = !point || text.find_first_of(".,") != text.npos;
    const auto comma = given != '.' && may_differ ? ParseNumber(text, ',') : std::nullopt;
    if (!point && !comma) return false;
    const Number& number = point ? *point : *comma;
    if (point && comma && !point->SameValue(*comma)) {
      if (!doubtful_) doubtful_ = {std::string(text), line};
    } else {
      numbers_.Add(number);
    }
    if (cell.is_csv() && number.has_exponent && text.find_first_of("+-", 1) == text.npos) {
      numbers_.AddLikelyCode();
    }
    if (!number.grouped_by_spaces && !IsNetworkAddress(text)) numbers_.AddSureNumber();
    has_codes_ |= number.looks_like_code;
    return !number.looks_like_code;
  }

  bool AddMoment(std::string_view text) {
    std::optional<Moment> moment;
    for (const DateOrder order : {DateOrder::kDayFirst, DateOrder::kMonthFirst}) {
      if (!moment) moment = ParseMoment(text, config_->date_order.value_or(order), {});
    }
    if (!moment || moment->nanoseconds % 1000 != 0) return false;
    // Version numbers look like these.
    if (moment->has_short_year && !config_->first_year && text.find('.') < 3) return false;
    has_time_ |= moment->has_time;
    has_offset_ |= moment->offset.has_value();
    return text.find_first_not_of("0123456789") != text.npos;
  }

  void AddNested(const JsonValue& value, int64_t line) {
    constexpr size_t kMostFields = 1000;
    is_object_ |= value.kind == JsonValue::kObject;
    if (value.kind == JsonValue::kArray && !items_) items_ = std::make_unique<Guess>(*config_);
    for (const JsonValue& child : value.children) {
      if (value.kind == JsonValue::kArray) {
        items_->Add(Cell::Of(child), line);
      } else if (fields_.size() < kMostFields) {
        const auto [entry, is_new] = field_indexes_.try_emplace(child.key, fields_.size());
        if (is_new) fields_.emplace_back(child.key, std::make_unique<Guess>(*config_));
        fields_[entry->second].second->Add(Cell::Of(child), line);
      } else {
        has_scalars_ = true;  // The keys are data, so the objects are kept as text.
      }
    }
  }

  [[nodiscard]] std::string StructType() const {
    std::vector<std::string> fields;
    for (const auto& [name, guess] : fields_) {
      fields.push_back(TableFieldName(name, guess->Type(false)));
    }
    return "struct<" + Joined(fields, ",") + ">";
  }

  const InputConfig* config_;
  Conventions conventions_;
  bool has_scalars_ = false;
  bool is_bool_ = true;
  bool is_number_ = true;
  bool is_moment_ = true;
  bool has_time_ = false;
  bool has_offset_ = false;
  bool is_object_ = false;
  NumberRange numbers_;
  bool has_codes_ = false;
  int64_t fits_ = 0;
  int64_t misfits_ = 0;
  std::optional<Example> misfit_;
  std::optional<Example> doubtful_;
  std::unique_ptr<Guess> items_;
  std::vector<std::pair<std::string, std::unique_ptr<Guess>>> fields_;
  std::map<std::string, size_t> field_indexes_;
};

std::vector<Guess> ReadGuesses(const DataFile& file, TextRows& rows, const InputConfig& config) {
  std::vector<Guess> guesses;
  int64_t left_out = 0;
  TextRow row;
  while (true) {
    const bool more = rows.Next(row);
    while (guesses.size() < rows.names().size()) guesses.emplace_back(config);
    if (!more) return guesses;
    if (LooksLikeTotal(row) && guesses[0].content() != Content::kText) {
      row.problem = "the row looks like a total";
    }
    if (row.problem.empty()) {
      for (size_t i = 0; i < row.cells.size(); ++i) guesses[i].Add(row.cells[i], row.line);
    } else if (left_out++ == 0) {
      Note(PlaceOf(file, row.line) + " has no say in the types: " + row.problem);
    }
  }
}

}  // namespace

std::vector<GuessedColumn> GuessColumns(const TextFile& text, const InputConfig& config,
                                        const std::vector<std::string>& key) {
  const auto rows = text.open();
  std::vector<Guess> guesses = ReadGuesses(text.file, *rows, config);
  const std::vector<std::string>& names = rows->names();
  Conventions conventions(config, text, [&](const std::string& heading) {
    return guesses[std::find(names.begin(), names.end(), heading) - names.begin()].content();
  });
  std::vector<GuessedColumn> columns;
  for (size_t i = 0; i < names.size(); ++i) {
    Guess& guess = guesses[i];
    const std::string column = ", column " + Quoted(names[i]);
    if (const auto& number = guess.doubtful_number();
        number && guess.content() == Content::kNumber) {
      try {
        guess.Settle(conventions.ReadNumber(i, {Cell::kBare, number->text}).value());
      } catch (const Ambiguity& ambiguity) {
        throw ambiguity.At(PlaceOf(text.file, number->line) + column);
      }
    }
    if (const auto misfit = guess.misfit()) {
      Note(PlaceOf(text.file, misfit->line) + column + ": " + Quoted(misfit->text) +
           " makes the column text; --type NAME=TYPE chooses otherwise");
    }
    columns.push_back(
        {std::string(Trimmed(names[i])), guess.Type(MatchName(names[i], key).has_value())});
  }
  return columns;
}

}  // namespace scantoken::cli
