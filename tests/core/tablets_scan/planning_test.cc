#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <nlohmann/json.hpp>
#include <set>

#include "core/base/text.h"
#include "tests/support/fault_file_system.h"
#include "tests/support/naive_filter.h"
#include "tests/support/tablets_table.h"

namespace scantoken::test {
namespace {

const Options kUnpinned{{"snapshot", "latest"}};

std::string Hashed(int buckets, const std::string& columns = R"("id")") {
  return R"("hash": [{"columns": [)" + columns + R"(], "buckets": )" + std::to_string(buckets) +
         "}]";
}

/// Splits at `step`, 2 * `step` and so on, to make `count` ranges.
std::string EvenRanges(int count, int step) {
  Rows splits;
  for (int i = 1; i < count; ++i) splits.push_back("[" + std::to_string(i * step) + "]");
  return R"("range": {"splits": [)" + Join(splits, ",") + "]}";
}

TEST(KuduCorpus, PlansJustTheTabletsNeeded) {
  if (!CorpusPath()) GTEST_SKIP() << "SCANTOKEN_CORPUS is not set";
  for (const Json& item : Json::parse(ReadBytes(*CorpusPath() + "/kudu/pruning.json"))) {
    const TabletsTable table(item["table"].dump());
    EXPECT_EQ(table.Describe()["tablets"].size(), item["total_tablets"].get<size_t>());
    for (const Json& scan : item["cases"]) {
      Options options = kUnpinned;
      for (const char* bound : {"lower_key", "upper_key"}) {
        if (scan.contains(bound)) options.emplace_back(bound, scan[bound].dump());
      }
      EXPECT_EQ(table.Plan(options, scan.value("filter", "")).size(),
                scan["needed_tablets"].get<size_t>())
          << item["name"].dump() << scan.dump();
    }
  }
}

TEST(Pruning, NeverLosesARow) {
  constexpr const char* kColumns = "a:int16,b:string,c:int8,v:double";
  const std::string partitionings[] = {
      Hashed(3, R"("a")") + R"(, "range": {"splits": [[0], [3, "b"]]})",
      Hashed(2, R"("a", "b")") + R"(, "range": {"columns": ["c", "b"], "splits": [[0, "b"], [2]]})",
      Hashed(2, R"("c")") + R"(, "range": {"columns": ["b"], "bounds": [{"upper": ["b"]},
          {"lower": ["b"], "hash": [{"columns": ["a"], "buckets": 5}]}]})"};
  Random random(1);
  for (const std::string& partitioning : partitionings) {
    const TabletsTable table(SpecOf(kColumns, "a,b,c", partitioning));
    Rows all;
    Rows commits[3];
    for (int i = 0; i < 600; ++i) {
      const std::string value = random.OneIn(9) ? "null" : std::to_string(i / 7);
      all.push_back("[" + std::to_string(i / 30 - 8) + ",\"" +
                    Rows{"", "a", "b", "ba", "c"}[i / 6 % 5] + "\"," + std::to_string(i % 6 - 2) +
                    "," + value + "]");
      commits[random.Below(3)].push_back(all.back());
    }
    for (const Rows& rows : commits) table.Write(MakeBatch(kColumns, "[" + Join(rows, ",") + "]"));
    table.SplitTablet(table.Describe()["tablets"].size() - 1);
    const BatchPtr sorted = MakeBatch(kColumns, "[" + Join(all, ",") + "]");
    const auto key_of = [&](int64_t row) { return all[row].substr(0, all[row].rfind(',')) + "]"; };

    for (int round = 0; round < 80; ++round) {
      Options options = random.OneIn(2) ? kUnpinned : Options();
      const int64_t begin = random.OneIn(2) ? 0 : random.Below(600);
      const int64_t end = random.OneIn(2) ? 600 : begin + random.Below(600 - begin);
      if (begin > 0) options.emplace_back("lower_key", key_of(begin));
      if (end < 600) options.emplace_back("upper_key", key_of(end));
      const NaiveFilter filter = NaiveFilter::Make(random, *sorted, round % 4);
      ASSERT_EQ(Sorted(table.Read(options, filter.text())),
                Sorted(RowTexts({filter.Apply(sorted->Slice(begin, end - begin))})))
          << filter.text() << " in rows " << begin << " to " << end;
    }
  }
}

