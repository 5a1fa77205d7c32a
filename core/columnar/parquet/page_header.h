#pragma once

#include <cstdint>
#include <optional>

namespace scantoken::pq {

/// The numbers here are those of the Parquet format.
enum class PageKind : int32_t { kData = 0, kIndex = 1, kDictionary = 2, kDataV2 = 3 };

enum class Encoding : int32_t {
  kPlain = 0,
  kPlainDictionary = 2,
  kRle = 3,
  kBitPacked = 4,
  kDeltaBinaryPacked = 5,
  kDeltaLengthByteArray = 6,
  kDeltaByteArray = 7,
  kRleDictionary = 8,
  kByteStreamSplit = 9,
  kAlp = 10,
};

struct PageHeader {
  /// Of the header itself.
  int32_t header_bytes = 0;
  PageKind kind = PageKind::kData;
  int32_t stored_bytes = -1;
  int32_t uncompressed_bytes = -1;
  std::optional<uint32_t> crc;
  /// Nulls included.
  int32_t value_count = -1;
  Encoding encoding = Encoding::kPlain;
  Encoding level_encoding = Encoding::kRle;
  /// Only in a kDataV2 page, whose levels come first and are never compressed.
  int32_t repetition_bytes = 0;
  int32_t definition_bytes = 0;
  bool is_compressed = true;

  /// Nothing if the bytes are not a whole, sensible header.
  static std::optional<PageHeader> Parse(const uint8_t* begin, const uint8_t* end);

  [[nodiscard]] bool is_data() const {
    return kind == PageKind::kData || kind == PageKind::kDataV2;
  }
  [[nodiscard]] bool uses_dictionary() const {
    return encoding == Encoding::kRleDictionary || encoding == Encoding::kPlainDictionary;
  }
  [[nodiscard]] int64_t total_bytes() const { return int64_t{header_bytes} + stored_bytes; }
};

}  // namespace scantoken::pq
