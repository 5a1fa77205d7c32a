#include "core/filter/filter.h"

#include <arrow/type.h>

#include <map>
#include <set>

#include "core/filter/domain.h"

namespace scantoken {

struct Filter::Node {
  Kind kind;
  Predicate predicate;
  std::vector<Filter> children;
};

namespace {

using Kind = Filter::Kind;

Filter Merge(const std::vector<Filter>& group, bool unite) {
  if (group.size() == 1) return group.front();
  Predicate merged{.column = group.front().predicate().column, .matches_null = !unite};
  std::vector<const ValueSet*> sets;
  for (const Filter& member : group) {
    if (member.predicate().matches_null == unite) merged.matches_null = unite;
    sets.push_back(&member.predicate().values);
  }
  merged.values = unite ? ValueSet::UnionOf(sets) : ValueSet::IntersectionOf(sets);
  return Filter::Of(std::move(merged));
}

/// Gathers the terms of a chain into groups that can merge, in order of first appearance.
class Groups {
 public:
  void Add(const Filter& term) {
    if (term.kind() == Kind::kPredicate && !term.predicate().like) {
      const Column& column = term.predicate().column;
      const size_t index = by_path_.try_emplace(column.path, groups_.size()).first->second;
      if (index < groups_.size() &&
          groups_[index].front().predicate().column.type->Equals(*column.type)) {
        groups_[index].push_back(term);
        return;
      }
    }
    groups_.push_back({term});
  }
  [[nodiscard]] const std::vector<std::vector<Filter>>& all() const { return groups_; }

 private:
  std::map<ColumnPath, size_t> by_path_;
  std::vector<std::vector<Filter>> groups_;
};

void CollectColumns(const Filter& filter, std::set<ColumnPath>* seen,
                    std::vector<Column>* columns) {
  if (filter.kind() == Kind::kPredicate && seen->insert(filter.predicate().column.path).second) {
    columns->push_back(filter.predicate().column);
  }
  for (const Filter& child : filter.children()) CollectColumns(child, seen, columns);
}

}  // namespace

Filter Filter::False() {
  Filter filter;
  filter.node_ = std::make_shared<Node>(Node{.kind = Kind::kFalse});
  return filter;
}

Filter Filter::Of(Predicate predicate) {
  const arrow::DataType& type = *predicate.column.type;
  if (type.id() == arrow::Type::NA) return predicate.matches_null ? Filter() : False();
  predicate.values = Domain(type).Canonical(std::move(predicate.values));
  if (predicate.values.is_empty()) predicate.like.reset();
  if (predicate.values.is_empty() && !predicate.matches_null) return False();
  Filter filter;
  if (predicate.values.is_all() && predicate.matches_null && !predicate.like) return filter;
  filter.node_ = std::make_shared<Node>(Node{Kind::kPredicate, std::move(predicate)});
  return filter;
}

Filter Filter::And(std::vector<Filter> children) {
  return Connect(Kind::kAnd, std::move(children));
}
Filter Filter::Or(std::vector<Filter> children) { return Connect(Kind::kOr, std::move(children)); }

Filter Filter::Connect(Kind kind, std::vector<Filter> children) {
  if (children.size() == 1) return std::move(children.front());
  const bool unite = kind == Kind::kOr;
  Groups groups;
  for (const Filter& child : children) {
    if (child.kind() != kind) {
      groups.Add(child);
      continue;
    }
    for (const Filter& term : child.children()) groups.Add(term);
  }
  std::vector<Filter> terms;
  for (const std::vector<Filter>& group : groups.all()) {
    Filter term = Merge(group, unite);
    if (unite ? term.is_true() : term.is_false()) return term;
    if (!term.is_true() && !term.is_false()) terms.push_back(std::move(term));
  }
  if (terms.empty()) return unite ? False() : Filter();
  if (terms.size() == 1) return std::move(terms.front());
  Filter filter;
  filter.node_ = std::make_shared<Node>(Node{.kind = kind, .children = std::move(terms)});
  return filter;
}

Filter::Kind Filter::kind() const { return node_ ? node_->kind : Kind::kTrue; }

const Predicate& Filter::predicate() const { return node_->predicate; }

const std::vector<Filter>& Filter::children() const {
  // Never destroyed, as other threads may still scan while the process exits.
  static const auto* const kNone = new std::vector<Filter>();
  return node_ ? node_->children : *kNone;
}

std::vector<Column> Filter::Columns() const {
  std::set<ColumnPath> seen;
  std::vector<Column> columns;
  CollectColumns(*this, &seen, &columns);
  return columns;
}

Filter Filter::Rewrite(const std::function<Filter(const Filter&)>& replace) const {
  if (kind() == Kind::kPredicate) return replace(*this);
  std::vector<Filter> rewritten;
  bool changed = false;
  for (const Filter& child : children()) {
    rewritten.push_back(child.Rewrite(replace));
    changed |= rewritten.back().node_ != child.node_;
  }
  return changed ? Connect(kind(), std::move(rewritten)) : *this;
}

bool Filter::operator==(const Filter& other) const {
  if (node_ == other.node_) return true;
  if (kind() != other.kind()) return false;
  if (kind() != Kind::kPredicate) return children() == other.children();
  const Predicate& a = predicate();
  const Predicate& b = other.predicate();
  return a.column.path == b.column.path && a.column.type->Equals(*b.column.type) &&
         a.matches_null == b.matches_null && a.values == b.values && a.like == b.like;
}

}  // namespace scantoken
