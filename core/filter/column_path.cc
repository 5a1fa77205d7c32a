#include "core/filter/column_path.h"

#include <arrow/type.h>

#include "core/base/text.h"
#include "core/filter/lexer.h"

namespace scantoken {
namespace {

/// The one field called `name`. `matches` are those that are spelled just so.
Result<int> ChooseField(const arrow::FieldVector& fields, std::vector<int> matches,
                        const std::string& name, const ColumnPath& parent) {
  if (matches.empty()) {
    for (size_t i = 0; i < fields.size(); ++i) {
      if (EqualsIgnoringCase(fields[i]->name(), name)) matches.push_back(static_cast<int>(i));
    }
  }
  if (matches.size() == 1) return matches.front();
  const std::string subject = parent.empty()
                                  ? "column " + Quote(name)
                                  : "field " + Quote(name) + " in " + Quote(ColumnPathText(parent));
  if (!matches.empty()) {
    return Error(Code::kInvalidArgument, subject, " is ambiguous: it could be ",
                 Quote(fields[matches[0]]->name()), " or ", Quote(fields[matches[1]]->name()));
  }
  std::vector<std::string> names;
  for (const auto& field : fields) names.push_back(field->name());
  return Error(Code::kInvalidArgument, "unknown ", subject, Suggest(name, names));
}

Result<Column> ResolvePath(const arrow::Schema& schema, const ColumnPath& path) {
  Column column;
  for (const std::string& name : path) {
    const arrow::StructType* parent = nullptr;
    if (column.type) {
      if (column.type->id() != arrow::Type::STRUCT) {
        return Error(Code::kInvalidArgument, "column ", Quote(ColumnPathText(column.path)), " is ",
                     TypeName(*column.type), ", not a struct, so it has no field ", Quote(name));
      }
      parent = static_cast<const arrow::StructType*>(column.type.get());
    }
    const arrow::FieldVector& fields = parent ? parent->fields() : schema.fields();
    std::vector<int> exact =
        parent ? parent->GetAllFieldIndices(name) : schema.GetAllFieldIndices(name);
    STK_ASSIGN(const int index, ChooseField(fields, std::move(exact), name, column.path));
    column.path.push_back(fields[index]->name());
    column.type = fields[index]->type();
  }
  return column;
}

}  // namespace

std::optional<ColumnPath> ParseColumnPath(std::string_view text) {
  ColumnPath path;
  while (true) {
    const bool quoted = text.starts_with('"');
    const std::optional<size_t> length =
        quoted ? QuotedLength(text) : std::min(text.find_first_of(".\""), text.size());
    if (!length || *length == 0) return std::nullopt;
    const std::string_view name = text.substr(0, *length);
    path.push_back(quoted ? Unquote(name) : std::string(name));
    if (*length == text.size()) return path;
    if (text[*length] != '.') return std::nullopt;
    text.remove_prefix(*length + 1);
  }
}

Result<Column> ResolveColumn(const arrow::Schema& schema, std::string_view name) {
  const std::optional<ColumnPath> path = ParseColumnPath(name);
  if (!path) return ResolvePath(schema, {std::string(name)});
  Result<Column> column = ResolvePath(schema, *path);
  if (column.ok() || schema.GetFieldIndex(std::string(name)) < 0) return column;
  return ResolvePath(schema, {std::string(name)});
}

Result<std::vector<std::string>> SplitColumnList(std::string_view list) {
  std::vector<std::string> names;
  if (Trim(list).empty()) return names;
  bool quoted = false;
  for (size_t begin = 0, end = 0; end <= list.size(); ++end) {
    if (end < list.size() && list[end] == '"') quoted = !quoted;
    if (end < list.size() && (quoted || list[end] != ',')) continue;
    names.emplace_back(Trim(list.substr(begin, end - begin)));
    if (quoted || names.back().empty()) {
      return Error(Code::kInvalidArgument, "the column list ", Quote(list), " has ",
                   quoted ? "a double quote that is never closed" : "an empty name");
    }
    begin = end + 1;
  }
  return names;
}

std::string ColumnPathText(const ColumnPath& path) {
  std::string text;
  for (const std::string& name : path) {
    if (!text.empty()) text += '.';
    if (IsBareName(name)) {
      text += name;
      continue;
    }
    text += '"';
    for (const char c : name) text.append(c == '"' ? 2 : 1, c);
    text += '"';
  }
  return text;
}

}  // namespace scantoken
