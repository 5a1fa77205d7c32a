#include "core/tablets/write/input.h"

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "core/base/text.h"
#include "core/source/conform.h"

namespace scantoken::tablets {
namespace {

using arrow::Type;

enum class Family : uint8_t { kNumber, kBytes, kTime, kOther };

Family FamilyOf(Type::type id) {
  if (arrow::is_numeric(id) || arrow::is_decimal(id)) return Family::kNumber;
  if (arrow::is_base_binary_like(id) || id == Type::FIXED_SIZE_BINARY) return Family::kBytes;
  return id == Type::DATE32 || id == Type::TIMESTAMP ? Family::kTime : Family::kOther;
}

/// Whether plain type `from` means the same kind of thing as `to`, or is text that may spell it.
/// Arrow would also take a number for a date, and Conform would drop unknown struct fields.
bool IsCompatible(const arrow::DataType& from, const arrow::DataType& to) {
  if (from.id() == Type::NA) return true;
  if (!arrow::is_nested(to.id())) {
    return from.id() == to.id() || from.id() == Type::STRING ||
           (FamilyOf(from.id()) == FamilyOf(to.id()) && FamilyOf(to.id()) != Family::kOther);
  }
  if (from.id() != to.id()) return false;
  if (to.id() != Type::STRUCT) return IsCompatible(*from.field(0)->type(), *to.field(0)->type());
  return std::all_of(from.fields().begin(), from.fields().end(), [&](const auto& field) {
    const auto target = static_cast<const arrow::StructType&>(to).GetFieldByName(field->name());
    return target != nullptr &&
           static_cast<const arrow::StructType&>(from).GetFieldIndex(field->name()) >= 0 &&
           IsCompatible(*field->type(), *target->type());
  });
}

Result<ArrayPtr> ConvertValues(const ArrayPtr& array, const TableColumn& column, bool is_key,
                               arrow::MemoryPool* pool) {
  STK_ASSIGN(const TypePtr plain, PlainType(array->type()));
  ArrayPtr converted;
  if (IsCompatible(*plain, *column.type)) {
    STK_ASSIGN(converted, Conform(array, column.type, pool));
    if (converted != array) STK_TRY(converted->ValidateFull());
  } else if (array->ComputeLogicalNullCount() == array->length()) {
    STK_ASSIGN(converted, arrow::MakeArrayOfNull(column.type, array->length(), pool));
  } else {
    return Status::Invalid("the input is ", TypeName(*plain), ", but the table holds ",
                           TypeName(*column.type));
  }
  if (converted->null_count() > 0 && (is_key || !column.nullable)) {
    return Status::Invalid(is_key ? "a key" : "this column", " cannot be null");
  }
  return converted;
}

/// Finds the first row that ConvertValues refuses, by halves.
Status NameBadRow(ArrayPtr array, const TableColumn& column, bool is_key, int64_t row,
                  Status failure, arrow::MemoryPool* pool) {
  while (array->length() > 1) {
    const int64_t half = array->length() / 2;
    const bool is_later = ConvertValues(array->Slice(0, half), column, is_key, pool).ok();
    array = is_later ? array->Slice(half) : array->Slice(0, half);
    if (is_later) row += half;
  }
  if (const Status own = ConvertValues(array, column, is_key, pool).status(); !own.ok()) {
    failure = own;
  }
  const auto value = array->GetScalar(0);
  const bool shows = value.ok() && (*value)->is_valid && !arrow::is_nested(array->type_id());
  return Error(Code::kInvalidArgument, "row ", row, ", column ", Quote(column.name),
               shows ? ", value " + Quote((*value)->ToString()) : "", ": ", failure.message());
}

}  // namespace

Result<const TableColumn*> ResolveTableColumn(const Definition& definition, std::string_view name) {
  if (const TableColumn* exact = definition.FindColumn(name)) return exact;
  std::vector<std::string> names;
  std::vector<const TableColumn*> matches;
  for (const TableColumn& column : definition.columns) {
    names.push_back(column.name);
    if (EqualsIgnoringCase(column.name, name)) matches.push_back(&column);
  }
  if (matches.size() == 1) return matches[0];
  return Error(Code::kInvalidArgument, "the table has no column ", Quote(name),
               Suggest(name, names));
}

Result<InputShape> InputShape::Match(const Definition& definition, WriteMode mode,
                                     SchemaPtr schema) {
  std::unordered_map<uint32_t, int> sources;
  for (int i = 0; i < schema->num_fields(); ++i) {
    STK_ASSIGN(const TableColumn* column, ResolveTableColumn(definition, schema->field(i)->name()));
    if (!sources.emplace(column->id, i).second) {
      return Error(Code::kInvalidArgument, "the input has column ", Quote(column->name), " twice");
    }
  }
  std::map<uint32_t, Target> targets;
  for (const TableColumn& column : definition.columns) {
    const bool is_key = definition.IsKeyColumn(column.id);
    const auto source = sources.find(column.id);
    if (source != sources.end()) {
      if (is_key || mode != WriteMode::kDelete) {
        targets[column.id] = {&column, source->second, is_key};
      }
    } else if (is_key || (mode == WriteMode::kInsert && !column.nullable)) {
      return Error(Code::kInvalidArgument, "the input lacks column ", Quote(column.name),
                   is_key ? ", which is part of the primary key" : ", which cannot be null");
    } else if (mode == WriteMode::kInsert) {
      targets[column.id] = {&column, -1, false};
    }
  }
  InputShape shape;
  shape.schema_ = std::move(schema);
  shape.action_.mode = mode;
  for (const auto& [id, target] : targets) {
    shape.action_.columns.push_back(id);
    shape.targets_.push_back(target);
  }
  return shape;
}

std::vector<uint32_t> InputShape::GivenColumns() const {
  std::vector<uint32_t> ids;
  for (const Target& target : targets_) {
    if (target.source >= 0) ids.push_back(target.column->id);
  }
  return ids;
}

Result<std::vector<ArrayPtr>> InputShape::Convert(const arrow::RecordBatch& batch,
                                                  int64_t first_row,
                                                  arrow::MemoryPool* pool) const {
  std::vector<ArrayPtr> columns;
  for (const auto& [column, source, is_key] : targets_) {
    Result<ArrayPtr> array = source < 0
                                 ? arrow::MakeArrayOfNull(column->type, batch.num_rows(), pool)
                                 : ConvertValues(batch.column(source), *column, is_key, pool);
    const Code code = CodeOf(array.status());
    if (source >= 0 && (code == Code::kInvalidArgument || code == Code::kUnsupported)) {
      return NameBadRow(batch.column(source), *column, is_key, first_row, array.status(), pool);
    }
    STK_TRY(array);
    columns.push_back(*std::move(array));
  }
  return columns;
}

}  // namespace scantoken::tablets
