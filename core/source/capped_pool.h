#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <memory>

namespace scantoken {

/// A pool that refuses to hold more than `most_bytes` at once. Arrow's buffers point to their pool
/// without owning it, and batches outlive their client, so it is only destroyed once the returned
/// pointer and the last allocation are both gone.
std::shared_ptr<arrow::MemoryPool> MakeCappedPool(int64_t most_bytes);

}  // namespace scantoken
