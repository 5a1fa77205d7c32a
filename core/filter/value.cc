#include "core/filter/value.h"

#include <arrow/array/array_base.h>
#include <arrow/array/data.h>
#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/binary_view_util.h>
#include <arrow/util/bit_util.h>
#include <arrow/util/float16.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/filter/domain.h"

namespace scantoken {
namespace {

using arrow::Type;
using BufferPtr = std::shared_ptr<arrow::Buffer>;

static_assert(std::endian::native == std::endian::little);

template <typename T>
T Load(const arrow::ArrayData& array, int64_t row) {
  T value;
  std::memcpy(&value, array.buffers[1]->data() + (array.offset + row) * sizeof(T), sizeof(T));
  return value;
}

template <typename Offset>
std::string_view Between(const arrow::ArrayData& array, int64_t row) {
  const auto begin = Load<Offset>(array, row);
  const auto size = static_cast<size_t>(Load<Offset>(array, row + 1) - begin);
  if (size == 0) return {};
  return {array.buffers[2]->data_as<char>() + begin, size};
}

Int128 IntegerAt(const arrow::ArrayData& array, int64_t row) {
  const bool is_unsigned = arrow::is_unsigned_integer(array.type->id());
  switch (array.type->byte_width()) {
    case 1:
      return is_unsigned ? Int128{Load<uint8_t>(array, row)} : Load<int8_t>(array, row);
    case 2:
      return is_unsigned ? Int128{Load<uint16_t>(array, row)} : Load<int16_t>(array, row);
    case 4:
      return is_unsigned ? Int128{Load<uint32_t>(array, row)} : Load<int32_t>(array, row);
    case 8:
      return is_unsigned ? Int128{Load<uint64_t>(array, row)} : Load<int64_t>(array, row);
    default:
      return Load<Int128>(array, row);
  }
}

template <typename T>
std::string RawBytes(T value, size_t size = sizeof(T)) {
  return {reinterpret_cast<const char*>(&value), size};
}

std::string StoredBytes(const Value& value, const Domain& domain) {
  if (domain.is_wide_decimal()) return WideDecimalBytes(std::get<std::string>(value));
  if (domain.holds_bytes()) return std::get<std::string>(value);
  const Int128 number = std::get<Int128>(value);
  if (domain.family() != Family::kFloat) return RawBytes(number, domain.width());
  const double real = OrderedToFloat(static_cast<int64_t>(number));
  if (domain.width() == 2) return RawBytes(arrow::util::Float16::FromDouble(real).bits());
  return domain.width() == 4 ? RawBytes(static_cast<float>(real)) : RawBytes(real);
}

Result<BufferPtr> RepeatBytes(std::string_view bytes, int64_t count, arrow::MemoryPool* pool) {
  const int64_t size = std::ssize(bytes) * count;
  STK_ASSIGN(BufferPtr buffer, arrow::AllocateBuffer(size, pool));
  if (size == 0) return buffer;
  uint8_t* data = buffer->mutable_data();
  std::memcpy(data, bytes.data(), bytes.size());
  for (int64_t done = std::ssize(bytes); done < size; done *= 2) {
    std::memcpy(data + done, data, std::min(done, size - done));
  }
  return buffer;
}

Result<BufferPtr> EvenOffsets(int64_t step, int64_t count, arrow::MemoryPool* pool) {
  if (step * count > std::numeric_limits<int32_t>::max()) {
    return Error(Code::kLimitExceeded, count, " copies of a value of ", step,
                 " bytes do not fit one array; use smaller batches");
  }
  STK_ASSIGN(BufferPtr buffer, arrow::AllocateBuffer((count + 1) * 4, pool));
  auto* offsets = buffer->mutable_data_as<int32_t>();
  for (int64_t i = 0; i <= count; ++i) offsets[i] = static_cast<int32_t>(i * step);
  return buffer;
}

}  // namespace

bool IsOrdered(const arrow::DataType& type) { return Domain(type).family() != Family::kUnordered; }

int64_t FloatToOrdered(double value) {
  if (std::isnan(value)) return kOrderedNan;
  const auto magnitude = std::bit_cast<int64_t>(std::abs(value));
  return value < 0 ? -magnitude : magnitude;
}

double OrderedToFloat(int64_t ordered) {
  if (ordered > kOrderedInfinity) return std::numeric_limits<double>::quiet_NaN();
  if (ordered >= 0) return std::bit_cast<double>(ordered);
  return -std::bit_cast<double>(-std::max(ordered, -kOrderedInfinity));
}

Value Successor(const Value& value) {
  if (const auto* bytes = std::get_if<std::string>(&value)) return *bytes + '\0';
  // No type holds the largest Int128, but damaged data may.
  return std::min(std::get<Int128>(value), kInt128Max - 1) + 1;
}

std::string_view BytesAt(const arrow::ArrayData& array, int64_t row) {
  switch (array.type->id()) {
    case Type::STRING:
    case Type::BINARY:
      return Between<int32_t>(array, row);
    case Type::LARGE_STRING:
    case Type::LARGE_BINARY:
      return Between<int64_t>(array, row);
    case Type::STRING_VIEW:
    case Type::BINARY_VIEW:
      return arrow::util::FromBinaryView(array.GetValues<arrow::BinaryViewType::c_type>(1)[row],
                                         array.buffers.data() + 2);
    default: {
      const auto width = static_cast<size_t>(array.type->byte_width());
      if (width == 0) return {};
      return {array.buffers[1]->data_as<char>() + (array.offset + row) * width, width};
    }
  }
}

Value ValueAt(const arrow::ArrayData& array, int64_t row) {
  const Type::type id = array.type->id();
  switch (id) {
    case Type::BOOL:
      return Int128{arrow::bit_util::GetBit(array.buffers[1]->data(), array.offset + row)};
    case Type::HALF_FLOAT:
      return Int128{
          FloatToOrdered(arrow::util::Float16::FromBits(Load<uint16_t>(array, row)).ToDouble())};
    case Type::FLOAT:
      return Int128{FloatToOrdered(Load<float>(array, row))};
    case Type::DOUBLE:
      return Int128{FloatToOrdered(Load<double>(array, row))};
    case Type::DECIMAL256:
      return WideDecimalValue(reinterpret_cast<const uint8_t*>(BytesAt(array, row).data()));
    default:
      if (arrow::is_primitive(id) || arrow::is_decimal(id)) return IntegerAt(array, row);
      return std::string(BytesAt(array, row));
  }
}

Result<ArrayPtr> RepeatValue(const std::optional<Value>& value, const TypePtr& type, int64_t length,
                             arrow::MemoryPool* pool) {
  if (!value) return arrow::MakeArrayOfNull(type, length, pool);
  const Domain domain(*type);
  const bool has_offsets = arrow::is_binary_like(type->id());
  if (domain.family() == Family::kUnordered ||
      (!has_offsets && !arrow::is_fixed_width(type->id())) ||
      domain.holds_bytes() != std::holds_alternative<std::string>(*value) ||
      domain.Ceiling(*value) != value) {
    return Error(Code::kInvalidArgument, "the value to repeat is not of type ", TypeName(*type));
  }
  arrow::BufferVector buffers(has_offsets ? 3 : 2);
  if (domain.family() == Family::kBool) {
    const std::string bits(1, std::get<Int128>(*value) == 0 ? '\0' : '\xff');
    STK_ASSIGN(buffers[1], RepeatBytes(bits, arrow::bit_util::BytesForBits(length), pool));
  } else {
    const std::string bytes = StoredBytes(*value, domain);
    if (has_offsets) {
      STK_ASSIGN(buffers[1], EvenOffsets(std::ssize(bytes), length, pool));
    }
    STK_ASSIGN(buffers.back(), RepeatBytes(bytes, length, pool));
  }
  return arrow::MakeArray(arrow::ArrayData::Make(type, length, std::move(buffers), 0));
}

}  // namespace scantoken
