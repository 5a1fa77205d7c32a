#include "core/columnar/orc/orc_types.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/base/limits.h"

namespace scantoken {
namespace {

// Numbers from the ORC specification's protobuf definitions.
constexpr uint64_t kTailFooter = 2;
constexpr uint64_t kFooterTypes = 4;
constexpr uint64_t kFooterStatistics = 7;
constexpr uint64_t kStatisticsHasNull = 10;
constexpr uint64_t kTypeKind = 1;
constexpr uint64_t kTypeSubtypes = 2;
constexpr uint64_t kTypePrecision = 5;
constexpr uint64_t kTypeScale = 6;
constexpr uint64_t kMap = 11;
constexpr uint64_t kUnion = 13;
constexpr uint64_t kDecimal = 14;
constexpr uint64_t kMostDigits = 38;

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

struct Field {
  uint64_t number = 0;
  uint64_t value = 0;
  std::string_view bytes;
};

// The message was written by the ORC library from one that it had parsed, so it is well formed.
// The fields that it did not know come last, and may repeat a number with another wire type.
std::vector<Field> FieldsOf(std::string_view message) {
  std::vector<Field> fields;
  while (!message.empty()) {
    const uint64_t tag = TakeVarint(message);
    Field field{.number = tag >> 3};
    const uint64_t wire_type = tag & 7;
    if (wire_type != 0 && wire_type != 2) break;
    field.value = TakeVarint(message);
    if (wire_type == 2) field.bytes = TakeBytes(message, field.value);
    fields.push_back(field);
  }
  return fields;
}

std::vector<std::string_view> MessagesAt(std::string_view message, uint64_t number) {
  std::vector<std::string_view> messages;
  for (const Field& field : FieldsOf(message)) {
    if (field.number == number && field.bytes.data() != nullptr) messages.push_back(field.bytes);
  }
  return messages;
}

uint64_t NumberAt(const std::vector<Field>& fields, uint64_t number) {
  const auto found = std::find_if(fields.begin(), fields.end(),
                                  [&](const Field& field) { return field.number == number; });
  return found == fields.end() ? 0 : found->value;
}

Status CheckTypes(const std::vector<std::string_view>& types,
                  const std::vector<std::string_view>& statistics) {
  // Types form a tree, listed with each parent before its children.
  std::vector<int64_t> depths(types.size());
  for (size_t index = 0; index < types.size(); ++index) {
    STK_TRY(kTypeDepthLimit.Check(depths[index]));
    const std::vector<Field> fields = FieldsOf(types[index]);
    const uint64_t kind = NumberAt(fields, kTypeKind);
    if (kind == kUnion) return Error(Code::kUnsupported, "union columns are not supported");
    if (kind == kDecimal &&
        std::max(NumberAt(fields, kTypePrecision), NumberAt(fields, kTypeScale)) > kMostDigits) {
      return Error(Code::kCorrupt, "a decimal column has over ", kMostDigits, " digits");
    }
    const size_t key = index + 1;
    if (kind == kMap && key < statistics.size() &&
        NumberAt(FieldsOf(statistics[key]), kStatisticsHasNull) != 0) {
      return Error(Code::kUnsupported, "a map has a null key, which Arrow cannot hold");
    }
    for (std::string_view packed : MessagesAt(types[index], kTypeSubtypes)) {
      while (!packed.empty()) {
        const uint64_t child = TakeVarint(packed);
        if (child <= index || child >= types.size() || depths[child] != 0) {
          return Error(Code::kCorrupt, "its types do not form a tree");
        }
        depths[child] = depths[index] + 1;
      }
    }
  }
  return Status::OK();
}

}  // namespace

Status CheckOrcTypes(std::string_view file_tail) {
  for (const std::string_view footer : MessagesAt(file_tail, kTailFooter)) {
    STK_TRY(CheckTypes(MessagesAt(footer, kFooterTypes), MessagesAt(footer, kFooterStatistics)));
  }
  return Status::OK();
}

}  // namespace scantoken
