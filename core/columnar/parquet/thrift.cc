#include "core/columnar/parquet/thrift.h"

#include "core/columnar/parquet/varint.h"

namespace scantoken::pq {
namespace {

enum WireType : uint8_t {
  kTrue = 1,
  kFalse,
  kByte,
  kInt16,
  kInt32,
  kInt64,
  kDouble,
  kBinary,
  kList,
  kSet,
  kMap,
  kStruct,
  kUuid,
};

constexpr int kDeepest = 32;

}  // namespace

void ThriftReader::Fail() {
  ok_ = false;
  position_ = end_;
}

uint8_t ThriftReader::Byte() {
  if (position_ < end_) return *position_++;
  Fail();
  return 0;
}

uint64_t ThriftReader::Varint() {
  uint64_t value = 0;
  if (ReadVarint(&position_, end_, &value)) return value;
  Fail();
  return 0;
}

bool ThriftReader::Next(Field* field) {
  const uint8_t byte = Byte();
  if (byte == 0) return false;
  field->type = byte & 0x0F;
  field->id = static_cast<int16_t>(byte >> 4 != 0 ? field->id + (byte >> 4) : FromZigZag(Varint()));
  return ok_;
}

int32_t ThriftReader::Int32(Field field) {
  const uint64_t value = Varint();
  if (field.type != kInt32 || value > UINT32_MAX) Fail();
  return static_cast<int32_t>(FromZigZag(value));
}

int64_t ThriftReader::Int64(Field field) {
  if (field.type != kInt64) Fail();
  return static_cast<int64_t>(FromZigZag(Varint()));
}

std::string_view ThriftReader::Binary(Field field) {
  if (field.type != kBinary) Fail();
  const uint64_t size = Varint();
  const auto* data = reinterpret_cast<const char*>(position_);
  SkipBytes(size);
  return ok_ ? std::string_view(data, size) : std::string_view();
}

uint64_t ThriftReader::EnterStructList(Field field) {
  const uint8_t head = Byte();
  if (field.type != kList || (head & 0x0F) != kStruct) Fail();
  return head >> 4 == 15 ? Varint() : head >> 4;
}

bool ThriftReader::Flag(Field field) {
  if (field.type != kTrue && field.type != kFalse) Fail();
  return field.type == kTrue;
}

void ThriftReader::EnterStruct(Field field) {
  if (field.type != kStruct) Fail();
}

void ThriftReader::SkipBytes(uint64_t count) {
  if (count > static_cast<uint64_t>(end_ - position_)) return Fail();
  position_ += count;
}

void ThriftReader::SkipElement(uint8_t type, int depth) {
  SkipValue(type == kTrue || type == kFalse ? uint8_t{kByte} : type, depth + 1);
}

void ThriftReader::SkipValue(uint8_t type, int depth) {
  if (depth > kDeepest) return Fail();
  switch (type) {
    case kTrue:
    case kFalse:
      return;
    case kByte:
      return SkipBytes(1);
    case kInt16:
    case kInt32:
    case kInt64:
      Varint();
      return;
    case kDouble:
      return SkipBytes(8);
    case kUuid:
      return SkipBytes(16);
    case kBinary:
      return SkipBytes(Varint());
    case kList:
    case kSet: {
      const uint8_t head = Byte();
      uint64_t count = head >> 4 == 15 ? Varint() : head >> 4;
      for (; count > 0 && ok_; --count) SkipElement(head & 0x0F, depth);
      return;
    }
    case kMap: {
      uint64_t count = Varint();
      for (const uint8_t types = count > 0 ? Byte() : 0; count > 0 && ok_; --count) {
        SkipElement(types >> 4, depth);
        SkipElement(types & 0x0F, depth);
      }
      return;
    }
    case kStruct:
      for (Field field; Next(&field);) SkipValue(field.type, depth + 1);
      return;
    default:
      return Fail();
  }
}

}  // namespace scantoken::pq
