#include "cli/input/table_type.h"

#include <arrow/extension_type.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>

#include <algorithm>

#include "cli/text.h"

namespace scantoken::cli {
namespace {

using arrow::Type;

std::string DecimalName(const arrow::DecimalType& type) {
  const int scale = std::max(type.scale(), 0);
  const int precision = std::max(type.precision() - type.scale(), 0) + scale;
  if (precision > 38) return "string";
  return "decimal(" + std::to_string(precision) + "," + std::to_string(scale) + ")";
}

std::string NestedName(const arrow::DataType& type) {
  if (type.id() == Type::MAP) {
    const auto& map = static_cast<const arrow::MapType&>(type);
    return "map<" + TableTypeName(*map.key_type()) + "," + TableTypeName(*map.item_type()) + ">";
  }
  if (type.id() != Type::STRUCT) return "list<" + TableTypeName(*type.field(0)->type()) + ">";
  std::vector<std::string> fields;
  for (const auto& field : type.fields()) {
    fields.push_back(TableFieldName(field->name(), TableTypeName(*field->type())));
  }
  return "struct<" + Joined(fields, ",") + ">";
}

}  // namespace

std::string TableFieldName(const std::string& name, const std::string& type) {
  return '"' + Joined(SplitAt(name, '"'), "\"\"") + "\":" + type;
}

std::string TableTypeName(const arrow::DataType& type) {
  const Type::type id = type.id();
  if (id == Type::UINT64) return "decimal(20,0)";
  if (arrow::is_integer(id)) {
    return "int" + std::to_string(type.bit_width() * (arrow::is_signed_integer(id) ? 1 : 2));
  }
  if (arrow::is_floating(id)) return id == Type::DOUBLE ? "double" : "float";
  if (arrow::is_decimal(id)) return DecimalName(static_cast<const arrow::DecimalType&>(type));
  if (arrow::is_list_like(id) || id == Type::STRUCT) return NestedName(type);
  switch (id) {
    case Type::BOOL:
      return "bool";
    case Type::BINARY:
    case Type::LARGE_BINARY:
    case Type::BINARY_VIEW:
    case Type::FIXED_SIZE_BINARY:
      return "binary";
    case Type::DATE32:
    case Type::DATE64:
      return "date";
    case Type::TIMESTAMP:
      return static_cast<const arrow::TimestampType&>(type).timezone().empty() ? "timestamp_ntz"
                                                                               : "timestamp";
    case Type::DURATION:
      return "int64";
    case Type::DICTIONARY:
      return TableTypeName(*static_cast<const arrow::DictionaryType&>(type).value_type());
    case Type::EXTENSION:
      return TableTypeName(*static_cast<const arrow::ExtensionType&>(type).storage_type());
    default:
      return "string";
  }
}

}  // namespace scantoken::cli
