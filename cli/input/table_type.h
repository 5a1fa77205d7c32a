#pragma once

#include <arrow/type_fwd.h>

#include <string>

namespace scantoken::cli {

/// The type of a `tablets` column that can hold values of this type, as a spec names it.
std::string TableTypeName(const arrow::DataType& type);
/// A struct's field as a spec names it.
std::string TableFieldName(const std::string& name, const std::string& type);

}  // namespace scantoken::cli
