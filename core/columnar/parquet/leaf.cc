#include "core/columnar/parquet/leaf.h"

#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/float16.h>
#include <parquet/schema.h>

#include <cmath>
#include <utility>

#include "core/columnar/parquet/byte_buffer.h"

namespace scantoken::pq {
namespace {

using Id = arrow::Type;

std::optional<Conversion> IntegerConversion(const arrow::DataType& type, int stored_width) {
  if (type.id() == Id::DECIMAL128) return Conversion::kIntegerToDecimal;
  const bool counts =
      arrow::is_integer(type.id()) || arrow::is_temporal(type.id()) || type.id() == Id::DURATION;
  if (!counts || type.byte_width() > stored_width) return std::nullopt;
  if (type.byte_width() == stored_width) return Conversion::kCopy;
  return stored_width == 4 ? std::optional(Conversion::kNarrow) : std::nullopt;
}

std::optional<Conversion> ConversionOf(parquet::Type::type physical, int stored_width,
                                       const arrow::DataType& type) {
  const auto when = [](bool fits, Conversion conversion) {
    return fits ? std::optional(conversion) : std::nullopt;
  };
  const Id::type id = type.id();
  switch (physical) {
    case parquet::Type::BOOLEAN:
      return when(id == Id::BOOL, Conversion::kBoolean);
    case parquet::Type::INT32:
    case parquet::Type::INT64:
      return IntegerConversion(type, stored_width);
    case parquet::Type::INT96:
      return when(id == Id::TIMESTAMP, Conversion::kInt96ToMicroseconds);
    case parquet::Type::FLOAT:
    case parquet::Type::DOUBLE:
      return when(arrow::is_floating(id) && type.byte_width() == stored_width, Conversion::kCopy);
    case parquet::Type::BYTE_ARRAY:
      if (id == Id::DECIMAL128) return Conversion::kByteArrayToDecimal;
      return when(id == Id::STRING || id == Id::BINARY, Conversion::kByteArray);
    case parquet::Type::FIXED_LEN_BYTE_ARRAY:
      if (stored_width <= 0) return std::nullopt;
      if (id == Id::DECIMAL128) return when(stored_width <= 16, Conversion::kFixedBytesToDecimal);
      return when((id == Id::FIXED_SIZE_BINARY || id == Id::HALF_FLOAT) &&
                      type.byte_width() == stored_width,
                  Conversion::kCopy);
    default:
      return std::nullopt;
  }
}

int StoredWidth(const parquet::ColumnDescriptor& descriptor) {
  switch (descriptor.physical_type()) {
    case parquet::Type::BYTE_ARRAY:
      return 0;
    case parquet::Type::FIXED_LEN_BYTE_ARRAY:
      return descriptor.type_length();
    default:
      return parquet::GetTypeByteSize(descriptor.physical_type());
  }
}

std::optional<Value> DecodeFloat(const uint8_t* bytes, int width) {
  const double value = width == 8   ? LoadAs<double>(bytes)
                       : width == 4 ? LoadAs<float>(bytes)
                                    : arrow::util::Float16::FromLittleEndian(bytes).ToDouble();
  if (std::isnan(value)) return std::nullopt;
  return Int128{FloatToOrdered(value)};
}

std::optional<Value> DecodeInteger(const uint8_t* bytes, const Leaf& leaf) {
  if (leaf.stored_width == 8) {
    return leaf.is_unsigned ? Int128{LoadAs<uint64_t>(bytes)} : Int128{LoadAs<int64_t>(bytes)};
  }
  const Int128 value =
      leaf.is_unsigned ? Int128{LoadAs<uint32_t>(bytes)} : Int128{LoadAs<int32_t>(bytes)};
  if (leaf.conversion != Conversion::kNarrow) return value;
  // A value beyond a narrow type wraps when it is read, so such a bound says nothing.
  const Int128 count = Int128{1} << (8 * leaf.width);
  const Int128 least = leaf.is_unsigned ? 0 : -count / 2;
  return value >= least && value < least + count ? std::optional<Value>(value) : std::nullopt;
}

}  // namespace

Int128 FromBigEndian(const uint8_t* bytes, int size) {
  Int128 value = static_cast<int8_t>(bytes[0]);
  for (int i = 1; i < size; ++i) value = (value << 8) | bytes[i];
  return value;
}

std::optional<Leaf> Leaf::Make(const parquet::SchemaDescriptor& schema, int index, TypePtr type) {
  const parquet::ColumnDescriptor* descriptor = schema.Column(index);
  if (descriptor->max_repetition_level() > 0) return std::nullopt;
  const parquet::Type::type physical = descriptor->physical_type();
  const int stored_width = StoredWidth(*descriptor);
  const std::optional<Conversion> conversion = ConversionOf(physical, stored_width, *type);
  if (!conversion) return std::nullopt;

  Leaf leaf{.index = index, .descriptor = descriptor, .conversion = *conversion};
  leaf.stored_width = stored_width;
  if (*conversion != Conversion::kByteArray) {
    leaf.width = *conversion == Conversion::kBoolean ? 1 : type->byte_width();
  }
  leaf.is_integer = (physical == parquet::Type::INT32 || physical == parquet::Type::INT64) &&
                    *conversion != Conversion::kNarrow;
  leaf.is_unsigned = arrow::is_unsigned_integer(type->id());
  leaf.is_float = arrow::is_floating(type->id());
  leaf.is_text = type->id() == Id::STRING;
  leaf.type = std::move(type);
  return leaf;
}

std::optional<Value> Leaf::Decode(std::string_view encoded) const {
  if (stored_width > 0 && std::ssize(encoded) != stored_width) return std::nullopt;
  const auto* bytes = reinterpret_cast<const uint8_t*>(encoded.data());
  if (is_float) return DecodeFloat(bytes, stored_width);
  if (is_integer || conversion == Conversion::kNarrow) return DecodeInteger(bytes, *this);
  switch (conversion) {
    case Conversion::kBoolean:
      return Int128{bytes[0] & 1};
    case Conversion::kFixedBytesToDecimal:
    case Conversion::kByteArrayToDecimal:
      if (encoded.empty() || encoded.size() > 16) return std::nullopt;
      return FromBigEndian(bytes, static_cast<int>(encoded.size()));
    case Conversion::kInt96ToMicroseconds:
      return std::nullopt;
    default:
      return std::string(encoded);
  }
}

}  // namespace scantoken::pq
