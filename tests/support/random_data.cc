#include "tests/support/random_data.h"

#include <arrow/array/array_base.h>
#include <arrow/array/data.h>
#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/decimal.h>
#include <arrow/util/float16.h>

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <string>

#include "tests/support/check.h"
#include "tests/support/fixtures.h"

namespace scantoken::test {
namespace {

using arrow::Type;
using BufferPtr = std::shared_ptr<arrow::Buffer>;

/// A value as an array stores it, after a number by which it roughly sorts.
using Sample = std::pair<long double, std::string>;

template <typename T>
std::string BytesOf(const T& value, size_t size = sizeof(T)) {
  return {reinterpret_cast<const char*>(&value), size};
}

Sample RandomInteger(Random& random, const arrow::DataType& type) {
  const int spare = 64 - type.bit_width();
  const uint64_t top = uint64_t{1} << (type.bit_width() - 1);
  const uint64_t choices[] = {random.Bits() % 21 - 10,           random.Bits() % 10,
                              random.Bits() % 2000 - 1000,       top + random.Bits() % 4 - 2,
                              random.Bits() >> random.Below(64), random.Bits()};
  uint64_t bits = random.Pick(choices);
  if (arrow::is_time(type.id())) {
    const int unit = static_cast<const arrow::TimeType&>(type).unit();
    const auto day = static_cast<uint64_t>(86'400 * std::pow(1000, unit));
    bits = random.OneIn(8) ? day - 1 : bits % day;
  }
  const long double order = arrow::is_unsigned_integer(type.id())
                                ? static_cast<long double>(bits << spare)
                                : static_cast<int64_t>(bits << spare);
  return {order, BytesOf(bits, type.byte_width())};
}

Sample RandomFloat(Random& random, int width) {
  const double most = width == 2 ? 65504 : width == 4 ? FLT_MAX : DBL_MAX;
  const double tiny = width == 2 ? 0x1p-24 : width == 4 ? FLT_TRUE_MIN : DBL_TRUE_MIN;
  const double specials[] = {0, 0, NAN, NAN, INFINITY, most, tiny, 0.1, 16'777'216};
  const double choices[] = {random.Pick(specials), static_cast<double>(random.Below(8)),
                            static_cast<double>(random.Below(10'000)) / 100,
                            std::bit_cast<double>(random.Bits() >> 1)};
  const double magnitude = choices[random.Below(10) / 3];
  const double value = random.OneIn(2) ? magnitude : -magnitude;
  const long double order = std::isnan(value) ? LDBL_MAX : value;
  if (width == 2) return {order, BytesOf(arrow::util::Float16::FromDouble(value).bits())};
  return {order, width == 4 ? BytesOf(static_cast<float>(value)) : BytesOf(value)};
}

Sample RandomDecimal(Random& random, const arrow::DecimalType& type) {
  const bool is_extreme = random.OneIn(8);
  const int most = random.OneIn(2) ? std::min(2, type.precision()) : type.precision();
  std::string text = random.OneIn(2) ? "-" : "";
  for (int64_t digits = is_extreme ? type.precision() : 1 + random.Below(most); digits-- > 0;) {
    text += static_cast<char>(is_extreme ? '9' : '0' + random.Below(10));
  }
  return {std::stold(text), BytesOf(arrow::Decimal256(text).ToBytes(), type.byte_width())};
}

std::string RandomString(Random& random, const arrow::DataType& type) {
  const std::string zero(1, '\0');
  const std::string letters[] = {"a", "a", "a", "b", "b",  "z",  "A",  "0",  " ",
                                 "'", "%", "_", "é", "\\", "～", "😀", zero, "\x7f"};
  const std::string bytes[] = {"a", "a", "b", "%", "_", "\\", zero, zero, "\x80", "\xff", "\xff"};
  const bool is_fixed = type.id() == Type::FIXED_SIZE_BINARY;
  std::string text = random.OneIn(6) && !is_fixed ? "a shared beginning " : "";
  const int64_t free_length = random.OneIn(25) ? random.Below(300) : random.Below(5);
  for (int64_t length = is_fixed ? type.byte_width() : free_length; length-- > 0;) {
    text += type.id() == Type::STRING ? random.Pick(letters) : random.Pick(bytes);
  }
  return text;
}

Sample RandomSample(Random& random, const arrow::DataType& type) {
  if (type.id() == Type::BOOL) return {0, std::string(1, static_cast<char>(random.Below(2)))};
  if (arrow::is_floating(type.id())) return RandomFloat(random, type.byte_width());
  if (arrow::is_decimal(type.id())) {
    return RandomDecimal(random, static_cast<const arrow::DecimalType&>(type));
  }
  if (arrow::is_primitive(type.id())) return RandomInteger(random, type);
  return {0, RandomString(random, type)};
}

std::vector<Sample> RandomSamples(Random& random, const arrow::DataType& type, int64_t length) {
  const int64_t distinct_counts[] = {1, 3, 10, 50, length, length};
  const int64_t distinct = random.Pick(distinct_counts);
  std::vector<Sample> samples;
  for (int64_t row = 0; row < length; ++row) {
    samples.push_back(row < distinct ? RandomSample(random, type)
                                     : samples[random.Below(distinct)]);
  }
  const int64_t runs[] = {1, 1, 1 + random.Below(length + 1), length + 1};
  const int64_t run = random.Pick(runs);
  for (int64_t row = 0; run > 1 && row < length; row += run) {
    std::sort(samples.begin() + row, samples.begin() + std::min(row + run, length));
  }
  return samples;
}

std::vector<bool> RandomValidity(Random& random, int64_t length, bool nullable) {
  constexpr int kNullPercents[] = {0, 0, 0, 0, 3, 3, 10, 20, 20, 50, 50, 90, 100};
  const int percent = nullable ? random.Pick(kNullPercents) : 0;
  const int64_t run = random.OneIn(3) ? 1 + random.Below(length / 4 + 1) : 1;
  std::vector<bool> valid;
  for (int64_t row = 0; row < length; ++row) {
    valid.push_back(row % run == 0 ? random.Below(100) >= percent : valid.back());
  }
  return valid;
}

BufferPtr BufferOf(std::string_view bytes) {
  BufferPtr buffer = Ok(arrow::AllocateBuffer(std::ssize(bytes)));
  std::copy(bytes.begin(), bytes.end(), buffer->mutable_data());
  return buffer;
}

BufferPtr BitmapOf(const std::vector<bool>& bits) {
  std::string bytes((bits.size() + 7) / 8, '\0');
  for (size_t i = 0; i < bits.size(); ++i) bytes[i / 8] |= static_cast<char>(bits[i] << i % 8);
  return BufferOf(bytes);
}

void FillValues(Random& random, arrow::ArrayData* array) {
  std::string bytes;
  std::string offsets = BytesOf(int32_t{0});
  for (const Sample& sample : RandomSamples(random, *array->type, array->length)) {
    bytes += sample.second;
    offsets += BytesOf(static_cast<int32_t>(bytes.size()));
  }
  if (arrow::is_binary_like(array->type->id())) array->buffers.push_back(BufferOf(offsets));
  array->buffers.push_back(array->type->id() == Type::BOOL
                               ? BitmapOf(std::vector<bool>(bytes.begin(), bytes.end()))
                               : BufferOf(bytes));
}

/// Returns how many elements the lists have in all.
int32_t FillOffsets(Random& random, const std::vector<bool>& valid, arrow::ArrayData* array) {
  int32_t count = 0;
  std::string offsets = BytesOf(count);
  for (const bool is_valid : valid) {
    if (is_valid) count += static_cast<int32_t>(random.Below(4));
    offsets += BytesOf(count);
  }
  array->buffers.push_back(BufferOf(offsets));
  return count;
}

std::vector<TypePtr> TypesOf(std::string_view columns) {
  const SchemaPtr schema = MakeSchema(columns);
  std::vector<TypePtr> types;
  for (const auto& field : schema->fields()) types.push_back(field->type());
  return types;
}

}  // namespace

// SplitMix64.
uint64_t Random::Bits() {
  uint64_t bits = state_ += 0x9e37'79b9'7f4a'7c15;
  bits = (bits ^ bits >> 30) * 0xbf58'476d'1ce4'e5b9;
  bits = (bits ^ bits >> 27) * 0x94d0'49bb'1331'11eb;
  return bits ^ bits >> 31;
}

std::vector<TypePtr> OrderedTypes() {
  std::vector<TypePtr> types = {arrow::boolean(),
                                arrow::date32(),
                                arrow::utf8(),
                                arrow::utf8(),
                                arrow::utf8(),
                                arrow::binary(),
                                arrow::fixed_size_binary(3),
                                arrow::decimal128(9, 2),
                                arrow::decimal128(18, 0),
                                arrow::decimal128(38, 10),
                                arrow::decimal256(76, 20),
                                arrow::timestamp(arrow::TimeUnit::MICRO),
                                arrow::time32(arrow::TimeUnit::MILLI),
                                arrow::time64(arrow::TimeUnit::NANO),
                                arrow::duration(arrow::TimeUnit::MILLI),
                                arrow::float16(),
                                arrow::float32(),
                                arrow::float64()};
  types.insert(types.end(), arrow::IntTypes().begin(), arrow::IntTypes().end());
  for (const auto unit : arrow::TimeUnit::values()) types.push_back(arrow::timestamp(unit, "UTC"));
  return types;
}

std::vector<TypePtr> AllTypes() {
  std::vector<TypePtr> types = OrderedTypes();
  for (TypePtr& type : TypesOf("a:null,b:list<int32>,c:list<list<string>>,d:map<string,int64>,"
                               "e:struct<x:int32,y:string>,f:list<struct<x:float64,y:bool>>,"
                               "g:struct<x:struct<y:float64,z:date>,w:list<int64>>")) {
    types.push_back(std::move(type));
  }
  return types;
}

SchemaPtr RandomSchema(Random& random, int columns, const std::vector<TypePtr>& types) {
  arrow::FieldVector fields;
  for (int i = 0; i < columns; ++i) {
    fields.push_back(arrow::field("c" + std::to_string(i), random.Pick(types)));
  }
  return arrow::schema(std::move(fields));
}

ArrayPtr RandomArray(Random& random, const TypePtr& type, int64_t length, bool nullable) {
  if (type->id() == Type::NA) return Ok(arrow::MakeArrayOfNull(type, length));
  const std::vector<bool> valid = RandomValidity(random, length, nullable);
  const auto nulls = std::count(valid.begin(), valid.end(), false);
  const auto array =
      arrow::ArrayData::Make(type, length, {nulls > 0 ? BitmapOf(valid) : nullptr}, nulls);
  if (!arrow::is_nested(type->id())) FillValues(random, array.get());
  const bool has_offsets = type->id() == Type::LIST || type->id() == Type::MAP;
  const int64_t child_length = has_offsets ? FillOffsets(random, valid, array.get()) : length;
  for (const auto& field : type->fields()) {
    array->child_data.push_back(
        RandomArray(random, field->type(), child_length, field->nullable())->data());
  }
  return arrow::MakeArray(array);
}

BatchPtr RandomBatch(Random& random, const SchemaPtr& schema, int64_t rows) {
  std::vector<ArrayPtr> columns;
  for (const auto& field : schema->fields()) {
    columns.push_back(RandomArray(random, field->type(), rows, field->nullable()));
  }
  return arrow::RecordBatch::Make(schema, rows, std::move(columns));
}

}  // namespace scantoken::test
