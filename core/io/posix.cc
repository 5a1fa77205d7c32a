#include "core/io/posix.h"

#include <unistd.h>

#include <system_error>

namespace scantoken {
namespace {

Code CodeOfErrno(int number) {
  switch (number) {
    case ENOENT:
    case ENOTDIR:
    case ELOOP:
      return Code::kNotFound;
    case EEXIST:
    case ENOTEMPTY:
      return Code::kAlreadyExists;
    case EACCES:
    case EPERM:
    case EROFS:
      return Code::kPermissionDenied;
    case ENAMETOOLONG:
      return Code::kInvalidArgument;
    default:
      return Code::kIo;
  }
}

}  // namespace

Descriptor::~Descriptor() {
  const int earlier = errno;
  if (is_open()) close(number_);
  errno = earlier;
}

Status SystemError(std::string_view action, const Uri& uri) {
  const int number = errno;
  return Error(CodeOfErrno(number), "cannot ", action, " ", uri.Display(), ": ",
               std::generic_category().message(number));
}

}  // namespace scantoken
