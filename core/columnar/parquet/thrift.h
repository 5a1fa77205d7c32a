#pragma once

#include <cstdint>
#include <string_view>

namespace scantoken::pq {

/// Reads Thrift's compact protocol from untrusted bytes, for the structures that Arrow parses only
/// in private. After a fault it reads nothing more and ok() is false.
class ThriftReader {
 public:
  struct Field {
    int id = 0;
    uint8_t type = 0;
  };

  ThriftReader(const uint8_t* begin, const uint8_t* end) : position_(begin), end_(end) {}

  [[nodiscard]] bool ok() const { return ok_; }
  [[nodiscard]] const uint8_t* position() const { return position_; }

  /// Moves `field`, which starts out empty, to a struct's next field. False at the struct's end.
  bool Next(Field* field);
  /// These take the value of `field`, which must be of their type.
  int32_t Int32(Field field);
  int64_t Int64(Field field);
  bool Flag(Field field);
  std::string_view Binary(Field field);
  void EnterStruct(Field field);
  /// Gives how many structs follow.
  uint64_t EnterStructList(Field field);
  void Skip(Field field) { SkipValue(field.type, 0); }

 private:
  void Fail();
  uint8_t Byte();
  uint64_t Varint();
  void SkipBytes(uint64_t count);
  void SkipValue(uint8_t type, int depth);
  void SkipElement(uint8_t type, int depth);

  const uint8_t* position_;
  const uint8_t* end_;
  bool ok_ = true;
};

}  // namespace scantoken::pq
