#include "core/source/offset.h"

#include <nlohmann/json.hpp>

#include "core/base/checksum.h"
#include "core/base/json.h"
#include "core/base/text.h"

namespace scantoken {
namespace {

constexpr int kVersion = 1;

template <typename... Parts>
Status Damaged(Parts&&... parts) {
  return Error(Code::kInvalidArgument, "the offset is damaged: ", std::forward<Parts>(parts)...,
               "; pass an offset just as the stream gave it");
}

template <typename T>
Result<T> FieldOf(const StreamPosition& position, std::string_view name) {
  const auto found = position.fields.find(name);
  if (found == position.fields.end() || !std::holds_alternative<T>(found->second)) {
    return Damaged("it lacks the field ", Quote(name));
  }
  return std::get<T>(found->second);
}

std::string SumOf(const Json& json) { return ToHex(Fingerprint(DumpJson(json)).substr(0, 8)); }

std::string TextOf(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

Result<StreamPosition> ReadPosition(const Json& object) {
  if (!object.is_object()) return Damaged("it has no position");
  StreamPosition position;
  for (const auto& [name, value] : object.items()) {
    if (value.is_string()) {
      position.fields[name] = value.get<std::string>();
    } else if (value.is_number_integer()) {
      position.fields[name] = value.get<int64_t>();
    } else {
      return Damaged("the field ", Quote(name), " is neither an integer nor text");
    }
  }
  return position;
}

}  // namespace

Result<int64_t> StreamPosition::Integer(std::string_view name) const {
  return FieldOf<int64_t>(*this, name);
}

Result<std::string> StreamPosition::Text(std::string_view name) const {
  return FieldOf<std::string>(*this, name);
}

OffsetCodec::OffsetCodec(std::string_view format, const Uri& table, std::string_view table_id)
    : format_(format), table_(Printable(table.ToString())), table_id_(ToHex(table_id)) {}

std::string OffsetCodec::Encode(const StreamPosition& position) const {
  Json json = {{"version", kVersion}, {"format", format_}, {"table", table_}};
  if (!table_id_.empty()) json["table_id"] = table_id_;
  Json& fields = json["position"] = Json::object();
  for (const auto& [name, value] : position.fields) {
    fields[name] = std::visit([](const auto& held) { return Json(held); }, value);
  }
  const std::string sum = SumOf(json);
  json["checksum"] = sum;
  return DumpJson(json);
}

Result<StreamPosition> OffsetCodec::Decode(std::string_view offset) const {
  STK_ASSIGN(Json json, ParseJson(offset, "the offset"));
  if (!json.is_object()) return Damaged("it is not a JSON object");
  const std::string sum = TextOf(json, "checksum");
  json.erase("checksum");
  if (sum != SumOf(json)) return Damaged("its checksum does not match");
  if (json["version"] != kVersion) {
    return Error(Code::kNeedsUpgrade, "the offset has version ", DumpJson(json["version"]),
                 ", but this library knows only version ", kVersion);
  }
  if (TextOf(json, "format") != format_ || TextOf(json, "table") != table_) {
    return Error(Code::kInvalidArgument, "the offset belongs to another table: the ",
                 Printable(TextOf(json, "format")), " table ", Printable(TextOf(json, "table")),
                 ", not the ", format_, " table ", table_);
  }
  if (TextOf(json, "table_id") != table_id_) {
    return Error(Code::kInvalidArgument, "the offset belongs to another table that was once at ",
                 table_, "; start from this table's initial offset");
  }
  return ReadPosition(json["position"]);
}

}  // namespace scantoken
