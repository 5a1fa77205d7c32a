#pragma once

#include <arrow/type_fwd.h>

#include <memory>
#include <string>
#include <string_view>

#include "core/base/json.h"
#include "core/base/status.h"

namespace scantoken {

using TypePtr = std::shared_ptr<arrow::DataType>;
using SchemaPtr = std::shared_ptr<arrow::Schema>;
using BatchPtr = std::shared_ptr<arrow::RecordBatch>;
using ArrayPtr = std::shared_ptr<arrow::Array>;

/// The name that specs, reports and messages use: "int32", "decimal(9,2)", "timestamp",
/// "timestamp_ntz(ns)", "list<string>", "map<string,int64>", "struct<a:int32,b:date>".
std::string TypeName(const arrow::DataType& type);

/// The inverse of TypeName, ignoring case and spaces. Nested values are nullable.
Result<TypePtr> ParseTypeName(std::string_view name);

/// [{"name": ..., "type": ..., "nullable": ...}, ...]
Json ColumnsToJson(const arrow::Schema& schema);

}  // namespace scantoken
