#include "core/filter/expression.h"

#include <algorithm>
#include <atomic>

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/filter/exact_number.h"
#include "core/filter/expression_node.h"

namespace scantoken {
namespace {

Status CheckOperands(Operator op, size_t count) {
  if (op < Operator::kEqual || op > Operator::kStartsWith) {
    return Error(Code::kInvalidArgument, "unknown filter operator ", static_cast<int32_t>(op));
  }
  if (op == Operator::kIn) return kInListLimit.Check(static_cast<int64_t>(count));
  const size_t needed = op == Operator::kIsNull ? 0 : op == Operator::kBetween ? 2 : 1;
  if (count == needed) return Status::OK();
  return Error(Code::kInvalidArgument, "filter operator ", static_cast<int32_t>(op), " takes ",
               needed, needed == 1 ? " operand" : " operands", ", not ", count);
}

}  // namespace

int64_t TextBytesOf(const Literal& literal) {
  if (const auto* text = std::get_if<Literal::Text>(&literal.value)) return std::ssize(text->utf8);
  if (const auto* binary = std::get_if<Literal::Binary>(&literal.value)) {
    return std::ssize(binary->bytes);
  }
  const auto* number = std::get_if<Literal::Number>(&literal.value);
  return number ? std::ssize(number->text) : 0;
}

Result<Literal> Literal::ParseNumber(std::string_view text) {
  if (const auto integer = ParseInteger(text)) return Literal{Int128{*integer}};
  if (ExactNumber::Parse(text)) return Literal{Number{std::string(text)}};
  return Error(Code::kInvalidArgument, Quote(text), " is not a decimal number");
}

Expression::Node::~Node() {
  std::vector<Expression> pending = std::move(children);
  while (!pending.empty()) {
    const std::shared_ptr<const Node> node = std::move(pending.back().node_);
    pending.pop_back();
    if (node.use_count() != 1) continue;
    std::atomic_thread_fence(std::memory_order_acquire);
    std::move(node->children.begin(), node->children.end(), std::back_inserter(pending));
    node->children.clear();
  }
}

Result<Expression> Expression::Node::Make(Kind kind, std::vector<Expression> children) {
  const bool is_chain = kind == Kind::kAnd || kind == Kind::kOr;
  if (is_chain && children.size() == 1) return std::move(children.front());
  if (kind == Kind::kAnd && children.empty()) return Expression();
  auto node = std::make_shared<Node>();
  node->kind = kind;
  for (const Expression& child : children) {
    const Node* below = child.node();
    const bool continues = is_chain && below != nullptr && below->kind == kind;
    node->depth = std::max(node->depth, (below ? below->depth : 0) + (continues ? 0 : 1));
    node->size += below ? below->size : 1;
    node->text_bytes += below ? below->text_bytes : 0;
  }
  STK_TRY(kFilterDepthLimit.Check(node->depth));
  STK_TRY(kFilterSizeLimit.Check(node->size));
  STK_TRY(kFilterTextLimit.Check(node->text_bytes));
  node->children = std::move(children);
  Expression expression;
  expression.node_ = std::move(node);
  return expression;
}

Result<Expression> Expression::Node::Make(ColumnTest test) {
  STK_TRY(CheckOperands(test.op, test.operands.size()));
  auto node = std::make_shared<Node>();
  node->kind = Kind::kTest;
  node->size += std::ssize(test.operands);
  node->text_bytes = std::ssize(test.column);
  for (const Literal& operand : test.operands) node->text_bytes += TextBytesOf(operand);
  STK_TRY(kFilterTextLimit.Check(node->text_bytes));
  node->test = std::move(test);
  Expression expression;
  expression.node_ = std::move(node);
  return expression;
}

Result<Expression> Expression::Test(std::string column, Operator op,
                                    std::vector<Literal> operands) {
  return Node::Make({.column = std::move(column), .op = op, .operands = std::move(operands)});
}

Result<Expression> Expression::And(std::vector<Expression> children) {
  return Node::Make(Node::Kind::kAnd, std::move(children));
}

Result<Expression> Expression::Or(std::vector<Expression> children) {
  return Node::Make(Node::Kind::kOr, std::move(children));
}

Result<Expression> Expression::Not(const Expression& child) {
  return Node::Make(Node::Kind::kNot, {child});
}

}  // namespace scantoken
