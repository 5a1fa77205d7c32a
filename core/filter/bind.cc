#include "core/filter/bind.h"

#include <arrow/type.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/filter/expression_node.h"
#include "core/filter/lexer.h"
#include "core/filter/like.h"
#include "core/filter/locate.h"
#include "core/filter/point_set.h"

namespace scantoken {
namespace {

using Node = Expression::Node;

bool IsNull(const Literal& literal) { return std::holds_alternative<Literal::Null>(literal.value); }

const std::string* BytesOf(const Literal& literal) {
  if (const auto* text = std::get_if<Literal::Text>(&literal.value)) return &text->utf8;
  const auto* binary = std::get_if<Literal::Binary>(&literal.value);
  return binary ? &binary->bytes : nullptr;
}

std::optional<ExactNumber> NumberOf(const Literal& literal) {
  if (const auto* integer = std::get_if<Int128>(&literal.value)) {
    return ExactNumber::FromInteger(*integer);
  }
  if (const auto* real = std::get_if<double>(&literal.value)) {
    if (std::isfinite(*real)) return ExactNumber::FromDouble(*real);
    return ExactNumber{.negative = *real < 0, .digits = "1", .exponent = INT64_MAX / 2};
  }
  const auto* number = std::get_if<Literal::Number>(&literal.value);
  return number ? ExactNumber::Parse(number->text) : std::nullopt;
}

std::string Describe(const Literal& literal) {
  if (const auto* text = std::get_if<Literal::Text>(&literal.value)) return Quote(text->utf8);
  if (std::holds_alternative<bool>(literal.value)) return "a boolean";
  if (std::holds_alternative<Literal::Binary>(literal.value)) return "bytes";
  if (std::holds_alternative<Literal::Date>(literal.value)) return "a date";
  return std::holds_alternative<Literal::Timestamp>(literal.value) ? "a timestamp" : "a number";
}

/// Turns the tests of one column into predicates.
class ColumnBinder {
 public:
  ColumnBinder(Column column, const KnownTextValues& known, const Cancel& cancel)
      : column_(std::move(column)), domain_(*column_.type), cancel_(cancel) {
    const auto found = column_.path.size() == 1 ? known.find(column_.path[0]) : known.end();
    if (found != known.end() && domain_.family() == Family::kText) known_ = &found->second;
  }

  /// The rows for which `test` is true, or with `negated` false; never those where it is unknown.
  Result<Filter> Bind(const ColumnTest& test, bool negated) {
    if (test.op != Operator::kBetween) return Bind(test.op, test.operands, negated);
    const std::span operands(test.operands);
    STK_ASSIGN(Filter lower, Bind(Operator::kGreaterEqual, operands.first(1), negated));
    STK_ASSIGN(Filter upper, Bind(Operator::kLessEqual, operands.last(1), negated));
    return negated ? Filter::Or({lower, upper}) : Filter::And({lower, upper});
  }

 private:
  using NumberedText = std::pair<ExactNumber, std::string>;

  Result<Filter> Bind(Operator op, std::span<const Literal> operands, bool negated) {
    const bool has_null = std::any_of(operands.begin(), operands.end(), IsNull);
    if (op == Operator::kIsNull || (op == Operator::kNullSafeEqual && has_null)) {
      return Filter::Of({column_, !negated, negated ? ValueSet::All() : ValueSet()});
    }
    if (operands.empty()) return negated ? Filter() : Filter::False();
    if (has_null && op != Operator::kIn) return Filter::False();
    Predicate predicate{column_, negated && op == Operator::kNullSafeEqual};
    if (column_.type->id() == arrow::Type::NA) return Filter::Of(std::move(predicate));
    if (op == Operator::kLike || op == Operator::kStartsWith) {
      STK_TRY(SetPattern(op, operands.front(), negated, &predicate));
    } else {
      STK_ASSIGN(predicate.values, Values(op, operands));
      if (negated && has_null) return Filter::False();
      if (negated) predicate.values = predicate.values.Complement();
    }
    return Filter::Of(std::move(predicate));
  }

