#pragma once

#include <string_view>

namespace scantoken::tablets {

/// Whether `bytes` are exactly one portable Roaring bitmap whose members ascend and agree with its
/// counts. CRoaring checks only the lengths, and goes out of bounds on a bitmap that breaks the
/// rest.
bool IsSoundBitmap(std::string_view bytes);

}  // namespace scantoken::tablets
