#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "tests/core/files_scan/tables.h"

namespace scantoken::test {
namespace {

struct Stored {
  std::string type;
  std::string value;
};

void WriteValues(const TempDir& dir, const std::vector<Stored>& values) {
  char name = 'a';
  for (const Stored& stored : values) {
    WriteFile(dir / (std::string(1, name++) + ".parquet"),
              MakeBatch("x:" + stored.type, "[[" + stored.value + "]]"));
  }
}

TEST(SchemaUnion, TypesWidenWithoutLossInEitherOrder) {
  struct Case {
    Stored a, b;
    std::string type, both;
  };
  const std::vector<Case> cases = {
      {{"int8", "-128"}, {"int64", "5000000000"}, "int64", "[[-128], [5000000000]]"},
      {{"uint8", "255"}, {"int8", "-1"}, "int16", "[[255], [-1]]"},
      {{"uint64", "18446744073709551615"},
       {"int8", "-1"},
       "decimal(20,0)",
       R"([["18446744073709551615"], ["-1"]])"},
      {{"int32", "16777217"}, {"float", "0.5"}, "double", "[[16777217], [0.5]]"},
      {{"int16", "7"}, {"float", "0.5"}, "float", "[[7], [0.5]]"},
      {{"decimal(5,3)", R"("1.125")"},
       {"decimal(6,1)", R"("99999.5")"},
       "decimal(8,3)",
       R"([["1.125"], ["99999.500"]])"},
      {{"decimal(38,0)", R"("-5")"},
       {"decimal(3,2)", R"("0.25")"},
       "decimal(40,2)",
       R"([["-5.00"], ["0.25"]])"},
      {{"int32", "7"}, {"decimal(3,2)", R"("0.25")"}, "decimal(12,2)", R"([["7.00"], ["0.25"]])"},
      {{"timestamp(ms)", "1"}, {"timestamp(ns)", "1"}, "timestamp(ns)", "[[1000000], [1]]"},
      {{"null", "null"}, {"list<string>", R"(["a"])"}, "list<string>", R"([[null], [["a"]]])"},
      {{"list<int8>", "[1]"}, {"list<int32>", "[70000]"}, "list<int32>", "[[[1]], [[70000]]]"},
      {{"map<int8,float>", "[[1, 0.5]]"},
       {"map<int16,double>", "[[300, 2]]"},
       "map<int16,double>",
       "[[[[1, 0.5]]], [[[300, 2]]]]"}};
  for (const Case& c : cases) {
    for (const auto& values : {std::vector{c.a, c.b}, std::vector{c.b, c.a}}) {
      const TempDir dir;
      WriteValues(dir, values);
      EXPECT_EQ(Ok(Query{dir.path()}.Columns()), "x:" + c.type);
      EXPECT_EQ(Sorted(Ok(Query{dir.path()}.Read())),
                Sorted(RowTexts({MakeBatch("x:" + c.type, c.both)})));
    }
  }
}

TEST(SchemaUnion, IntegersThatEachFitADoubleUniteWithIt) {
  const TempDir dir;
  WriteValues(dir, {{"int8", "-1"}, {"uint32", "1"}, {"double", "0.5"}});
  EXPECT_EQ(Ok(Query{dir.path()}.Columns()), "x:double");
}

TEST(SchemaUnion, AClashNamesTheColumnAndBothFiles) {
  const std::vector<std::vector<std::string>> cases = {
      {"int64", "int8", "double"},
      {"string", "null", "binary"},
      {"timestamp", "timestamp(ms)", "timestamp_ntz"},
      {"date", "null", "timestamp"},
      {"decimal(5,2)", "int8", "float"},
      {"list<int8>", "null", "int8"},
      {"int8", "null", "struct<y:int8>"},
      {"struct<y:list<int8>>", "struct<z:bool>", "struct<y:list<string>>"}};
  for (const auto& types : cases) {
    const TempDir dir;
    WriteValues(dir, {{types[0], "null"}, {types[1], "null"}, {types[2], "null"}});
    for (const char* text : {"column x", "a.parquet", "c.parquet"}) {
      EXPECT_TRUE(Fails(Query{dir.path()}.Plan(), Code::kInvalidArgument, text)) << types[0];
    }
  }
}

TEST(SchemaUnion, StructFieldsAreMatchedByName) {
  const TempDir dir;
  WriteValues(
      dir, {{"struct<a:int8,b:string>", R"([1, "x"])"}, {"struct<c:bool,a:int32>", "[true, 2]"}});
  EXPECT_EQ(Ok(Query{dir.path()}.Columns()), "x:struct<a:int32,b:string,c:bool>");
  EXPECT_EQ(Ok(Query{dir.path(), "x.b IS NULL AND x.a > 0"}.Read()),
            RowTexts({MakeBatch("x:struct<a:int32,b:string,c:bool>", "[[[2, null, true]]]")}));
}

TEST(SchemaUnion, AColumnIsRequiredOnlyIfEveryFileRequiresIt) {
  const TempDir dir;
  const auto required = [](const char* name) { return arrow::field(name, arrow::int64(), false); };
  const ArrayPtr one = MakeArray("int64", "[1]");
  WriteFile(dir / "a",
            arrow::RecordBatch::Make(arrow::schema({required("p"), required("q")}), 1, {one, one}));
  WriteFile(dir / "b", arrow::RecordBatch::Make(arrow::schema({required("p")}), 1, {one}));
  const Query query{dir.path()};
  const SchemaPtr schema = Ok(Ok(query.Open())->Schema(query.context));
  EXPECT_FALSE(schema->field(0)->nullable());
  EXPECT_TRUE(schema->field(1)->nullable());
}

TEST(SchemaUnion, TwoColumnsOfOneNameAreRefused) {
  const TempDir dir;
  for (const char* name : {"a.parquet", "a.orc"}) {
    WriteFile(dir / name, Ok(Ids(0, 1)->AddColumn(1, "id", MakeArray("int8", "[2]"))));
    EXPECT_TRUE(Fails(Query{dir / name}.Plan(), Code::kUnsupported, "two columns"));
  }
}

class GivenSchema : public testing::Test {
 protected:
  GivenSchema() {
    WriteFile(dir_ / "k=1/a.parquet", MakeBatch("id:int64,x:int32", "[[1, 10]]"));
    WriteFile(dir_ / "k=2/b.parquet", MakeBatch("id:int32,y:int32", "[[2, 20]]"));
    WriteFile(dir_ / "k=3/c.parquet", MakeBatch("id:int64,x:int64", "[[3, 30]]"));
  }

