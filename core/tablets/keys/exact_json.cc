#include "core/tablets/keys/exact_json.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <vector>

#include "core/base/text.h"

namespace scantoken::tablets {
namespace {

/// Builds a document in which an inexact number is a binary value that holds its text, which
/// nothing in JSON text can be mistaken for.
class ExactBuilder final : public nlohmann::json_sax<Json> {
 public:
  Json document;
  std::string repeated_key;

  bool null() override { return Add(nullptr); }
  bool boolean(bool value) override { return Add(value); }
  bool number_integer(number_integer_t value) override { return Add(value); }
  bool number_unsigned(number_unsigned_t value) override { return Add(value); }
  bool number_float(number_float_t /*value*/, const string_t& text) override {
    // The parser writes the locale's decimal point into the text.
    std::vector<uint8_t> digits(text.begin(), text.end());
    std::replace(digits.begin(), digits.end(), ',', '.');
    return Add(Json::binary(std::move(digits)));
  }
  bool string(string_t& value) override { return Add(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(size_t /*size*/) override { return Open(Json::object()); }
  bool start_array(size_t /*size*/) override { return Open(Json::array()); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }
  bool key(string_t& name) override {
    if (open_.back()->contains(name)) {
      repeated_key = name;
      return false;
    }
    member_ = &(*open_.back())[name];
    return true;
  }
  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    return false;
  }

 private:
  Json* Slot() {
    if (open_.empty()) return &document;
    return open_.back()->is_array() ? &open_.back()->emplace_back() : member_;
  }
  bool Add(Json value) {
    *Slot() = std::move(value);
    return true;
  }
  bool Open(Json container) {
    open_.push_back(&(*Slot() = std::move(container)));
    return true;
  }
  bool Close() {
    open_.pop_back();
    return true;
  }

  std::vector<Json*> open_;
  Json* member_ = nullptr;
};

}  // namespace

Result<Json> ParseExactJson(std::string_view text, std::string_view subject) {
  STK_TRY(ParseJson(text, subject));
  ExactBuilder builder;
  if (!Json::sax_parse(text.begin(), text.end(), &builder)) {
    return Error(Code::kInvalidArgument, subject, " has the key ", Quote(builder.repeated_key),
                 " twice in one object");
  }
  return std::move(builder.document);
}

std::optional<std::string> NumberText(const Json& json) {
  if (json.is_binary()) return std::string(json.get_binary().begin(), json.get_binary().end());
  if (json.is_number()) return json.dump();
  return std::nullopt;
}

Status CheckObject(const Json& json, std::initializer_list<std::string_view> known,
                   std::string_view where) {
  if (!json.is_object()) return Error(Code::kInvalidArgument, where, " must be an object");
  for (const auto& item : json.items()) {
    if (std::find(known.begin(), known.end(), item.key()) != known.end()) continue;
    return Error(Code::kInvalidArgument, where, " has the unknown key ", Quote(item.key()),
                 Suggest(item.key(), std::vector<std::string>(known.begin(), known.end())));
  }
  return Status::OK();
}

const Json* FindMember(const Json& object, std::string_view key) {
  const auto found = object.find(std::string(key));
  return found == object.end() || found->is_null() ? nullptr : &*found;
}

Result<std::string> TextMember(const Json& object, std::string_view key, std::string_view where) {
  const Json* member = FindMember(object, key);
  if (member == nullptr || !member->is_string() || member->get_ref<const std::string&>().empty()) {
    return Error(Code::kInvalidArgument, where, " needs '", key, "', as text that is not empty");
  }
  return member->get<std::string>();
}

Result<int64_t> IntegerIn(const Json& json, int64_t least, int64_t most, std::string_view where) {
  const std::optional<int64_t> value = ParseInteger(NumberText(json).value_or(""));
  if (!value || *value < least || *value > most) {
    return Error(Code::kInvalidArgument, where, " must be an integer from ", least, " to ", most);
  }
  return *value;
}

}  // namespace scantoken::tablets
