#include "core/token/schema_codec.h"

#include <arrow/type.h>

#include <algorithm>
#include <array>
#include <vector>

#include "core/base/limits.h"
#include "core/base/text.h"

namespace scantoken {
namespace {

using fb::TypeKind;

constexpr int32_t kUnitCount = 4;
constexpr int32_t kScaleFactor = 256;
constexpr int32_t kMostFixedWidth = 1 << 24;
/// The zones that are not listed in Schema.time_zones.
constexpr std::array<std::string_view, 2> kImpliedZones = {"", "UTC"};

/// Levels are counted as Parquet and Arrow's C interface nest, so that their readers, which have
/// limits of their own, take any schema that a token or table can hold. The row is the first.
constexpr int kColumnDepth = 2;
int DepthWithin(TypeKind parent, int depth) { return depth + (parent == TypeKind::Struct ? 1 : 2); }

bool IsZoneName(std::string_view zone) { return zone.size() <= 256 && Printable(zone) == zone; }

struct SimpleType {
  TypeKind kind;
  const TypePtr& (*get)();
};

constexpr std::array<SimpleType, 16> kSimpleTypes = {{
    {TypeKind::Null, arrow::null},
    {TypeKind::Bool, arrow::boolean},
    {TypeKind::Int8, arrow::int8},
    {TypeKind::Int16, arrow::int16},
    {TypeKind::Int32, arrow::int32},
    {TypeKind::Int64, arrow::int64},
    {TypeKind::UInt8, arrow::uint8},
    {TypeKind::UInt16, arrow::uint16},
    {TypeKind::UInt32, arrow::uint32},
    {TypeKind::UInt64, arrow::uint64},
    {TypeKind::Float16, arrow::float16},
    {TypeKind::Float32, arrow::float32},
    {TypeKind::Float64, arrow::float64},
    {TypeKind::String, arrow::utf8},
    {TypeKind::Binary, arrow::binary},
    {TypeKind::Date, arrow::date32},
}};

class SchemaEncoder {
 public:
  Status Add(std::string_view name, const arrow::Field& field, int depth) {
    constexpr Limit kNameLimit{"column name size in bytes", UINT16_MAX};
    STK_TRY(kTypeDepthLimit.Check(depth));
    STK_TRY(kNameLimit.Check(static_cast<int64_t>(name.size())));
    if (!IsUtf8(name)) {
      return Error(Code::kInvalidArgument, "the name ", Quote(name), " is not UTF-8");
    }
    const arrow::DataType& type = *field.type();
    STK_ASSIGN(const auto head, Head(type));
    if (!IsZoneName(zones_.back())) {
      return Error(Code::kInvalidArgument, Quote(zones_.back()), " is not the name of a time zone");
    }
    fields_.emplace_back(head.first, field.nullable(), name.size(), head.second);
    names_ += name;
    const bool is_map = head.first == TypeKind::Map;
    for (const auto& child : is_map ? type.field(0)->type()->fields() : type.fields()) {
      STK_TRY(Add(head.first == TypeKind::Struct ? child->name() : "", *child,
                  DepthWithin(head.first, depth)));
    }
    return Status::OK();
  }

  flatbuffers::Offset<fb::Schema> Finish(FlatBuilder& builder) const {
    const auto fields = builder.CreateVectorOfStructs(fields_);
    const auto names = PutText(builder, names_);
    if (zones_.size() == kImpliedZones.size()) return fb::CreateSchema(builder, fields, names);
    const std::vector<std::string> listed(zones_.begin() + kImpliedZones.size(), zones_.end());
    return fb::CreateSchema(builder, fields, names, builder.CreateVectorOfStrings(listed));
  }

 private:
  /// The kind and its parameter.
  Result<std::pair<TypeKind, int32_t>> Head(const arrow::DataType& type) {
    using Pair = std::pair<TypeKind, int32_t>;
    switch (type.id()) {
      case arrow::Type::DECIMAL128:
      case arrow::Type::DECIMAL256: {
        const auto& decimal = static_cast<const arrow::DecimalType&>(type);
        if (decimal.scale() < 0 || decimal.scale() > 76) break;
        return Pair(
            type.id() == arrow::Type::DECIMAL128 ? TypeKind::Decimal128 : TypeKind::Decimal256,
            decimal.precision() + kScaleFactor * decimal.scale());
      }
      case arrow::Type::FIXED_SIZE_BINARY:
        return Pair(TypeKind::FixedBinary, type.byte_width());
      case arrow::Type::TIME32:
      case arrow::Type::TIME64:
        return Pair(TypeKind::Time, static_cast<const arrow::TimeType&>(type).unit());
      case arrow::Type::DURATION:
        return Pair(TypeKind::Duration, static_cast<const arrow::DurationType&>(type).unit());
      case arrow::Type::TIMESTAMP: {
        const auto& timestamp = static_cast<const arrow::TimestampType&>(type);
        return Pair(TypeKind::Timestamp,
                    timestamp.unit() + kUnitCount * Zone(timestamp.timezone()));
      }
      case arrow::Type::LIST:
        return Pair(TypeKind::List, 0);
      case arrow::Type::MAP:
        return Pair(TypeKind::Map, 0);
      case arrow::Type::STRUCT:
        return Pair(TypeKind::Struct, type.num_fields());
      default:
        for (const SimpleType& simple : kSimpleTypes) {
          if (simple.get()->id() == type.id()) return Pair(simple.kind, 0);
        }
    }
    return Error(Code::kUnsupported, "the type ", type.ToString(), " is not supported");
  }

