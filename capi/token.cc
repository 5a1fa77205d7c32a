#include <nlohmann/json.hpp>

#include "capi/arrow_bridge.h"
#include "capi/handles.h"
#include "core/base/text.h"

using namespace scantoken;
using namespace scantoken::capi;

struct stk_token_list {
  std::vector<Token> value;
};

stk_token::stk_token(Token token)
    : value(std::move(token)), id(ToHex(value.id())), root_id(ToHex(value.root_id())) {}

Status capi::PublishToken(Result<std::optional<Token>> token, stk_token** out) {
  STK_TRY(token);
  if (token->has_value()) *out = new stk_token(std::move(**token));
  return Status::OK();
}

stk_status stk_token_parse(const uint8_t* bytes, size_t size, stk_token** out, stk_error** error) {
  return Guard(out, error, [&] {
    STK_ASSIGN(const auto data, Borrow(bytes, size, "bytes"));
    return Publish(ParseToken(data), out);
  });
}

stk_status stk_token_parse_text(const char* text, size_t size, stk_token** out, stk_error** error) {
  return Guard(out, error, [&] {
    STK_ASSIGN(const auto base64, Borrow(text, size, "text"));
    return Publish(ParseTokenText(base64), out);
  });
}

void stk_token_free(stk_token* token) { delete token; }

const uint8_t* stk_token_data(const stk_token* token) {
  return token == nullptr ? nullptr : reinterpret_cast<const uint8_t*>(token->value.bytes().data());
}

size_t stk_token_size(const stk_token* token) {
  return token == nullptr ? 0 : token->value.bytes().size();
}

const char* stk_token_id(const stk_token* token) {
  return token == nullptr ? "" : token->id.c_str();
}

const char* stk_token_root_id(const stk_token* token) {
  return token == nullptr ? "" : token->root_id.c_str();
}

size_t stk_token_host_count(const stk_token* token) {
  return token == nullptr ? 0 : token->value.part().replicas.size();
}

const char* stk_token_host(const stk_token* token, size_t index) {
  return index < stk_token_host_count(token) ? token->value.part().replicas[index].host.c_str()
                                             : "";
}

int64_t stk_token_estimated_rows(const stk_token* token) {
  return token == nullptr ? 0 : token->value.part().estimate.rows;
}

int64_t stk_token_estimated_bytes(const stk_token* token) {
  return token == nullptr ? 0 : token->value.part().estimate.bytes;
}

int32_t stk_token_can_resume(const stk_token* token) {
  bool can_resume = false;
  Guard(nullptr, [&] {
    can_resume = token != nullptr && CanResume(token->value);
    return Status::OK();
  });
  return can_resume ? 1 : 0;
}

stk_status stk_token_text(const stk_token* token, stk_bytes** out, stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(token);
    return Publish(Result(ToBase64(token->value.bytes())), out);
  });
}

stk_status stk_token_schema(const stk_token* token, ArrowSchema* out, stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(token);
    return ExportOutputSchema(token->value.part().spec, out);
  });
}

stk_status stk_token_inspect(const stk_token* token, stk_bytes** out, stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(token);
    return PublishJson(InspectToken(token->value), out);
  });
}

size_t stk_token_list_count(const stk_token_list* list) {
  return list == nullptr ? 0 : list->value.size();
}

stk_status stk_token_list_get(const stk_token_list* list, size_t index, stk_token** out,
                              stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(list);
    if (index >= list->value.size()) {
      return Error(Code::kInvalidArgument, "there is no token ", index, ": the list has ",
                   list->value.size());
    }
    return Publish(Result<Token>(list->value[index]), out);
  });
}

void stk_token_list_free(stk_token_list* list) { delete list; }

stk_status stk_token_split(const stk_client* client, const stk_token* token,
                           const stk_options* options, const stk_cancel* cancel,
                           stk_token_list** out, stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(client);
    STK_REQUIRE(token);
    STK_ASSIGN(const Context context, client->Enter(cancel));
    return Publish(SplitToken(context, token->value, OptionsOf(options)), out);
  });
}

stk_status stk_token_narrow(const stk_client* client, const stk_token* token,
                            const stk_filter* filter, const stk_cancel* cancel, stk_token** out,
                            stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(client);
    STK_REQUIRE(token);
    STK_ASSIGN(const Context context, client->Enter(cancel));
    return PublishToken(NarrowToken(context, token->value, FilterOf(filter)), out);
  });
}
