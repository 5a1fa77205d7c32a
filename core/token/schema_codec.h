#pragma once

#include "core/base/type_name.h"
#include "core/token/flat.h"
#include "schema/types_generated.h"

namespace scantoken {

/// `schema` holds plain types only: see PlainType.
Result<flatbuffers::Offset<fb::Schema>> EncodeSchema(FlatBuilder& builder,
                                                     const arrow::Schema& schema);

/// Failures are INVALID_ARGUMENT or LIMIT_EXCEEDED, for the caller to Blame on its own input.
Result<SchemaPtr> DecodeSchema(const fb::Schema* schema);

}  // namespace scantoken