  Status SetPattern(Operator op, const Literal& operand, bool negated, Predicate* predicate) const {
    const std::string* bytes = BytesOf(operand);
    if (!domain_.is_text_or_binary()) return Refuse("but a pattern needs text or binary");
    if (bytes == nullptr) return Refuse("and a pattern must be text, not " + Describe(operand));
    if (op == Operator::kStartsWith) {
      predicate->values = PrefixSet(*bytes);
    } else {
      STK_ASSIGN(const LikePattern pattern, LikePattern::Make(*bytes, domain_));
      predicate->values = pattern.Candidates();
      if (!pattern.candidates_all_match()) predicate->like = {*bytes, negated};
    }
    if (negated) {
      predicate->values = predicate->like ? ValueSet::All() : predicate->values.Complement();
    }
    return Status::OK();
  }

  Result<ValueSet> Values(Operator op, std::span<const Literal> operands) {
    switch (op) {
      case Operator::kLess:
      case Operator::kLessEqual: {
        STK_ASSIGN(const ValueSet others, Above(operands.front(), op == Operator::kLess));
        return others.Complement();
      }
      case Operator::kGreater:
      case Operator::kGreaterEqual:
        return Above(operands.front(), op == Operator::kGreaterEqual);
      case Operator::kNotEqual: {
        STK_ASSIGN(const ValueSet others, Among(operands));
        return others.Complement();
      }
      default:
        return Among(operands);
    }
  }

  Result<ValueSet> Above(const Literal& literal, bool or_equal) {
    const std::optional<Position> position = Locate(literal, domain_);
    if (!position) {
      STK_ASSIGN(const ExactNumber number, NumberForKnownText(literal));
      std::vector<Value> texts;
      AddKnown(FindKnown(number, !or_equal), numbered_.size(), &texts);
      return ValueSet::Points(std::move(texts));
    }
    if (!position->ceiling) return ValueSet();
    const bool skip = position->exact && !or_equal;
    return ValueSet::Range({.lower = skip ? Successor(*position->ceiling) : *position->ceiling});
  }

  Result<ValueSet> Among(std::span<const Literal> literals) {
    std::vector<Value> points;
    points.reserve(literals.size());
    for (const Literal& literal : literals) {
      if (cancel_.requested()) return cancel_.Check();
      if (IsNull(literal)) continue;
      std::optional<Position> position = Locate(literal, domain_);
      if (!position) {
        STK_ASSIGN(const ExactNumber number, NumberForKnownText(literal));
        AddKnown(FindKnown(number, false), FindKnown(number, true), &points);
      } else if (position->exact) {
        points.push_back(std::move(*position->ceiling));
      }
    }
    return PointSet(std::move(points), cancel_);
  }

  /// The last resort for a literal that does not suit the column's type.
  Result<ExactNumber> NumberForKnownText(const Literal& literal) {
    if (domain_.family() == Family::kUnordered) return Refuse("which can only be tested for null");
    std::optional<ExactNumber> number = NumberOf(literal);
    if (!number || known_ == nullptr) {
      return Refuse("which cannot be compared with " + Describe(literal) + "; expected " +
                    std::string(ExpectedText(domain_)));
    }
    if (!numbered_.empty()) return std::move(*number);
    for (const std::string& text : *known_) {
      std::optional<ExactNumber> value = ExactNumber::Parse(text);
      if (!value) {
        return Refuse("and cannot be compared with a number, as its value " + Quote(text) +
                      " is not one; put the number in single quotes");
      }
      numbered_.emplace_back(std::move(*value), text);
    }
    std::sort(numbered_.begin(), numbered_.end());
    return std::move(*number);
  }

  /// How many known values are below `number`, or also equal to it.
  [[nodiscard]] size_t FindKnown(const ExactNumber& number, bool inclusive) const {
    const auto is_before = [&](const NumberedText& known) {
      return inclusive ? known.first <= number : known.first < number;
    };
    return std::partition_point(numbered_.begin(), numbered_.end(), is_before) - numbered_.begin();
  }

  void AddKnown(size_t begin, size_t end, std::vector<Value>* texts) const {
    for (size_t i = begin; i < end; ++i) texts->emplace_back(numbered_[i].second);
  }

