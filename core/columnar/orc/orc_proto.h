#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// Just enough protobuf for the tail of an ORC file, of which Arrow's adapter shows little.
namespace scantoken::orc_proto {

// Numbers from the ORC specification.
inline constexpr uint64_t kTailPostscript = 1;
inline constexpr uint64_t kTailFooter = 2;
inline constexpr uint64_t kFooterTypes = 4;
inline constexpr uint64_t kTypeKind = 1;
inline constexpr uint64_t kTypeSubtypes = 2;
inline constexpr uint64_t kTypeFieldNames = 3;
inline constexpr uint64_t kTypePrecision = 5;
inline constexpr uint64_t kTypeScale = 6;
enum Kind : uint8_t { kInt = 3, kList = 10, kMap = 11, kStruct = 12, kUnion = 13, kDecimal = 14 };

struct Field {
  uint64_t number = 0;
  uint64_t value = 0;
  std::string_view bytes;

  [[nodiscard]] bool has_bytes() const { return bytes.data() != nullptr; }
};

/// `message` must be one that the ORC library parsed and wrote out again, and so is well formed.
std::vector<Field> FieldsOf(std::string_view message);
std::vector<std::string_view> MessagesAt(std::string_view message, uint64_t number);
/// 0 if it is absent.
uint64_t NumberAt(std::string_view message, uint64_t number);
std::vector<uint64_t> PackedNumbersAt(std::string_view message, uint64_t number);

std::string Encode(uint64_t number, uint64_t value);
std::string Encode(uint64_t number, std::string_view bytes);
std::string Encode(const Field& field);

}  // namespace scantoken::orc_proto
