#include <arrow/type.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/source/offset.h"
#include "tests/support/fault_file_system.h"
#include "tests/support/feed.h"
#include "tests/support/tablets_table.h"

namespace scantoken::test {
namespace {

constexpr const char* kColumns = "id:int64,v:string";
constexpr const char* kFourBuckets = R"("hash": [{"columns": ["id"], "buckets": 4}])";

BatchPtr Pairs(const std::string& json) { return MakeBatch(kColumns, json); }

/// Version 2 has the rows 1|a and 2|b.
class ChangeStream : public testing::Test {
 protected:
  ChangeStream() { table.Write(Pairs(R"([[1, "a"], [2, "b"]])")); }

  void Expire() const { Ok(table.editor().Expire(table.context(), {{"older_than", "0s"}})); }
  void Upsert(const std::string& json) const { table.Write(Pairs(json), "upsert"); }
  [[nodiscard]] Feed FromNow(const std::string& filter = "") const {
    return Feed(table.path(), {{"start", "latest"}}, filter);
  }

  TabletsTable table{SpecOf(kColumns, "id")};
};

TEST_F(ChangeStream, GivesTheSnapshotAndThenEachCommit) {
  Feed feed(table.path());
  Upsert(R"([[2, "B"], [3, "c"]])");
  table.Delete("id = 1");
  EXPECT_EQ(feed.Step(), (Rows{"1|a|insert|2", "2|b|insert|2", "2|b|update_before|3",
                               "2|B|update_after|3", "3|c|insert|3", "1|a|delete|4"}));
  EXPECT_EQ(Ok(feed.Next()), feed.offset);
}

TEST_F(ChangeStream, PutsItsOwnColumnsLast) {
  EXPECT_EQ(Feed(table.path(), {{"columns", "_version,v"}}).Step(),
            (Rows{"a|insert|2", "b|insert|2"}));
  EXPECT_EQ(Feed(table.path(), {{"columns", ""}}).Step(), (Rows{"insert|2", "insert|2"}));
}

TEST_F(ChangeStream, NoTableCanTakeTheNamesOfItsColumns) {
  EXPECT_TRUE(Fails(table.editor().Alter(table.context(), R"({"action": "rename-column",
                                         "name": "v", "new_name": "_change"})"),
                    Code::kInvalidArgument, "_change"));
}

TEST_F(ChangeStream, StartsAfterAVersionOrATime) {
  Upsert(R"([[3, "c"]])");
  const Rows all{"1|a|insert|2", "2|b|insert|2", "3|c|insert|3"};
  const auto from = [&](const std::string& start) {
    return Feed(table.path(), {{"start", start}}).Step();
  };
  EXPECT_EQ(from("0"), all);
  EXPECT_EQ(from("2001-01-01T00:00:00Z"), all);
  EXPECT_EQ(from("2"), Rows{all[2]});
  const Json snapshots = Ok(table.editor().History(table.context()))["snapshots"];
  const auto second = std::find_if(snapshots.begin(), snapshots.end(),
                                   [](const Json& each) { return each["version"] == 2; });
  EXPECT_EQ(from((*second)["time"]), Rows{all[2]});
  EXPECT_EQ(from("latest"), Rows{});
  const auto future = Ok(OpenStream(table.path(), {{"start", "2999-01-01"}}));
  EXPECT_TRUE(Fails(future->InitialOffset(table.context()), Code::kNotFound,
                    "2999-01-01T00:00:00Z, which has not come yet"));
  EXPECT_TRUE(Fails(Ok(OpenStream(table.path(), {{"start", "9"}}))->InitialOffset(table.context()),
                    Code::kNotFound, "no version 9"));
}

TEST_F(ChangeStream, FilterJudgesEachImageByItself) {
  Feed feed = FromNow("v = 'a'");
  Upsert(R"([[1, "x"], [2, "a"], [3, "a"]])");
  EXPECT_EQ(feed.Step(), (Rows{"1|a|update_before|3", "2|a|update_after|3", "3|a|insert|3"}));
}

TEST_F(ChangeStream, FilterMayTestTheChangeAndTheVersion) {
  Feed feed = FromNow("_change LIKE '%after' OR (_version = 3 AND id > 3)");
  Upsert(R"([[2, "x"], [3, "c"], [4, "d"]])");
  Upsert(R"([[5, "e"]])");
  EXPECT_EQ(feed.Step(), (Rows{"2|x|update_after|3", "4|d|insert|3"}));
}

TEST_F(ChangeStream, UpkeepYieldsNothing) {
  Upsert(R"([[2, "B"]])");
  Feed feed = FromNow();
  Ok(table.editor().Compact(table.context(), {}));
  table.SplitTablet(0, "[2]");
  EXPECT_TRUE(feed.StepTokens({{"max_rows", "1"}}).empty());
  EXPECT_EQ(feed.offset, FromNow().offset);
}

TEST_F(ChangeStream, OverwriteDeletesEveryRowFirst) {
  Feed feed = FromNow();
  const auto writer = Ok(table.editor().NewWriter(table.context(), {}));
  Ok(writer->Write(Pairs(R"([[2, "B"]])")));
  Ok(table.editor().Commit(table.context(), {Ok(writer->Stage())}, {.overwrite = true}));
  EXPECT_EQ(feed.Step(), (Rows{"1|a|delete|3", "2|b|delete|3", "2|B|insert|3"}));
}

TEST_F(ChangeStream, StepNeverPartsTheTwoImagesOfARow) {
  Feed feed = FromNow();
  Upsert(R"([[1, "A"], [2, "B"]])");
  EXPECT_EQ(feed.Step({{"max_rows", "1"}}), (Rows{"1|a|update_before|3", "1|A|update_after|3"}));
  EXPECT_EQ(feed.Step({{"max_rows", "3"}}), (Rows{"2|b|update_before|3", "2|B|update_after|3"}));
}

TEST_F(ChangeStream, CheckpointMayPartTheTwoImagesOfARow) {
  Feed feed = FromNow();
  Upsert(R"([[1, "A"], [3, "c"]])");
  const auto scanner = Ok(Scanner::Open(feed.context, feed.StepTokens().at(0)));
  EXPECT_EQ(Ok(ReadSome(*scanner, 1)), Rows{"1|a|update_before|3"});
  const Token rest = Reparse(Ok(scanner->Checkpoint()).value());
  EXPECT_EQ(Ok(ReadTokens({rest})), (Rows{"1|A|update_after|3", "3|c|insert|3"}));
  EXPECT_EQ(Ok(InspectToken(rest))["changes"]["resumes_at_new_row"], true);
}

TEST_F(ChangeStream, StopsAtTheCeiling) {
  Feed feed(table.path());
  const std::string ceiling = Ok(feed.Next({{"max_rows", "1"}}));
  EXPECT_EQ(feed.Step({{"ceiling", ceiling}, {"max_rows", "5"}}), Rows{"1|a|insert|2"});
  EXPECT_EQ(feed.offset, ceiling);
  feed.Step();
  EXPECT_EQ(Ok(feed.Next({{"ceiling", ceiling}})), feed.offset);
}

TEST_F(ChangeStream, FileLimitCountsChangeFiles) {
  Feed feed = FromNow();
  for (const char* row : {R"([[3, "c"]])", R"([[4, "d"]])", R"([[5, "e"]])"}) Upsert(row);
  EXPECT_EQ(feed.Step({{"max_files", "2"}}), (Rows{"3|c|insert|3", "4|d|insert|4"}));
}

TEST_F(ChangeStream, ExpiredHistoryIsNeverSkipped) {
  Feed feed = FromNow();
  Upsert(R"([[3, "c"]])");
  Upsert(R"([[4, "d"]])");
  const std::string end = Ok(feed.Next());
  const Tokens tokens = Ok(feed.Plan(feed.offset, end));
  Expire();
  EXPECT_TRUE(Fails(feed.Next(), Code::kExpired));
  EXPECT_TRUE(Fails(feed.Next({{"max_rows", "1"}}), Code::kExpired));
  EXPECT_TRUE(Fails(feed.Plan(feed.offset, end), Code::kExpired));
  EXPECT_TRUE(Fails(ReadTokens(tokens), Code::kExpired));
}

TEST_F(ChangeStream, NeedsNoVersionThatItHasPassed) {
  Feed feed = FromNow();
  table.Delete("id > 0");
  Expire();
  const Rows deletes{"1|a|delete|3", "2|b|delete|3"};
  EXPECT_EQ(feed.Step(), deletes);
  EXPECT_EQ(Feed(table.path(), {{"start", "2"}}).Step(), deletes);
}

TEST_F(ChangeStream, HoldKeepsUnreadHistoryUntilItIsCommitted) {
  Feed feed(table.path(), {{"hold", "reader"}});
  const std::string start = feed.offset;
  Upsert(R"([[3, "c"]])");
  Upsert(R"([[4, "d"]])");
  const Feed restarted(table.path(), {{"hold", "reader"}});
  Expire();
  EXPECT_EQ(feed.Step().size(), 4);
  feed.Commit();
  Expire();
  EXPECT_TRUE(Fails(feed.Plan(start, feed.offset), Code::kExpired));
  EXPECT_TRUE(feed.stream->Commit(feed.context, start).ok());
}

TEST_F(ChangeStream, WritesNothingWithoutAHold) {
  const auto fs = std::make_shared<FaultFileSystem>();
  Feed feed(table.path(), {}, "", ContextOver(fs));
  feed.Step();
  feed.Commit();
  EXPECT_EQ(fs->changes(), 0);
}

TEST_F(ChangeStream, KeepsItsColumnsAcrossRestarts) {
  const Feed first = FromNow("v <> 'x'");
  table.Alter(R"([{"action": "rename-column", "name": "v", "new_name": "w"},
                  {"action": "add-column", "name": "v", "type": "int64"}])");
  table.Write(MakeBatch("id:int64,w:string,v:int64", R"([[3, "c", 7], [4, "x", 8]])"));
  Feed resumed(table.path(), {{"resume", first.offset}}, "v <> 'x'");
  EXPECT_TRUE(resumed.stream->spec().projection->Equals(*first.stream->spec().projection));
  EXPECT_EQ(resumed.Step(), Rows{"3|c|insert|4"});

