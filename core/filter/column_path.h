#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "core/base/type_name.h"

namespace scantoken {

/// A column's name, then the names of struct fields below it.
using ColumnPath = std::vector<std::string>;

/// A column or struct field as a schema spells and types it.
struct Column {
  ColumnPath path;
  TypePtr type;
};

/// Finds `name`, written as in a filter (`a.b`, `"a.b"`). At each step an exact match wins, else a
/// unique match ignoring case. Failing that, a column spelled just like the whole of `name` is
/// taken, so `unit price` needs no quotes. An unknown name is INVALID_ARGUMENT, with a suggestion.
Result<Column> ResolveColumn(const arrow::Schema& schema, std::string_view name);

/// The names in `a."b.c"`; nothing if a quote is misplaced or a bare name is empty.
std::optional<ColumnPath> ParseColumnPath(std::string_view text);

/// Splits `a, b.c, "d,e"` at the commas outside quotes and trims each name.
Result<std::vector<std::string>> SplitColumnList(std::string_view list);

/// As a filter would write it, quoting where needed.
std::string ColumnPathText(const ColumnPath& path);

}  // namespace scantoken
