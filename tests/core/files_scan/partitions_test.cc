#include "tests/core/files_scan/tables.h"

namespace scantoken::test {
namespace {

/// One row in each folder, with ids from 0.
void WriteFolders(const TempDir& dir, const Rows& folders) {
  int64_t id = 0;
  for (const std::string& folder : folders) {
    WriteFile(dir / (folder + "/f.parquet"), Ids(id, id + 1));
    ++id;
  }
}

TEST(Partitions, ATypeIsInferredOnlyIfEveryValueRoundTrips) {
  const std::vector<std::pair<Rows, std::string>> cases = {
      {{"k=-3", "k=9223372036854775807", "k=__HIVE_DEFAULT_PARTITION__"}, "int64"},
      {{"k=2024-02-29", "k=1999-12-31"}, "date"},
      {{"k=1", "k=01"}, "string"},
      {{"k=+1"}, "string"},
      {{"k=-0"}, "string"},
      {{"k=9223372036854775808"}, "string"},
      {{"k=2023-02-29"}, "string"},
      {{"k=1", "k=2024-02-29"}, "string"},
      {{"k=1", "k="}, "string"},
      {{"k=__HIVE_DEFAULT_PARTITION__"}, "string"},
      {{"k=%ff"}, "binary"}};
  for (const auto& [folders, type] : cases) {
    const TempDir dir;
    WriteFolders(dir, folders);
    EXPECT_EQ(Ok(Query{dir.path()}.Columns()), "id:int64,k:" + type) << folders.back();
  }
}

TEST(Partitions, KeysAndValuesAreDecodedOnce) {
  const TempDir dir;
  WriteFolders(dir,
               {"a%20b=%2541", "a b=50%", "a b=x=y%2Fz", "plain/a b=__HIVE_DEFAULT_PARTITION__"});
  EXPECT_EQ(Sorted(Ok(Query{dir.path()}.Read())), (Rows{"0|%41", "1|50%", "2|x=y/z", "3|null"}));
}

TEST(Partitions, ThePathWinsOverAColumnInTheFile) {
  const TempDir dir;
  WriteFile(dir / "k=1/a.parquet", MakeBatch("k:string,id:int64", R"([["other", 7]])"));
  WriteFile(dir / "k=2/a.parquet", MakeBatch("k:bool,id:int64", "[[true, 8]]"));
  EXPECT_EQ(Ok(Query{dir.path()}.Columns()), "id:int64,k:int64");
  EXPECT_EQ(Ok(Query{dir.path(), "k = 1"}.Read()), Rows{"7|1"});
}

TEST(Partitions, TextComparesWithANumberIfEveryValueIsOne) {
  const TempDir dir;
  WriteFolders(dir, {"month=01", "month=02", "month=10"});
  EXPECT_EQ(Ok(Query{dir.path(), "month < 3"}.Read()), (Rows{"0|01", "1|02"}));
  WriteFile(dir / "month=none/f.parquet", Ids(3, 4));
  EXPECT_TRUE(Fails(Query{dir.path(), "month < 3"}.Read(), Code::kInvalidArgument, "month"));
}

TEST(Partitions, ADeclaredTypeReplacesTheInferredOne) {
  const TempDir dir;
  WriteFolders(dir, {"m=01/p=1.5", "m=12/p=2"});
  Query query{dir.path(), "m = 1 AND p > 1.25"};
  query.table = {{"partition_type", "m=int8"}, {"partition_type", "p=decimal(4,2)"}};
  EXPECT_EQ(Ok(query.Columns()), "id:int64,m:int8,p:decimal(4,2)");
  EXPECT_EQ(Ok(query.Read()), Rows{"0|1|1.50"});
  query.table = {};
  query.schema = MakeSchema("p:double,id:int64");
  EXPECT_EQ(Ok(query.Columns()), "p:double,id:int64,m:string");
}

TEST(Partitions, ABadDeclarationIsRefusedByName) {
  const TempDir dir;
  WriteFolders(dir, {"month=1", "month=300"});
  const std::vector<std::pair<std::string, std::string>> cases = {{"month=int8", "month=300"},
                                                                  {"moth=int32", "'month'"},
                                                                  {"month", "NAME=TYPE"},
                                                                  {"month=list<int8>", "list"},
                                                                  {"month=integr", "integr"}};
  for (const auto& [declaration, text] : cases) {
    const Query query{.path = dir.path(), .table = {{"partition_type", declaration}}};
    EXPECT_TRUE(Fails(query.Plan(), Code::kInvalidArgument, text));
  }
}

TEST(Partitions, AConflictInLayoutNamesBothFiles) {
  for (const Rows& folders : {Rows{"a=1", "b=1"}, Rows{"a=1", "a=2/b=1"}, Rows{"a=1", "other"}}) {
    const TempDir dir;
    WriteFolders(dir, folders);
    for (const std::string& folder : folders) {
      EXPECT_TRUE(Fails(Query{dir.path()}.Plan(), Code::kInvalidArgument, folder + "/f.parquet"));
    }
  }
}

TEST(Partitions, AKeyMayNotRepeatInOnePath) {
  const TempDir dir;
  WriteFolders(dir, {"a=1/a=2"});
  EXPECT_TRUE(Fails(Query{dir.path()}.Plan(), Code::kInvalidArgument, "appears twice"));
}

}  // namespace
}  // namespace scantoken::test