  Feed unaware = FromNow();
  unaware.offset = first.offset;
  EXPECT_EQ(unaware.Step(), (Rows{"3|c|insert|4", "4|x|insert|4"}));
}

TEST_F(ChangeStream, ColumnIsNullBeforeItWasAdded) {
  table.Alter(R"({"action": "add-column", "name": "n", "type": "int64"})");
  EXPECT_EQ(Feed(table.path(), {{"start", "1"}}, "n IS NULL AND id = 1").Step(),
            Rows{"1|a|null|insert|2"});
}

TEST_F(ChangeStream, GivesAllBeforeADroppedColumnAndIsThenStale) {
  const Feed first = FromNow();
  Upsert(R"([[3, "c"]])");
  table.Alter(R"([{"action": "drop-column", "name": "v"},
                  {"action": "add-column", "name": "v", "type": "string"}])");
  Upsert(R"([[4, "d"]])");
  Feed feed(table.path(), {{"resume", first.offset}});
  EXPECT_EQ(feed.Step(), Rows{"3|c|insert|3"});
  EXPECT_TRUE(Fails(feed.Next(), Code::kStale, "'v' was dropped: version 4"));
  EXPECT_TRUE(Fails(feed.Plan(first.offset, FromNow().offset), Code::kStale, "'v'"));
  EXPECT_EQ(Feed(table.path(), {{"start", "3"}}).Step(), Rows{"4|d|insert|5"});
}

