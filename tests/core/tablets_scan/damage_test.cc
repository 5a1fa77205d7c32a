#include <cstdio>
#include <nlohmann/json.hpp>

#include "core/tablets/plan/rows_work.h"
#include "tests/support/fault_file_system.h"
#include "tests/support/random_data.h"
#include "tests/support/tablets_table.h"

namespace scantoken::test {
namespace {

constexpr int64_t kRows = 40'000;

/// One tablet of one file, on three nodes.
class Replicas : public testing::Test {
 protected:
  void SetUp() override {
    Random random(1);
    const BatchPtr batch = IntegerRows({"id", "v"}, kRows, [&](int64_t row, size_t column) {
      return column == 0 ? row : random.Below(INT64_MAX);
    });
    table_.Write(batch);
    rows_ = RowTexts({batch});
    tokens_ = table_.Plan({{"fault_tolerant", "true"}});
    ASSERT_EQ(tokens_.at(0).part().replicas.size(), 3U);
  }

  [[nodiscard]] const ReplicaHint& Hint(size_t index) const {
    return tokens_[0].part().replicas[index];
  }
  [[nodiscard]] std::string FileOf(size_t index) const {
    return DataFilesIn(table_.folder() + "/" + Hint(index).host).at(0);
  }
  void Damage(size_t index, double where) const {
    std::string bytes = ReadBytes(FileOf(index));
    bytes[static_cast<size_t>(where * static_cast<double>(bytes.size() - 1))] ^= 1;
    WriteBytes(FileOf(index), bytes);
  }
  [[nodiscard]] Context WatchedContext(const Options& options = {}) const {
    Environment environment = *NewContext(options).environment;
    environment.fs = fs_;
    return {std::make_shared<const Environment>(environment), {}};
  }

  TabletsTable table_{SpecOf("id:int64,v:int64", "id", R"("replicas": 3, "nodes": [
      {"host": "w1", "location": "/r1", "uri": "$DIR/w1"},
      {"host": "w2", "location": "/r2", "uri": "$DIR/w2"},
      {"host": "w3", "location": "/r3", "uri": "$DIR/w3"}])")};
  std::shared_ptr<FaultFileSystem> fs_ = std::make_shared<FaultFileSystem>();
  Rows rows_;
  Tokens tokens_;
};

TEST_F(Replicas, HintsNameTheLeaderFirst) {
  EXPECT_EQ(Hint(0).role, ReplicaHint::Role::kLeader);
  EXPECT_EQ(Hint(2).role, ReplicaHint::Role::kFollower);
  EXPECT_EQ(Ok(InspectToken(tokens_[0]))["replicas"], table_.Describe()["tablets"][0]["replicas"]);
}

TEST_F(Replicas, AScannerTakesItsHostThenItsLocationOrElseTheLeader) {
  const auto expect_reads = [&](const Options& client, const char* selection, size_t index) {
    fs_->Reset();
    const Tokens tokens = table_.Plan({{"replica_selection", selection}, {"limit", "1"}});
    Ok(ReadTokens(tokens, WatchedContext(client)));
    EXPECT_EQ(fs_->count(Op::kOpen, ".parquet"), 1);
    EXPECT_EQ(fs_->count(Op::kOpen, FileOf(index)), 1);
  };
  expect_reads({{"host", Hint(2).host}, {"location", Hint(1).location}}, "closest", 2);
  expect_reads({{"host", "elsewhere"}, {"location", Hint(1).location}}, "closest", 1);
  expect_reads({{"host", "elsewhere"}}, "closest", 0);
  expect_reads({{"host", Hint(2).host}}, "leader", 0);
}

TEST_F(Replicas, AFailureInMidScanMovesToAnother) {
  const auto scanner = Ok(Scanner::Open(WatchedContext(), tokens_[0]));
  Rows rows = Ok(ReadSome(*scanner, 100));
  fs_->SetHook([leader = FileOf(0)](Op, const Uri& uri) {
    return uri.path() == leader ? Error(Code::kIo, "the disk is gone") : Status::OK();
  });
  Append(&rows, Ok(ReadSome(*scanner)));
  EXPECT_TRUE(rows == rows_);
  EXPECT_EQ(scanner->counters().replica_failovers, 1);
}

TEST_F(Replicas, CopiesThatAreAllDamagedInDifferentPlacesStillGiveEveryRow) {
  Damage(0, 0.4);
  Damage(0, 1);
  Damage(1, 0.7);
  WriteBytes(FileOf(2), "");
  EXPECT_TRUE(Ok(ReadTokens(tokens_)) == rows_);
}

TEST_F(Replicas, DamageToEveryCopyIsCorruptAndNamesTheFiles) {
  for (const double where : {0.0, 0.3, 0.6, 0.9, 0.999, 1.0}) {
    for (size_t index = 0; index < 3; ++index) Damage(index, where);
    EXPECT_TRUE(Fails(ReadTokens(tokens_), Code::kCorrupt, FileOf(2))) << where;
    for (size_t index = 0; index < 3; ++index) Damage(index, where);
  }
  for (size_t index = 0; index < 3; ++index) ASSERT_EQ(std::remove(FileOf(index).c_str()), 0);
  EXPECT_TRUE(Fails(ReadTokens(tokens_), Code::kCorrupt, ".parquet"));
}

TEST_F(Replicas, WhenAllFailTheScanIsRetriableAndResumes) {
  const auto scanner = Ok(Scanner::Open(WatchedContext(), tokens_[0]));
  Rows rows = Ok(ReadSome(*scanner, 100));
  fs_->SetHook([](Op, const Uri&) { return Error(Code::kIo, "the network is down"); });
  Result<BatchPtr> batch = scanner->Next();
  for (; batch.ok() && *batch != nullptr; batch = scanner->Next())
    Append(&rows, RowTexts({*batch}));
  EXPECT_TRUE(Fails(batch, Code::kIo, "the network is down"));
  Append(&rows, Ok(ReadTokens({Ok(scanner->Checkpoint()).value()})));
  EXPECT_TRUE(rows == rows_);
}

TEST_F(Replicas, NoneIsOpenedOutsideTheAllowedRoots) {
  const Options table_only{{"allow_root", table_.path()}};
  EXPECT_TRUE(Fails(ReadTokens(tokens_, NewContext(table_only)), Code::kPermissionDenied));
  const Options one_node{table_only[0], {"allow_root", table_.folder() + "/" + Hint(2).host}};
  EXPECT_EQ(Ok(ReadTokens(tokens_, NewContext(one_node))).size(), rows_.size());
}

TEST(RemovedNode, AnOlderTokenFindsTheFilesWhereTheyWereMoved) {
  const TabletsTable table(SpecOf("id:int64", "id", R"("nodes": [{"host": "w1", "uri": "$DIR/w1"},
      {"host": "w2", "uri": "$DIR/w2"}, {"host": "w3", "uri": "$DIR/w3"}])"));
  table.Write(Ids(0, 10));
  const Tokens tokens = table.Plan();
  const std::string host = tokens.at(0).part().replicas.at(0).host;
  table.Alter(R"({"action": "remove-node", "host": ")" + host + R"("})");
  ASSERT_EQ(std::remove(DataFilesIn(table.folder() + "/" + host).at(0).c_str()), 0);
  EXPECT_EQ(Ok(ReadTokens(tokens)), IdRows(0, 10));
}

class UntrustedWork : public testing::Test {
 protected:
  void SetUp() override {
    table_.Write(
        MakeBatch(kColumns, R"([["a", 1, 1.5], ["b", 2, 2.5], ["c", 3, 3.5], ["d", 4, null]])"));
    part_ = table_
                .Plan({{"columns", "n"}, {"fault_tolerant", "true"}, {"lower_key", R"(["a"])"}},
                      "v > 0")
                .at(0)
                .part();
  }

