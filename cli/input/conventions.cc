#include "cli/input/conventions.h"

#include <algorithm>

#include "cli/text.h"

namespace scantoken::cli {
namespace {

/// Such as a country's, among which NA is Namibia.
bool IsTwoLetterCode(std::string_view text) {
  return text.size() == 2 &&
         std::all_of(text.begin(), text.end(), [](char c) { return c >= 'A' && c <= 'Z'; });
}

}  // namespace

std::optional<Number> Conventions::ReadNumber(size_t column, const Cell& cell) {
  const std::string_view text = Trimmed(cell.text);
  if (cell.kind == Cell::kNumber) return ParseNumber(text, '.');
  if (config_.decimal_mark) return ParseNumber(text, *config_.decimal_mark);
  std::optional<Number> point = ParseNumber(text, '.');
  if (!point) return ParseNumber(text, ',');
  // Only a mark before the last three digits can be read in two ways.
  if (point->has_fraction && point->last_place != -3 && !point->has_exponent) return point;
  if (text.find_first_of(".,") == text.npos) return point;
  std::optional<Number> comma = ParseNumber(text, ',');
  if (!comma || point->SameValue(*comma)) return point;

  const Votes votes = VotesFor(column, kDecimalMark);
  if (votes.first != votes.second) return votes.first ? point : comma;
  // No program that prints 1.5 as 1.500 prints 500 without a point.
  const Evidence& evidence = EvidenceOf(column);
  const bool doubtful = votes.second || (file_ != nullptr && file_->may_use_decimal_comma) ||
                        (evidence.has_whole_numbers && evidence.has_last_zeros);
  if (point->has_fraction && !doubtful) return point;
  throw Ambiguity(Quoted(text) +
                  " is ambiguous: its mark may be the decimal mark or separate thousands; give "
                  "--decimal point or --decimal comma");
}

std::optional<Moment> Conventions::ReadMoment(size_t column, std::string_view text) {
  const auto parse = [&](DateOrder order) { return ParseMoment(text, order, config_.first_year); };
  std::optional<Moment> moment = parse(config_.date_order.value_or(DateOrder::kDayFirst));
  if (!config_.date_order && (!moment || moment->used_order)) {
    const std::optional<Moment> other = parse(DateOrder::kMonthFirst);
    if (moment && other && moment->day != other->day && !moment->has_short_year) {
      const Votes votes = VotesFor(column, OrderQuestion(text));
      if (votes.first == votes.second) {
        throw Ambiguity(Quoted(text) +
                        " is ambiguous: the day or the month may come first; give --date-order "
                        "dmy or --date-order mdy");
      }
      if (votes.second) moment = other;
    }
    if (!moment) moment = other;
  }
  if (moment && moment->has_short_year && (!config_.first_year || !config_.date_order)) {
    throw Ambiguity(Quoted(text) +
                    " is ambiguous: its year has two digits; give both --date-order dmy, mdy or "
                    "ymd and --first-year, such as 1950 for the years 1950 to 2049");
  }
  return moment;
}

bool Conventions::IsMissing(std::string_view text) const {
  return text.empty() || IsNullWord(text) ||
         std::find(config_.null_words.begin(), config_.null_words.end(), text) !=
             config_.null_words.end();
}

bool Conventions::IsMissingText(size_t column, const Cell& cell, bool may_be_missing) {
  const std::string_view text = cell.text;
  if (cell.kind == Cell::kBare && text.empty()) return true;
  if (cell.kind == Cell::kBare && (text.front() == ' ' || text.back() == ' ') &&
      !std::exchange(noted_padding_, true)) {
    Note(file_->file.name() + ": the spaces around " + Quoted(text) +
         " and other text are kept; --trim removes them");
  }
  if (const auto& words = config_.null_words; !words.empty()) {
    if (std::find(words.begin(), words.end(), text) == words.end()) return false;
    if (cell.kind == Cell::kBare) return true;
    Survey();
    return quotes_everything_;
  }
  if (!may_be_missing || (!text.empty() && !IsNullWord(text))) return false;
  if (cell.kind == Cell::kBare) return IsMissingWord(column, std::string(text));
  Survey();
  return quoted_nulls_.contains(text);
}

bool Conventions::IsMissingWord(size_t column, const std::string& word) {
  Evidence& evidence = EvidenceOf(column);
  const bool among_codes = word == "NA" && evidence.has_codes && !evidence.has_other_than_codes;
  const bool among_quoted = evidence.has_quoted_text && !evidence.has_bare_text;
  const bool null_elsewhere = bare_nulls_.contains(word);
  if (among_quoted || (null_elsewhere && !among_codes)) {
    if (!std::exchange(evidence.noted, true)) {
      Note(file_->file.name() + ": " + word + " in column " + Quoted(headings_[column]) +
           " is read as null; --null '' keeps it as text");
    }
    return true;
  }
  if (!null_elsewhere && (among_codes || !bare_nulls_.empty())) return false;
  throw Ambiguity(Quoted(word) + " is ambiguous: it may be text or a missing value; give --null '" +
                  word + "' to read it as null, or --null '' to keep it");
}

Conventions::Question Conventions::OrderQuestion(std::string_view date) {
  const size_t at = date.find_first_of("-/.", date.find_first_of("0123456789"));
  const char separator = at == date.npos ? '-' : date[at];
  return separator == '/' ? kSlashOrder : separator == '.' ? kPointOrder : kHyphenOrder;
}

Conventions::Evidence& Conventions::EvidenceOf(size_t column) {
  Survey();
  if (column >= columns_.size()) columns_.resize(column + 1);
  return columns_[column];
}

Conventions::Votes Conventions::VotesFor(size_t column, Question question) {
  Votes votes = EvidenceOf(column).votes[question];
  if (votes.first || votes.second) return votes;
  for (const Evidence& other : columns_) {
    votes.first |= other.votes[question].first;
    votes.second |= other.votes[question].second;
  }
  return votes;
}

void Conventions::Survey() {
  if (std::exchange(surveyed_, true) || file_ == nullptr) return;
  const auto rows = file_->open();
  std::vector<Content> contents;
  for (TextRow row; rows->Next(row);) {
    while (contents.size() < rows->names().size()) {
      contents.push_back(content_of_(rows->names()[contents.size()]));
      columns_.emplace_back();
    }
    if (!row.problem.empty()) continue;
    for (size_t i = 0; i < row.cells.size(); ++i) {
      const Cell& cell = row.cells[i];
      quotes_everything_ &= cell.kind == Cell::kQuoted;
      if (cell.is_csv() || cell.kind == Cell::kString) Observe(contents[i], cell, columns_[i]);
    }
  }
  headings_ = rows->names();
}

void Conventions::ObserveText(const Cell& cell, Evidence& evidence) {
  if (cell.kind == Cell::kBare && cell.text.empty()) {
    if (!bare_nulls_.contains("")) bare_nulls_.emplace();
  } else if (!IsNullWord(cell.text)) {
    (cell.kind == Cell::kBare ? evidence.has_bare_text : evidence.has_quoted_text) = true;
    (IsTwoLetterCode(cell.text) ? evidence.has_codes : evidence.has_other_than_codes) = true;
  }
}

void Conventions::Observe(Content content, const Cell& cell, Evidence& evidence) {
  if (content == Content::kIgnored) return;
  if (content == Content::kText) return ObserveText(cell, evidence);
  const std::string_view text = Trimmed(cell.text);
  if (IsMissing(text)) {
    auto& spellings = cell.kind == Cell::kBare ? bare_nulls_ : quoted_nulls_;
    if (!spellings.contains(text)) spellings.emplace(text);
    return;
  }
  const auto vote = [](Votes& votes, bool first, bool second) {
    votes.first |= first && !second;
    votes.second |= second && !first;
  };
  if (content == Content::kNumber && text.find_first_of(".,") != text.npos) {
    vote(evidence.votes[kDecimalMark], ParseNumber(text, '.').has_value(),
         ParseNumber(text, ',').has_value());
    evidence.has_last_zeros |= text.ends_with('0') && text.find('.') != text.npos;
  } else if (content == Content::kNumber) {
    evidence.has_whole_numbers |= IsDigit(text.back()) && text != "0";
  }
  if (content == Content::kMoment && text.substr(0, 3).find_first_of("-/.") != text.npos) {
    vote(evidence.votes[OrderQuestion(text)],
         ParseMoment(text, DateOrder::kDayFirst, {}).has_value(),
         ParseMoment(text, DateOrder::kMonthFirst, {}).has_value());
  }
}

}  // namespace scantoken::cli
