#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "core/base/status.h"
#include "core/base/type_name.h"

namespace scantoken {

__extension__ using Int128 = __int128;

/// A non-null value of a known type, in a form whose own order is the order that filters use, and
/// in which every value has a successor.
///
///   Int128       bool (0, 1), integers, unscaled decimals, dates, times and timestamps in their
///                type's unit, and floats of any width through FloatToOrdered
///   std::string  text and binary as they are; decimal256 as 32 big-endian bytes, top bit inverted
using Value = std::variant<Int128, std::string>;

/// Whether values of `type` have a Value. Others can only be tested for null.
bool IsOrdered(const arrow::DataType& type);

/// Keeps order, with both zeros equal and every NaN equal, just above infinity.
int64_t FloatToOrdered(double value);
double OrderedToFloat(int64_t ordered);

/// The least value above `value`.
Value Successor(const Value& value);

/// The value in a row that is not null, of an array whose type is ordered.
Value ValueAt(const arrow::ArrayData& array, int64_t row);

/// The bytes in a row that is not null, of a text or binary array in any layout.
std::string_view BytesAt(const arrow::ArrayData& array, int64_t row);

/// `length` copies of `value`, or of null.
Result<ArrayPtr> RepeatValue(const std::optional<Value>& value, const TypePtr& type, int64_t length,
                             arrow::MemoryPool* pool);

/// Plain text ("12", "2026-01-31", "2026-01-31 10:00:00+01:00") as exactly one value of `type`.
/// Text that needs rounding (floats aside) or is out of range is INVALID_ARGUMENT.
Result<Value> ParseValue(std::string_view text, const arrow::DataType& type);

/// Plain text that ParseValue reads back. Binary values stay as they are.
std::string ValueText(const Value& value, const arrow::DataType& type);

/// A literal that a filter reads back: `12`, `'it''s'`, `x'00'`, `DATE '2026-01-31'`.
std::string ValueLiteral(const Value& value, const arrow::DataType& type);

/// `bytes` in single quotes if they are printable UTF-8, else as `x'00'`.
std::string BytesLiteral(std::string_view bytes);

}  // namespace scantoken
