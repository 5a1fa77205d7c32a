#include "core/tablets/keys/definition.h"

#include <arrow/type.h>

#include <algorithm>
#include <set>

#include "core/base/text.h"

namespace scantoken::tablets {
namespace {

constexpr Limit kNameBytesLimit{"column name size in bytes", 1024};

template <typename... Parts>
Status Invalid(Parts&&... parts) {
  return Error(Code::kInvalidArgument, std::forward<Parts>(parts)...);
}

Status CheckStorable(const arrow::DataType& type, std::string_view column) {
  const arrow::Type::type id = type.id();
  if (IsKeyType(type) || id == arrow::Type::BOOL || id == arrow::Type::FLOAT ||
      id == arrow::Type::DOUBLE) {
    return Status::OK();
  }
  const bool nested =
      id == arrow::Type::LIST || id == arrow::Type::MAP || id == arrow::Type::STRUCT;
  if (!nested || type.num_fields() == 0) {
    return Invalid("column ", Quote(column), " cannot hold ", TypeName(type),
                   "; use bool, int8 to int64, float, double, decimal(p,s) of up to 38 digits, "
                   "string, binary, date, timestamp, timestamp_ntz, or a list, map or struct");
  }
  std::set<std::string_view> names;
  for (const auto& field : type.fields()) {
    if (!names.insert(field->name()).second) {
      return Invalid("column ", Quote(column), " has two fields named ", Quote(field->name()));
    }
    STK_TRY(CheckStorable(*field->type(), column));
  }
  return Status::OK();
}

Status CheckColumns(const Definition& definition) {
  STK_TRY(kColumnLimit.Check(std::ssize(definition.columns)));
  std::set<std::string_view> names;
  std::set<uint32_t> ids;
  for (const TableColumn& column : definition.columns) {
    STK_TRY(kNameBytesLimit.Check(std::ssize(column.name)));
    if (column.name.empty() || !IsUtf8(column.name) ||
        column.name.find('\0') != std::string::npos) {
      return Invalid("the column name ", Quote(column.name),
                     " is empty, has a NUL or is not UTF-8");
    }
    if (EqualsIgnoringCase(column.name, "_change") || EqualsIgnoringCase(column.name, "_version")) {
      return Invalid("the column name ", Quote(column.name), " is reserved for streams");
    }
    if (!names.insert(column.name).second) {
      return Invalid("there are two columns named ", Quote(column.name));
    }
    if (column.id == 0 || column.id >= definition.next_column_id || !ids.insert(column.id).second) {
      return Invalid("column ", Quote(column.name), " has the bad id ", column.id);
    }
    STK_TRY(CheckStorable(*column.type, column.name));
  }
  return Status::OK();
}

Status CheckPrimaryKey(const Definition& definition) {
  if (definition.primary_key.empty()) return Invalid("primary_key needs at least one column");
  STK_TRY(kKeyColumnLimit.Check(std::ssize(definition.primary_key)));
  std::set<uint32_t> ids;
  for (const uint32_t id : definition.primary_key) {
    const TableColumn* column = definition.FindColumn(id);
    if (column == nullptr) return Invalid("a primary-key column is missing");
    const std::string name = Quote(column->name);
    if (!ids.insert(id).second) return Invalid("primary_key names ", name, " twice");
    if (!IsKeyType(*column->type)) {
      return Invalid("primary-key column ", name, " cannot be ", TypeName(*column->type),
                     "; use an integer, decimal, string, binary, date or timestamp");
    }
    if (column->nullable) return Invalid("primary-key column ", name, " cannot be nullable");
  }
  std::set<uint32_t> positions;
  for (const uint32_t position : definition.range_columns) {
    if (position >= ids.size() || !positions.insert(position).second) {
      return Invalid("range columns must be different columns of the primary key");
    }
  }
  return Status::OK();
}

Status CheckNodes(const Definition& definition) {
  std::set<std::string_view> hosts;
  std::multiset<Uri> places;
  for (const Node& node : definition.nodes) places.insert(node.uri);
  for (const Node& node : definition.nodes) {
    if (node.host.empty()) return Invalid("a node needs a host");
    if (!hosts.insert(node.host).second) {
      return Invalid("two nodes have the host ", Quote(node.host));
    }
    for (Uri place = node.uri;; place = place.Parent()) {
      if (places.count(place) > (place == node.uri ? 1U : 0U)) {
        return Invalid("node ", Quote(node.host), " shares the storage at ", place.Display(),
                       " with another node; give each its own uri");
      }
      if (place.Parent() == place) break;
    }
  }
  if (definition.replicas < 1 || definition.replicas > std::max<size_t>(hosts.size(), 1)) {
    return Invalid("replicas is ", definition.replicas, ", but there are ", hosts.size(),
                   " nodes to hold them");
  }
  return Status::OK();
}

}  // namespace

const TableColumn* Definition::FindColumn(uint32_t id) const {
  // Until a column is dropped, ids count the columns.
  if (id - 1 < columns.size() && columns[id - 1].id == id) return &columns[id - 1];
  for (const TableColumn& column : columns) {
    if (column.id == id) return &column;
  }
  return nullptr;
}

const TableColumn* Definition::FindColumn(std::string_view name) const {
  for (const TableColumn& column : columns) {
    if (column.name == name) return &column;
  }
  return nullptr;
}

const TableColumn& Definition::KeyColumn(size_t position) const {
  return *FindColumn(primary_key[position]);
}

std::vector<std::string> Definition::KeyNames() const {
  std::vector<std::string> names;
  for (const uint32_t id : primary_key) names.push_back(FindColumn(id)->name);
  return names;
}

bool Definition::IsKeyColumn(uint32_t id) const {
  return std::find(primary_key.begin(), primary_key.end(), id) != primary_key.end();
}

SchemaPtr Definition::Schema() const {
  arrow::FieldVector fields;
  fields.reserve(columns.size());
  for (const TableColumn& column : columns) {
    fields.push_back(arrow::field(column.name, column.type, column.nullable));
  }
  return arrow::schema(std::move(fields));
}

Status Definition::Check() const {
  STK_TRY(CheckColumns(*this));
  STK_TRY(CheckPrimaryKey(*this));
  STK_TRY(CheckHashSchema(hash, primary_key.size()));
  return CheckNodes(*this);
}

Status CheckHashSchema(const HashSchema& hash, size_t key_columns) {
  std::vector<bool> used(key_columns);
  int64_t combinations = 1;
  for (const HashDimension& dimension : hash) {
    const std::vector<uint32_t>& columns = dimension.columns;
    if (columns.empty()) return Invalid("a hash dimension needs at least one column");
    if (!std::is_sorted(columns.begin(), columns.end()) || columns.back() >= key_columns) {
      return Invalid("hash columns must be columns of the primary key");
    }
    for (const uint32_t position : columns) {
      if (used[position]) return Invalid("a column may be in only one hash dimension, once");
      used[position] = true;
    }
    if (dimension.buckets < 2) return Invalid("a hash dimension needs at least 2 buckets");
    combinations *= dimension.buckets;
    STK_TRY(kTabletLimit.Check(combinations));
  }
  return Status::OK();
}

int64_t BucketCombinations(const HashSchema& hash) {
  int64_t combinations = 1;
  for (const HashDimension& dimension : hash) combinations *= dimension.buckets;
  return combinations;
}

}  // namespace scantoken::tablets
