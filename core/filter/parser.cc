#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/filter/calendar.h"
#include "core/filter/expression_node.h"
#include "core/filter/lexer.h"

namespace scantoken {
namespace {

using Node = Expression::Node;

struct Comparison {
  std::string_view symbol;
  Operator op;
  /// With the sides exchanged.
  Operator mirror;
};

constexpr Comparison kComparisons[] = {
    {"=", Operator::kEqual, Operator::kEqual},
    {"==", Operator::kEqual, Operator::kEqual},
    {"!=", Operator::kNotEqual, Operator::kNotEqual},
    {"<>", Operator::kNotEqual, Operator::kNotEqual},
    {"<", Operator::kLess, Operator::kGreater},
    {"<=", Operator::kLessEqual, Operator::kGreaterEqual},
    {">", Operator::kGreater, Operator::kLess},
    {">=", Operator::kGreaterEqual, Operator::kLessEqual},
    {"<=>", Operator::kNullSafeEqual, Operator::kNullSafeEqual},
};

/// Recursive descent, in which only parentheses recurse.
class Parser {
 public:
  /// A dry run checks the syntax and counts the terms, but keeps none.
  Parser(std::shared_ptr<const std::string> source, bool is_dry_run)
      : source_(std::move(source)), is_dry_run_(is_dry_run), next_(NextLexeme(*source_, 0)) {}

  Result<Expression> ParseAll() {
    STK_ASSIGN(Expression expression, ParseChain(Node::Kind::kOr));
    if (next_.kind != Lexeme::Kind::kEnd) return Expected("AND, OR or the end of the filter");
    return expression;
  }

 private:
  [[nodiscard]] Lexeme After() const {
    return NextLexeme(*source_, next_.offset + next_.text.size());
  }
  Lexeme Advance() { return std::exchange(next_, After()); }
  bool Accept(std::string_view word) {
    if (!next_.Is(word)) return false;
    Advance();
    return true;
  }

  Status Fail(const Lexeme& at, const std::string& message) const {
    return MakeError(Code::kInvalidArgument,
                     "bad filter: " + message + Excerpt(*source_, at.offset));
  }
  Status Expected(std::string_view what) const {
    if (next_.kind == Lexeme::Kind::kUnclosed) return Fail(next_, "a quote is never closed");
    return Fail(next_, "expected " + std::string(what) + ", but found " +
                           (next_.kind == Lexeme::Kind::kEnd ? "the end" : Quote(next_.text)));
  }

  [[nodiscard]] bool AtTypedText() const {
    return (next_.Is("date") || next_.Is("timestamp") || next_.Is("time")) &&
           (After().kind == Lexeme::Kind::kText || After().kind == Lexeme::Kind::kUnclosed);
  }
  [[nodiscard]] bool AtColumn() const {
    return next_.kind == Lexeme::Kind::kName && !IsReserved(next_.text) && !AtTypedText();
  }
  [[nodiscard]] bool AtEndOfTerm() const {
    return next_.kind == Lexeme::Kind::kEnd || next_.Is(")") || next_.Is("and") || next_.Is("or");
  }

  Result<Expression> ParseChain(Node::Kind kind) {
    const bool is_or = kind == Node::Kind::kOr;
    std::vector<Expression> terms;
    do {
      STK_ASSIGN(Expression term, is_or ? ParseChain(Node::Kind::kAnd) : ParseNegation());
      if (!is_dry_run_) terms.push_back(std::move(term));
    } while (Accept(is_or ? "or" : "and"));
    return Node::Make(kind, std::move(terms));
  }

  Result<Expression> ParseNegation() {
    int negations = 0;
    while (Accept("not")) STK_TRY(kFilterDepthLimit.Check(++negations));
    size_so_far_ += negations;
    STK_ASSIGN(Expression term, Accept("(") ? ParseGroup() : ParseCountedTerm());
    for (; negations > 0; --negations) {
      STK_ASSIGN(term, Expression::Not(term));
    }
    return term;
  }

  Result<Expression> ParseGroup() {
    STK_TRY(kFilterDepthLimit.Check(++open_groups_));
    STK_ASSIGN(Expression group, ParseChain(Node::Kind::kOr));
    if (!Accept(")")) return Expected("AND, OR or ')'");
    --open_groups_;
    return group;
  }

  // Out of line, so that its locals are not part of each level of recursion.
  [[gnu::noinline]] Result<Expression> ParseCountedTerm() {
    STK_ASSIGN(Expression term, ParseTerm());
    size_so_far_ += term.node() ? term.node()->size : 1;
    STK_TRY(kFilterSizeLimit.Check(size_so_far_));
    return term;
  }

  Result<Expression> ParseTerm() {
    if (!AtColumn()) return ParseConstantFirst();
    ColumnTest test = TakeColumn();
    if (AtEndOfTerm()) {
      test.op = Operator::kEqual;
      test.operands.push_back({true});
    } else {
      STK_TRY(ParseOperator(&test));
    }
    return Node::Make(std::move(test));
  }

  ColumnTest TakeColumn() {
    const Lexeme name = Advance();
    return {.column = std::string(name.text), .source = source_, .offset = name.offset};
  }

  const Comparison* TakeComparison() {
    for (const Comparison& comparison : kComparisons) {
      if (Accept(comparison.symbol)) return &comparison;
    }
    return nullptr;
  }

