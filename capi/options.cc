#include "capi/handles.h"

using namespace scantoken;
using namespace scantoken::capi;

const Options& capi::OptionsOf(const stk_options* options) {
  static const Options kNone;
  return options == nullptr ? kNone : options->value;
}

stk_status stk_options_new(stk_options** out, stk_error** error) {
  return Guard(out, error, [&] { return Publish(Result(Options()), out); });
}

stk_status stk_options_add(stk_options* options, const char* key, size_t key_size,
                           const char* value, size_t value_size, stk_error** error) {
  return Guard(error, [&] {
    STK_REQUIRE(options);
    STK_ASSIGN(const auto key_text, Borrow(key, key_size, "key"));
    STK_ASSIGN(const auto value_text, Borrow(value, value_size, "value"));
    options->value.emplace_back(key_text, value_text);
    return Status::OK();
  });
}

void stk_options_free(stk_options* options) { delete options; }
