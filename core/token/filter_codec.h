#pragma once

#include "core/filter/filter.h"
#include "core/token/flat.h"
#include "schema/filter_generated.h"

namespace scantoken {

/// A null offset for TRUE.
Result<flatbuffers::Offset<fb::Filter>> EncodeFilter(FlatBuilder& builder, const Filter& filter);

/// TRUE for null. Failures are INVALID_ARGUMENT or LIMIT_EXCEEDED.
Result<Filter> DecodeFilter(const fb::Filter* filter);

}  // namespace scantoken