TEST(Pruning, BoundsAndFiltersTightenEachOther) {
  const TabletsTable table(SpecOf("a:int32,b:int32", "a,b", Hashed(16, R"("a", "b")")));
  const Options bounds{kUnpinned[0], {"lower_key", "[5]"}, {"upper_key", "[6]"}};
  EXPECT_EQ(table.Plan(bounds).size(), 16U);
  EXPECT_EQ(table.Plan(kUnpinned, "b = 1").size(), 16U);
  EXPECT_EQ(table.Plan(bounds, "b = 1").size(), 1U);
  EXPECT_EQ(table.Plan(bounds, "a > 5").size(), 0U);
  EXPECT_LE(table.Plan(kUnpinned, "(a = 1 AND b = 2) OR (a = 3 AND b = 4)").size(), 2U);
}

TEST(Pruning, StatisticsPrunePinnedPlansButNeverLatestOnes) {
  const TabletsTable table(SpecOf("id:int64,v:int64", "id", EvenRanges(4, 100)));
  table.Write(IntegerRows({"id", "v"}, 300, [](int64_t row, size_t) { return row; }));
  EXPECT_EQ(table.Plan({}, "v = 150").size(), 1U);
  const Tokens latest = table.Plan(kUnpinned, "v = 150");
  table.Write(MakeBatch("id:int64,v:int64", "[[399, 150]]"));
  EXPECT_EQ(Ok(ReadTokens(latest)), (Rows{"150|150", "399|150"}));

  const auto scan = Ok(PlanScan(table.context(), table.table(), {}, Where("id > 99 AND v = 150")));
  const Json steps = Ok(ExplainScan(*scan))["steps"];
  EXPECT_EQ(steps.front()["before"], 4);
  EXPECT_EQ(steps.front()["after"], 3);
  EXPECT_EQ(steps.back()["after"], 2);
}

