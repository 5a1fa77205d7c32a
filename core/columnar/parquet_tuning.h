#pragma once

#include <memory>
#include <vector>

#include "core/columnar/parquet_writer.h"

namespace parquet {
class WriterProperties;
}

namespace scantoken {

inline constexpr int64_t kParquetRowGroupRows = 256 << 10;

/// Chooses each column's encoding and codec from `sample`, the first rows of the file, for the
/// fastest reads at a bounded cost in size.
Result<std::shared_ptr<parquet::WriterProperties>> TuneParquet(const arrow::Schema& schema,
                                                               const std::vector<BatchPtr>& sample,
                                                               const ParquetWriteOptions& options,
                                                               arrow::MemoryPool* pool);

}  // namespace scantoken
