#include "core/tablets/changes/columns.h"

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/scalar.h>
#include <arrow/type.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/base/text.h"
#include "core/filter/evaluate.h"

namespace scantoken::tablets {
namespace {

bool IsChangeColumn(std::string_view name) {
  return name == kChangeColumn || name == kVersionColumn;
}

/// Without a list of columns in `config`, the first `shown` of `definition` are projected.
Result<StreamColumns> BindTo(const ScanConfig& config, const Definition& definition, size_t shown,
                             const Cancel& cancel) {
  const SchemaPtr schema = WithChangeColumns(definition).Schema();
  STK_ASSIGN(ReadSpec spec, ReadSpec::Make(config, *schema, {}, cancel));
  arrow::FieldVector fields = spec.projection->fields();
  if (!config.columns) fields.resize(shown);
  std::erase_if(fields, [](const auto& field) { return IsChangeColumn(field->name()); });
  fields.insert(fields.end(), schema->fields().end() - 2, schema->fields().end());
  STK_TRY(kColumnLimit.Check(std::ssize(fields)));
  spec.projection = arrow::schema(std::move(fields));
  ColumnIds ids = IdsOf(definition, spec);
  return StreamColumns{std::move(spec), std::move(ids)};
}

Result<bool> Passes(const Predicate& predicate, const arrow::Scalar& value) {
  STK_ASSIGN(const auto matcher, Matcher::Make(predicate));
  STK_ASSIGN(const ArrayPtr array, arrow::MakeArrayFromScalar(value, 1));
  uint8_t passes = 0;
  matcher->Match(*array->data(), &passes);
  return passes != 0;
}

}  // namespace

Definition WithChangeColumns(Definition definition) {
  definition.columns.push_back({kChangeId, std::string(kChangeColumn), arrow::utf8(), false});
  definition.columns.push_back({kVersionId, std::string(kVersionColumn), arrow::int64(), false});
  return definition;
}

Result<StreamColumns> StreamColumns::Bind(const ScanConfig& config, const Definition& definition,
                                          const Cancel& cancel) {
  return BindTo(config, definition, definition.columns.size(), cancel);
}

Result<StreamColumns> StreamColumns::Rebind(const ScanConfig& config, Definition definition,
                                            const ColumnIds& ids, const Cancel& cancel) {
  std::map<uint32_t, std::string> names;
  for (const auto& [name, id] : ids) names.emplace(id, name);
  std::vector<TableColumn> known;
  std::vector<TableColumn> others;
  for (TableColumn& column : definition.columns) {
    if (const auto found = names.find(column.id); found != names.end()) {
      column.name = found->second;
      known.push_back(std::move(column));
    } else if (!ids.contains(column.name)) {
      others.push_back(std::move(column));
    }
  }
  definition.columns = std::move(known);
  const size_t shown = definition.columns.size();
  // Tried alone first, lest a later column take over a name that matched by ignoring case.
  Result<StreamColumns> bound = BindTo(config, definition, shown, cancel);
  if (bound.ok()) return bound;
  definition.columns.insert(definition.columns.end(), others.begin(), others.end());
  return BindTo(config, definition, shown, cancel);
}

Status CheckNoneDropped(const ColumnIds& ids, const Snapshot& snapshot) {
  const Definition& definition = snapshot.definition();
  for (const auto& [name, id] : ids) {
    if (id >= definition.next_column_id || definition.FindColumn(id) != nullptr) continue;
    return Error(Code::kStale, "the stream's column ", Quote(name), " was dropped: version ",
                 snapshot.version(), " of ", snapshot.table().Display(),
                 " lacks it; begin a new stream without it, such as one with start=",
                 snapshot.version() - 1);
  }
  return Status::OK();
}

Result<Filter> FilterFor(const Filter& filter, ChangeKind kind, int64_t version) {
  const std::vector<Column> columns = filter.Columns();
  if (std::none_of(columns.begin(), columns.end(),
                   [](const Column& column) { return IsChangeColumn(column.path[0]); })) {
    return filter;
  }
  const arrow::StringScalar change{std::string(kChangeNames[static_cast<size_t>(kind)])};
  const arrow::Int64Scalar number(version);
  Status status;
  Filter rest = filter.Rewrite([&](const Filter& term) {
    const Predicate& predicate = term.predicate();
    const std::string& name = predicate.column.path[0];
    if (!IsChangeColumn(name)) return term;
    const Result<bool> passes =
        name == kChangeColumn ? Passes(predicate, change) : Passes(predicate, number);
    status &= passes.status();
    return passes.ValueOr(false) ? Filter() : Filter::False();
  });
  STK_TRY(status);
  return rest;
}

}  // namespace scantoken::tablets