  int32_t Zone(const std::string& zone) {
    const auto index = std::find(zones_.begin(), zones_.end(), zone) - zones_.begin();
    if (index == std::ssize(zones_)) zones_.push_back(zone);
    return static_cast<int32_t>(index);
  }

  std::vector<fb::Field> fields_;
  std::string names_;
  std::vector<std::string> zones_{kImpliedZones.begin(), kImpliedZones.end()};
};

class SchemaDecoder {
 public:
  explicit SchemaDecoder(const fb::Schema& schema)
      : schema_(schema), names_(View(schema.names())) {}

  Result<SchemaPtr> Decode() {
    arrow::FieldVector columns;
    while (next_ < SizeOf(schema_.fields())) {
      STK_ASSIGN(auto column, NextField(kColumnDepth));
      columns.push_back(std::move(column));
      STK_TRY(kColumnLimit.Check(std::ssize(columns)));
    }
    if (!names_.empty()) return Bad("names are left over");
    return arrow::schema(std::move(columns));
  }

 private:
  static Status Bad(std::string_view why) {
    return Error(Code::kInvalidArgument, "bad schema: ", why);
  }

  Result<std::shared_ptr<arrow::Field>> NextField(int depth) {
    STK_TRY(kTypeDepthLimit.Check(depth));
    if (next_ == SizeOf(schema_.fields())) return Bad("a nested type lacks children");
    const fb::Field& field = *schema_.fields()->Get(next_++);
    const std::string_view name = names_.substr(0, field.name_size());
    if (name.size() != field.name_size() || !IsUtf8(name)) return Bad("a name is damaged");
    names_.remove_prefix(name.size());
    STK_ASSIGN(TypePtr type, Type(field.kind(), field.parameter(), depth));
    return arrow::field(std::string(name), std::move(type), field.nullable());
  }

  Result<TypePtr> Type(TypeKind kind, int32_t parameter, int depth) {
    if (parameter < 0) return Bad("a parameter is negative");
    const auto unit = static_cast<arrow::TimeUnit::type>(parameter % kUnitCount);
    switch (kind) {
      case TypeKind::Decimal128:
      case TypeKind::Decimal256:
        if (parameter / kScaleFactor > 76) return Bad("a decimal's scale is too large");
        return arrow::DecimalType::Make(
            kind == TypeKind::Decimal128 ? arrow::Type::DECIMAL128 : arrow::Type::DECIMAL256,
            parameter % kScaleFactor, parameter / kScaleFactor);
      case TypeKind::FixedBinary:
        if (parameter > kMostFixedWidth) return Bad("a width is too large");
        return arrow::fixed_size_binary(parameter);
      case TypeKind::Time:
        return unit < arrow::TimeUnit::MICRO ? arrow::time32(unit) : arrow::time64(unit);
      case TypeKind::Duration:
        return arrow::duration(unit);
      case TypeKind::Timestamp: {
        STK_ASSIGN(const std::string_view zone, Zone(parameter / kUnitCount));
        return arrow::timestamp(unit, std::string(zone));
      }
      case TypeKind::List:
      case TypeKind::Map:
      case TypeKind::Struct:
        return Nested(kind, parameter, depth);
      default:
        for (const SimpleType& simple : kSimpleTypes) {
          if (simple.kind == kind) return simple.get();
        }
        return Bad("a type is unknown");
    }
  }

  Result<TypePtr> Nested(TypeKind kind, int32_t parameter, int depth) {
    const int32_t count = kind == TypeKind::List ? 1 : kind == TypeKind::Map ? 2 : parameter;
    arrow::FieldVector children;
    for (int32_t i = 0; i < count; ++i) {
      STK_ASSIGN(auto child, NextField(DepthWithin(kind, depth)));
      children.push_back(std::move(child));
    }
    if (kind == TypeKind::Struct) return arrow::struct_(children);
    if (kind == TypeKind::List) return arrow::list(children[0]->WithName("item"));
    return arrow::map(children[0]->type(), children[1]->WithName("value"));
  }

  [[nodiscard]] Result<std::string_view> Zone(uint32_t index) const {
    if (index < kImpliedZones.size()) return kImpliedZones[index];
    index -= kImpliedZones.size();
    if (index >= SizeOf(schema_.time_zones())) return Bad("a time zone is missing");
    const std::string_view zone = View(schema_.time_zones()->Get(index));
    if (!IsZoneName(zone)) return Bad("a time zone is damaged");
    return zone;
  }

  const fb::Schema& schema_;
  std::string_view names_;
  uint32_t next_ = 0;
};

}  // namespace

Result<flatbuffers::Offset<fb::Schema>> EncodeSchema(FlatBuilder& builder,
                                                     const arrow::Schema& schema) {
  STK_TRY(kColumnLimit.Check(schema.num_fields()));
  SchemaEncoder encoder;
  for (const auto& field : schema.fields()) {
    const Status status = encoder.Add(field->name(), *field, kColumnDepth);
    if (!status.ok()) return Annotate(status, "column " + Quote(field->name()));
  }
  return encoder.Finish(builder);
}

Result<SchemaPtr> DecodeSchema(const fb::Schema* schema) {
  if (schema == nullptr) return Error(Code::kInvalidArgument, "the schema is missing");
  return SchemaDecoder(*schema).Decode();
}

}  // namespace scantoken
