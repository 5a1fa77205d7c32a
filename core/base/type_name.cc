#include "core/base/type_name.h"

#include <arrow/type.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <vector>

#include "core/base/limits.h"
#include "core/base/text.h"

namespace scantoken {
namespace {

constexpr std::array<std::string_view, 4> kUnitNames = {"s", "ms", "us", "ns"};

/// The first name of a type is the one that we print.
std::vector<std::pair<std::string, TypePtr>> SimpleTypes() {
  return {
      {"null", arrow::null()},      {"bool", arrow::boolean()},    {"int8", arrow::int8()},
      {"int16", arrow::int16()},    {"int32", arrow::int32()},     {"int64", arrow::int64()},
      {"uint8", arrow::uint8()},    {"uint16", arrow::uint16()},   {"uint32", arrow::uint32()},
      {"uint64", arrow::uint64()},  {"float16", arrow::float16()}, {"float", arrow::float32()},
      {"double", arrow::float64()}, {"string", arrow::utf8()},     {"binary", arrow::binary()},
      {"date", arrow::date32()},    {"boolean", arrow::boolean()}, {"float32", arrow::float32()},
      {"float64", arrow::float64()}};
}

std::string UnitSuffix(arrow::TimeUnit::type unit) {
  return unit == arrow::TimeUnit::MICRO ? "" : "(" + std::string(kUnitNames[unit]) + ")";
}

std::string TimestampName(const arrow::TimestampType& type) {
  if (type.timezone().empty()) return "timestamp_ntz" + UnitSuffix(type.unit());
  if (type.timezone() == "UTC") return "timestamp" + UnitSuffix(type.unit());
  return "timestamp(" + std::string(kUnitNames[type.unit()]) + "," + type.timezone() + ")";
}

std::string FieldName(std::string_view name) {
  if (!name.empty() && name == Trim(name) && name.find_first_of(":,<>()\"") == name.npos) {
    return std::string(name);
  }
  return '"' + Join(Split(name, '"'), "\"\"") + '"';
}

class TypeParser {
 public:
  explicit TypeParser(std::string_view text) : text_(text), rest_(text) {}

  Result<TypePtr> ParseAll() {
    STK_ASSIGN(TypePtr type, Type(1));
    if (!Trim(rest_).empty()) return Bad("unexpected " + Quote(rest_));
    return type;
  }

 private:
  [[nodiscard]] Status Bad(const std::string& why) const {
    return Error(Code::kInvalidArgument, "bad type ", Quote(text_), ": ", why);
  }

  bool Accept(char symbol) {
    rest_ = Trim(rest_);
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  Status Expect(char symbol) {
    return Accept(symbol) ? Status::OK() : Bad(std::string("expected '") + symbol + "'");
  }

  std::string Until(std::string_view stops) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_of(stops));
    rest_.remove_prefix(taken.size());
    return std::string(Trim(taken));
  }

  Result<TypePtr> Type(int depth) {
    STK_TRY(kTypeDepthLimit.Check(depth));
    const std::string name = ToLower(Until("(<,>"));
    if (name == "list" || name == "map" || name == "struct") {
      STK_TRY(Expect('<'));
      STK_ASSIGN(TypePtr type, name == "struct" ? Struct(depth) : Container(name, depth));
      STK_TRY(Expect('>'));
      return type;
    }
    std::vector<std::string> arguments;
    if (Accept('(')) {
      do {
        arguments.push_back(Until(",)"));
      } while (Accept(','));
      STK_TRY(Expect(')'));
    }
    return Leaf(name, arguments);
  }

  Result<TypePtr> Container(const std::string& name, int depth) {
    STK_ASSIGN(const TypePtr first, Type(depth + 1));
    if (name == "list") return arrow::list(first);
    STK_TRY(Expect(','));
    STK_ASSIGN(const TypePtr second, Type(depth + 1));
    return arrow::map(first, second);
  }

  Result<std::string> StructFieldName() {
    if (!Accept('"')) return Until(":,<>");
    std::string name;
    while (true) {
      const size_t quote = rest_.find('"');
      if (quote == rest_.npos) return Bad("a quoted name does not end");
      name += rest_.substr(0, quote);
      rest_.remove_prefix(quote + 1);
      if (!rest_.starts_with('"')) return name;
      name += '"';
      rest_.remove_prefix(1);
    }
  }

  Result<TypePtr> Struct(int depth) {
    arrow::FieldVector fields;
    do {
      STK_ASSIGN(std::string name, StructFieldName());
      STK_TRY(Expect(':'));
      STK_ASSIGN(TypePtr type, Type(depth + 1));
      fields.push_back(arrow::field(std::move(name), std::move(type)));
      STK_TRY(kColumnLimit.Check(static_cast<int64_t>(fields.size())));
    } while (Accept(','));
    auto type = std::make_shared<arrow::StructType>(fields);
    for (const auto& field : fields) {
      if (type->GetFieldIndex(field->name()) < 0) return Bad(Quote(field->name()) + " repeats");
    }
    return type;
  }