TEST(Planning, ATokenCarriesOnlyItsShareOfAList) {
  const TabletsTable table(SpecOf("id:int64", "id", Hashed(4) + "," + EvenRanges(2, 5000)));
  table.Write(Ids(0, 10'000));
  Rows wanted;
  for (int id = 0; id < 10'000; id += 5) wanted.push_back(std::to_string(id));
  const Tokens tokens = table.Plan({}, "id IN (" + Join(wanted, ",") + ")");
  EXPECT_EQ(tokens.size(), 8U);
  for (const Token& token : tokens) {
    EXPECT_EQ(token.part().spec.filter.predicate().values.range_count(),
              Ok(ReadTokens({token})).size());
  }
  EXPECT_EQ(Sorted(Ok(ReadTokens(tokens))), Sorted(wanted));
}

TEST(Planning, AListIsSharedUnderADimensionOfSeveralColumns) {
  const TabletsTable table(SpecOf("a:int32,b:string", "a,b", Hashed(4, R"("a", "b")")));
  size_t values = 0;
  for (const Token& token :
       table.Plan(kUnpinned, "a = 7 AND b IN ('p', 'q', 'r', 's', 't', 'u')")) {
    values += token.part().spec.filter.children()[1].predicate().values.range_count();
  }
  EXPECT_EQ(values, 6U);
}

TEST(Planning, ATokenCarriesOnlyItsShareOfAListOfWholeKeys) {
  const TabletsTable table(
      SpecOf("a:int32,b:int32", "a,b", Hashed(4, R"("a", "b")") + "," + EvenRanges(2, 100)));
  Rows keys;
  for (int i = 0; i < 200; ++i) {
    keys.push_back("(a = " + std::to_string(i) + " AND b = " + std::to_string(-i) + ")");
  }
  size_t alternatives = 0;
  for (const Token& token : table.Plan(kUnpinned, Join(keys, " OR "))) {
    alternatives += token.part().spec.filter.children().size();
  }
  EXPECT_EQ(alternatives, keys.size());
}

TEST(Planning, TokensOfAWideTableAreSmall) {
  std::string columns = "key:int64";
  for (int i = 0; i < 100; ++i) columns += ",column_" + std::to_string(i) + ":int64";
  const TabletsTable table(SpecOf(columns, "key", Hashed(2, R"("key")") + R"(, "replicas": 3,
      "nodes": [{"host": "worker-1.example.com", "location": "/rack1", "uri": "$DIR/1"},
                {"host": "worker-2.example.com", "location": "/rack2", "uri": "$DIR/2"},
                {"host": "worker-3.example.com", "location": "/rack3", "uri": "$DIR/3"}])"));
  EXPECT_LT(table.Plan(kUnpinned)[0].bytes().size(), 2697U);
  EXPECT_LE(table.Plan({kUnpinned[0], {"columns", "key,column_7,column_70"}})[0].bytes().size(),
            768U);
}

TEST(Planning, APointLookupLoadsLittleOfALargeTable) {
  for (const std::string& partitioning :
       {Hashed(10'000), Hashed(4) + "," + EvenRanges(2500, 100)}) {
    const TabletsTable table(SpecOf("id:int64", "id", partitioning));
    const auto fs = std::make_shared<FaultFileSystem>();
    const auto bytes_to_plan = [&](const std::string& filter, size_t tokens) {
      fs->Reset();
      const auto scan = Ok(PlanScan(ContextOver(fs), table.table(), kUnpinned, Where(filter)));
      EXPECT_EQ(scan->part_count(), tokens);
      return fs->bytes_read();
    };
    const int64_t all = bytes_to_plan("", 10'000);
    EXPECT_LT(bytes_to_plan("id = 123456", 1), all / 10);
    EXPECT_LT(bytes_to_plan("id IN (3, 249999)", 2), all / 5);
  }
}

TEST(Planning, TheSameStateGivesTheSameBytesAndTheSameOrder) {
  const TabletsTable table(SpecOf("id:int64", "id", Hashed(3)));
  for (const int64_t start : {0, 1, 2}) {
    table.Write(IntegerRows({"id"}, 100, [&](int64_t row, size_t) { return row * 3 + start; }));
  }
  const Tokens tokens = table.Plan({}, "id <> 7");
  EXPECT_EQ(tokens[1].bytes(), table.Plan({}, "id <> 7")[1].bytes());
  const Rows rows = Ok(ReadTokens(tokens));
  table.Delete("id < 50");
  Ok(table.editor().Compact(table.context(), {}));
  EXPECT_EQ(Ok(ReadTokens(tokens)), rows);
}

TEST(Planning, ALimitAppliesToEachTokenAndStopsSplitting) {
  const TabletsTable table(SpecOf("id:int64", "id", EvenRanges(2, 500)));
  table.Write(Ids(0, 1000));
  const Tokens tokens = table.Plan({{"limit", "2"}, {"split_size", "100"}}, "id > 9");
  EXPECT_EQ(Ok(ReadTokens(tokens)), (Rows{"10", "11", "500", "501"}));
  EXPECT_EQ(tokens[0].part().estimate.rows, 2);
}

TEST(Planning, BadKeyBoundsAreRefusedByName) {
  const TabletsTable table(SpecOf("id:int64", "id"));
  for (const char* bound : {"[1, 2]", "5", "[null]", R"(["x"])", "[1"}) {
    EXPECT_TRUE(Fails(PlanScan(table.context(), table.table(), {{"lower_key", bound}}),
                      Code::kInvalidArgument, "lower_key"));
  }
}

TEST(Reports, ATokenShowsTheBoundsThatItsTabletHas) {
  const TabletsTable table(SpecOf("id:int32", "id", Hashed(2) + "," + EvenRanges(2, 10)));
  const int64_t version = table.Write(MakeBatch("id:int32", "[[11]]"));
  const Json tablets = table.Describe()["tablets"];
  const Tokens tokens = table.Plan(kUnpinned);
  ASSERT_EQ(tokens.size(), 4U);
  std::set<std::string> ids;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Json report = Ok(InspectToken(tokens[i]));
    EXPECT_EQ(report["snapshot"], "latest");
    EXPECT_EQ(report["bounds"]["start_key"], tablets[i]["start_key"]);
    EXPECT_EQ(report["bounds"]["end_key"], tablets[i]["end_key"]);
    EXPECT_EQ(report["estimated_rows"], tablets[i]["rows"]);
    EXPECT_TRUE(report["replicas"].empty());
    ids.insert(tablets[i]["id"].get<std::string>());
  }
  EXPECT_EQ(ids.size(), 4U);
  EXPECT_EQ(tablets[1]["start_key"], "000000008000000a");
  const Json pinned = Ok(InspectToken(table.Plan({{"lower_key", "[11]"}}).at(0)));
  EXPECT_EQ(pinned["snapshot"], version);
  EXPECT_EQ(pinned["bounds"]["lower_key"].dump(), "[11]");
}

}  // namespace
}  // namespace scantoken::test
