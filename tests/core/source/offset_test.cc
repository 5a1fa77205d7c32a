#include "core/source/offset.h"

#include "core/base/checksum.h"
#include "core/base/text.h"
#include "tests/support/check.h"

namespace scantoken::test {
namespace {

OffsetCodec Codec(const char* format, const char* table, const char* id) {
  return {format, Ok(Uri::Parse(table)), id};
}

std::string SampleOffset() {
  return Codec("tablets", "/t", "1").Encode({{{"version", INT64_MAX}, {"key", "a\n\"b"}}});
}

TEST(Offset, KeepsItsFieldsOnOneLine) {
  EXPECT_EQ(SampleOffset().find('\n'), std::string::npos);
  const StreamPosition position = Ok(Codec("tablets", "/t", "1").Decode(SampleOffset()));
  EXPECT_EQ(Ok(position.Integer("version")), INT64_MAX);
  EXPECT_EQ(Ok(position.Text("key")), "a\n\"b");
  EXPECT_TRUE(Fails(position.Integer("key"), Code::kInvalidArgument, "'key'"));
  EXPECT_TRUE(Fails(position.Text("row"), Code::kInvalidArgument, "'row'"));
}

TEST(Offset, EqualPositionsAreEqualText) {
  const OffsetCodec codec = Codec("tablets", "/t", "1");
  EXPECT_EQ(codec.Encode({{{"key", "a\n\"b"}, {"version", INT64_MAX}}}), SampleOffset());
}

TEST(Offset, AnotherTablesIsRefused) {
  for (const OffsetCodec& other :
       {Codec("orc", "/t", "1"), Codec("tablets", "/u", "1"), Codec("tablets", "/t", "2")}) {
    EXPECT_TRUE(Fails(other.Decode(SampleOffset()), Code::kInvalidArgument, "another table"));
  }
}

TEST(Offset, EveryCutOrChangedByteIsRefused) {
  const OffsetCodec codec = Codec("tablets", "/t", "1");
  for (size_t i = 0; i < SampleOffset().size(); ++i) {
    std::string changed = SampleOffset();
    changed[i] ^= 1;
    EXPECT_TRUE(Fails(codec.Decode(changed), Code::kInvalidArgument)) << changed;
    EXPECT_TRUE(Fails(codec.Decode(SampleOffset().substr(0, i)), Code::kInvalidArgument));
  }
}

TEST(Offset, ALaterVersionNeedsAnUpgrade) {
  const std::string sum = ToHex(Fingerprint(R"({"version":2})").substr(0, 8));
  const std::string offset = R"({"version":2,"checksum":")" + sum + "\"}";
  EXPECT_TRUE(Fails(Codec("orc", "/t", "").Decode(offset), Code::kNeedsUpgrade, "version 2"));
}

}  // namespace
}  // namespace scantoken::test
