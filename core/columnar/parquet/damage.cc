#include "core/columnar/parquet/damage.h"

#include <parquet/exception.h>

#include <new>

#include "core/base/text.h"

namespace scantoken::pq {

Status CaughtFailure() {
  try {
    throw;
  } catch (const parquet::ParquetStatusException& failure) {
    return failure.status();
  } catch (const std::bad_alloc&) {
    return MakeError(Code::kOutOfMemory, "out of memory");
  } catch (const std::exception& failure) {
    return Damaged(Printable(Trim(failure.what())));
  }
}

}  // namespace scantoken::pq
