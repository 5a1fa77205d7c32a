#include "core/columnar/file_mapping.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>
#include <string>
#include <utility>

#include "core/base/text.h"
#include "core/filter/bind.h"
#include "core/source/conform.h"

namespace scantoken {
namespace {

const std::string& StoredName(const FileRequest& request, const std::string& name) {
  const auto found = request.stored_names.find(name);
  return found == request.stored_names.end() ? name : found->second;
}

/// The file's type for `path`, or null if it lacks the column.
Result<TypePtr> StoredType(const arrow::Schema& file_schema, const ColumnPath& path) {
  std::shared_ptr<arrow::Field> field = file_schema.GetFieldByName(path.front());
  for (size_t depth = 1; field && field->type()->id() != arrow::Type::NA; ++depth) {
    if (depth == path.size()) return field->type();
    if (field->type()->id() != arrow::Type::STRUCT) {
      return Error(Code::kInvalidArgument, "column ", Quote(field->name()), " is stored as ",
                   TypeName(*field->type()), ", not as a struct");
    }
    field = static_cast<const arrow::StructType&>(*field->type()).GetFieldByName(path[depth]);
  }
  return TypePtr();
}

Filter OnConstant(const Predicate& predicate, const std::optional<Value>& value) {
  return Judge(predicate, Bounds::Constant(value)) == Verdict::kAll ? Filter() : Filter::False();
}

Result<Filter> MapPredicate(const Filter& node, const FileRequest& request,
                            const arrow::Schema& file_schema) {
  const Predicate& predicate = node.predicate();
  ColumnPath path = predicate.column.path;
  if (const auto constant = request.constants.find(path.front());
      constant != request.constants.end()) {
    return OnConstant(predicate, constant->second);
  }
  path.front() = StoredName(request, path.front());
  STK_ASSIGN(const TypePtr type, StoredType(file_schema, path));
  if (!type) return OnConstant(predicate, std::nullopt);

  const bool same_type = type->Equals(*predicate.column.type);
  if (same_type && path == predicate.column.path) return node;
  Predicate stored = predicate;
  if (!same_type && IsOrdered(*predicate.column.type)) {
    STK_ASSIGN(stored, Retype(predicate, type));
  }
  stored.column = {std::move(path), type};
  return Filter::Of(std::move(stored));
}

/// Whether `type` is the view or dictionary layout of `plain`.
bool IsLayoutOf(const arrow::DataType& type, const arrow::DataType& plain) {
  switch (type.id()) {
    case arrow::Type::STRING_VIEW:
      return plain.id() == arrow::Type::STRING;
    case arrow::Type::BINARY_VIEW:
      return plain.id() == arrow::Type::BINARY;
    case arrow::Type::DICTIONARY:
      return static_cast<const arrow::DictionaryType&>(type).value_type()->Equals(plain);
    default:
      return false;
  }
}

}  // namespace

Result<FileMapping> FileMapping::Make(const FileRequest& request,
                                      const arrow::Schema& file_schema) {
  FileMapping mapping;
  mapping.projection_ = request.spec.projection;
  for (const auto& field : mapping.projection_->fields()) {
    Output& output = mapping.outputs_.emplace_back();
    if (const auto constant = request.constants.find(field->name());
        constant != request.constants.end()) {
      output.constant = constant->second;
      continue;
    }
    const int index = file_schema.GetFieldIndex(StoredName(request, field->name()));
    if (index < 0 || file_schema.field(index)->type()->id() == arrow::Type::NA) continue;
    output.source = mapping.stored_.size();
    mapping.stored_.push_back({index, field->type()});
  }

  Status status;
  mapping.filter_ = request.spec.filter.Rewrite([&](const Filter& node) {
    Result<Filter> mapped = MapPredicate(node, request, file_schema);
    status &= mapped.status();
    return std::move(mapped).ValueOr(node);
  });
  STK_TRY(status);
  return mapping;
}

Result<BatchPtr> FileMapping::Assemble(const std::vector<ArrayPtr>& stored, int64_t rows,
                                       arrow::MemoryPool* pool) {
  std::vector<ArrayPtr> columns;
  columns.reserve(outputs_.size());
  arrow::FieldVector relaid;
  for (Output& output : outputs_) {
    const size_t place = columns.size();
    const auto& field = projection_->fields()[place];
    if (!output.source) {
      if (!output.repeated || output.repeated->length() != rows) {
        STK_ASSIGN(output.repeated, RepeatValue(output.constant, field->type(), rows, pool));
      }
      columns.push_back(output.repeated);
      continue;
    }
    const ArrayPtr& array = stored[*output.source];
    if (IsLayoutOf(*array->type(), *field->type())) {
      if (relaid.empty()) relaid = projection_->fields();
      relaid[place] = field->WithType(array->type());
      columns.push_back(array);
      continue;
    }
    Result<ArrayPtr> conformed = Conform(array, field->type(), pool);
    if (!conformed.ok()) return Annotate(conformed.status(), "column " + Quote(field->name()));
    columns.push_back(*std::move(conformed));
  }
  SchemaPtr schema = relaid.empty() ? projection_ : arrow::schema(std::move(relaid));
  return arrow::RecordBatch::Make(std::move(schema), rows, std::move(columns));
}

std::vector<RowRange> RequestedRows(const FileRequest& request, RowRange range) {
  if (range.size() <= 0) return {};
  if (!request.rows) return {range};
  std::vector<RowRange> parts;
  auto asked = std::partition_point(request.rows->begin(), request.rows->end(),
                                    [&](RowRange rows) { return rows.end <= range.begin; });
  for (; asked != request.rows->end() && asked->begin < range.end; ++asked) {
    const RowRange part{std::max(asked->begin, range.begin), std::min(asked->end, range.end)};
    if (part.size() > 0) parts.push_back(part);
  }
  return parts;
}

}  // namespace scantoken
