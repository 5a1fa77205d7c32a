#pragma once

#include <cstdint>

#include "core/source/scan_config.h"

namespace scantoken {

/// The schema that callers see for `projection`: its text in the configured layout and, with
/// `portable_types`, at every depth:
///
///   uint8, uint16, uint32, uint64   int16, int32, int64, decimal(20,0)
///   float16                         float
///   timestamp, time, duration       microseconds, rounding nanoseconds down
///   binary(n)                       binary
///   decimal256 of up to 38 digits   decimal
SchemaPtr OutputSchema(const arrow::Schema& projection, const ReadSettings& settings);

/// How many rows of `batch` from `offset` on fit in `most_bytes`: from 1 to `most_rows`.
int64_t RowsThatFit(const arrow::RecordBatch& batch, int64_t offset, int64_t most_rows,
                    int64_t most_bytes);

/// `batch` in an OutputSchema, with all offsets starting at zero, which some importers assume.
Result<BatchPtr> ToOutput(const BatchPtr& batch, const SchemaPtr& schema, arrow::MemoryPool* pool);

}  // namespace scantoken
