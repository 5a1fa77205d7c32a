#include <nlohmann/json.hpp>

#include "tests/core/files_scan/tables.h"

namespace scantoken::test {
namespace {

Token OnlyToken(const Query& query) {
  const Tokens tokens = Ok(query.Plan());
  EXPECT_EQ(tokens.size(), 1);
  return tokens.at(0);
}

Result<Rows> ReadNarrowed(const Query& query, const std::string& filter) {
  Tokens narrowed;
  for (const Token& token : Ok(query.Plan())) {
    for (const Token& part : SplitInto(token, 100)) {
      STK_ASSIGN(const auto narrower, NarrowToken(query.context, part, Where(filter)));
      if (narrower) narrowed.push_back(Reparse(*narrower));
    }
  }
  return ReadTokens(narrowed);
}

TEST(Split, EightPartsAreBalancedWhateverTheLayout) {
  struct Layout {
    std::vector<int64_t> file_ends;
    int64_t row_group_rows;
    const char* extension;
  };
  for (const Layout& layout : {Layout{{100'000}, 100'000, ""}, Layout{{100'000}, 11'000, ""},
                               Layout{{10, 90'000, 90'001, 100'000}, 14'500, ""},
                               Layout{{70'000, 100'000}, 30'000, ".orc"}}) {
    const TempDir dir;
    int64_t begin = 0;
    for (const int64_t end : layout.file_ends) {
      WriteFile(dir / (std::to_string(1'000'000 + end) + layout.extension),
                Ids(std::exchange(begin, end), end), {.row_group_rows = layout.row_group_rows});
    }
    const Tokens parts = SplitInto(OnlyToken({dir.path()}), 8);
    EXPECT_EQ(parts.size(), 8);
    Rows all;
    for (const Token& part : parts) {
      const Rows rows = Ok(ReadTokens({part}));
      EXPECT_LE(rows.size(), 100'000 / 8 * 5 / 4);
      Append(&all, rows);
    }
    EXPECT_TRUE(all == IdRows(0, 100'000));
  }
}

TEST(Split, PrefersRowGroupEdgesAndNeedsNoFile) {
  std::optional<Token> token;
  {
    const TempDir dir;
    WriteFile(dir / "a", Ids(0, 1000), {.row_group_rows = 260});
    token = OnlyToken({dir.path()});
  }
  const Tokens parts = SplitInto(*token, 2);
  EXPECT_EQ(Ok(InspectToken(parts.at(0)))["files"][0]["rows"].dump(), "[[0,520]]");
  EXPECT_EQ(Ok(InspectToken(parts.at(1)))["files"][0]["rows"].dump(), "[[520,1000]]");
}

TEST(Split, KeepsStripesWholeWhenThereAreEnough) {
  const TempDir dir;
  WriteFile(dir / "a.orc", Ids(0, 9000), {.row_group_rows = 1000});
  const Token token = OnlyToken({dir.path()});
  for (size_t count = 2; count <= 9; ++count) {
    const Tokens parts = SplitInto(token, static_cast<int64_t>(count));
    EXPECT_EQ(parts.size(), count);
    for (const Token& part : parts) EXPECT_EQ(part.part().estimate.rows % 1000, 0) << count;
    EXPECT_EQ(Ok(ReadTokens(parts)), IdRows(0, 9000));
  }
}

TEST(Split, GivesAtMostOnePartForEachRow) {
  const TempDir dir;
  WriteFile(dir / "a", Ids(0, 3));
  const Tokens parts = SplitInto(OnlyToken({dir.path()}), 1000);
  ASSERT_EQ(parts.size(), 3);
  EXPECT_EQ(SplitInto(parts[1], 2).at(0).bytes(), parts[1].bytes());
}

TEST(Split, BySizeCountsStoredBytes) {
  const TempDir dir;
  WriteFile(dir / "a", Ids(0, 10'000), {.dictionary = false});
  EXPECT_EQ(Ok(SplitToken(NewContext(), OnlyToken({dir.path()}), {{"size", "21000"}})).size(), 4);
}

TEST(Narrow, DropsFilesAndRowGroupsThatCannotMatch) {
  const TempDir dir;
  WriteFile(dir / "k=1/a", Ids(0, 100), {.row_group_rows = 10});
  WriteFile(dir / "k=2/b", Ids(0, 100), {.row_group_rows = 10});
  const Token token = OnlyToken({dir.path(), "id >= 20"});
  const auto narrow = [&](const char* filter) {
    return Ok(NarrowToken(NewContext(), token, Where(filter)));
  };
  EXPECT_EQ(narrow("k = 2 AND id IN (5, 55)").value().part().estimate.rows, 10);
  EXPECT_FALSE(narrow("k = 3"));
  EXPECT_FALSE(narrow("id > 100"));
  EXPECT_FALSE(narrow("id < 20"));
}

TEST(Narrow, MeansWhatPlanningWithBothFiltersWould) {
  const TempDir dir;
  WriteFile(dir / "m=01/t=1/a",
            MakeBatch("id:int64,f:float,Val:int8,only:bool", "[[1, 0.1, 1, true]]"));
  WriteFile(dir / "m=02/t=x/b", MakeBatch("id:int64,f:double,val:int8", "[[2, 0.1, 1]]"));
  WriteFile(dir / "m=10/t=2/c", MakeBatch("id:int64,s:struct<a:int8>", "[[3, [1]], [4, null]]"));
  Query query{dir.path(), "", {{"columns", "id"}}};
  for (const SchemaPtr& schema : {SchemaPtr(), MakeSchema("id:int64,f:double,absent:date")}) {
    query.schema = schema;
    for (const char* filter : {"f = 0.1", "m < 3", "t = 1", "t = '1'", "VAL = 1", "val IS NULL",
                               "ONLY IS NULL", "s.a = 1", "absent IS NULL", "ID > 2"}) {
      Query both = query;
      both.filter = filter;
      const Result<Rows> planned = both.Read();
      const Result<Rows> narrowed = ReadNarrowed(query, filter);
      EXPECT_EQ(CodeOf(narrowed.status()), CodeOf(planned.status())) << filter;
      EXPECT_EQ(narrowed.ValueOr(Rows()), planned.ValueOr(Rows())) << filter;
    }
  }
}

TEST(Narrow, AWideTableDoesNotMakeALargeToken) {
  const TempDir dir;
  std::string columns = "id:int64";
  std::string row = "7";
  for (int i = 0; i < 300; ++i) {
    columns += ",column_" + std::to_string(i) + ":int32";
    row += "," + std::to_string(i);
  }
  WriteFile(dir / "a", MakeBatch(columns, "[[" + row + "]]"));
  const Query query{dir.path(), "", {{"columns", "id"}}};
  EXPECT_LT(OnlyToken(query).bytes().size(), 600);
  EXPECT_EQ(Ok(ReadNarrowed(query, "column_299 = 299")), Rows{"7"});
}

class Checkpoint : public testing::TestWithParam<std::string> {
 protected:
  Checkpoint() {
    WriteFile(dir_ / ("a" + GetParam()), Ids(0, 30), {.row_group_rows = 10, .page_rows = 4});
    WriteFile(dir_ / ("b" + GetParam()), Ids(30, 60), {.row_group_rows = 25, .page_rows = 4});
    token_ =
        OnlyToken({dir_.path(), "id NOT BETWEEN 8 AND 21 AND id != 33", {{"batch_rows", "7"}}});
    for (const Rows& run : {IdRows(0, 8), IdRows(22, 33), IdRows(34, 60)}) Append(&all_, run);
  }

  static Rows WithRest(Rows rows, const Scanner& scanner) {
    if (const auto rest = Ok(scanner.Checkpoint())) Append(&rows, Ok(ReadTokens({Reparse(*rest)})));
    return rows;
  }

  TempDir dir_;
  std::optional<Token> token_;
  Rows all_;
};

INSTANTIATE_TEST_SUITE_P(Formats, Checkpoint, testing::Values(".parquet", ".orc"));

TEST_P(Checkpoint, IsExactAtEveryRow) {
  for (int64_t stop = 0; stop <= 46; ++stop) {
    const auto scanner = Ok(Scanner::Open(NewContext(), *token_));
    const Rows rows = Ok(ReadSome(*scanner, stop));
    EXPECT_EQ(WithRest(rows, *scanner), all_) << stop;
  }
}

TEST_P(Checkpoint, IsExactAfterACancel) {
  for (int64_t stop = 0; stop < 45; stop += 4) {
    const Context context{NewContext().environment, Cancel::New()};
    const auto scanner = Ok(Scanner::Open(context, *token_));
    const Rows rows = Ok(ReadSome(*scanner, stop));
    context.cancel.Request();
    EXPECT_TRUE(Fails(scanner->Next(), Code::kCancelled));
    EXPECT_EQ(WithRest(rows, *scanner), all_) << stop;
  }
}

TEST_P(Checkpoint, IsExactAfterAnyFailedRead) {
  const auto fs = std::make_shared<FaultFileSystem>();
  int64_t n = 0;
  do {
    fs->Reset();
    fs->FailNth(++n, Fault::kFail, Op::kRead);
    const auto scanner = Ok(Scanner::Open(ContextOver(fs), *token_));
    Rows rows;
    Result<BatchPtr> batch = scanner->Next();
    for (; batch.ok() && *batch; batch = scanner->Next()) Append(&rows, RowTexts({*batch}));
    EXPECT_EQ(CodeOf(batch.status()), fs->fired() ? Code::kIo : Code::kOk);
    EXPECT_EQ(WithRest(rows, *scanner), all_) << n;
  } while (fs->fired());
  EXPECT_GT(n, 2);
}

TEST_P(Checkpoint, ProgressFollowsTheRowsGoneThrough) {
  const auto scanner =
      Ok(Scanner::Open(NewContext(), OnlyToken({dir_.path(), "", {{"batch_rows", "5"}}})));
  for (int rows = 0; rows < 60; rows += 5) {
    EXPECT_NEAR(scanner->progress(), rows / 60.0, 0.1);
    Ok(ReadSome(*scanner, 5));
  }
  EXPECT_EQ(Ok(scanner->Next()), nullptr);
  EXPECT_EQ(scanner->progress(), 1);
}

TEST(Resume, SeeksPastWhatWasDelivered) {
  const TempDir dir;
  WriteFile(dir / "a", Ids(0, 200'000), {.dictionary = false});
  const auto first = Ok(Scanner::Open(NewContext(), OnlyToken({dir.path()})));
  Ok(ReadSome(*first, 180'000));
  const auto second = Ok(Scanner::Open(NewContext(), Ok(first->Checkpoint()).value()));
  EXPECT_TRUE(Ok(ReadSome(*second)) == IdRows(180'000, 200'000));
  EXPECT_LT(second->counters().bytes_read, ReadBytes(dir / "a").size() / 5);
}

}  // namespace
}  // namespace scantoken::test
