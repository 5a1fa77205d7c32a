#include "core/filter/prune.h"

#include <map>

#include "core/filter/domain.h"
#include "core/filter/like.h"

namespace scantoken {
namespace {

using Kind = Filter::Kind;

/// What may happen to some rows.
struct Outcomes {
  bool pass = false;
  bool fail = false;

  void Add(bool passes) { (passes ? pass : fail) = true; }
};

bool ProveNothing(const Bounds& bounds, const Domain& domain) {
  const auto is_unusable = [&](const std::optional<Value>& end) {
    if (!end) return false;
    if (std::holds_alternative<std::string>(*end) != domain.holds_bytes()) return true;
    return domain.family() == Family::kFloat && bounds.may_have_nan &&
           std::get<Int128>(*end) >= kOrderedNan;
  };
  return is_unusable(bounds.min) || is_unusable(bounds.max) ||
         (bounds.min && bounds.max && *bounds.min > *bounds.max);
}

Outcomes OutcomesOfValues(const Predicate& predicate, const Bounds& bounds) {
  const Domain domain(*predicate.column.type);
  const ValueSet& values = predicate.values;
  const bool usable = !ProveNothing(bounds, domain);
  ValueRange range;
  if (usable) range.lower = bounds.min;
  if (usable && bounds.max && *bounds.max != Value(kInt128Max))
    range.upper = Successor(*bounds.max);
  Outcomes outcomes{.pass = values.Overlaps(range), .fail = !values.Covers(range)};
  if (domain.family() == Family::kFloat && bounds.may_have_nan) {
    outcomes.Add(values.Contains(Int128{kOrderedNan}));
  }
  if (!predicate.like || !outcomes.pass) return outcomes;
  if (usable && bounds.min && bounds.min == bounds.max) {
    const Result<LikePattern> pattern = LikePattern::Make(predicate.like->pattern, domain);
    if (pattern.ok()) {
      const bool passes =
          pattern->Matches(std::get<std::string>(*bounds.min)) != predicate.like->negated;
      return {.pass = passes, .fail = !passes};
    }
  }
  return {.pass = true, .fail = true};
}

/// Asks once for each column, however often a filter tests it.
class BoundsCache {
 public:
  explicit BoundsCache(const BoundsOf& bounds_of) : bounds_of_(bounds_of) {}

  Verdict JudgeOne(const Predicate& predicate) {
    const auto [entry, is_new] = known_.try_emplace(predicate.column.path);
    if (is_new) entry->second = bounds_of_(predicate.column);
    return Judge(predicate, entry->second);
  }

  Verdict JudgeAll(const Filter& filter) {
    if (filter.kind() == Kind::kPredicate) return JudgeOne(filter.predicate());
    const bool needs_all = filter.is_true() || filter.kind() == Kind::kAnd;
    const Verdict decisive = needs_all ? Verdict::kNone : Verdict::kAll;
    Verdict verdict = needs_all ? Verdict::kAll : Verdict::kNone;
    for (const Filter& child : filter.children()) {
      const Verdict of_child = JudgeAll(child);
      if (of_child == decisive) return decisive;
      if (of_child == Verdict::kUnknown) verdict = Verdict::kUnknown;
    }
    return verdict;
  }

 private:
  const BoundsOf& bounds_of_;
  std::map<ColumnPath, Bounds> known_;
};

}  // namespace

Bounds Bounds::Constant(const std::optional<Value>& value) {
  return {.may_have_nulls = !value,
          .may_have_values = value.has_value(),
          .min = value,
          .max = value,
          .may_have_nan = false};
}

Verdict Judge(const Predicate& predicate, const Bounds& bounds) {
  Outcomes outcomes = bounds.may_have_values ? OutcomesOfValues(predicate, bounds) : Outcomes();
  if (bounds.may_have_nulls) outcomes.Add(predicate.matches_null);
  if (!outcomes.pass) return Verdict::kNone;
  return outcomes.fail ? Verdict::kUnknown : Verdict::kAll;
}

Verdict Judge(const Filter& filter, const BoundsOf& bounds_of) {
  if (filter.kind() != Kind::kPredicate) return BoundsCache(bounds_of).JudgeAll(filter);
  return Judge(filter.predicate(), bounds_of(filter.predicate().column));
}

Filter Simplify(const Filter& filter, const BoundsOf& bounds_of) {
  BoundsCache cache(bounds_of);
  return filter.Rewrite([&](const Filter& test) {
    const Verdict verdict = cache.JudgeOne(test.predicate());
    if (verdict == Verdict::kUnknown) return test;
    return verdict == Verdict::kAll ? Filter() : Filter::False();
  });
}

ValueSet ImpliedValues(const Filter& filter, const ColumnPath& path) {
  if (filter.kind() == Kind::kPredicate) {
    return filter.predicate().column.path == path ? filter.predicate().values : ValueSet::All();
  }
  const bool needs_all = filter.is_true() || filter.kind() == Kind::kAnd;
  std::vector<ValueSet> sets;
  for (const Filter& child : filter.children()) {
    sets.push_back(ImpliedValues(child, path));
    if (needs_all ? sets.back().is_empty() : sets.back().is_all()) return sets.back();
  }
  std::vector<const ValueSet*> pointers;
  for (const ValueSet& set : sets) pointers.push_back(&set);
  return needs_all ? ValueSet::IntersectionOf(pointers) : ValueSet::UnionOf(pointers);
}

}  // namespace scantoken
