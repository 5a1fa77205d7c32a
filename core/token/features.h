#pragma once

#include <cstdint>

namespace scantoken {

/// A change to tokens that an older reader must not ignore takes the next number, and is listed in
/// the tokens that use it. This library knows the features from 1 to this.
inline constexpr uint32_t kLastTokenFeature = 0;

}  // namespace scantoken
