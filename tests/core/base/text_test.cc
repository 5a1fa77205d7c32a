#include "core/base/text.h"

#include <gtest/gtest.h>

#include <random>

namespace scantoken {
namespace {

using namespace std::chrono_literals;

TEST(Base64, MatchesTheVectorsOfRfc4648) {
  const std::vector<std::pair<std::string, std::string>> vectors = {
      {"", ""}, {"f", "Zg=="}, {"fo", "Zm8="}, {"foo", "Zm9v"}, {"foobar", "Zm9vYmFy"}};
  for (const auto& [bytes, text] : vectors) {
    EXPECT_EQ(ToBase64(bytes), text);
    EXPECT_EQ(FromBase64(text), bytes);
  }
}

TEST(Base64, RefusesAllButTheCanonicalForm) {
  for (const char* text : {"Zg", "Zg=", "Zh==", "Z===", "Zm 9", "Zg==Zg==", "Zm9-", "===="}) {
    EXPECT_EQ(FromBase64(text), std::nullopt) << text;
  }
}

TEST(Encodings, RoundTripRandomBytes) {
  std::mt19937 random(1);
  for (size_t size = 0; size < 200; ++size) {
    std::string bytes(size, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    EXPECT_EQ(FromBase64(ToBase64(bytes)), bytes);
    EXPECT_EQ(FromHex(ToHex(bytes)), bytes);
  }
  for (const char* hex : {"0", "0g", "-1", " 1"}) EXPECT_EQ(FromHex(hex), std::nullopt) << hex;
}

TEST(Utf8, RefusesOverlongFormsSurrogatesAndCutCharacters) {
  EXPECT_TRUE(IsUtf8("a\u00e9\u20ac\U0001F600\U0010FFFF"));
  for (const char* bytes :
       {"\x80", "\xc0\xaf", "\xe0\x80\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82"}) {
    EXPECT_FALSE(IsUtf8(bytes)) << Printable(bytes);
  }
}

TEST(Quote, EscapesControlsAndCutsBetweenCharacters) {
  EXPECT_EQ(Quote("a\x1b[0m\xff\u00e9\xc2\x9b"), "'a\\x1b[0m\\xff\u00e9\\xc2\\x9b'");
  EXPECT_EQ(Quote(std::string(119, 'a') + "\u20ac"), "'" + std::string(119, 'a') + "...'");
}

TEST(EqualsIgnoringCase, FoldsLatinGreekAndCyrillic) {
  EXPECT_TRUE(EqualsIgnoringCase("Été_ŁÓDŹ_Δ_Ёж", "éTÉ_łódź_δ_ёЖ"));
  EXPECT_FALSE(EqualsIgnoringCase("\u00d7", "\u00f7"));
  EXPECT_FALSE(EqualsIgnoringCase("a", "b"));
}

TEST(Suggest, NamesTheNearestOrListsAll) {
  EXPECT_EQ(Suggest("totl", {"id", "total"}), "; did you mean 'total'?");
  EXPECT_EQ(Suggest("warehouse", {"id", "total"}), "; expected one of 'id', 'total'");
}

TEST(ParseByteSize, ReadsUnitsAndRefusesOverflow) {
  EXPECT_EQ(ParseByteSize("4096"), 4096);
  EXPECT_EQ(ParseByteSize("64MiB"), 64 << 20);
  EXPECT_EQ(ParseByteSize("1.5 gb"), 1'500'000'000);
  for (const char* text :
       {"", "-1", "1.5", "MiB", "1x", "1.2.3kb", "9999999999TiB", "99999999999999999999"}) {
    EXPECT_EQ(ParseByteSize(text), std::nullopt) << text;
  }
}

TEST(ParseDuration, NeedsAUnit) {
  EXPECT_EQ(ParseDuration("0s"), 0s);
  EXPECT_EQ(ParseDuration("250ms"), 250ms);
  EXPECT_EQ(ParseDuration("1.5h"), 90min);
  EXPECT_EQ(ParseDuration("7d"), 168h);
  for (const char* text : {"7", "-1s", "1y", "99999999d"})
    EXPECT_EQ(ParseDuration(text), std::nullopt) << text;
}

}  // namespace
}  // namespace scantoken
