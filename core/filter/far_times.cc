#include "core/filter/far_times.h"

#include <arrow/type.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "core/filter/expression_node.h"
#include "core/filter/locate.h"

namespace scantoken {
namespace {

using Node = Expression::Node;

bool HasFarOperand(const ColumnTest& test, const Domain& domain) {
  if (domain.family() != Family::kTimestamp && domain.family() != Family::kDuration) return false;
  return std::any_of(test.operands.begin(), test.operands.end(), [&](const Literal& literal) {
    const std::optional<Position> position = Locate(literal, domain);
    if (!position) return false;
    const Int128 ceiling = std::get<Int128>(position->ceiling.value_or(domain.most()));
    return ceiling == domain.least() || ceiling == domain.most();
  });
}

class Finder {
 public:
  explicit Finder(const arrow::Schema& schema) : schema_(schema) {}

  /// Whether `term` has such a comparison.
  Result<bool> Visit(const Node* term) {
    bool found = false;
    for (std::vector<const Node*> pending = {term}; !pending.empty();) {
      const Node* node = pending.back();
      pending.pop_back();
      if (node == nullptr) continue;
      for (const Expression& child : node->children) pending.push_back(child.node());
      if (node->kind != Node::Kind::kTest) continue;
      Column& column = resolved_[node->test.column];
      if (!column.type) {
        STK_ASSIGN(column, ResolveColumn(schema_, node->test.column));
      }
      if (!HasFarOperand(node->test, Domain(*column.type))) continue;
      far_.try_emplace(column.path, column);
      found = true;
    }
    return found;
  }

  [[nodiscard]] const std::map<ColumnPath, Column>& far() const { return far_; }

 private:
  const arrow::Schema& schema_;
  std::map<std::string, Column> resolved_;
  std::map<ColumnPath, Column> far_;
};

}  // namespace

Result<FarTimes> FarTimes::Find(const Expression& expression, const arrow::Schema& schema) {
  Finder finder(schema);
  std::vector<Expression> others;
  for (std::vector<const Expression*> pending = {&expression}; !pending.empty();) {
    const Expression& term = *pending.back();
    pending.pop_back();
    if (term.node() != nullptr && term.node()->kind == Node::Kind::kAnd) {
      for (const Expression& child : term.node()->children) pending.push_back(&child);
      continue;
    }
    STK_ASSIGN(const bool is_far, finder.Visit(term.node()));
    if (!is_far) others.push_back(term);
  }
  FarTimes times;
  for (const auto& [path, column] : finder.far()) times.columns.push_back(column);
  STK_ASSIGN(times.other_terms, Expression::And(std::move(others)));
  return times;
}

}  // namespace scantoken
