#include "core/tablets/plan/scope.h"

#include <arrow/type.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "core/base/text.h"
#include "core/tablets/keys/spec.h"
#include "core/token/schema_codec.h"

namespace scantoken::tablets {
namespace {

constexpr size_t kTableIdBytes = 16;

std::string Narrowed(const std::vector<uint32_t>& positions) {
  return {positions.begin(), positions.end()};
}

std::vector<uint32_t> Widened(const FlatBytes* positions) {
  if (positions == nullptr) return {};
  return {positions->begin(), positions->end()};
}

Partitioner PartitionerOf(const Scope& scope) {
  std::vector<TypePtr> types;
  for (const auto& field : scope.key->fields()) types.push_back(field->type());
  return {std::move(types), scope.range_columns};
}

/// Whether `wanted` is `held`, or `held` less some fields of its structs.
bool IsProjection(const arrow::Field& wanted, const arrow::DataType& held, bool nullable) {
  if (nullable && !wanted.nullable()) return false;
  if (wanted.type()->id() != arrow::Type::STRUCT || held.id() != arrow::Type::STRUCT) {
    return wanted.type()->Equals(held);
  }
  const arrow::FieldVector& children = wanted.type()->fields();
  return std::all_of(children.begin(), children.end(), [&](const auto& child) {
    const auto field = static_cast<const arrow::StructType&>(held).GetFieldByName(child->name());
    return field != nullptr && IsProjection(*child, *field->type(), field->nullable());
  });
}

bool TestsTypesOf(const Filter& filter, const Definition& definition, const ColumnIds& ids) {
  if (filter.kind() != Filter::Kind::kPredicate) {
    return std::all_of(filter.children().begin(), filter.children().end(),
                       [&](const Filter& child) { return TestsTypesOf(child, definition, ids); });
  }
  const Column& column = filter.predicate().column;
  TypePtr type = definition.FindColumn(ids.at(column.path[0]))->type;
  for (size_t i = 1; i < column.path.size(); ++i) {
    if (type->id() != arrow::Type::STRUCT) return false;
    const auto field = static_cast<const arrow::StructType&>(*type).GetFieldByName(column.path[i]);
    if (field == nullptr) return false;
    type = field->type();
  }
  // A nested value is only ever tested for null.
  return type->num_fields() > 0 ? !IsOrdered(*column.type) : type->Equals(*column.type);
}

Status DecodeKey(const fb::tablets::Scope& stored, Scope* scope) {
  Result<SchemaPtr> key = DecodeSchema(stored.key());
  if (!key.ok()) return BadWork(key.status().message());
  scope->key = *std::move(key);
  const arrow::FieldVector& fields = scope->key->fields();
  if (fields.empty() || !kKeyColumnLimit.Check(std::ssize(fields)).ok() ||
      !std::all_of(fields.begin(), fields.end(),
                   [](const auto& field) { return IsKeyType(*field->type()); })) {
    return BadWork("no table can have its primary key");
  }
  scope->range_columns = Widened(stored.range_columns());
  std::set<uint32_t> seen;
  for (const uint32_t position : scope->range_columns) {
    if (position >= fields.size() || !seen.insert(position).second) {
      return BadWork("its range columns are not columns of its primary key");
    }
  }
  return Status::OK();
}

Status DecodeBounds(const fb::tablets::Scope& stored, Scope* scope) {
  Partition& partition = scope->partition;
  const auto key_size = static_cast<size_t>(scope->key->num_fields());
  if (SizeOf(stored.buckets()) > key_size) return BadWork("it has too many hash dimensions");
  for (uint32_t i = 0; i < SizeOf(stored.buckets()); ++i) {
    const fb::tablets::Bucket& bucket = *stored.buckets()->Get(i);
    if (bucket.number() >= bucket.count()) return BadWork("it names a bucket that cannot exist");
    partition.hash.push_back({Widened(bucket.columns()), bucket.count(), bucket.seed()});
    partition.buckets.push_back(bucket.number());
  }
  if (const Status valid = CheckHashSchema(partition.hash, key_size); !valid.ok()) {
    return BadWork(valid.message());
  }
  partition.range = {std::string(View(stored.range_lower())),
                     std::string(View(stored.range_upper()))};
  scope->keys = {std::string(View(stored.key_lower())), std::string(View(stored.key_upper()))};
  if (partition.range.is_empty() || scope->keys.is_empty() ||
      (scope->range_columns.empty() && !partition.range.is_all())) {
    return BadWork("its bounds hold no key");
  }
  return Status::OK();
}

Status DecodeIds(const fb::tablets::Scope& stored, const ReadSpec& spec, ColumnIds* ids) {
  std::vector<std::string> names = spec.projection->field_names();
  std::set<std::string, std::less<>> unnamed;
  for (const Column& column : spec.filter.Columns()) unnamed.insert(column.path[0]);
  for (const std::string& name : names) unnamed.erase(name);
  for (uint32_t i = 0; i < SizeOf(stored.filter_columns()); ++i) {
    names.emplace_back(View(stored.filter_columns()->Get(i)));
    if (unnamed.erase(names.back()) == 0) return BadWork("it names a column that it does not use");
  }
  std::set<uint32_t> seen;
  for (uint32_t i = 0; i < SizeOf(stored.column_ids()); ++i) {
    const fb::tablets::IdRun& run = *stored.column_ids()->Get(i);
    for (uint32_t id = run.first(); id - run.first() < run.count(); ++id) {
      if (ids->size() == names.size() || !seen.insert(id).second ||
          !ids->emplace(names[seen.size() - 1], id).second) {
        return BadWork("its columns and their ids do not pair up");
      }
    }
  }
  if (!unnamed.empty() || ids->size() != names.size()) return BadWork("a column has no id");
  return Status::OK();
}

}  // namespace

Scope Scope::Of(const Definition& definition, ColumnIds ids) {
  return {.key = ReadRequest::Of(definition, definition.primary_key).spec.projection,
          .range_columns = definition.range_columns,
          .ids = std::move(ids)};
}

Json Scope::BoundsToJson() const {
  const Partitioner partitioner = PartitionerOf(*this);
  const std::vector<std::string> names = key->field_names();
  Json range{{"columns", NamesToJson(range_columns, names)}};
  range.update(RangeToJson(partition.range, partitioner.range_codec()));
  const auto tuple = [&](const std::string& bound) {
    return bound.empty() ? Json() : partitioner.key_codec().ToJson(bound);
  };
  return {{"start_key", ToHex(partition.StartKey())},
          {"end_key", ToHex(partition.EndKey())},
          {"hash", HashSchemaToJson(partition.hash, names)},
          {"buckets", partition.buckets},
          {"range", range},
          {"primary_key", names},
          {"lower_key", tuple(keys.lower)},
          {"upper_key", tuple(keys.upper)},
          {"lower_key_hex", ToHex(keys.lower)},
          {"upper_key_hex", ToHex(keys.upper)}};
}

Status Scope::CheckAgainst(const Definition& definition, const ReadSpec& spec) const {
  for (const auto& [name, id] : ids) {
    if (definition.FindColumn(id) != nullptr) continue;
    return Error(Code::kStale, "the column ", Quote(name),
                 " was dropped after this token was planned; plan again");
  }
  bool fits = std::cmp_equal(key->num_fields(), definition.primary_key.size()) &&
              range_columns == definition.range_columns &&
              partition.hash.size() == definition.hash.size() &&
              TestsTypesOf(spec.filter, definition, ids);
  for (int i = 0; fits && i < key->num_fields(); ++i) {
    fits = key->field(i)->type()->Equals(*definition.KeyColumn(i).type);
  }
  for (const auto& field : spec.projection->fields()) {
    const TableColumn& column = *definition.FindColumn(ids.at(field->name()));
    fits = fits && IsProjection(*field, *column.type, column.nullable);
  }
  return fits ? Status::OK() : BadWork("its columns or partitioning are not those of its table");
}

Result<flatbuffers::Offset<fb::tablets::Scope>> EncodeScope(FlatBuilder& builder,
                                                            const Scope& scope,
                                                            const ReadSpec& spec) {
  std::vector<fb::tablets::IdRun> runs;
  const auto add_id = [&](const std::string& name) {
    const uint32_t id = scope.ids.at(name);
    if (runs.empty() || runs.back().first() + runs.back().count() != id) runs.emplace_back(id, 0);
    runs.back() = {runs.back().first(), runs.back().count() + 1};
  };
  for (const auto& field : spec.projection->fields()) add_id(field->name());
  std::set<std::string> tested;
  for (const Column& column : spec.filter.Columns()) {
    if (spec.projection->GetFieldIndex(column.path[0]) < 0) tested.insert(column.path[0]);
  }
  std::vector<flatbuffers::Offset<flatbuffers::String>> names;
  for (const std::string& name : tested) {
    add_id(name);
    names.push_back(builder.CreateString(name));
  }
  const Partition& partition = scope.partition;
  std::vector<flatbuffers::Offset<fb::tablets::Bucket>> buckets;
  for (const HashDimension& dimension : partition.hash) {
    const auto columns = PutBytes(builder, Narrowed(dimension.columns));
    buckets.push_back(fb::tablets::CreateBucket(builder, columns, dimension.buckets, dimension.seed,
                                                partition.buckets[buckets.size()]));
  }
  // One by one, so that the bytes do not depend on the order in which arguments are evaluated.
  STK_ASSIGN(const auto key, EncodeSchema(builder, *scope.key));
  const auto range_columns = PutBytes(builder, Narrowed(scope.range_columns));
  const auto bucket_list = buckets.empty() ? 0 : builder.CreateVector(buckets);
  const auto range_lower = PutBytes(builder, partition.range.lower);
  const auto range_upper = PutBytes(builder, partition.range.upper);
  const auto key_lower = PutBytes(builder, scope.keys.lower);
  const auto key_upper = PutBytes(builder, scope.keys.upper);
  const auto name_list = names.empty() ? 0 : builder.CreateVector(names);
  const auto run_list = runs.empty() ? 0 : builder.CreateVectorOfStructs(runs);
  return fb::tablets::CreateScope(builder, key, range_columns, bucket_list, range_lower,
                                  range_upper, key_lower, key_upper, name_list, run_list);
}

Result<const fb::tablets::Work*> VerifyWork(const Part& part) {
  const auto* work = VerifyFlat<fb::tablets::Work>(part.work);
  if (work == nullptr || work->scope() == nullptr || work->kind() == nullptr) {
    return BadWork("its work is damaged");
  }
  if (part.table_id.size() != kTableIdBytes) return BadWork("it lacks the identity of its table");
  return work;
}

Result<Scope> DecodeScope(const fb::tablets::Scope* stored, const ReadSpec& spec) {
  Scope scope;
  STK_TRY(DecodeKey(*stored, &scope));
  STK_TRY(DecodeBounds(*stored, &scope));
  STK_TRY(DecodeIds(*stored, spec, &scope.ids));
  return scope;
}

Status BadWork(std::string_view why) {
  return Error(Code::kInvalidToken, "the token is not valid: ", why);
}

}  // namespace scantoken::tablets
