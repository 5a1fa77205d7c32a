#include "core/files/table_schema.h"

#include <arrow/type.h>

#include <utility>

#include "core/base/text.h"
#include "core/files/schema_union.h"
#include "core/files/widen.h"
#include "core/source/conform.h"

namespace scantoken::files {
namespace {

TypePtr AllowNulls(const TypePtr& type);

arrow::FieldVector AllowNulls(const arrow::FieldVector& fields) {
  arrow::FieldVector nullable;
  for (const auto& field : fields) {
    nullable.push_back(arrow::field(field->name(), AllowNulls(field->type())));
  }
  return nullable;
}

TypePtr AllowNulls(const TypePtr& type) {
  switch (type->id()) {
    case arrow::Type::STRUCT:
      return arrow::struct_(AllowNulls(type->fields()));
    case arrow::Type::LIST:
      return arrow::list(AllowNulls(type->fields())[0]);
    case arrow::Type::MAP: {
      const arrow::FieldVector entry = AllowNulls(type->field(0)->type()->fields());
      return std::make_shared<arrow::MapType>(entry[0]->WithNullable(false), entry[1]);
    }
    default:
      return type;
  }
}

Result<SchemaPtr> PlainSchema(const arrow::Schema& schema) {
  arrow::FieldVector fields;
  for (const auto& field : schema.fields()) {
    if (schema.GetFieldIndex(field->name()) < 0) {
      return Error(Code::kInvalidArgument, "the schema has two columns named ",
                   Quote(field->name()));
    }
    auto type = PlainType(field->type());
    if (!type.ok()) return Annotate(type.status(), "column " + Quote(field->name()));
    fields.push_back(arrow::field(field->name(), AllowNulls(*type)));
  }
  return arrow::schema(std::move(fields));
}

/// From NAME=TYPE.
Result<std::shared_ptr<arrow::Field>> ParsePartitionType(const std::string& text,
                                                         const SchemaPtr& schema) {
  const size_t equals = text.rfind('=');
  if (equals == 0 || equals == std::string::npos) {
    return Error(Code::kInvalidArgument, "write NAME=TYPE, such as month=int32");
  }
  const std::string name = text.substr(0, equals);
  STK_ASSIGN(TypePtr type, ParseTypeName(text.substr(equals + 1)));
  if (!IsOrdered(*type)) {
    return Error(Code::kInvalidArgument, "a folder's name cannot hold a ", TypeName(*type));
  }
  const auto given = schema ? schema->GetFieldByName(name) : nullptr;
  if (given && !given->type()->Equals(*type)) {
    return Error(Code::kInvalidArgument, "the schema gives ", Quote(name), " the type ",
                 TypeName(*given->type()));
  }
  return arrow::field(name, std::move(type));
}

/// Null if the file lacks the column. A path that runs into another type than a struct ends there.
TypePtr StoredType(const arrow::Schema& schema, const ColumnPath& path, bool* is_whole) {
  auto field = schema.GetFieldByName(path.front());
  size_t depth = 1;
  for (; field && depth < path.size() && field->type()->id() == arrow::Type::STRUCT; ++depth) {
    field = static_cast<const arrow::StructType&>(*field->type()).GetFieldByName(path[depth]);
  }
  *is_whole = depth == path.size();
  return field && field->type()->id() != arrow::Type::NA ? field->type() : nullptr;
}

}  // namespace

Result<TableOptions> TableOptions::Read(const FileKind& kind, const Uri& uri, OptionReader& options,
                                        const SchemaPtr& schema) {
  TableOptions table{.kind = &kind, .roots = {uri}};
  if (schema) {
    STK_ASSIGN(table.schema, PlainSchema(*schema));
  }
  for (const std::string& path : options.List("path")) {
    STK_ASSIGN(table.roots.emplace_back(), Uri::Parse(path));
  }
  if (const std::string listed = options.Text("schema").value_or("");
      listed.find(':') != listed.npos) {
    if (schema) options.Refuse("schema", "the columns were already given as an Arrow schema");
    const auto columns = ParseTypeName("struct<" + listed + ">");
    STK_TRY(Annotate(columns.status(), "option schema"));
    table.schema = arrow::schema((*columns)->fields());
  } else {
    table.first_schema_only = options.Choice("schema", {"union", "first"}) == 1;
  }
  for (const std::string& text : options.List("partition_type")) {
    const auto field = ParsePartitionType(text, table.schema);
    if (!field.ok()) return Annotate(field.status(), "option partition_type " + Quote(text));
    std::erase_if(table.partition_types,
                  [&](const auto& earlier) { return earlier->name() == (*field)->name(); });
    table.partition_types.push_back(*field);
  }
  table.settle_time = options.Duration("settle_time").value_or(table.settle_time);
  if (options.Text("snapshot")) {
    return Error(Code::kUnsupported, "a table of ", kind.name, " files has no snapshots");
  }
  return table;
}

Status TableOptions::NoDataFile() const {
  return Error(Code::kNotFound, Printable(uri().Display()),
               " has no data file to take columns from (empty files and names that begin with '_' "
               "or '.' are skipped); give a schema, such as schema=id:int64,name:string, to read "
               "it as an empty table");
}

Result<TableSchema> TableSchema::Make(const TableOptions& options, Partitioning partitioning,
                                      const std::vector<FileFooter>& footers) {
  arrow::FieldVector fields;
  if (options.schema) {
    fields = options.schema->fields();
  } else {
    if (footers.empty()) return options.NoDataFile();
    STK_ASSIGN(fields, UniteColumns(WithDistinctSchemas(footers), partitioning));
    if (options.first_schema_only) fields = AllowNulls(fields);
  }
  for (const auto& column : partitioning.columns) {
    if (!options.schema || !options.schema->GetFieldByName(column->name())) {
      fields.push_back(column);
    }
  }
  STK_TRY(kColumnLimit.Check(static_cast<int64_t>(fields.size())));
  return TableSchema{arrow::schema(std::move(fields)), std::move(partitioning)};
}

SchemaPtr AllowNulls(const arrow::Schema& schema) {
  return arrow::schema(AllowNulls(schema.fields()));
}

Status CheckReadableAs(const FileFooter& footer, const std::vector<Column>& columns,
                       const Partitioning& partitioning) {
  const arrow::Schema& schema = *footer.columnar->schema();
  for (const Column& column : columns) {
    const std::string& name = column.path.front();
    if (partitioning.Find(name) && footer.file.folder->FindKey(name)) continue;
    if (schema.GetAllFieldIndices(name).size() > 1) return RepeatedColumn(footer, {name});
    bool is_whole = false;
    const TypePtr stored = StoredType(schema, column.path, &is_whole);
    if (!stored || (is_whole && WidensTo(stored, column.type))) continue;
    return Error(Code::kInvalidArgument, "the column ", Printable(ColumnPathText(column.path)),
                 " is ", TypeName(*column.type), " in the table, which cannot hold the ",
                 TypeName(*stored), " that ", footer.file.Display(), " has for it");
  }
  return Status::OK();
}

std::vector<Column> ColumnsOf(const arrow::Schema& schema) {
  std::vector<Column> columns;
  for (const auto& field : schema.fields()) columns.push_back({{field->name()}, field->type()});
  return columns;
}

}  // namespace scantoken::files