  /// Behind a valid checksum.
  static Result<Token> Forge(const Part& part) {
    return ParseToken(Ok(Token::Encode(part)).bytes());
  }

  static constexpr const char* kColumns = "k:string,n:int32,v:double";
  TabletsTable table_{SpecOf(kColumns, "k,n", R"("hash": [{"columns": ["k"], "buckets": 2}],
      "range": {"columns": ["n", "k"], "bounds": [{"lower": [0], "upper": [9, "z"]}]})")};
  Part part_;
};

TEST_F(UntrustedWork, MutatedBytesAreRefusedOrGiveOnlyRowsOfTheTable) {
  int refused = 0;
  for (size_t at = 0; at < part_.work.size(); ++at) {
    for (const int change : {0x01, 0x02, 0x80, 0xff}) {
      Part part = part_;
      part.work[at] = static_cast<char>(part.work[at] ^ change);
      const Result<Token> token = Forge(part);
      if (!token.ok()) {
        ASSERT_TRUE(Fails(token, Code::kInvalidToken));
        ++refused;
        continue;
      }
      DumpJson(Ok(InspectToken(*token)));
      const Result<Rows> rows = ReadTokens({*token}, table_.context());
      for (const Status& status :
           {rows.status(), SplitToken(table_.context(), *token, {{"parts", "2"}}).status(),
            NarrowToken(table_.context(), *token, Where("k IN ('a', 'c')")).status()}) {
        ASSERT_TRUE(status.ok() || CodeOf(status) == Code::kInvalidToken ||
                    CodeOf(status) == Code::kStale)
            << at << ": " << status.message();
      }
      for (const std::string& row : rows.ValueOr(Rows())) {
        ASSERT_TRUE(row == "1" || row == "2" || row == "3") << row;
      }
    }
  }
  EXPECT_GT(refused, 100);
}

TEST_F(UntrustedWork, WorkThatContradictsItselfIsRefusedWithoutTheTable) {
  const std::function<void(tablets::RowsWork&)> changes[] = {
      [](auto& work) { work.version = -1; },
      [](auto& work) { work.scope.partition.buckets[0] = 2; },
      [](auto& work) { work.scope.partition.hash[0].columns = {2}; },
      [](auto& work) { work.scope.range_columns = {1, 1}; },
      [](auto& work) { work.scope.keys.upper = work.scope.keys.lower; },
      [](auto& work) { work.scope.key = MakeSchema("k:double,n:int32"); },
      [](auto& work) { work.scope.ids["v"] = work.scope.ids["n"]; },
  };
  for (const auto& change : changes) {
    tablets::RowsWork work = Ok(tablets::RowsWork::Decode(part_));
    change(work);
    EXPECT_TRUE(Fails(Forge(Ok(work.Into(part_))), Code::kInvalidToken));
  }
}

TEST_F(UntrustedWork, AColumnIdOfAnotherTypeIsRefusedOnOpening) {
  tablets::RowsWork work = Ok(tablets::RowsWork::Decode(part_));
  work.scope.ids["v"] = 1;
  EXPECT_TRUE(Fails(ReadTokens({Ok(Forge(Ok(work.Into(part_))))}), Code::kInvalidToken));
}

}  // namespace
}  // namespace scantoken::test
