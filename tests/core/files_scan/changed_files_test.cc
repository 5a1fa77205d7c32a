#include <unistd.h>

#include <nlohmann/json.hpp>
#include <random>

#include "tests/core/files_scan/tables.h"

namespace scantoken::test {
namespace {

class ChangedFile : public testing::TestWithParam<const char*> {
 protected:
  ChangedFile() {
    Write(path_, 1000);
    tokens_ = Ok(Query{dir_ / "t", "", {{"batch_rows", "100"}}}.Plan());
  }

  /// Always with the same modification time.
  static void Write(const std::string& path, int64_t first_id) {
    WriteFile(path, Ids(first_id, first_id + 1000), {.row_group_rows = 100});
    SetModifiedTime(path, 1'000'000);
  }
  [[nodiscard]] testing::AssertionResult IsStale(const Context& context = NewContext()) const {
    return Fails(ReadTokens(tokens_, context), Code::kStale, GetParam());
  }

  TempDir dir_;
  std::string path_ = dir_ / ("t/" + std::string(GetParam()));
  Tokens tokens_;
};

INSTANTIATE_TEST_SUITE_P(Formats, ChangedFile, testing::Values("a.parquet", "a.orc"));

TEST_P(ChangedFile, AVanishedFileIsStale) {
  ASSERT_EQ(unlink(path_.c_str()), 0);
  EXPECT_TRUE(IsStale());
  EXPECT_TRUE(Fails(NarrowToken(NewContext(), tokens_[0], Where("id = 1")), Code::kStale));
}

TEST_P(ChangedFile, AnotherTimeIsStale) {
  SetModifiedTime(path_, 1'000'001);
  EXPECT_TRUE(IsStale());
}

TEST_P(ChangedFile, OtherRowsWithTheSameTimeAreStale) {
  Write(path_, 3000);
  EXPECT_TRUE(IsStale());
}

TEST_P(ChangedFile, ARewriteThatNoLongerParsesIsStale) {
  WriteBytes(path_, std::string(ReadBytes(path_).size(), 'x'));
  SetModifiedTime(path_, 1'000'000);
  EXPECT_TRUE(IsStale());
  WriteBytes(path_, "");
  EXPECT_TRUE(IsStale());
}

TEST_P(ChangedFile, UnderARemapOnlySizeAndFooterCount) {
  const std::string copy = dir_ / ("copy/" + std::string(GetParam()));
  WriteBytes(copy, ReadBytes(path_));
  ASSERT_EQ(unlink(path_.c_str()), 0);
  const Context remapped = NewContext({{"remap", dir_ / "t" + "=" + dir_ / "copy"}});
  EXPECT_EQ(Ok(ReadTokens(tokens_, remapped)), IdRows(1000, 2000));
  Write(copy, 3000);
  EXPECT_TRUE(IsStale(remapped));
}

TEST_P(ChangedFile, ARewriteInMidReadIsStale) {
  const auto scanner = Ok(Scanner::Open(NewContext(), tokens_[0]));
  EXPECT_EQ(Ok(ReadSome(*scanner, 100)), IdRows(1000, 1100));
  WriteBytes(path_, std::string(ReadBytes(path_).size(), '\1'));
  EXPECT_TRUE(Fails(ReadSome(*scanner), Code::kStale, GetParam()));
}

TEST_P(ChangedFile, AFileThatVanishesAfterTheListingIsStale) {
  const Query query{dir_ / "t"};
  const auto table = Ok(query.Open());
  ASSERT_EQ(unlink(path_.c_str()), 0);
  EXPECT_TRUE(Fails(PlanScan(query.context, *table, {}), Code::kStale, GetParam()));
}

TEST_P(ChangedFile, AFileCutBeforePlanningIsCorrupt) {
  WriteBytes(path_, ReadBytes(path_).substr(0, 200));
  EXPECT_TRUE(Fails(Query{dir_ / "t"}.Plan(), Code::kCorrupt, GetParam()));
}

/// Whatever a token that parses is asked, the answer is rows or a status that blames no bug.
void Exercise(const Context& context, const Token& token) {
  EXPECT_FALSE(Ok(InspectToken(token))["files"].empty());
  const Tokens parts = SplitInto(token, 3);
  for (const Status& status :
       {ReadTokens(parts, context).status(),
        NarrowToken(context, token, Where("m = 1 AND (x > 0 OR id < 7)")).status()}) {
    EXPECT_NE(CodeOf(status), Code::kInternal) << status.message();
  }
}

TEST(ForgedWork, NeverCrashesBehindAValidChecksum) {
  const TempDir dir;
  WriteFile(dir / "m=01/d=2024-01-01/a", Ids(0, 9), {.row_group_rows = 3});
  WriteFile(dir / "m=02/d=2024-01-02/b", MakeBatch("id:int32,x:double", "[[9, 1.5]]"));
  const Context context = NewContext({{"allow_root", dir.path()}});
  const Part planned = Ok(Query{dir.path(), "m < 5 AND id != 4"}.Plan()).at(0).part();
  std::mt19937 random(1);
  int refused = 0;
  constexpr int kRounds = 4000;
  for (int round = 0; round < kRounds; ++round) {
    Part part = planned;
    for (int edits = 1 + round % 3; edits > 0; --edits) {
      char& byte = part.work[random() % part.work.size()];
      byte = static_cast<char>(random() % 2 == 0 ? random() : byte ^ (1 << random() % 8));
    }
    if (round % 20 == 0) part.work.resize(random() % part.work.size());
    const Result<Token> token = ParseToken(Ok(Token::Encode(part)).bytes());
    if (token.ok()) {
      Exercise(context, *token);
    } else {
      ASSERT_TRUE(Fails(token, Code::kInvalidToken));
      ++refused;
    }
  }
  EXPECT_GT(refused, kRounds / 10);
  EXPECT_LT(refused, kRounds - kRounds / 10);
}

TEST(ForgedWork, APathThatLeavesItsRootIsRefused) {
  const TempDir dir;
  WriteFile(dir / "folder/name.parquet", Ids(0, 1));
  for (const std::string part_of_path : {"folder", "name.parquet"}) {
    Part part = Ok(Query{dir.path()}.Plan()).at(0).part();
    part.work.replace(part.work.find(part_of_path), 3, "../");
    EXPECT_TRUE(Fails(ParseToken(Ok(Token::Encode(part)).bytes()), Code::kInvalidToken));
  }
}

}  // namespace
}  // namespace scantoken::test
