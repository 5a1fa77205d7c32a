#include "core/columnar/parquet/pruning.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "core/columnar/parquet/bloom.h"
#include "core/columnar/parquet/statistics.h"

namespace scantoken::pq {
namespace {

/// A column's page bounds, walked in row order.
struct IndexedColumn {
  const std::vector<PagePlace>* places = nullptr;
  std::vector<Bounds> bounds;
  size_t page = 0;
};

Result<std::map<ColumnPath, IndexedColumn>> ReadIndexes(ReadState& state, ColumnSet& columns,
                                                        const Filter& filter) {
  std::map<ColumnPath, IndexedColumn> indexed;
  for (const Column& tested : filter.Columns()) {
    const NamedColumn& column = columns.Tested(tested.path);
    if (column.flat == nullptr) continue;
    PageStream& pages = column.flat->pages();
    if (!pages.chunk().GetColumnIndexLocation()) continue;
    STK_ASSIGN(const std::vector<PagePlace>* places, column.Named(pages.Places()));
    STK_ASSIGN(std::vector<Bounds> bounds,
               column.Named(PageBounds(state, column.flat->leaf(), pages.chunk(), *places)));
    if (!bounds.empty()) indexed[tested.path] = {places, std::move(bounds)};
  }
  return indexed;
}

void AddSegment(Segment segment, std::vector<Segment>* segments) {
  if (!segments->empty() && segments->back().rows.end == segment.rows.begin &&
      segments->back().proved == segment.proved) {
    segments->back().rows.end = segment.rows.end;
  } else {
    segments->push_back(segment);
  }
}

/// Judges each stretch of rows in which no tested column turns a page.
Result<std::vector<Segment>> PruneByPages(ReadState& state, ColumnSet& columns,
                                          const GroupPlan& plan, const Filter& filter) {
  STK_ASSIGN(auto indexed, ReadIndexes(state, columns, filter));
  const BoundsOf bounds_of = [&](const Column& column) {
    const auto found = indexed.find(column.path);
    return found == indexed.end() ? Bounds() : found->second.bounds[found->second.page];
  };
  std::vector<Segment> segments;
  for (const RowRange candidates : plan.candidates) {
    for (RowRange rows = candidates; rows.begin < candidates.end;
         rows = {rows.end, candidates.end}) {
      STK_TRY(state.context.cancel.Check());
      for (auto& [path, column] : indexed) {
        while ((*column.places)[column.page].rows.end <= rows.begin) ++column.page;
        rows.end = std::min(rows.end, (*column.places)[column.page].rows.end);
      }
      const Verdict verdict = Judge(filter, bounds_of);
      if (verdict == Verdict::kNone) {
        state.counters->rows_skipped_by_page_index += rows.size();
      } else {
        AddSegment({rows, verdict == Verdict::kAll}, &segments);
      }
    }
  }
  return segments;
}

using RulesOut = std::function<Result<bool>(const Filter& node, FlatColumn& column)>;

/// `filter` without the tests that no value in the row group passes. It asks no more than it must.
Result<Filter> DropRuledOut(const Filter& filter, ColumnSet& columns, const RowGroup& group,
                            const Footer& footer, const RulesOut& rules_out) {
  if (filter.kind() == Filter::Kind::kPredicate) {
    const Predicate& predicate = filter.predicate();
    const NamedColumn& column = columns.Tested(predicate.column.path);
    if (column.flat == nullptr || predicate.values.is_empty()) return filter;
    STK_ASSIGN(const bool no_value_passes, column.Named(rules_out(filter, *column.flat)));
    if (!no_value_passes) return filter;
    return PruneByStatistics(
        footer, group,
        Filter::Of({.column = predicate.column, .matches_null = predicate.matches_null}));
  }
  const bool needs_all = filter.kind() == Filter::Kind::kAnd;
  std::vector<Filter> children;
  bool changed = false;
  for (const Filter& child : filter.children()) {
    STK_ASSIGN(children.emplace_back(), DropRuledOut(child, columns, group, footer, rules_out));
    if (needs_all && children.back().is_false()) return children.back();
    changed = changed || !(children.back() == child);
  }
  if (!changed) return filter;
  return needs_all ? Filter::And(std::move(children)) : Filter::Or(std::move(children));
}

}  // namespace

Filter PruneByStatistics(const Footer& footer, const RowGroup& group, const Filter& filter) {
  return Simplify(filter, [&](const Column& column) { return ChunkBounds(footer, group, column); });
}

Result<Pruned> PruneGroup(ReadState& state, ColumnSet& columns, GroupPlan& plan, Filter filter) {
  STK_ASSIGN(std::vector<Segment> segments, PruneByPages(state, columns, plan, filter));
  if (segments.empty()) return Pruned();
  plan.candidates.clear();
  bool all_proved = true;
  for (const Segment& segment : segments) {
    all_proved = all_proved && segment.proved;
    if (plan.candidates.empty() || plan.candidates.back().end < segment.rows.begin) {
      plan.candidates.push_back(segment.rows);
    }
    plan.candidates.back().end = segment.rows.end;
  }
  if (all_proved) return Pruned{std::move(segments), Filter()};

  const RulesOut by_bloom = [&](const Filter& node, FlatColumn& column) {
    return BloomRulesOut(state, column.leaf(), column.pages().chunk(), node.predicate().values);
  };
  const RulesOut by_dictionary = [&](const Filter& node, FlatColumn& /*column*/) -> Result<bool> {
    STK_ASSIGN(ColumnTest * test, columns.TestOf(node));
    return test->DictionaryRulesOut();
  };
  for (const auto& [rules_out, skipped] :
       {std::pair(&by_bloom, &state.counters->row_groups_skipped_by_bloom_filter),
        std::pair(&by_dictionary, &state.counters->row_groups_skipped_by_dictionary)}) {
    STK_ASSIGN(filter, DropRuledOut(filter, columns, *plan.group, *state.footer, *rules_out));
    if (filter.is_false()) {
      ++*skipped;
      return Pruned();
    }
  }
  return Pruned{std::move(segments), std::move(filter)};
}

}  // namespace scantoken::pq
