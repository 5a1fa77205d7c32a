#pragma once

#include <memory>
#include <string_view>

#include "core/source/write.h"
#include "core/tablets/read/merge.h"

namespace scantoken::tablets {

/// ALREADY_EXISTS, for a key that an insert gives more than once.
Status KeyGivenTwice(const KeyCodec& codec, std::string_view key);

/// `rows` with each key once: the last of its rows, or KeyGivenTwice for an insert. `codec` must
/// outlive it.
std::unique_ptr<KeyedSource> UniqueKeys(std::unique_ptr<KeyedSource> rows, WriteMode mode,
                                        const KeyCodec& codec, arrow::MemoryPool* pool);

}  // namespace scantoken::tablets