  /// `5 < x`, or a bare TRUE, FALSE or NULL.
  Result<Expression> ParseConstantFirst() {
    STK_ASSIGN(Literal literal, ParseLiteral("a column, a constant, NOT or '('"));
    if (AtEndOfTerm()) {
      if (const bool* flag = std::get_if<bool>(&literal.value)) {
        return Node::Make(*flag ? Node::Kind::kAnd : Node::Kind::kOr, {});
      }
      if (std::holds_alternative<Literal::Null>(literal.value)) {
        return Node::Make(Node::Kind::kUnknown, {});
      }
    }
    const Comparison* comparison = TakeComparison();
    if (comparison == nullptr) return Expected("a comparison such as = or <");
    if (!AtColumn()) return Expected("a column to compare the constant with");
    ColumnTest test = TakeColumn();
    test.op = comparison->mirror;
    test.operands.push_back(std::move(literal));
    return Node::Make(std::move(test));
  }

  Status ParseOperator(ColumnTest* test) {
    if (const Comparison* comparison = TakeComparison()) {
      test->op = comparison->op;
      return ParseOperand(test);
    }
    if (Accept("is")) return ParseIs(test);
    if (next_.Is("(")) return Fail(next_, "functions are not supported");
    test->negated = Accept("not");
    if (Accept("in")) return ParseList(test);
    if (Accept("like")) {
      test->op = Operator::kLike;
      return ParseOperand(test);
    }
    if (!Accept("between")) {
      return Expected(test->negated ? "IN, BETWEEN or LIKE"
                                    : "a comparison, IN, BETWEEN, LIKE or IS");
    }
    test->op = Operator::kBetween;
    STK_TRY(ParseOperand(test));
    return Accept("and") ? ParseOperand(test) : Expected("AND");
  }

  Status ParseIs(ColumnTest* test) {
    test->negated = Accept("not");
    test->op = Operator::kNullSafeEqual;
    if (next_.Is("null") || next_.Is("true") || next_.Is("false")) return ParseOperand(test);
    if (!Accept("distinct")) return Expected("NULL, TRUE, FALSE or DISTINCT FROM");
    test->negated = !test->negated;
    return Accept("from") ? ParseOperand(test) : Expected("FROM");
  }

  Status ParseList(ColumnTest* test) {
    test->op = Operator::kIn;
    if (!Accept("(")) return Expected("'('");
    if (Accept(")")) return Status::OK();
    do {
      STK_TRY(ParseOperand(test));
      STK_TRY(kInListLimit.Check(std::ssize(test->operands)));
    } while (Accept(","));
    return Accept(")") ? Status::OK() : Expected("',' or ')'");
  }

  Status ParseOperand(ColumnTest* test) {
    if (AtColumn()) {
      return Fail(next_,
                  "a column can only be compared with a constant, not with another column (text "
                  "goes in single quotes), but found the name " +
                      Quote(next_.text));
    }
    STK_ASSIGN(Literal literal, ParseLiteral("a constant"));
    test->operands.push_back(std::move(literal));
    return Status::OK();
  }

  Result<Literal> ParseLiteral(std::string_view expected) {
    if (next_.kind == Lexeme::Kind::kNumber || next_.Is("-") || next_.Is("+")) return ParseNumber();
    if (next_.kind == Lexeme::Kind::kText) return Literal{Literal::Text{Unquote(Advance().text)}};
    if (next_.kind == Lexeme::Kind::kBytes) {
      const Lexeme hex = Advance();
      std::optional<std::string> bytes = FromHex(Unquote(hex.text.substr(1)));
      if (!bytes) return Fail(hex, "expected pairs of hexadecimal digits");
      return Literal{Literal::Binary{std::move(*bytes)}};
    }
    if (Accept("null")) return Literal();
    if (next_.Is("true") || next_.Is("false")) return Literal{Advance().Is("true")};
    if (AtTypedText()) return ParseTypedText();
    return Expected(expected);
  }

  Result<Literal> ParseNumber() {
    const bool negative = Accept("-");
    if (!negative) Accept("+");
    if (next_.kind != Lexeme::Kind::kNumber) return Expected("a number");
    const Lexeme digits = Advance();
    Result<Literal> number =
        Literal::ParseNumber(negative ? "-" + std::string(digits.text) : std::string(digits.text));
    if (!number.ok()) return Fail(digits, number.status().message());
    return number;
  }

  Result<Literal> ParseTypedText() {
    const Lexeme type = Advance();
    if (next_.kind != Lexeme::Kind::kText) return Expected("text");
    const Lexeme quoted = Advance();
    const std::string text = Unquote(quoted.text);
    if (type.Is("date")) {
      if (const auto days = ParseDate(text)) return Literal{Literal::Date{*days}};
      return Fail(quoted, Quote(text) + " is not a real date such as '2026-01-31'");
    }
    if (type.Is("time")) {
      if (ParseTimeOfDay(text)) return Literal{Literal::Text{text}};
      return Fail(quoted, Quote(text) + " is not a time of day such as '10:00:00.5'");
    }
    if (const auto time = ParseTimestamp(text)) return Literal{Literal::Timestamp{*time}};
    return Fail(quoted, Quote(text) + " is not a real time such as '2026-01-31 10:00:00.5+01:00'");
  }

  std::shared_ptr<const std::string> source_;
  bool is_dry_run_;
  Lexeme next_;
  int open_groups_ = 0;
  /// All that kFilterSizeLimit counts, but for the chains.
  int64_t size_so_far_ = 0;
};

}  // namespace

Result<Expression> Expression::Parse(std::string_view text) {
  if (!IsUtf8(text)) {
    return Error(Code::kInvalidArgument, "bad filter: ", Quote(text),
                 " is not UTF-8; write other bytes as x'00ff'");
  }
  const auto source = std::make_shared<const std::string>(text);
  // A term or value takes two bytes or more. Too many would take gigabytes before they are refused.
  if (std::ssize(text) / 2 > kFilterSizeLimit.most) {
    STK_TRY(Parser(source, /*is_dry_run=*/true).ParseAll());
  }
  return Parser(source, /*is_dry_run=*/false).ParseAll();
}

}  // namespace scantoken