TEST_F(ChangeStream, RefusesOffsetsThatAreNotItsOwn) {
  Feed feed(table.path());
  const std::string start = feed.offset;
  const std::string end = Ok(feed.Next());
  EXPECT_TRUE(Fails(feed.Plan(end, start), Code::kInvalidArgument, "reversed"));
  const TabletsTable other(SpecOf(kColumns, "id"));
  EXPECT_TRUE(Fails(feed.Plan(Feed(other.path()).offset, end), Code::kInvalidArgument, "another"));
  Upsert(R"([[3, "c"]])");
  EXPECT_TRUE(Fails(feed.Plan(start, Feed(table.path()).offset), Code::kInvalidArgument,
                    "different snapshots"));
  for (size_t i = 0; i < start.size(); ++i) {
    feed.offset = start;
    feed.offset[i] ^= 1;
    EXPECT_TRUE(Fails(feed.Next(), Code::kInvalidArgument)) << feed.offset;
  }
}

TEST_F(ChangeStream, RefusesAnOffsetAheadOfTheTable) {
  Feed feed = FromNow();
  const Part part = table.Plan()[0].part();
  feed.offset = OffsetCodec("tablets", part.table, part.table_id).Encode({{{"version", 9}}});
  EXPECT_TRUE(Fails(feed.Next(), Code::kInvalidArgument, "ahead"));
}

TEST_F(ChangeStream, IsStaleOnceTheTableIsMadeAnew) {
  const Feed feed = FromNow();
  Ok(table.editor().Drop(table.context()));
  Ok(CreateTable(table.context(), table.path(), SpecOf(kColumns, "id")));
  EXPECT_TRUE(Fails(feed.Next(), Code::kStale));
  EXPECT_TRUE(Fails(OpenStream(table.path(), {{"resume", feed.offset}}), Code::kInvalidArgument));
}

