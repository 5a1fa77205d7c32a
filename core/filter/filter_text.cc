#include <algorithm>

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/filter/domain.h"
#include "core/filter/filter.h"
#include "core/filter/like.h"

namespace scantoken {
namespace {

using Kind = Filter::Kind;

/// Text, with its outermost connective so that it is put in parentheses only where needed.
struct Phrase {
  std::string text;
  Kind kind = Kind::kPredicate;
};

Phrase Connect(Kind kind, std::vector<Phrase> terms) {
  if (terms.size() == 1) return std::move(terms.front());
  Phrase phrase{.kind = kind};
  for (const Phrase& term : terms) {
    if (!phrase.text.empty()) phrase.text += kind == Kind::kAnd ? " AND " : " OR ";
    const bool bare = term.kind == Kind::kPredicate || term.kind == kind;
    phrase.text += bare ? term.text : "(" + term.text + ")";
  }
  return phrase;
}

class PredicateWriter {
 public:
  explicit PredicateWriter(const Predicate& predicate)
      : predicate_(predicate),
        type_(*predicate.column.type),
        domain_(type_),
        name_(ColumnPathText(predicate.column.path)) {}

  [[nodiscard]] Phrase Write() const {
    Phrase is_null{name_ + " IS NULL"};
    if (predicate_.values.is_empty()) return is_null;
    Phrase values = predicate_.like ? Pattern(*predicate_.like) : Values(predicate_.values);
    return predicate_.matches_null ? Connect(Kind::kOr, {std::move(values), is_null}) : values;
  }

 private:
  [[nodiscard]] Phrase Pattern(const Predicate::Like& like) const {
    Phrase phrase{name_ + (like.negated ? " NOT LIKE " : " LIKE ") + BytesLiteral(like.pattern)};
    const Result<LikePattern> pattern = LikePattern::Make(like.pattern, domain_);
    const ValueSet implied =
        pattern.ok() && !like.negated ? domain_.Canonical(pattern->Candidates()) : ValueSet::All();
    if (predicate_.values == implied) return phrase;
    return Connect(Kind::kAnd, {Values(predicate_.values), std::move(phrase)});
  }

  [[nodiscard]] Phrase Values(const ValueSet& values) const {
    if (values.is_all()) return {name_ + " IS NOT NULL"};
    // Neighbours in a list merge into short ranges, which read better as a list again.
    const size_t most = 3 * values.range_count();
    if (const auto members = values.Enumerate(type_, most)) return List(*members, false);
    if (const auto others = values.Complement().Enumerate(type_, most)) return List(*others, true);
    std::vector<Phrase> terms;
    std::vector<Value> points;
    for (size_t index = 0; index < values.range_count(); ++index) {
      const ValueRange range = values.range(index);
      if (range.lower && domain_.Next(*range.lower) == range.upper) {
        points.push_back(*range.lower);
      } else {
        terms.push_back(Range(range));
      }
    }
    if (!points.empty()) terms.push_back(List(points, false));
    return Connect(Kind::kOr, std::move(terms));
  }

  [[nodiscard]] Phrase List(const std::vector<Value>& values, bool negated) const {
    if (values.size() == 1) return {name_ + (negated ? " != " : " = ") + Literal(values.front())};
    std::vector<Phrase> lists;
    for (size_t i = 0; i < values.size(); ++i) {
      if (i % kInListLimit.most == 0) {
        lists.push_back({name_ + (negated ? " NOT IN (" : " IN (")});
      } else {
        lists.back().text += ", ";
      }
      lists.back().text += Literal(values[i]);
    }
    for (Phrase& list : lists) list.text += ')';
    return Connect(negated ? Kind::kAnd : Kind::kOr, std::move(lists));
  }

  [[nodiscard]] Phrase Range(const ValueRange& range) const {
    if (const auto pattern = PrefixPattern(range)) return {name_ + " LIKE " + *pattern};
    const bool counts = domain_.family() == Family::kInteger || domain_.family() == Family::kDate;
    if (counts && range.lower && range.upper) {
      return {name_ + " BETWEEN " + Literal(*range.lower) + " AND " +
              Literal(domain_.Previous(*range.upper).value())};
    }
    std::vector<Phrase> ends;
    if (range.lower) ends.push_back(End(*range.lower, " >= ", " > "));
    if (range.upper) ends.push_back(End(*range.upper, " < ", " <= "));
    return Connect(Kind::kAnd, std::move(ends));
  }

  /// `x > 1.5` is held as `x >= 1.5000000000000002`; the shorter is what was meant.
  [[nodiscard]] Phrase End(const Value& edge, const char* at_edge, const char* at_previous) const {
    const std::string literal = Literal(edge);
    const std::optional<Value> previous = domain_.Previous(edge);
    if (previous && domain_.family() != Family::kInteger) {
      const std::string other = Literal(*previous);
      if (other.size() < literal.size()) return {name_ + at_previous + other};
    }
    return {name_ + at_edge + literal};
  }

  [[nodiscard]] std::optional<std::string> PrefixPattern(const ValueRange& range) const {
    if (domain_.family() != Family::kText || !range.lower || !range.upper) return std::nullopt;
    const auto& prefix = std::get<std::string>(*range.lower);
    if (PastPrefix(prefix) != std::get<std::string>(*range.upper) || !IsUtf8(prefix)) {
      return std::nullopt;
    }
    std::string pattern;
    for (const char c : prefix) {
      if (c == '%' || c == '_' || c == '\\') pattern += '\\';
      pattern += c;
    }
    return BytesLiteral(pattern + '%');
  }

  [[nodiscard]] std::string Literal(const Value& value) const { return ValueLiteral(value, type_); }

  const Predicate& predicate_;
  const arrow::DataType& type_;
  Domain domain_;
  std::string name_;
};

Phrase Write(const Filter& filter) {
  if (filter.is_true()) return {"TRUE"};
  if (filter.is_false()) return {"FALSE"};
  if (filter.kind() == Kind::kPredicate) return PredicateWriter(filter.predicate()).Write();
  std::vector<Phrase> terms;
  for (const Filter& child : filter.children()) terms.push_back(Write(child));
  return Connect(filter.kind(), std::move(terms));
}

}  // namespace

std::string Filter::ToString() const { return Write(*this).text; }

}  // namespace scantoken
