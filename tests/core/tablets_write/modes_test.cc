#include <arrow/record_batch.h>

#include <map>
#include <set>

#include "core/base/text.h"
#include "tests/core/tablets_write/writing.h"
#include "tests/support/random_data.h"

namespace scantoken::test {
namespace {

constexpr const char* kWide = "id:int64,a:int64,b:string";
constexpr const char* kHashed = R"("hash": [{"columns": ["id"], "buckets": 3}])";

Rows Counts(const CommitResult& result) {
  return {std::to_string(result.rows_inserted), std::to_string(result.rows_updated),
          std::to_string(result.rows_deleted)};
}

TEST(Write, EachModeChangesWhatItNamesAndCountsIt) {
  const WrittenTable table(kHashed);
  EXPECT_EQ(Counts(Ok(table.TryWrite(Pairs(R"([[3,"c"],[1,"a"],[2,null]])")))),
            (Rows{"3", "0", "0"}));
  EXPECT_EQ(Counts(Ok(table.TryWrite(Pairs(R"([[2,"x"],[4,"d"],[2,"b"]])"), "upsert"))),
            (Rows{"1", "1", "0"}));
  EXPECT_EQ(Counts(Ok(table.TryWrite(Pairs(R"([[1,null]])"), "update"))), (Rows{"0", "1", "0"}));
  EXPECT_EQ(Counts(Ok(table.TryWrite(MakeBatch("id:int64", "[[3],[9],[3]]"), "delete"))),
            (Rows{"0", "0", "1"}));
  EXPECT_EQ(table.Contents(), (Rows{"1|null", "2|b", "4|d"}));
  EXPECT_EQ(Counts(Ok(table.editor().Delete(table.context(), Where("v <> 'b'"), {}))),
            (Rows{"0", "0", "1"}));
  EXPECT_EQ(table.Contents(), (Rows{"1|null", "2|b"}));
  EXPECT_EQ(Counts(Ok(table.Commit({table.Stage(Pairs(R"([[2,"z"]])"))}, {.overwrite = true}))),
            (Rows{"1", "0", "2"}));
  EXPECT_EQ(table.Contents(), (Rows{"2|z"}));
  EXPECT_EQ(table.Changes(table.Head()->version()), (Rows{"+2|z", "-1|null", "-2|b"}));
}

TEST(Write, OmittedColumnsKeepTheirValuesFromBatchToBatch) {
  const WrittenTable table("", kWide);
  table.Write(MakeBatch(kWide, R"([[1,10,"x"],[2,20,"y"]])"));
  const std::string stage = Ok(table.TryStage({MakeBatch("A:int8,id:int32", "[[11,1],[30,3]]"),
                                               MakeBatch("id:int64,b:string", R"([[3,"z"]])")},
                                              {{"mode", "upsert"}}));
  Ok(table.Commit({stage}));
  EXPECT_EQ(table.Contents(), (Rows{"1|11|x", "2|20|y", "3|30|z"}));
}

TEST(Write, ValuesOfEveryTypeSurviveSpillsUpdatesAndCompaction) {
  const std::string columns =
      "t:bool,i:int8,f:float,d:double,n:decimal(30,4),s:string,b:binary,day:date,at:timestamp,"
      "l:list<string>,m:map<string,int32>,r:struct<x:int16,y:list<double>>";
  const WrittenTable table(kHashed, "id:int64,n0:int64," + columns);
  Random random(7);
  BatchPtr rows = RandomBatch(random, MakeSchema(columns), 300);
  const BatchPtr keys = IntegerRows({"id"}, 300, [](int64_t row, size_t) { return row * 7 % 300; });
  rows = Ok(Ok(rows->AddColumn(0, "n0", keys->column(0)))->AddColumn(0, "id", keys->column(0)));
  Ok(table.Commit({Ok(table.TryStage({rows}, {{"buffer_size", "16KiB"}}))}));
  table.Write(Ok(rows->SelectColumns({0, 1}))->Slice(50, 100), "update");
  table.ForgetHistory();
  EXPECT_EQ(table.Contents(), Sorted(RowTexts({rows})));
}

TEST(Write, SpillsOfSpillsKeepTheLastRowOfEachKey) {
  const WrittenTable table(kHashed, "id:int64,n:int64");
  const BatchPtr rows = IntegerRows({"id", "n"}, 9000, [](int64_t row, size_t column) {
    return column == 0 ? row * 37 % 101 : row;
  });
  const Context watched = table.watched();
  Ok(table.Commit(
      {Ok(table.TryStage({rows}, {{"mode", "upsert"}, {"buffer_size", "2KiB"}}, &watched))}));
  EXPECT_GT(table.disk().count(Op::kCreate, "spills"), 256);
  EXPECT_EQ(table.Contents(), Sorted(RowTexts({rows->Slice(9000 - 101)})));
  EXPECT_EQ(table.Files("_tablets/spills"), Rows());
  EXPECT_EQ(table.Files("_tablets/leases"), Rows());
}

TEST(Write, SortedInputIsNotSpilledAndMayStopBeingSorted) {
  const WrittenTable table("", "id:int64,n:int64");
  std::vector<BatchPtr> batches;
  for (int64_t first = 0; first < 20'000; first += 2000) batches.push_back(Numbers(first, 2000));
  batches.push_back(Numbers(19'999, 2, 1));
  const Context watched = table.watched();
  Ok(table.Commit(
      {Ok(table.TryStage(batches, {{"mode", "upsert"}, {"buffer_size", "256KiB"}}, &watched))}));
  EXPECT_EQ(table.disk().count(Op::kCreate, "spills"), 0);
  EXPECT_EQ(table.Head()->root().rows, 20'001);
  EXPECT_EQ(Sorted(table.Read({}, "id > 19997")), (Rows{"19998|0", "19999|1", "20000|1"}));
  EXPECT_TRUE(Fails(table.Commit({Ok(table.TryStage(batches))}, {.overwrite = true}),
                    Code::kAlreadyExists, "(19999) is in the input twice"));
}

/// The rows of a table of id, a and b, by id.
using Model = std::map<int64_t, std::pair<std::string, std::string>>;

Rows ModelRows(const Model& model, const std::string& sign = "") {
  Rows rows;
  for (const auto& [id, row] : model) {
    rows.push_back(sign + std::to_string(id) + "|" + row.first + "|" + row.second);
  }
  return Sorted(rows);
}

/// Stages random rows that are valid after all that `model` has seen, and applies them to it.
std::string RandomStage(const WrittenTable& table, Random& random, const std::string& mode,
                        int columns, Model* model, int64_t* serial) {
  Rows rows;
  for (int64_t left = random.Below(random.OneIn(4) ? 500 : 20); left > 0; --left) {
    const int64_t id = random.Below(1500);
    if (mode == (model->contains(id) ? "insert" : "update")) continue;
    const std::string value = std::to_string(++*serial);
    auto& row = model->try_emplace(id, "null", "null").first->second;
    if ((columns & 1) != 0) row.first = value;
    if ((columns & 2) != 0) row.second = value;
    if (mode == "delete") model->erase(id);
    rows.push_back("[" + std::to_string(id) +
                   Rows{"", "," + value, "," + value, "," + value + "," + value}[columns] + "]");
  }
  const std::string schema =
      "id:int64" + Rows{"", ",a:int64", ",b:int64", ",a:int64,b:int64"}[columns];
  return Ok(table.TryStage({MakeBatch(schema, "[" + Join(rows, ",") + "]")},
                           {{"mode", mode}, {"buffer_size", random.OneIn(3) ? "8KiB" : "1MiB"}}));
}

TEST(Write, StagesEqualTheirSerialExecutionAndTheChangeRecordIsTheDifference) {
  const WrittenTable table(R"("hash": [{"columns": ["id"], "buckets": 2}])",
                           "id:int64,a:int64,b:int64");
  Random random(11);
  Model model;
  int64_t serial = 0;
  for (int round = 0; round < 25; ++round) {
    SCOPED_TRACE(round);
    const Model before = model;
    std::vector<std::string> stages;
    for (int64_t series = 1 + random.Below(3); series > 0; --series) {
      const std::string mode = random.Pick(Rows{"insert", "upsert", "upsert", "update", "delete"});
      const int columns = static_cast<int>(random.Below(4));
      for (int64_t count = random.OneIn(8) ? 18 : 1 + random.Below(4); count > 0; --count) {
        stages.push_back(RandomStage(table, random, mode, columns, &model, &serial));
      }
    }
    if (round % 8 == 7) table.SplitTablet(0);
    const CommitResult result = Ok(table.Commit(stages));
    ASSERT_EQ(table.Contents(), ModelRows(model));
    EXPECT_EQ(table.Head()->root().rows, std::ssize(model));

    Model replayed = before;
    std::set<int64_t> added;
    std::set<int64_t> removed;
    const Rows changes = table.Changes(result.version);
    for (auto change = changes.rbegin(); change != changes.rend(); ++change) {
      const Rows cells = Split(change->substr(1), '|');
      const int64_t id = std::stoll(cells[0]);
      if ((*change)[0] == '-') {
        ASSERT_TRUE(removed.insert(id).second);
        ASSERT_EQ(replayed.extract(id).mapped(), std::pair(cells[1], cells[2]));
      } else {
        added.insert(id);
        ASSERT_TRUE(replayed.try_emplace(id, cells[1], cells[2]).second);
      }
    }
    EXPECT_EQ(replayed, model);
    const int64_t both = std::erase_if(added, [&](int64_t id) { return removed.erase(id) > 0; });
    EXPECT_EQ(Counts(result), Counts({0, false, std::ssize(added), both, std::ssize(removed)}));
  }
}

TEST(Write, StagedFilesBecomeDataFilesWithoutBeingReadOrRewritten) {
  const WrittenTable table(kHashed, "id:int64,n:int64");
  std::vector<std::string> stages;
  for (int64_t part = 0; part < 6; ++part) stages.push_back(table.Stage(Numbers(part * 50, 50)));
  const Rows staged = table.Files("data");
  Ok(table.Commit(stages));
  EXPECT_EQ(table.Files("data"), staged);
  EXPECT_EQ(table.disk().bytes_read("/data/") + table.disk().bytes_written("/data/"), 0);
  EXPECT_EQ(table.Contents().size(), 300);
}

TEST(Write, ASmallUpsertReadsLittleOfALargeFile) {
  const WrittenTable table("", "id:int64,n:int64,m:int64");
  Random random(3);
  table.Write(IntegerRows({"id", "n", "m"}, 600'000, [&](int64_t row, size_t column) {
    return column == 0 ? row * 1'000'003 : static_cast<int64_t>(random.Bits());
  }));
  const auto size = std::ssize(ReadBytes(table.Files("data")[0]));
  EXPECT_EQ(Ok(table.TryWrite(Numbers(int64_t{333'333} * 1'000'003, 2, 5), "upsert")).rows_updated,
            1);
  EXPECT_LT(table.disk().bytes_read(), size / 10);
  EXPECT_EQ(table.Read({{"columns", "id"}}, "n = 5 AND m IS NOT NULL"), Rows{"333333999999"});
}

TEST(Write, CompactsAsItGoesAtABoundedCost) {
  const WrittenTable table("", "id:int64,n:int64");
  size_t most_files = 0;
  int64_t rows_written = 0;
  std::set<std::string> seen;
  for (int64_t commit = 0; commit < 100; ++commit) {
    table.Write(Numbers(commit, 100, 0, 100));
    const std::vector<tablets::DataFile> files = table.Tablets()[0].files;
    most_files = std::max(most_files, files.size());
    for (const auto& file : files) rows_written += seen.insert(file.name).second ? file.rows : 0;
  }
  EXPECT_LE(most_files, 9);
  EXPECT_LE(rows_written, 7 * 10'000);
  EXPECT_EQ(Sorted(table.Read({{"columns", "id"}})), Sorted(IdRows(0, 10'000)));
}

TEST(BadInput, FailsTheWholeWriteNamingTheRowAndTheCause) {
  const WrittenTable table(R"("range": {"bounds": [{"upper": [100]}, {"lower": [200]}]})",
                           "id:int64,n:int8,f:float,day:date,s:struct<a:int32>");
  table.Write(MakeBatch("id:int64", "[[1]]"));
  const Rows files = table.Files("data");
  struct Case {
    const char* columns;
    const char* rows;
    const char* message;
  };
  for (const auto& [columns, rows, message] : std::vector<Case>{
           {"id:int64", "[[3],[null]]", "row 3, column 'id': a key cannot be null"},
           {"id:int64", "[[3],[4],[150]]", "row 4: no range holds the key (150)"},
           {"id:int64,n:int64", "[[3,1],[4,null],[5,128]]", "row 4, column 'n', value '128'"},
           {"id:int64,n:double", "[[3,1],[4,1.5]]", "row 3, column 'n', value '1.5'"},
           {"id:int64,n:string", R"([[3,"1"],[4,"x"]])", "row 3, column 'n', value 'x'"},
           {"id:int64,f:double", "[[3,0.5],[4,0.1]]", "row 3, column 'f', value '0.1'"},
           {"id:int64,f:int64", "[[3,16777217]]", "row 2, column 'f'"},
           {"id:int64,day:int32", "[[3,null],[4,7]]", "row 3, column 'day', value '7': the input"},
           {"id:int64,day:timestamp", R"([[3,"2026-01-01 00:00:01"]])", "row 2, column 'day'"},
           {"id:int64,s:struct<a:int32,b:int32>", R"([[3,{"a":1,"b":2}]])", "row 2, column 's'"},
           {"id:int64,dya:date", "[]", "no column 'dya'"},
           {"id:int64,ID:int64", "[[3,3]]", "column 'id' twice"},
           {"n:int8", "[[3]]", "lacks column 'id', which is part of the primary key"}}) {
    EXPECT_TRUE(Fails(table.TryStage({MakeBatch("id:int64", "[[2]]"), MakeBatch(columns, rows)}),
                      Code::kInvalidArgument, message));
  }
  EXPECT_EQ(table.Files("data"), files);
  EXPECT_EQ(table.Files("_tablets/leases"), Rows());
}

TEST(BadInput, ARepeatedPresentOrAbsentKeyIsNamedAndNothingIsCommitted) {
  const WrittenTable table(kHashed, "id:int64,n:int64");
  table.Write(Numbers(0, 3));
  const Rows before = table.Contents();
  EXPECT_TRUE(Fails(table.TryWrite(Numbers(2, 9)), Code::kAlreadyExists, "(2) is already in"));
  EXPECT_TRUE(Fails(table.TryWrite(Numbers(0, 4), "update"), Code::kNotFound, "(3) is not in"));
  EXPECT_TRUE(Fails(table.TryStage({Numbers(5, 3), Numbers(6, 1)}), Code::kAlreadyExists,
                    "rows 2 and 4: the key (6) is in the input twice"));
  EXPECT_TRUE(Fails(table.TryStage({Numbers(5, 500), Numbers(6, 1)}, {{"buffer_size", "4KiB"}}),
                    Code::kAlreadyExists, "(6) is in the input twice"));
  for (const int64_t others : {1, 5}) {
    std::vector<std::string> stages{table.Stage(Numbers(600, 1))};
    for (int64_t i = 0; i < others; ++i) stages.push_back(table.Stage(Numbers(100 + i, 90, 0, 10)));
    EXPECT_TRUE(Fails(table.Commit(stages), Code::kAlreadyExists, "(600) is in the input twice"));
  }
  EXPECT_EQ(table.Contents(), before);
}

TEST(BadInput, AColumnThatCannotBeNullMayOnlyBeOmittedForRowsThatExist) {
  const TabletsTable table(R"({"primary_key": ["id"], "columns": [{"name": "id", "type": "int64"},
      {"name": "v", "type": "string", "nullable": false}]})");
  const auto write = [&](const BatchPtr& batch, WriteMode mode) -> Status {
    STK_ASSIGN(const auto writer, table.editor().NewWriter(table.context(), {mode}));
    STK_TRY(writer->Write(batch));
    return table.editor().Commit(table.context(), {Ok(writer->Stage())}, {}).status();
  };
  table.Write(Pairs(R"([[0,"a"]])"));
  Ok(write(Ids(0, 1), WriteMode::kUpsert));
  EXPECT_TRUE(Fails(write(Ids(0, 2), WriteMode::kUpsert), Code::kInvalidArgument, "(1) is new"));
  EXPECT_TRUE(
      Fails(write(Ids(1, 2), WriteMode::kInsert), Code::kInvalidArgument, "lacks column 'v'"));
  EXPECT_TRUE(
      Fails(write(Pairs("[[0,null]]"), WriteMode::kUpdate), Code::kInvalidArgument, "row 1"));
  EXPECT_EQ(table.Read(), Rows{"0|a"});
}

TEST(BadInput, AKeyMayBeAsLongAsTheLimitAndNoLonger) {
  const WrittenTable table("", "k:string", "k");
  const auto keys = [](size_t size) {
    Rows rows;
    for (int i = 100; i < 400; ++i) {
      rows.push_back("[\"" + std::string(size - 3, 'k') + std::to_string(i) + "\"]");
    }
    return MakeBatch("k:string", "[" + Join(rows, ",") + "]");
  };
  table.Write(keys(16384));
  EXPECT_EQ(Ok(table.TryWrite(keys(16384), "upsert")).rows_updated, 300);
  EXPECT_TRUE(Fails(table.TryWrite(keys(16385)), Code::kLimitExceeded, "row 1: encoded key size"));
}

TEST(BadInput, AWriterThatFailedKeepsFailing) {
  const WrittenTable table;
  const auto writer = Ok(table.editor().NewWriter(table.context(), {}));
  EXPECT_TRUE(Fails(writer->Write(Pairs(R"([[null,"a"]])")), Code::kInvalidArgument, "row 1"));
  EXPECT_TRUE(Fails(writer->Write(Pairs(R"([[1,"a"]])")), Code::kInvalidArgument, "row 1"));
  EXPECT_TRUE(Fails(writer->Stage(), Code::kInvalidArgument, "row 1"));
}

TEST(BadInput, DamagedForeignOrDoubledStagesAreRefused) {
  const WrittenTable table;
  const std::string stage = table.Stage(Pairs(R"([[1,"a"]])"));
  for (size_t i = 0; i < stage.size(); ++i) {
    std::string damaged = stage;
    damaged[i] ^= 1;
    EXPECT_TRUE(Fails(table.Commit({stage, damaged}), Code::kInvalidArgument, "stage 2"));
    EXPECT_TRUE(Fails(table.Commit({stage.substr(0, i)}), Code::kInvalidArgument, "stage 1"));
  }
  EXPECT_TRUE(Fails(table.Commit({stage, stage}), Code::kInvalidArgument, "twice"));
  EXPECT_TRUE(Fails(WrittenTable().Commit({stage}), Code::kStale, "another table"));
  EXPECT_EQ(table.Contents(), Rows());
}

}  // namespace
}  // namespace scantoken::test