  TempDir dir_;
  std::shared_ptr<FaultFileSystem> fs_ = std::make_shared<FaultFileSystem>();
  Query query_{.path = dir_.path(), .table = {{"format", "parquet"}}, .context = ContextOver(fs_)};
};

TEST_F(GivenSchema, OnlyTheFootersOfMatchingPartitionsAreRead) {
  query_.schema = MakeSchema("y:int64,id:int64");
  query_.filter = "k = 2";
  const Tokens tokens = Ok(query_.Plan());
  EXPECT_EQ(fs_->count(Op::kOpen), 1);
  EXPECT_EQ(Ok(ReadTokens(tokens)), Rows{"20|2|2"});
}

TEST_F(GivenSchema, TheFirstFilesCostsOneMoreFooter) {
  query_.table.emplace_back("schema", "first");
  query_.filter = "k = 2";
  const Tokens tokens = Ok(query_.Plan());
  EXPECT_EQ(fs_->count(Op::kOpen), 2);
  EXPECT_EQ(Ok(ReadTokens(tokens)), Rows{"2|null|2"});
}

TEST_F(GivenSchema, AWiderColumnInAFileIsRefusedOnlyIfItIsRead) {
  query_.table.emplace_back("schema", "first");
  EXPECT_TRUE(Fails(query_.Plan(), Code::kInvalidArgument, "c.parquet"));
  query_.scan = {{"columns", "id"}};
  EXPECT_EQ(Ok(query_.Read()), IdRows(1, 4));
}

TEST_F(GivenSchema, ATableHandleReadsEachFooterOnce) {
  const auto table = Ok(query_.Open());
  Ok(table->Schema(query_.context));
  Ok(PlanScan(query_.context, *table, {}));
  Ok(PlanScan(query_.context, *table, {}, Where("id = 2")));
  EXPECT_EQ(fs_->count(Op::kOpen), 3);
}

TEST(FarTimes, AFilterOnATimeThatOverflowsFailsInsteadOfLosingRows) {
  for (const std::string extension : {".parquet", ".orc"}) {
    const TempDir dir;
    const auto write = [&](const std::string& name, const std::string& type, const char* time) {
      WriteFile(dir / (name + extension),
                MakeBatch("id:int64,t:" + type, std::string("[[1, ") + time + "]]"));
    };
    write("k=1/far", "timestamp", R"("9999-12-31")");
    write("k=2/coarse", "timestamp", R"("2020-01-01")");
    write("k=2/fine", "timestamp(ns)", "1");
    const auto ids = [&](const std::string& filter) {
      return Query{dir.path(), filter, {{"columns", "id"}}};
    };
    const Token whole = Ok(ids("").Plan()).at(0);
    for (const char* filter : {"t = '9999-12-31'", "t > '3000-01-01'", "t < '3000-01-01'",
                               "k = 2 OR t IN ('9999-12-31')"}) {
      const Code code = extension == ".orc" ? Code::kUnsupported : Code::kInvalidArgument;
      EXPECT_TRUE(Fails(ids(filter).Read(), code, "far" + extension)) << filter;
      EXPECT_TRUE(Fails(NarrowToken(NewContext(), whole, Where(filter)), code, "far" + extension));
    }
    EXPECT_EQ(Ok(ids("k = 2 AND t BETWEEN '0001-01-01' AND '9999-12-31'").Read()).size(), 2);
    EXPECT_EQ(Ok(ids("k = 2 AND t = '9999-12-31'").Read()).size(), 0);
  }
}

TEST(Uuids, AreFoundByTheirUsualText) {
  const TempDir dir;
  WriteFile(dir / "a", MakeBatch("id:int64,u:binary(16)",
                                 R"([[0, "0123456789:;<=>?"], [1, "0123456789abcdef"]])"));
  const Query query{dir.path(), "u = '30313233-3435-3637-3839-3a3B3c3d3e3f'", {{"columns", "id"}}};
  EXPECT_EQ(Ok(query.Read()), IdRows(0, 1));
}

}  // namespace
}  // namespace scantoken::test
