#include <nlohmann/json.hpp>

#include "capi/handles.h"

namespace scantoken::capi {

Status PublishJson(const Result<Json>& json, stk_bytes** out) {
  STK_TRY(json.status());
  *out = new stk_bytes{DumpJson(*json)};
  return Status::OK();
}

}  // namespace scantoken::capi

const char* stk_bytes_data(const stk_bytes* bytes) {
  return bytes == nullptr ? "" : bytes->value.c_str();
}

size_t stk_bytes_size(const stk_bytes* bytes) { return bytes == nullptr ? 0 : bytes->value.size(); }

void stk_bytes_free(stk_bytes* bytes) { delete bytes; }
