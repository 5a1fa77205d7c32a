#pragma once

#include <parquet/type_fwd.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/filter/value.h"

namespace scantoken::pq {

/// How a stored value becomes an Arrow one.
enum class Conversion : uint8_t {
  kCopy,
  kBoolean,
  /// From INT32 to 8 or 16 bits.
  kNarrow,
  kIntegerToDecimal,
  kFixedBytesToDecimal,
  kByteArrayToDecimal,
  kInt96ToMicroseconds,
  kByteArray,
};

/// A column with one value or null in each row, of a type that the flat decoders know.
struct Leaf {
  /// Among the file's leaf columns.
  int index = 0;
  const parquet::ColumnDescriptor* descriptor = nullptr;
  TypePtr type;
  Conversion conversion = Conversion::kCopy;
  /// Bytes in a decoded value (a boolean takes one) and in a converted one. Zero if they vary.
  int stored_width = 0;
  int width = 0;
  /// Stored as INT32 or INT64, with the same value as in `type`.
  bool is_integer = false;
  bool is_unsigned = false;
  bool is_float = false;
  bool is_text = false;

  /// Nothing if the column is repeated or needs Arrow's reader. `type` is plain.
  static std::optional<Leaf> Make(const parquet::SchemaDescriptor& schema, int index, TypePtr type);

  /// The value that statistics spell as `encoded`, unless that is NaN or malformed.
  [[nodiscard]] std::optional<Value> Decode(std::string_view encoded) const;
};

/// A two's complement number of 1 to 16 big-endian bytes.
Int128 FromBigEndian(const uint8_t* bytes, int size);

}  // namespace scantoken::pq
