#include <unistd.h>

#include "capi/handles.h"

using namespace scantoken;
using namespace scantoken::capi;

bool stk_client::is_own_process() const { return process == getpid(); }

Status stk_client::CheckProcess() const {
  if (is_own_process()) return Status::OK();
  return Error(Code::kInvalidArgument,
               "this handle was made before a fork; make a new client in this process");
}

Result<Context> stk_client::Enter(const stk_cancel* cancel) const {
  STK_TRY(CheckProcess());
  Context context{environment, cancel == nullptr ? Cancel() : cancel->value};
  STK_TRY(context.cancel.Check());
  return context;
}

stk_status stk_client_new(const stk_options* options, stk_client** out, stk_error** error) {
  return Guard(out, error, [&] {
    STK_ASSIGN(auto environment, Environment::Make(OptionsOf(options)));
    *out = new stk_client{std::move(environment), getpid()};
    return Status::OK();
  });
}

void stk_client_free(stk_client* client) { delete client; }
