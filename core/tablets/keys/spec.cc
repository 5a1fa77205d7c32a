#include "core/tablets/keys/spec.h"

#include <arrow/type.h>
#include <arrow/type_traits.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>
#include <span>

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/tablets/keys/exact_json.h"
#include "core/tablets/keys/partition.h"

namespace scantoken::tablets {
namespace {

/// 0001-01-01, which fills a partial bound.
constexpr Int128 kLeastDate = -719162;

template <typename... Parts>
Status InvalidAt(std::string_view where, Parts&&... parts) {
  return Error(Code::kInvalidArgument, where, std::forward<Parts>(parts)...);
}

std::string Below(std::string_view where, std::string_view key) {
  return std::string(where) + "." + std::string(key);
}

template <typename T>
Result<T> At(std::string_view where, Result<T> result) {
  if (!result.ok()) return Annotate(result.status(), where);
  return result;
}

/// Parses each element of an array, which may be absent, with parse(element, where).
template <typename T, typename Parse>
Result<std::vector<T>> ParseList(const Json* json, std::string_view where, const Parse& parse) {
  std::vector<T> list;
  if (json == nullptr) return list;
  if (!json->is_array()) return InvalidAt(where, " must be an array");
  for (const Json& element : *json) {
    STK_ASSIGN(T value,
               parse(element, std::string(where) + "[" + std::to_string(list.size()) + "]"));
    list.push_back(std::move(value));
  }
  return list;
}

Result<Value> ParseKeyValue(const Json& json, const KeyCodec& codec, size_t column,
                            std::string_view where) {
  const arrow::DataType& type = *codec.type(column);
  const std::optional<std::string> number = NumberText(json);
  if (number && arrow::is_temporal(type.id())) {
    STK_ASSIGN(const int64_t count, IntegerIn(json, static_cast<int64_t>(codec.Least(column)),
                                              static_cast<int64_t>(codec.Greatest(column)), where));
    return Value(Int128{count});
  }
  if (number && codec.width(column) != 0) return At(where, ParseValue(*number, type));
  if (!json.is_string()) {
    return InvalidAt(where, " must be a value of type ", TypeName(type),
                     codec.width(column) == 0 ? ", in quotes" : "");
  }
  const auto& text = json.get_ref<const std::string&>();
  if (codec.width(column) != 0) return At(where, ParseValue(text, type));
  if (type.id() == arrow::Type::STRING) return Value(text);
  std::optional<std::string> bytes = FromHex(text);
  if (!bytes) return InvalidAt(where, " must be pairs of hex digits, not ", Quote(text));
  return Value(std::move(*bytes));
}

Result<std::vector<Value>> ParseTuple(const Json& json, const KeyCodec& codec,
                                      std::string_view where) {
  if (json.is_array() && json.size() > codec.size()) {
    return InvalidAt(where, " has ", json.size(), " values, but there are only ", codec.size(),
                     " columns to match");
  }
  size_t column = 0;
  return ParseList<Value>(&json, where, [&](const Json& element, std::string_view here) {
    return ParseKeyValue(element, codec, column++, here);
  });
}

Result<std::string> EncodeWithinLimit(const KeyCodec& codec, std::span<const Value> values,
                                      std::string_view where) {
  std::string key = codec.Encode(values);
  const Status fits = kKeyBytesLimit.Check(std::ssize(key));
  if (!fits.ok()) return Annotate(fits, where);
  return key;
}

Result<std::string> ParseBound(const Json& json, const KeyCodec& codec, std::string_view where) {
  STK_ASSIGN(std::vector<Value> values, ParseTuple(json, codec, where));
  for (size_t column = values.size(); column != 0 && column < codec.size(); ++column) {
    if (codec.width(column) == 0) {
      values.emplace_back(std::string());
    } else {
      const bool is_date = codec.type(column)->id() == arrow::Type::DATE32;
      values.emplace_back(is_date ? kLeastDate : codec.Least(column));
    }
  }
  return EncodeWithinLimit(codec, values, where);
}

/// The index among `names` of each name in a list.
Result<std::vector<uint32_t>> ParseNames(const Json* json, const std::vector<std::string>& names,
                                         std::string_view kind, std::string_view where) {
  if (json == nullptr) return InvalidAt(where, " is required");
  std::vector<bool> seen(names.size());
  return ParseList<uint32_t>(
      json, where, [&](const Json& element, std::string_view here) -> Result<uint32_t> {
        if (!element.is_string()) return InvalidAt(here, " must be the name of a column");
        const auto& name = element.get_ref<const std::string&>();
        const size_t index = std::find(names.begin(), names.end(), name) - names.begin();
        if (index == names.size()) {
          return InvalidAt(here, ": ", Quote(name), " is not a ", kind, Suggest(name, names));
        }
        if (seen[index]) return InvalidAt(where, " names ", Quote(name), " twice");
        seen[index] = true;
        return static_cast<uint32_t>(index);
      });
}

Result<std::vector<uint32_t>> ParseKeyColumns(const Json& object, const Definition& definition,
                                              std::string_view where) {
  return ParseNames(FindMember(object, "columns"), definition.KeyNames(), "primary-key column",
                    Below(where, "columns"));
}

Result<HashDimension> ParseDimension(const Json& json, const Definition& definition,
                                     std::string_view where) {
  STK_TRY(CheckObject(json, {"columns", "buckets", "seed"}, where));
  HashDimension dimension;
  STK_ASSIGN(dimension.columns, ParseKeyColumns(json, definition, where));
  std::sort(dimension.columns.begin(), dimension.columns.end());
  const Json* buckets = FindMember(json, "buckets");
  if (buckets == nullptr) return InvalidAt(where, " needs 'buckets'");
  const std::string place = Below(where, "buckets");
  STK_TRY(Annotate(kTabletLimit.Check(IntegerIn(*buckets, 2, INT64_MAX, place).ValueOr(0)), place));
  STK_ASSIGN(dimension.buckets, IntegerIn(*buckets, 2, kTabletLimit.most, place));
  if (const Json* seed = FindMember(json, "seed")) {
    STK_ASSIGN(dimension.seed, IntegerIn(*seed, 0, UINT32_MAX, Below(where, "seed")));
  }
  return dimension;
}

Result<HashSchema> ParseHashSchema(const Json* json, const Definition& definition,
                                   std::string_view where) {
  STK_ASSIGN(HashSchema hash,
             ParseList<HashDimension>(json, where, [&](const Json& element, std::string_view here) {
               return ParseDimension(element, definition, here);
             }));
  const Status valid = CheckHashSchema(hash, definition.primary_key.size());
  if (!valid.ok()) return Annotate(valid, where);
  return hash;
}

Status ParseColumns(const Json& spec, Definition* definition) {
  const Json* columns = FindMember(spec, "columns");
  if (columns == nullptr) return InvalidAt("columns", " is required");
  STK_TRY(kColumnLimit.Check(std::ssize(*columns)));
  STK_ASSIGN(definition->columns, ParseList<TableColumn>(columns, "columns", ParseColumn));
  std::vector<std::string> names;
  for (TableColumn& column : definition->columns) {
    column.id = definition->next_column_id++;
    names.push_back(column.name);
  }
  STK_ASSIGN(const std::vector<uint32_t> key,
             ParseNames(FindMember(spec, "primary_key"), names, "column", "primary_key"));
  for (const uint32_t index : key) {
    TableColumn& column = definition->columns[index];
    if (FindMember((*columns)[index], "nullable") == nullptr) column.nullable = false;
    definition->primary_key.push_back(column.id);
  }
  return Status::OK();
}

Status SortDisjoint(const KeyCodec& codec, std::vector<Range>* ranges) {
  std::sort(ranges->begin(), ranges->end(),
            [](const Range& a, const Range& b) { return a.bounds.lower < b.bounds.lower; });
  for (size_t i = 1; i < ranges->size(); ++i) {
    const KeyRange& before = (*ranges)[i - 1].bounds;
    const KeyRange& after = (*ranges)[i].bounds;
    if (before.Overlaps(after)) {
      return InvalidAt("range.bounds", ": ", RangeToText(before, codec), " overlaps ",
                       RangeToText(after, codec));
    }
  }
  return Status::OK();
}

Result<std::vector<Range>> ApplySplits(const KeyCodec& codec, std::vector<Range> ranges,
                                       std::vector<std::string> splits) {
  std::sort(splits.begin(), splits.end());
  std::vector<Range> pieces;
  auto split = splits.begin();
  for (Range& range : ranges) {
    for (; split != splits.end() && *split > range.bounds.lower && range.bounds.Contains(*split);
         ++split) {
      pieces.push_back({{range.bounds.lower, *split}, range.hash});
      range.bounds.lower = *split;
    }
    pieces.push_back(std::move(range));
  }
  if (split != splits.end()) {
    return InvalidAt("range.splits", ": ", codec.ToText(*split),
                     " is given twice or is not strictly inside a range");
  }
  return pieces;
}

Result<std::vector<Range>> ParseRanges(const Json& json, const Definition& definition) {
  const KeyCodec codec = Partitioner(definition).range_codec();
  STK_ASSIGN(std::vector<Range> ranges,
             ParseList<Range>(FindMember(json, "bounds"), "range.bounds",
                              [&](const Json& element, std::string_view here) {
                                return ParseRange(element, definition, here);
                              }));
  if (ranges.empty()) ranges.push_back({{}, definition.hash});
  STK_TRY(SortDisjoint(codec, &ranges));
  STK_ASSIGN(std::vector<std::string> splits,
             ParseList<std::string>(FindMember(json, "splits"), "range.splits",
                                    [&](const Json& element, std::string_view here) {
                                      return ParseBound(element, codec, here);
                                    }));
  STK_ASSIGN(ranges, ApplySplits(codec, std::move(ranges), std::move(splits)));
  int64_t tablets = 0;
  for (const Range& range : ranges) tablets += BucketCombinations(range.hash);
  STK_TRY(kTabletLimit.Check(tablets));
  return ranges;
}

/// Nothing if the bound is absent or has no values.
Result<std::optional<std::string>> ParseKeyBound(const std::optional<std::string>& text,
                                                 const KeyCodec& codec, std::string_view where) {
  if (!text) return std::nullopt;
  STK_ASSIGN(const Json json, ParseExactJson(*text, where));
  STK_ASSIGN(const std::vector<Value> values, ParseTuple(json, codec, where));
  if (values.empty()) return std::nullopt;
  return EncodeWithinLimit(codec, values, where);
}

}  // namespace

Result<TableSpec> ParseTableSpec(std::string_view text) {
  STK_ASSIGN(const Json json, ParseExactJson(text, "the table spec"));
  STK_TRY(CheckObject(json, {"columns", "primary_key", "hash", "range", "nodes", "replicas"},
                      "the table spec"));
  TableSpec spec;
  Definition& definition = spec.definition;
  STK_TRY(ParseColumns(json, &definition));
  STK_ASSIGN(definition.nodes, ParseList<Node>(FindMember(json, "nodes"), "nodes", ParseNode));
  if (const Json* replicas = FindMember(json, "replicas")) {
    STK_ASSIGN(definition.replicas, IntegerIn(*replicas, 1, UINT32_MAX, "replicas"));
  }
  STK_TRY(definition.Check());
  STK_ASSIGN(definition.hash, ParseHashSchema(FindMember(json, "hash"), definition, "hash"));

  const Json no_range = Json::object();
  const Json* given = FindMember(json, "range");
  const Json& range = given == nullptr ? no_range : *given;
  STK_TRY(CheckObject(range, {"columns", "splits", "bounds"}, "range"));
  if (FindMember(range, "columns") != nullptr) {
    STK_ASSIGN(definition.range_columns, ParseKeyColumns(range, definition, "range"));
  } else {
    definition.range_columns.resize(definition.primary_key.size());
    std::iota(definition.range_columns.begin(), definition.range_columns.end(), 0);
  }
  STK_ASSIGN(spec.ranges, ParseRanges(range, definition));
  return spec;
}

Result<TableColumn> ParseColumn(const Json& json, std::string_view where) {
  STK_TRY(CheckObject(json, {"name", "type", "nullable"}, where));
  TableColumn column;
  STK_ASSIGN(column.name, TextMember(json, "name", where));
  STK_ASSIGN(const std::string type, TextMember(json, "type", where));
  STK_ASSIGN(column.type, At("column " + Quote(column.name), ParseTypeName(type)));
  if (const Json* nullable = FindMember(json, "nullable")) {
    if (!nullable->is_boolean())
      return InvalidAt(Below(where, "nullable"), " must be true or false");
    column.nullable = nullable->get<bool>();
  }
  return column;
}

Result<Node> ParseNode(const Json& json, std::string_view where) {
  STK_TRY(CheckObject(json, {"host", "location", "uri"}, where));
  Node node;
  STK_ASSIGN(node.host, TextMember(json, "host", where));
  if (const Json* location = FindMember(json, "location")) {
    if (!location->is_string()) return InvalidAt(Below(where, "location"), " must be text");
    node.location = location->get<std::string>();
  }
  STK_ASSIGN(const std::string uri, TextMember(json, "uri", where));
  STK_ASSIGN(node.uri, At(Below(where, "uri"), Uri::Parse(uri)));
  return node;
}

Result<Range> ParseRange(const Json& json, const Definition& definition, std::string_view where) {
  STK_TRY(CheckObject(json, {"lower", "upper", "hash"}, where));
  const KeyCodec codec = Partitioner(definition).range_codec();
  Range range{{}, definition.hash};
  if (const Json* lower = FindMember(json, "lower")) {
    STK_ASSIGN(range.bounds.lower, ParseBound(*lower, codec, Below(where, "lower")));
  }
  if (const Json* upper = FindMember(json, "upper"); upper != nullptr && *upper != Json::array()) {
    STK_ASSIGN(range.bounds.upper, ParseBound(*upper, codec, Below(where, "upper")));
    if (range.bounds.upper.empty() || range.bounds.is_empty()) {
      return InvalidAt(where, " is empty: its upper bound must be above its lower bound");
    }
  }
  if (const Json* hash = FindMember(json, "hash")) {
    STK_ASSIGN(range.hash, ParseHashSchema(hash, definition, Below(where, "hash")));
    if (range.hash.size() != definition.hash.size()) {
      return InvalidAt(Below(where, "hash"), " has ", range.hash.size(),
                       " dimensions, but every range must have the table's ",
                       definition.hash.size());
    }
  }
  return range;
}

Result<std::string> ParseRangeKey(const Json& json, const Definition& definition,
                                  std::string_view where) {
  return ParseBound(json, Partitioner(definition).range_codec(), where);
}

Result<KeyRange> ParseKeyBounds(const std::optional<std::string>& lower,
                                const std::optional<std::string>& upper, const KeyCodec& codec) {
  STK_ASSIGN(const std::optional<std::string> from, ParseKeyBound(lower, codec, "lower_key"));
  STK_ASSIGN(const std::optional<std::string> to, ParseKeyBound(upper, codec, "upper_key"));
  if (to && to->empty()) return KeyRange::None();
  return KeyRange{from.value_or(""), to.value_or("")};
}

Json NamesToJson(const std::vector<uint32_t>& positions,
                 const std::vector<std::string>& key_names) {
  Json names = Json::array();
  for (const uint32_t position : positions) names.push_back(key_names[position]);
  return names;
}

Json HashSchemaToJson(const HashSchema& hash, const std::vector<std::string>& key_names) {
  Json list = Json::array();
  for (const HashDimension& dimension : hash) {
    const Json columns = NamesToJson(dimension.columns, key_names);
    list.push_back(
        {{"columns", columns}, {"buckets", dimension.buckets}, {"seed", dimension.seed}});
  }
  return list;
}

Json RangeToJson(const KeyRange& range, const KeyCodec& codec) {
  Json json = Json::object();
  if (!range.lower.empty()) json["lower"] = codec.ToJson(range.lower);
  if (!range.upper.empty()) json["upper"] = codec.ToJson(range.upper);
  return json;
}

std::string RangeToText(const KeyRange& range, const KeyCodec& codec) {
  const auto text = [&](const std::string& key) {
    return key.empty() ? std::string("unbounded") : codec.ToText(key);
  };
  return "[" + text(range.lower) + ", " + text(range.upper) + ")";
}

}  // namespace scantoken::tablets
