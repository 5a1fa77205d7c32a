#include "core/tablets/plan/reshape.h"

#include <arrow/type.h>

#include <utility>

#include "core/tablets/plan/rows_work.h"

namespace scantoken::tablets {

Result<std::vector<Part>> SplitRows(const Context& context, const Part& part, int64_t count) {
  STK_ASSIGN(RowsWork work, RowsWork::Decode(part));
  STK_ASSIGN(const Selection selection, work.Resolve(context, part));
  STK_ASSIGN(std::vector<Slice> slices, selection.Cut(context, count));
  std::vector<Part> parts;
  for (Slice& slice : slices) {
    work.scope.keys = std::move(slice.keys);
    STK_ASSIGN(Part piece, work.Into(part));
    piece.estimate = slice.estimate;
    parts.push_back(std::move(piece));
  }
  return parts;
}

Result<std::optional<Part>> NarrowRows(const Context& context, const Part& part,
                                       const Expression& filter) {
  STK_ASSIGN(RowsWork work, RowsWork::Decode(part));
  STK_ASSIGN(const SnapshotPtr snapshot, work.OpenSnapshot(context, part));
  Scope& scope = work.scope;
  STK_ASSIGN(const Filter added,
             BindForToken(filter, snapshot->definition(), &scope.ids, context.cancel));
  KeySpace space(snapshot->definition(), Filter::And({part.spec.filter, added}), scope.ids,
                 scope.keys, context.cancel);
  Part narrowed = part;
  STK_ASSIGN(narrowed.spec.filter, space.ShareOf(scope.partition));
  if (narrowed.spec.filter.is_false() || !space.Touches(scope.partition)) return std::nullopt;
  STK_ASSIGN(const Selection selection, work.Select(context, snapshot, narrowed.spec));
  if (work.version && selection.files.empty()) return std::nullopt;
  narrowed.estimate = WithinLimit(selection.Estimated(), part.spec.settings);
  return work.Into(std::move(narrowed));
}

Result<Filter> BindForToken(const Expression& filter, const Definition& definition, ColumnIds* ids,
                            const Cancel& cancel) {
  ColumnIds known = *ids;
  for (const TableColumn& column : definition.columns) known.emplace(column.name, column.id);
  arrow::FieldVector fields;
  for (const auto& [name, id] : known) {
    const TableColumn& column = *definition.FindColumn(id);
    fields.push_back(arrow::field(name, column.type, column.nullable));
  }
  STK_ASSIGN(const Filter bound, Bind(filter, *arrow::schema(std::move(fields)), {}, cancel));
  // A renamed column has two names here, but only one in a token.
  return bound.Rewrite([&](const Filter& term) {
    const std::string& given = term.predicate().column.path[0];
    std::string name = NameIn(ids, *definition.FindColumn(known.at(given)));
    if (name == given) return term;
    Predicate predicate = term.predicate();
    predicate.column.path[0] = std::move(name);
    return Filter::Of(std::move(predicate));
  });
}

}  // namespace scantoken::tablets