  Status Refuse(const std::string& why) const {
    return Error(Code::kInvalidArgument, "column ", Quote(ColumnPathText(column_.path)), " is ",
                 TypeName(*column_.type), ", ", why);
  }

  Column column_;
  Domain domain_;
  const Cancel& cancel_;
  const std::vector<std::string>* known_ = nullptr;
  /// The known values in numeric order, once they are needed.
  std::vector<NumberedText> numbered_;
};

class Binder {
 public:
  Binder(const arrow::Schema& schema, const KnownTextValues& known, const Cancel& cancel)
      : schema_(schema), known_(known), cancel_(cancel) {}

  Result<Filter> Bind(const Node* node, bool negated) {
    if (node == nullptr) return negated ? Filter::False() : Filter();
    switch (node->kind) {
      case Node::Kind::kUnknown:
        return Filter::False();
      case Node::Kind::kNot:
        return Bind(node->children.front().node(), !negated);
      case Node::Kind::kTest:
        return BindAtPosition(node->test, negated != node->test.negated);
      default:
        return BindChain(*node, negated);
    }
  }

 private:
  Result<Filter> BindChain(const Node& chain, bool negated) {
    std::vector<Filter> terms;
    std::vector<const Node*> pending = {&chain};
    while (!pending.empty()) {
      const Node* node = pending.back();
      pending.pop_back();
      if (node != nullptr && node->kind == chain.kind) {
        for (size_t i = node->children.size(); i-- > 0;) {
          pending.push_back(node->children[i].node());
        }
        continue;
      }
      STK_ASSIGN(Filter term, Bind(node, negated));
      terms.push_back(std::move(term));
    }
    const bool needs_all = (chain.kind == Node::Kind::kAnd) != negated;
    return Connect(needs_all ? Filter::And : Filter::Or, terms);
  }

  /// Merging the terms of a long chain takes a while, so it is done by halves. Consumes `terms`.
  Result<Filter> Connect(Filter (*connect)(std::vector<Filter>), std::span<Filter> terms) const {
    constexpr size_t kLongestUncheckedChain = 32'768;
    if (terms.size() <= kLongestUncheckedChain) {
      return connect(
          {std::make_move_iterator(terms.begin()), std::make_move_iterator(terms.end())});
    }
    STK_ASSIGN(Filter first, Connect(connect, terms.first(terms.size() / 2)));
    STK_TRY(cancel_.Check());
    STK_ASSIGN(Filter second, Connect(connect, terms.subspan(terms.size() / 2)));
    STK_TRY(cancel_.Check());
    return connect({std::move(first), std::move(second)});
  }

  // Out of line, so that its locals are not part of each level of recursion.
  [[gnu::noinline]] Result<Filter> BindAtPosition(const ColumnTest& test, bool negated) {
    Result<Filter> filter = BindTest(test, negated);
    STK_TRY(cancel_.Check());
    if (filter.ok()) return filter;
    std::string message = "bad filter: " + filter.status().message();
    if (test.source) {
      const std::string excerpt = Excerpt(*test.source, test.offset);
      message += message.ends_with('?') ? " It is" + excerpt : "," + excerpt;
    }
    return MakeError(CodeOf(filter.status()), std::move(message));
  }

  Result<Filter> BindTest(const ColumnTest& test, bool negated) {
    auto binder = columns_.find(test.column);
    if (binder == columns_.end()) {
      STK_ASSIGN(Column column, ResolveColumn(schema_, test.column));
      binder = columns_.try_emplace(test.column, std::move(column), known_, cancel_).first;
    }
    return binder->second.Bind(test, negated);
  }

  const arrow::Schema& schema_;
  const KnownTextValues& known_;
  const Cancel& cancel_;
  std::map<std::string, ColumnBinder> columns_;
};

}  // namespace

Result<Filter> Bind(const Expression& expression, const arrow::Schema& schema,
                    const KnownTextValues& known, const Cancel& cancel) {
  return Binder(schema, known, cancel).Bind(expression.node(), false);
}

}  // namespace scantoken
