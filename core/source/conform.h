#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <span>

#include "core/base/type_name.h"

namespace scantoken {

/// The form in which tables hold `type`, at every depth: no dictionary, extension, view, large or
/// fixed-size list variant, no decimal narrower than 128 bits, date32 for dates, no metadata, and
/// one spelling for the children of lists and maps. Unions and the like are UNSUPPORTED.
Result<TypePtr> PlainType(const TypePtr& type);

/// `array` as `type`. Struct fields are matched by name at every depth: missing ones become null
/// and others are dropped. A value that would change on the way is INVALID_ARGUMENT.
Result<ArrayPtr> Conform(const ArrayPtr& array, const TypePtr& type, arrow::MemoryPool* pool);

/// Turns an array that has no children into `type`, which differs from its own.
using LeafConverter = Result<ArrayPtr> (*)(const ArrayPtr& leaf, const TypePtr& type,
                                           arrow::MemoryPool* pool);

/// Conform, with another rule for the values themselves.
Result<ArrayPtr> ConvertLeaves(const ArrayPtr& array, const TypePtr& type, LeafConverter convert,
                               arrow::MemoryPool* pool);

/// The given rows of `array` or `batch`, in the order given.
Result<ArrayPtr> TakeRows(const ArrayPtr& array, std::span<const uint32_t> rows,
                          arrow::MemoryPool* pool);
Result<BatchPtr> TakeRows(const BatchPtr& batch, std::span<const uint32_t> rows,
                          arrow::MemoryPool* pool);

}  // namespace scantoken
