#include <unistd.h>

#include "tests/core/files_scan/tables.h"

namespace scantoken::test {
namespace {

void Link(const std::string& target, const std::string& path) {
  ASSERT_EQ(symlink(target.c_str(), path.c_str()), 0);
}

TEST(Listing, SkipsMarkersStagingFoldersAndEmptyFiles) {
  const TempDir dir;
  WriteFile(dir / "_k=1/no_extension", Ids(0, 2));
  for (const char* name : {"_SUCCESS", "_k=1/.a=b.crc", "_k=1/b._COPYING_", "_temporary/0/c"}) {
    WriteBytes(dir / name, "not data");
  }
  WriteBytes(dir / "_k=1/empty.parquet", "");
  EXPECT_EQ(Ok(Query{dir.path()}.Read()), (Rows{"0|1", "1|1"}));
}

TEST(Listing, ARootMayHaveAHiddenName) {
  const TempDir dir;
  WriteFile(dir / "_t/_a.parquet", Ids(0, 2));
  WriteFile(dir / "_t/b.parquet", Ids(2, 3));
  EXPECT_EQ(Ok(Query{dir / "_t"}.Read()), IdRows(2, 3));
  EXPECT_EQ(Ok(Query{dir / "_t/_a.parquet"}.Read()), IdRows(0, 2));
}

TEST(Listing, LinksNeitherLoopNorRepeatAFolder) {
  const TempDir dir;
  WriteFile(dir / "t/real/a.parquet", Ids(0, 2));
  WriteFile(dir / "elsewhere/b.parquet", Ids(2, 4));
  Link(dir / "t", dir / "t/real/up");
  Link("real", dir / "t/latest");
  Link(dir / "elsewhere", dir / "t/with");
  EXPECT_EQ(Ok(Query{dir / "t"}.Read()), IdRows(0, 4));
}

TEST(Listing, OneFolderUnderTwoPartitionValuesIsTwoPartitions) {
  const TempDir dir;
  WriteFile(dir / "k=1/a.parquet", Ids(0, 1));
  Link("k=1", dir / "k=2");
  EXPECT_EQ(Ok(Query{dir.path()}.Read()), (Rows{"0|1", "0|2"}));
}

TEST(Listing, AListOfPathsCountsNoFileTwice) {
  const TempDir dir;
  WriteFile(dir / "t/k=1/a.parquet", Ids(0, 1));
  WriteFile(dir / "t/k=2/b.parquet", Ids(1, 2));
  WriteFile(dir / "u/k=3/c.parquet", Ids(2, 3));
  Link("u", dir / "v");
  Query query{dir / "t/k=2/b.parquet"};
  for (const char* path : {"t/k=1", "t", "t/./", "u", "v", "v/k=3/c.parquet"}) {
    query.table.emplace_back("path", dir / path);
  }
  EXPECT_EQ(Ok(query.Read()), (Rows{"0|1", "1|2", "2|3"}));
}

TEST(Listing, AListOfFilesIsReadInTheOrderGiven) {
  const TempDir dir;
  WriteFile(dir / "c.parquet", Ids(0, 1));
  WriteFile(dir / "b/x.parquet", Ids(1, 2));
  WriteFile(dir / "a.parquet", Ids(2, 3));
  const Options more = {{"path", dir / "b/x.parquet"}, {"path", dir / "a.parquet"}};
  EXPECT_EQ(Ok(Query{.path = dir / "c.parquet", .table = more}.Read()), IdRows(0, 3));
}

TEST(Listing, FilesOfNoKnownFormatAreNotCalledDamaged) {
  const TempDir dir;
  WriteBytes(dir / "a.csv", "id,name\n1,one\n2,two\n");
  for (const std::string& path : {dir / "a.csv", dir.path()}) {
    EXPECT_TRUE(Fails(Query{path}.Read(), Code::kUnsupported, "a.csv is not in the format"));
  }
}

TEST(Listing, AnUnreadableFileIsAnErrorThatNamesIt) {
  const TempDir dir;
  WriteFile(dir / "b.parquet", Ids(0, 2));
  WriteBytes(dir / "a.txt", "not a data file at all");
  EXPECT_TRUE(Fails(Query{dir.path()}.Read(), Code::kCorrupt, "a.txt"));
  ASSERT_EQ(unlink((dir / "a.txt").c_str()), 0);
  Link("nowhere", dir / "dangling.parquet");
  EXPECT_TRUE(Fails(Query{dir.path()}.Read(), Code::kNotFound, "dangling.parquet"));
}

TEST(Listing, ATableWithALogIsRefusedFromAboveAndBelow) {
  const std::vector<std::pair<std::string, std::string>> logs = {
      {"_delta_log/0.json", "Delta"},
      {".hoodie/hoodie.properties", "Hudi"},
      {"metadata/v1.metadata.json", "Iceberg"},
      {"_tablets/any", "tablets"}};
  for (const auto& [log, kind] : logs) {
    const TempDir dir;
    WriteFile(dir / "t/data/k=1/a.parquet", Ids(0, 2));
    WriteBytes(dir / ("t/" + log), "{}");
    for (const char* path : {".", "t", "t/data/k=1", "t/data/k=1/a.parquet"}) {
      const Query query{.path = dir / path, .table = {{"format", "parquet"}}};
      EXPECT_TRUE(Fails(query.Open(), Code::kUnsupported, kind + " table")) << path;
    }
  }
}

TEST(Listing, AFolderMerelyNamedMetadataIsData) {
  const TempDir dir;
  WriteFile(dir / "metadata/a.parquet", Ids(0, 2));
  EXPECT_EQ(Ok(Query{dir.path()}.Read()), IdRows(0, 2));
  EXPECT_EQ(Ok(Query{dir / "metadata"}.Read()), IdRows(0, 2));
}

TEST(Listing, AllowedRootsNeedNotShowTheFoldersAbove) {
  const TempDir dir;
  WriteFile(dir / "t/a.parquet", Ids(0, 2));
  const Query query{.path = dir / "t", .context = NewContext({{"allow_root", dir / "t"}})};
  EXPECT_EQ(Ok(query.Read()), IdRows(0, 2));
}

TEST(Listing, ATableWithoutDataNeedsASchema) {
  const TempDir dir;
  WriteBytes(dir / "_SUCCESS", "x");
  EXPECT_TRUE(Fails(Query{dir.path()}.Open(), Code::kNotFound, "give a schema"));
  EXPECT_TRUE(Fails(Query{dir / "absent"}.Open(), Code::kNotFound, "absent"));
  const Query query{.path = dir.path(), .schema = MakeSchema("id:int64")};
  EXPECT_EQ(Ok(query.Columns()), "id:int64");
  EXPECT_TRUE(Ok(query.Plan()).empty());
}

}  // namespace
}  // namespace scantoken::test
