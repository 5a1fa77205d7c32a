#include <string>

#include "capi/guard.h"
#include "core/base/text.h"

struct stk_error {
  stk_status status;
  std::string message;
};

namespace scantoken::capi {
namespace {

static_assert(static_cast<stk_status>(Code::kInternal) == STK_INTERNAL);

// Its message is empty and so owns no memory: stk_error_message supplies the words.
stk_error out_of_memory{STK_OUT_OF_MEMORY, {}};

/// Names from files and tokens end up in messages, and messages end up on terminals.
std::string SafeMessage(std::string_view message) {
  std::vector<std::string> lines = Split(message, '\n');
  for (std::string& line : lines) line = Printable(line);
  return Join(lines, "\n");
}

}  // namespace

stk_status FailForMemory(stk_error** error) noexcept {
  if (error != nullptr) *error = &out_of_memory;
  return STK_OUT_OF_MEMORY;
}

stk_status Fail(const Status& status, stk_error** error) noexcept {
  try {
    const auto code = static_cast<stk_status>(CodeOf(status));
    if (error != nullptr) *error = new stk_error{code, SafeMessage(status.message())};
    return code;
  } catch (...) {
    return FailForMemory(error);
  }
}

Status NullArgument(const char* name) {
  return Error(Code::kInvalidArgument, "the argument '", name, "' is NULL");
}

Result<std::string_view> Borrow(const void* data, size_t size, const char* name) {
  if (size == 0) return std::string_view("");
  if (data == nullptr) return NullArgument(name);
  if (size > PTRDIFF_MAX) {
    return Error(Code::kInvalidArgument, "the size of the argument '", name, "' is impossible");
  }
  return std::string_view(static_cast<const char*>(data), size);
}

}  // namespace scantoken::capi

using scantoken::capi::out_of_memory;

const char* stk_status_name(stk_status status) {
  return scantoken::CodeName(static_cast<scantoken::Code>(status));
}

stk_status stk_error_status(const stk_error* error) {
  return error == nullptr ? STK_OK : error->status;
}

const char* stk_error_message(const stk_error* error) {
  if (error == nullptr) return "";
  return error == &out_of_memory ? "out of memory" : error->message.c_str();
}

void stk_error_free(stk_error* error) {
  if (error != &out_of_memory) delete error;
}
