#include "core/columnar/parquet/damage.h"

#include <parquet/exception.h>

#include <new>
#include <string_view>

#include "core/base/limits.h"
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
    // Arrow's own limit, which is above ours, has no exception class.
    if (std::string_view(failure.what()).starts_with("Parquet schema too deeply nested")) {
      return Error(Code::kLimitExceeded, kTypeDepthLimit.name, " is limited to ",
                   kTypeDepthLimit.most, ", but a column is far deeper");
    }
    return Damaged(Printable(Trim(failure.what())));
  }
}

}  // namespace scantoken::pq