TEST_F(ChangeStream, DamagedWorkIsRefusedOrReadSafely) {
  Feed feed(table.path(), {}, "v <> 'z' AND _version > 0");
  Upsert(R"([[2, "B"], [3, "c"]])");
  const Part sound = feed.StepTokens({{"max_rows", "4"}}).at(0).part();
  int refused = 0;
  for (size_t i = 0; i < sound.work.size() * 2; ++i) {
    Part part = sound;
    part.work[i / 2] = static_cast<char>(part.work[i / 2] ^ (i % 2 == 0 ? 0x01 : 0x80));
    const Result<Token> token = ParseToken(Ok(Token::Encode(part)).bytes());
    const Code code =
        CodeOf(token.ok() ? ReadTokens({*token}, feed.context).status() : token.status());
    EXPECT_TRUE(code == Code::kOk || code == Code::kInvalidToken || code == Code::kStale)
        << "byte " << i / 2 << ": " << CodeName(code);
    refused += code == Code::kInvalidToken ? 1 : 0;
  }
  EXPECT_GT(refused, 100);
}

TEST(ChangeSteps, LargeSnapshotSpansStepsOfExactlyTheLimit) {
  const TabletsTable table(SpecOf("id:int64", "id", kFourBuckets));
  table.Write(Ids(0, 5000));
  Feed feed(table.path());
  Rows rows;
  for (int step = 0; step < 4; ++step) {
    const Rows more = feed.Step({{"max_rows", "1500"}});
    EXPECT_EQ(more.size(), step < 3 ? 1500 : 500);
    Append(&rows, more);
  }
  EXPECT_EQ(rows, Feed(table.path()).Step());
}

TEST(ChangeSteps, ByteLimitCountsStoredBytes) {
  const TabletsTable table(SpecOf("id:int64", "id"));
  table.Write(Ids(0, 5000));
  const int64_t stored = table.Describe()["tablets"][0]["stored_bytes"];
  const Rows rows = Feed(table.path()).Step({{"max_bytes", std::to_string(stored / 5)}});
  EXPECT_NEAR(static_cast<double>(rows.size()), 1000, 10);
}

TEST(ChangeSteps, SplitSizeCutsTokensByKey) {
  const TabletsTable table(SpecOf("id:int64", "id"));
  table.Write(Ids(0, 5000));
  const int64_t stored = table.Describe()["tablets"][0]["stored_bytes"];
  const Tokens tokens =
      Feed(table.path(), {{"split_size", std::to_string((stored / 4) + 1)}}).StepTokens();
  EXPECT_EQ(tokens.size(), 4);
  EXPECT_EQ(Ok(ReadTokens(tokens)), Feed(table.path()).Step());
}

TEST(ChangeSteps, KeyStaysInOneTokenWhenItsRangeReturnsWithOtherBuckets) {
  const TabletsTable table(SpecOf("id:int64", "id", kFourBuckets));
  Feed feed(table.path(), {}, "id = 7");
  table.Write(Ids(0, 20));
  table.Alter(R"([{"action": "drop-range", "range": {}}, {"action": "add-range",
                   "range": {"hash": [{"columns": ["id"], "buckets": 3, "seed": 5}]}}])");
  table.Write(Ids(0, 20));
  const Tokens tokens = feed.StepTokens();
  EXPECT_EQ(tokens.size(), 1);
  EXPECT_EQ(Ok(ReadTokens(tokens)), (Rows{"7|insert|2", "7|delete|3", "7|insert|4"}));
}

TEST(ChangeSteps, TokensNameTheReplicas) {
  const TabletsTable table(SpecOf("id:int64", "id", R"("replicas": 2, "nodes":
      [{"host": "a", "uri": "$DIR/a"}, {"host": "b", "uri": "$DIR/b"}])"));
  Feed feed(table.path());
  table.Write(Ids(0, 3));
  EXPECT_EQ(Ok(InspectToken(feed.StepTokens().at(0)))["replicas"],
            Ok(InspectToken(table.Plan()[0]))["replicas"]);
  EXPECT_EQ(table.Plan()[0].part().replicas.size(), 2);
}

TEST(ChangeSteps, IdlePollReadsNoDataFile) {
  const TabletsTable table(SpecOf("id:int64", "id"));
  table.Write(Ids(0, 100));
  const auto fs = std::make_shared<FaultFileSystem>();
  Feed feed(table.path(), {}, "", ContextOver(fs));
  feed.Step();
  EXPECT_GT(fs->count(Op::kOpen, ".parquet"), 0);
  fs->Reset();
  EXPECT_EQ(feed.Step({{"max_rows", "10"}}), Rows{});
  EXPECT_EQ(fs->count(Op::kOpen, ".parquet") + fs->count(Op::kList), 0);
}

}  // namespace
}  // namespace scantoken::test
