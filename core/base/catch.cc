#include "core/base/catch.h"

#include <exception>
#include <new>

namespace scantoken {

Status CurrentExceptionStatus() {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return MakeError(Code::kOutOfMemory, "out of memory");
  } catch (const std::exception& exception) {
    return MakeError(Code::kInternal, exception.what());
  } catch (...) {
    return MakeError(Code::kInternal, "an unknown exception was thrown");
  }
}

}  // namespace scantoken
