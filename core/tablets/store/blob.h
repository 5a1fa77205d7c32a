#pragma once

#include <cstdint>
#include <string>

namespace scantoken::tablets {

/// Some immutable bytes of metadata: a checksummed stretch of a segment, or a few bytes in place.
struct Blob {
  /// The segment's name, or empty if the bytes are in place.
  std::string segment;
  uint64_t offset = 0;
  uint32_t size = 0;
  uint64_t checksum = 0;
  std::string bytes;

  [[nodiscard]] bool empty() const { return segment.empty() && bytes.empty(); }
  bool operator==(const Blob&) const = default;
};

}  // namespace scantoken::tablets
