#include "core/tablets/read/request.h"

#include <arrow/type.h>

#include <algorithm>
#include <set>
#include <utility>

namespace scantoken::tablets {

std::string NameIn(ColumnIds* ids, const TableColumn& column) {
  for (const auto& [name, id] : *ids) {
    if (id == column.id) return name;
  }
  std::string name = column.name;
  while (!ids->emplace(name, column.id).second) name += '_';
  return name;
}

ReadRequest ReadRequest::Of(const Definition& definition, std::span<const uint32_t> columns,
                            Filter filter) {
  arrow::FieldVector fields;
  for (const uint32_t id : columns) {
    const TableColumn& column = *definition.FindColumn(id);
    fields.push_back(arrow::field(column.name, column.type, column.nullable));
  }
  ReadRequest request;
  request.spec.projection = arrow::schema(std::move(fields));
  request.spec.filter = std::move(filter);
  request.ids = IdsOf(definition, request.spec);
  return request;
}

std::vector<int> ReadRequest::ProjectKey(const Definition& definition) {
  arrow::FieldVector fields = spec.projection->fields();
  std::vector<int> places;
  for (const uint32_t id : definition.primary_key) {
    const TableColumn& column = *definition.FindColumn(id);
    const std::string name = NameIn(&ids, column);
    const auto found = std::find_if(fields.begin(), fields.end(),
                                    [&](const auto& field) { return field->name() == name; });
    places.push_back(static_cast<int>(found - fields.begin()));
    if (found == fields.end()) fields.push_back(arrow::field(name, column.type, false));
  }
  spec.projection = arrow::schema(std::move(fields));
  return places;
}

bool ReadRequest::MayMatch(const DataFile& file) const {
  if (!keys.Intersect(filter_keys).Overlaps(KeyRange::Closed(file.min_key, file.max_key))) {
    return false;
  }
  return Judge(spec.filter, [&](const Column& column) {
           return column.path.size() == 1 ? file.ColumnBounds(ids.at(column.path[0])) : Bounds{};
         }) != Verdict::kNone;
}

ColumnIds IdsOf(const Definition& definition, const ReadSpec& spec) {
  std::set<std::string> names;
  for (const auto& field : spec.projection->fields()) names.insert(field->name());
  for (const Column& column : spec.filter.Columns()) names.insert(column.path[0]);
  ColumnIds ids;
  for (const TableColumn& column : definition.columns) {
    if (names.contains(column.name)) ids.emplace(column.name, column.id);
  }
  return ids;
}

}  // namespace scantoken::tablets
