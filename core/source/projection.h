#pragma once

#include <string>
#include <vector>

#include "core/base/type_name.h"

namespace scantoken {

/// The columns that `names` pick from `schema`, in order of first mention. Naming fields of a
/// struct (`a.b`) gives the struct with only those fields.
Result<SchemaPtr> Project(const arrow::Schema& schema, const std::vector<std::string>& names);

}  // namespace scantoken
