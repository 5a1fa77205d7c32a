#include "core/io/uri.h"

#include <unistd.h>

#include <random>

#include "tests/support/check.h"
#include "tests/support/fixtures.h"

namespace scantoken::test {
namespace {

TEST(Uri, IsNormalized) {
  EXPECT_EQ(Ok(Uri::Parse("/a//b/./c/../d/")).ToString(), "file:///a/b/d");
  EXPECT_EQ(Ok(Uri::Parse("/../..")).ToString(), "file:///");
  EXPECT_EQ(Ok(Uri::Parse("file:/a%20b")).path(), "/a b");
  EXPECT_EQ(Ok(Uri::Parse("FILE://localhost/a/%2e%2E/b")).path(), "/b");
  EXPECT_EQ(Ok(Uri::Parse("s3a://bucket/a%3Fb/")).ToString(), "s3://bucket/a%3Fb");
  EXPECT_EQ(Ok(Uri::Parse("a/b")), Ok(Uri::Parse(".")).Child("a/b"));
}

TEST(Uri, TakesAPlainPathLiterally) {
  for (const char* path : {"/a%20b", "/100%", "/a?b#c", "/t=12:30", "/x/s3:/y", "/me@home"}) {
    EXPECT_EQ(Ok(Uri::Parse(path)).path(), path);
  }
  EXPECT_EQ(Ok(Uri::Parse("c:d")).name(), "c:d");
}

TEST(Uri, StepsUpFromTheTargetOfALink) {
  const TempDir dir;
  WriteBytes(dir / "real/inner/file", "");
  ASSERT_EQ(symlink("real/inner", (dir / "link").c_str()), 0);
  EXPECT_EQ(Ok(Uri::Parse(dir.path() + "/link/../x")).path(), dir.path() + "/real/x");
}

TEST(Uri, AnyNameSurvivesItsTextForm) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string name = "n";
    for (int i = 0; i < 8; ++i) name += static_cast<char>(1 + random() % 255);
    std::erase(name, '/');
    const Uri uri = Ok(Uri::Parse(round % 2 == 0 ? "/" : "s3://b")).Child(name);
    EXPECT_EQ(Ok(Uri::ParseStored(uri.ToString())), uri);
    EXPECT_EQ(Ok(Uri::Parse(uri.ToString())), uri);
  }
}

TEST(Uri, TheLongestSurvivesItsTextForm) {
  const std::string path = "/" + std::string(5458, ' ') + "ab";
  const Uri uri = Ok(Uri::Parse(path));
  ASSERT_EQ(uri.ToString().size(), 16384U);
  EXPECT_EQ(Ok(Uri::ParseStored(uri.ToString())), uri);
  EXPECT_TRUE(Fails(Uri::Parse(path + "c"), Code::kLimitExceeded, "URI length"));
}

TEST(Uri, RefusesSecretsWithoutRepeatingThem) {
  for (const char* text :
       {"s3://key:SECRET@b/k", "s3://key:SECRET/x@b/k", "s3://b/k?token=SECRET", "s3://b/k#SECRET",
        "file://me:SECRET@host/a", "file:///a?SECRET", "https://me:SECRET@host/a"}) {
    for (const Result<Uri>& result : {Uri::Parse(text), Uri::ParseStored(text)}) {
      ASSERT_FALSE(result.ok()) << text;
      EXPECT_EQ(result.status().message().find("SECRET"), std::string::npos) << text;
    }
  }
}

TEST(Uri, RefusesWhatIsMalformed) {
  for (const char* text : {"", "s3://", "s3://b/a/../c", "s3://b/a//c", "s3://b/%2e%2e",
                           "file:///a%2", "file:///a%", "file:///a%zz", "file:///a%00"}) {
    EXPECT_TRUE(Fails(Uri::Parse(text), Code::kInvalidArgument)) << text;
  }
  EXPECT_TRUE(Fails(Uri::Parse("hdfs://node/a"), Code::kUnsupported, "hdfs"));
}

TEST(Uri, StoredFormHasOneSpelling) {
  for (const char* text : {"/a", "a", "file:/a", "file:///a/", "file:///a/../b", "file:///%61",
                           "file:///a%2Fb", "s3a://b/k", "s3://b/k/", "file:////a"}) {
    EXPECT_TRUE(Fails(Uri::ParseStored(text), Code::kInvalidArgument)) << text;
  }
}

TEST(Uri, RelatesByWholeSegments) {
  const Uri data = Ok(Uri::Parse("/data"));
  EXPECT_TRUE(data.Contains(data));
  EXPECT_FALSE(data.Contains(Ok(Uri::Parse("/database"))));
  EXPECT_EQ(data.RelativePathOf(data.Child("a/b")), "a/b");
  EXPECT_EQ(data.Parent().RelativePathOf(data), "data");
  EXPECT_EQ(data.Parent().Parent().path(), "/");
  EXPECT_EQ(Ok(Uri::Parse("s3://b/k")).Parent().Parent().ToString(), "s3://b");
  for (const char* relative : {"", "/a", "a/", "..", "a/../b", "a//b", "."}) {
    EXPECT_TRUE(Fails(data.SafeChild(relative), Code::kInvalidArgument)) << relative;
  }
}

}  // namespace
}  // namespace scantoken::test
