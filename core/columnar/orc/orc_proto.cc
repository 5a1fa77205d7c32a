#include "core/columnar/orc/orc_proto.h"

namespace scantoken::orc_proto {
namespace {

constexpr uint64_t kVarintWire = 0;
constexpr uint64_t kBytesWire = 2;

std::string_view TakeBytes(std::string_view& bytes, uint64_t count) {
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(taken.size());
  return taken;
}

uint64_t TakeVarint(std::string_view& bytes) {
  uint64_t value = 0;
  for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(TakeBytes(bytes, 1).front());
    value |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) break;
  }
  return value;
}

std::string Varint(uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

}  // namespace

// The fields that the library did not know come last, and may repeat a number with another wire
// type.
std::vector<Field> FieldsOf(std::string_view message) {
  std::vector<Field> fields;
  while (!message.empty()) {
    const uint64_t tag = TakeVarint(message);
    Field field{.number = tag >> 3};
    const uint64_t wire_type = tag & 7;
    if (wire_type != kVarintWire && wire_type != kBytesWire) break;
    field.value = TakeVarint(message);
    if (wire_type == kBytesWire) field.bytes = TakeBytes(message, field.value);
    fields.push_back(field);
  }
  return fields;
}

std::vector<std::string_view> MessagesAt(std::string_view message, uint64_t number) {
  std::vector<std::string_view> messages;
  for (const Field& field : FieldsOf(message)) {
    if (field.number == number && field.has_bytes()) messages.push_back(field.bytes);
  }
  return messages;
}

uint64_t NumberAt(std::string_view message, uint64_t number) {
  for (const Field& field : FieldsOf(message)) {
    if (field.number == number && !field.has_bytes()) return field.value;
  }
  return 0;
}

std::vector<uint64_t> PackedNumbersAt(std::string_view message, uint64_t number) {
  std::vector<uint64_t> numbers;
  for (std::string_view packed : MessagesAt(message, number)) {
    while (!packed.empty()) numbers.push_back(TakeVarint(packed));
  }
  return numbers;
}

std::string Encode(uint64_t number, uint64_t value) {
  return Varint(number << 3 | kVarintWire) + Varint(value);
}

std::string Encode(uint64_t number, std::string_view bytes) {
  return (Varint(number << 3 | kBytesWire) + Varint(bytes.size())).append(bytes);
}

std::string Encode(const Field& field) {
  return field.has_bytes() ? Encode(field.number, field.bytes) : Encode(field.number, field.value);
}

}  // namespace scantoken::orc_proto
