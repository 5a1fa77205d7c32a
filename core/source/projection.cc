#include "core/source/projection.h"

#include <arrow/type.h>

#include <map>
#include <set>
#include <string_view>

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/filter/column_path.h"

namespace scantoken {
namespace {

/// What `paths` pick from `fields`, which the names at `depth` refer to.
arrow::FieldVector Pick(const arrow::FieldVector& fields,
                        const std::vector<const ColumnPath*>& paths, size_t depth) {
  std::map<std::string_view, std::shared_ptr<arrow::Field>> by_name;
  for (const auto& field : fields) by_name.emplace(field->name(), field);

  arrow::FieldVector picked;
  std::map<std::string_view, std::vector<const ColumnPath*>> paths_through;
  for (const ColumnPath* path : paths) {
    auto& through = paths_through[(*path)[depth]];
    if (through.empty()) picked.push_back(by_name.at((*path)[depth]));
    through.push_back(path);
  }
  for (auto& field : picked) {
    const auto& through = paths_through[field->name()];
    bool whole = false;
    for (const ColumnPath* path : through) whole = whole || path->size() == depth + 1;
    if (!whole) {
      field = field->WithType(arrow::struct_(Pick(field->type()->fields(), through, depth + 1)));
    }
  }
  return picked;
}

}  // namespace

Result<SchemaPtr> Project(const arrow::Schema& schema, const std::vector<std::string>& names) {
  STK_TRY(kColumnLimit.Check(std::ssize(names)));
  std::set<ColumnPath> distinct;
  std::vector<const ColumnPath*> paths;
  for (const std::string& name : names) {
    STK_ASSIGN(Column column, ResolveColumn(schema, name));
    const auto [path, is_new] = distinct.insert(std::move(column.path));
    if (!is_new) return Error(Code::kInvalidArgument, "column ", Quote(name), " is listed twice");
    paths.push_back(&*path);
  }
  return arrow::schema(Pick(schema.fields(), paths, 0));
}

}  // namespace scantoken
