#include "core/files/schema_union.h"

#include <arrow/type.h>
#include <arrow/type_traits.h>

#include <algorithm>
#include <string>
#include <unordered_map>
#include <utility>

#include "core/base/text.h"
#include "core/files/widen.h"

namespace scantoken::files {
namespace {

using FieldPtr = std::shared_ptr<arrow::Field>;

/// A column or nested field as one file has it.
struct Sighting {
  FieldPtr field;
  const FileFooter* footer;

  [[nodiscard]] const TypePtr& type() const { return field->type(); }
};
using Sightings = std::vector<Sighting>;

Result<FieldPtr> Unite(Sightings sightings, const ColumnPath& path);

Status Clash(const Sighting& a, const Sighting& b, const ColumnPath& path) {
  return Error(Code::kInvalidArgument, "the column ", Printable(ColumnPathText(path)), " is ",
               TypeName(*a.type()), " in ", a.footer->file.Display(), " but ", TypeName(*b.type()),
               " in ", b.footer->file.Display(),
               ", and no type holds both without loss; rewrite one file, or give a schema without "
               "that column");
}

Result<TypePtr> UniteFlat(Sightings sightings, const ColumnPath& path) {
  // Integers come last: int8 and uint32 each fit a double, but the int64 that unites them does not.
  std::sort(sightings.begin(), sightings.end(), [](const Sighting& a, const Sighting& b) {
    return std::pair(arrow::is_integer(a.type()->id()), a.footer) <
           std::pair(arrow::is_integer(b.type()->id()), b.footer);
  });
  TypePtr type = sightings.front().type();
  for (auto next = sightings.begin() + 1; next != sightings.end(); ++next) {
    type = Widen(type, next->type());
    if (type) continue;
    const auto other = std::find_if(sightings.begin(), next - 1, [&](const Sighting& seen) {
      return !Widen(seen.type(), next->type());
    });
    return Clash(*other, *next, path);
  }
  return type;
}

/// Each of `parents` is a struct.
Result<arrow::FieldVector> UniteByName(const Sightings& parents, ColumnPath path) {
  std::vector<Sightings> groups;
  std::unordered_map<std::string, size_t> indexes;
  path.emplace_back();
  for (const Sighting& parent : parents) {
    for (const FieldPtr& field : parent.type()->fields()) {
      const size_t index = indexes.emplace(field->name(), groups.size()).first->second;
      Sightings& group = index < groups.size() ? groups[index] : groups.emplace_back();
      if (!group.empty() && group.back().footer == parent.footer) {
        path.back() = field->name();
        return RepeatedColumn(*parent.footer, path);
      }
      group.push_back({field, parent.footer});
    }
  }
  arrow::FieldVector fields;
  for (Sightings& group : groups) {
    const bool is_everywhere = group.size() == parents.size();
    path.back() = group.front().field->name();
    STK_ASSIGN(const FieldPtr field, Unite(std::move(group), path));
    fields.push_back(is_everywhere ? field : field->WithNullable(true));
  }
  return fields;
}

Result<TypePtr> UniteNested(Sightings sightings, const ColumnPath& path) {
  const arrow::Type::type id = sightings.front().type()->id();
  for (const Sighting& seen : sightings) {
    if (seen.type()->id() != id) return Clash(sightings.front(), seen, path);
  }
  if (id == arrow::Type::STRUCT) {
    STK_ASSIGN(const arrow::FieldVector fields, UniteByName(sightings, path));
    return arrow::struct_(fields);
  }
  for (Sighting& seen : sightings) seen.field = seen.type()->field(0);
  STK_ASSIGN(FieldPtr child, Unite(std::move(sightings), path));
  if (id == arrow::Type::LIST) return arrow::list(std::move(child));
  return arrow::MapType::Make(std::move(child));
}

Result<FieldPtr> Unite(Sightings sightings, const ColumnPath& path) {
  FieldPtr first = sightings.front().field;
  const bool nullable = std::any_of(sightings.begin(), sightings.end(),
                                    [](const Sighting& seen) { return seen.field->nullable(); });
  std::erase_if(sightings,
                [](const Sighting& seen) { return seen.type()->id() == arrow::Type::NA; });
  if (sightings.empty()) return first;
  const auto unite = arrow::is_nested(sightings.front().type()->id()) ? UniteNested : UniteFlat;
  STK_ASSIGN(TypePtr type, unite(std::move(sightings), path));
  return arrow::field(first->name(), std::move(type), nullable);
}

}  // namespace

Result<arrow::FieldVector> UniteColumns(const std::vector<const FileFooter*>& footers,
                                        const Partitioning& partitioning) {
  Sightings rows;
  for (const FileFooter* footer : footers) {
    arrow::FieldVector fields = footer->columnar->schema()->fields();
    std::erase_if(fields, [&](const FieldPtr& field) { return partitioning.Find(field->name()); });
    rows.push_back({arrow::field("", arrow::struct_(fields)), footer});
  }
  return UniteByName(rows, {});
}

Status RepeatedColumn(const FileFooter& footer, const ColumnPath& path) {
  return Error(Code::kUnsupported, footer.file.Display(), " has two columns named ",
               Printable(ColumnPathText(path)), "; rewrite the file with distinct names");
}

}  // namespace scantoken::files
