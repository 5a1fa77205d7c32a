#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/filter/domain.h"
#include "core/filter/evaluate.h"

namespace scantoken {

/// These match a canonical set, and may answer anything for a null row.
std::unique_ptr<Matcher> MakeNumberMatcher(const ValueSet& values, const arrow::DataType& type);
Result<std::unique_ptr<Matcher>> MakeBytesMatcher(const ValueSet& values,
                                                  const Predicate& predicate);

/// Sets passes[i] to `answer` where `array` has a null at `offset + i` in its buffers.
void AnswerNulls(const arrow::ArrayData& array, int64_t offset, int64_t length, bool answer,
                 uint8_t* passes);

/// The values that differ from those below the first edge, if they are a list rather than ranges.
std::optional<std::vector<Value>> ListedValues(const ValueSet& values, const arrow::DataType& type);

}  // namespace scantoken
