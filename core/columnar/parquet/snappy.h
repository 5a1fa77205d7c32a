#pragma once

#include <cstdint>

namespace scantoken::pq {

/// Expands a raw Snappy stream. False unless it is well formed and gives exactly `size` bytes. It
/// moves whole vectors, so input and output must each be followed by kSlack bytes, but it never
/// goes further, whatever the input.
bool ExpandSnappy(const uint8_t* input, int64_t input_size, uint8_t* output, int64_t size);

}  // namespace scantoken::pq
