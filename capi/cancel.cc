#include "capi/handles.h"

using namespace scantoken;
using namespace scantoken::capi;

stk_status stk_cancel_new(stk_cancel** out, stk_error** error) {
  return Guard(out, error, [&] { return Publish(Result(Cancel::New()), out); });
}

void stk_cancel_request(const stk_cancel* cancel) {
  if (cancel != nullptr) cancel->value.Request();
}

void stk_cancel_free(stk_cancel* cancel) { delete cancel; }
