#include "cli/failure.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <set>
#include <system_error>

#include "cli/text.h"

namespace scantoken::cli {

void Note(const std::string& message) {
  static std::set<std::string> told;
  if (!told.insert(message).second) return;
  const char* erase_progress = isatty(STDERR_FILENO) != 0 ? "\r\x1b[K" : "";
  std::fprintf(stderr, "%sscantoken: note: %s\n", erase_progress, Printable(message).c_str());
}

Failure SystemFailure(std::string_view action, std::string_view path) {
  const int number = errno;
  stk_status status = STK_IO;
  if (number == ENOENT || number == ENOTDIR) status = STK_NOT_FOUND;
  if (number == EACCES || number == EPERM || number == EROFS) status = STK_PERMISSION_DENIED;
  if (number == EISDIR) status = STK_INVALID_ARGUMENT;
  return {status, "cannot " + std::string(action) + " '" + std::string(path) +
                      "': " + std::generic_category().message(number)};
}

void Check(const arrow::Status& status, std::string_view doing) {
  if (status.ok()) return;
  stk_status code = STK_INVALID_ARGUMENT;
  if (status.IsIOError()) code = STK_IO;
  if (status.IsOutOfMemory()) code = STK_OUT_OF_MEMORY;
  if (status.IsNotImplemented()) code = STK_UNSUPPORTED;
  if (status.IsCapacityError()) code = STK_LIMIT_EXCEEDED;
  throw Failure(code, std::string(doing) + ": " + status.message());
}

}  // namespace scantoken::cli