  Result<TypePtr> Leaf(const std::string& name, const std::vector<std::string>& arguments) const {
    if (name == "decimal" || name == "decimal256") return Decimal(name, arguments);
    if (name == "timestamp" || name == "timestamp_ntz" || name == "time" || name == "duration") {
      return Temporal(name, arguments);
    }
    if (name == "binary" && arguments.size() == 1) {
      const auto width = ParseInteger(arguments[0]);
      if (!width || *width < 1 || *width > (1 << 24)) return Bad("the width is out of range");
      return arrow::fixed_size_binary(static_cast<int32_t>(*width));
    }
    std::vector<std::string> names = {"decimal", "timestamp", "timestamp_ntz",
                                      "list",    "map",       "struct"};
    for (const auto& [known, type] : SimpleTypes()) {
      if (known == name) return arguments.empty() ? Result<TypePtr>(type) : Bad("unexpected '('");
      names.push_back(known);
    }
    return Bad("unknown name " + Quote(name) + Suggest(name, names));
  }

  Result<TypePtr> Decimal(const std::string& name,
                          const std::vector<std::string>& arguments) const {
    const auto precision = ParseInteger(arguments.empty() ? "" : arguments[0]);
    const auto scale = ParseInteger(arguments.size() < 2 ? "0" : arguments[1]);
    if (arguments.size() > 2 || !precision || !scale || *precision < 1 || *precision > 76 ||
        *scale < 0 || *scale > *precision) {
      return Bad("write decimal(precision,scale), with a scale from 0 to the precision");
    }
    const auto make =
        name == "decimal256" || *precision > 38 ? arrow::decimal256 : arrow::decimal128;
    return make(static_cast<int32_t>(*precision), static_cast<int32_t>(*scale));
  }

  Result<TypePtr> Temporal(const std::string& name,
                           const std::vector<std::string>& arguments) const {
    const auto* found = std::find(kUnitNames.begin(), kUnitNames.end(),
                                  arguments.empty() ? "us" : ToLower(arguments[0]));
    if (found == kUnitNames.end() || arguments.size() > (name == "timestamp" ? 2U : 1U)) {
      return Bad("the unit is one of s, ms, us and ns");
    }
    const auto unit = static_cast<arrow::TimeUnit::type>(found - kUnitNames.begin());
    if (name == "duration") return arrow::duration(unit);
    if (name == "time")
      return unit < arrow::TimeUnit::MICRO ? arrow::time32(unit) : arrow::time64(unit);
    if (name == "timestamp_ntz") return arrow::timestamp(unit);
    return arrow::timestamp(unit, arguments.size() == 2 ? arguments[1] : "UTC");
  }

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace

std::string TypeName(const arrow::DataType& type) {
  switch (type.id()) {
    case arrow::Type::DECIMAL128:
    case arrow::Type::DECIMAL256: {
      const auto& decimal = static_cast<const arrow::DecimalType&>(type);
      const bool oversized = type.id() == arrow::Type::DECIMAL256 && decimal.precision() <= 38;
      return (oversized ? "decimal256(" : "decimal(") + std::to_string(decimal.precision()) + "," +
             std::to_string(decimal.scale()) + ")";
    }
    case arrow::Type::FIXED_SIZE_BINARY:
      return "binary(" + std::to_string(type.byte_width()) + ")";
    case arrow::Type::TIMESTAMP:
      return TimestampName(static_cast<const arrow::TimestampType&>(type));
    case arrow::Type::TIME32:
    case arrow::Type::TIME64:
      return "time" + UnitSuffix(static_cast<const arrow::TimeType&>(type).unit());
    case arrow::Type::DURATION:
      return "duration" + UnitSuffix(static_cast<const arrow::DurationType&>(type).unit());
    case arrow::Type::LIST:
      return "list<" + TypeName(*type.field(0)->type()) + ">";
    case arrow::Type::MAP: {
      const auto& map = static_cast<const arrow::MapType&>(type);
      return "map<" + TypeName(*map.key_type()) + "," + TypeName(*map.item_type()) + ">";
    }
    case arrow::Type::STRUCT: {
      std::vector<std::string> fields;
      for (const auto& field : type.fields()) {
        fields.push_back(FieldName(field->name()) + ":" + TypeName(*field->type()));
      }
      return "struct<" + Join(fields, ",") + ">";
    }
    default:
      for (const auto& [name, simple] : SimpleTypes()) {
        if (simple->id() == type.id()) return name;
      }
      return type.ToString();
  }
}

Result<TypePtr> ParseTypeName(std::string_view name) { return TypeParser(name).ParseAll(); }

Json ColumnsToJson(const arrow::Schema& schema) {
  Json columns = Json::array();
  for (const auto& field : schema.fields()) {
    columns.push_back({{"name", field->name()},
                       {"type", TypeName(*field->type())},
                       {"nullable", field->nullable()}});
  }
  return columns;
}

}  // namespace scantoken
