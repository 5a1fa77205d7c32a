#include <unistd.h>

#include <thread>

#include "tests/core/files_scan/tables.h"

namespace scantoken::test {
namespace {

class FileStream : public testing::Test {
 protected:
  using StreamPtr = std::shared_ptr<Stream>;

  Result<StreamPtr> Start(Options options = {}) {
    options.insert(options.begin(), {"state_dir", dir_ / "state"});
    STK_ASSIGN(const auto table, query_.Open());
    STK_ASSIGN(const StreamConfig config, StreamConfig::Parse(options, Where(query_.filter)));
    return table->NewStream(context_, config);
  }

  std::string Path(const std::string& name) { return dir_ / ("t/" + name); }
  void Add(const std::string& name, int64_t begin, int64_t end) {
    WriteFile(Path(name), Ids(begin, end));
  }

  std::string Initial(const StreamPtr& stream) { return Ok(stream->InitialOffset(context_)); }
  Result<std::string> Next(const StreamPtr& stream, const std::string& start,
                           const StepLimits& limits = {}) {
    return stream->NextOffset(context_, start, limits);
  }
  Result<Rows> Read(const StreamPtr& stream, const std::string& start, const std::string& end) {
    STK_ASSIGN(const auto scan, stream->Plan(context_, start, end));
    return ReadTokens(Ok(TokensOf(*scan)));
  }
  /// The rows of one step from `offset_`, which moves on.
  Result<Rows> Step(const StreamPtr& stream, const StepLimits& limits = {}) {
    if (offset_.empty()) offset_ = Initial(stream);
    STK_ASSIGN(const std::string end, Next(stream, offset_, limits));
    STK_ASSIGN(Rows rows, Read(stream, offset_, end));
    STK_TRY(stream->Commit(context_, offset_ = end));
    return rows;
  }

  TempDir dir_;
  std::shared_ptr<FaultFileSystem> fs_ = std::make_shared<FaultFileSystem>();
  Context context_ = ContextOver(fs_);
  Query query_{dir_ / "t"};
  std::string offset_;
};

TEST_F(FileStream, YieldsEachFileOnceWhateverItsTime) {
  Add("m", 0, 2);
  const StreamPtr stream = Ok(Start());
  EXPECT_EQ(Ok(Step(stream)), IdRows(0, 2));
  Add("a", 2, 4);
  SetModifiedTime(Path("a"), 1);
  SetModifiedTime(Path("m"), 4'000'000'000);
  EXPECT_EQ(Ok(Step(stream)), IdRows(2, 4));
  EXPECT_EQ(Ok(Next(Ok(Start()), offset_)), offset_);
  EXPECT_EQ(Ok(Read(Ok(Start()), Initial(stream), offset_)), IdRows(0, 4));
}

TEST_F(FileStream, AHalfWrittenFileWaitsUntilItIsWhole) {
  for (const std::string extension : {".parquet", ".orc"}) {
    query_.path = Path("of" + extension);
    offset_.clear();
    Add("of" + extension + "/a" + extension, 0, 2);
    const std::string path = query_.path + "/b" + extension;
    WriteFile(path, Ids(2, 5));
    const std::string whole = ReadBytes(path);
    WriteBytes(path, whole.substr(0, 10));
    const StreamPtr stream = Ok(Start({{"state_dir", dir_ / extension}}));
    EXPECT_EQ(Ok(Step(stream)), IdRows(0, 2));
    for (size_t size = 0; size < whole.size(); size += 23) {
      WriteBytes(path, whole.substr(0, size));
      ASSERT_EQ(Ok(Step(stream)), Rows()) << size;
    }
    WriteBytes(path, whole);
    EXPECT_EQ(Ok(Step(stream)), IdRows(2, 5));
  }
}

TEST_F(FileStream, AFileThatStaysDamagedIsReportedAcrossRestarts) {
  Add("a", 0, 2);
  WriteBytes(Path("damaged"), "PAR1 and no more");
  EXPECT_EQ(Ok(Step(Ok(Start()))), IdRows(0, 2));
  std::this_thread::sleep_for(std::chrono::milliseconds(250));
  Add("b", 2, 4);
  query_.table = {{"settle_time", "200ms"}};
  const StreamPtr stream = Ok(Start());
  EXPECT_TRUE(Fails(Step(stream), Code::kCorrupt, "t/damaged"));
  Add("damaged", 4, 6);
  EXPECT_EQ(Ok(Step(stream)), IdRows(2, 6));
}

TEST_F(FileStream, AnIdlePollReadsNoFileAndNoOldEntry) {
  Add("first", 0, 1);
  WriteBytes(Path("half"), "PAR1");
  const StreamPtr stream = Ok(Start());
  for (int i = 1; i < 10; ++i) {
    Add(std::to_string(i), i, i + 1);
    Ok(Step(stream));
  }
  fs_->Reset();
  EXPECT_EQ(Ok(Next(stream, offset_)), offset_);
  EXPECT_EQ(fs_->count(Op::kOpen), 1);  // Of the entry that another consumer might have added.
  EXPECT_EQ(fs_->count(Op::kRead) + fs_->changes(), 0);
  EXPECT_EQ(fs_->count(Op::kList), 1);
}

TEST_F(FileStream, LimitsCapAStepButItAlwaysAdvances) {
  for (int64_t i = 0; i < 8; ++i) Add(std::to_string(i), i * 10, i * 10 + 10);
  const StreamPtr stream = Ok(Start());
  const auto file_bytes = static_cast<int64_t>(ReadBytes(Path("5")).size());
  EXPECT_EQ(Ok(Step(stream, {.files = 2})), IdRows(0, 20));
  EXPECT_EQ(Ok(Step(stream, {.rows = 29})), IdRows(20, 40));
  EXPECT_EQ(Ok(Step(stream, {.rows = 1})), IdRows(40, 50));
  EXPECT_EQ(Ok(Step(stream, {.bytes = file_bytes * 5 / 2})), IdRows(50, 70));
}

TEST_F(FileStream, AStepNeverPassesItsCeiling) {
  Add("a", 0, 1);
  Add("b", 1, 2);
  const StreamPtr stream = Ok(Start());
  const std::string ceiling = Ok(Next(stream, Initial(stream)));
  Add("c", 2, 3);
  Ok(Next(stream, ceiling));
  EXPECT_EQ(Ok(Step(stream, {.files = 1, .ceiling = ceiling})), IdRows(0, 1));
  EXPECT_EQ(Ok(Step(stream, {.ceiling = ceiling})), IdRows(1, 2));
  EXPECT_EQ(Ok(Step(stream, {.ceiling = ceiling})), Rows());
}

TEST_F(FileStream, LatestSkipsTheFilesThatAreWholeNow) {
  Add("a", 0, 2);
  WriteBytes(Path("b"), "PAR1");
  const StreamPtr stream = Ok(Start({{"start", "latest"}}));
  EXPECT_EQ(Ok(Step(stream)), Rows());
  Add("b", 2, 4);
  EXPECT_EQ(Ok(Step(stream)), IdRows(2, 4));
}

TEST_F(FileStream, TheLoserOfARaceAdoptsTheWinnersEntry) {
  Add("a", 0, 2);
  const StreamPtr loser = Ok(Start());
  const StreamPtr winner = Ok(Start());
  const std::string start = Initial(loser);
  Add("b", 2, 4);
  std::string won;
  fs_->Before(Op::kLink, "_log", [&] {
    Add("c", 4, 6);
    won = Ok(Next(winner, start));
  });
  const std::string lost = Ok(Next(loser, start));
  EXPECT_EQ(lost, won);
  EXPECT_EQ(Ok(Read(loser, start, lost)), IdRows(0, 6));
}

TEST_F(FileStream, ConsumersWithOtherLimitsAgreeWhileFilesArrive) {
  constexpr int64_t kFiles = 30;
  Add("first", 0, 1);
  const auto consume = [&](int64_t files, Rows* rows) {
    const StreamPtr stream = Ok(Start());
    for (std::string start = Initial(stream); rows->size() < kFiles;) {
      const std::string end = Ok(Next(stream, start, {.files = files}));
      Append(rows, Ok(Read(stream, std::exchange(start, end), end)));
    }
  };
  Rows one;
  Rows other;
  std::thread first(consume, 1, &one);
  std::thread second(consume, 4, &other);
  for (int64_t i = 1; i < kFiles; ++i) {
    Add(".arriving", i, i + 1);
    EXPECT_EQ(rename(Path(".arriving").c_str(), Path(std::to_string(100 - i)).c_str()), 0);
  }
  first.join();
  second.join();
  EXPECT_EQ(one, other);
  EXPECT_EQ(Sorted(one), Sorted(IdRows(0, kFiles)));
}

TEST_F(FileStream, KeepsItsSchemaAcrossRestarts) {
  WriteFile(Path("a"), MakeBatch("id:int64,x:int32", "[[1, 10]]"));
  EXPECT_EQ(Ok(Step(Ok(Start()))), Rows{"1|10"});
  WriteFile(Path("b"), MakeBatch("extra:bool,id:int8", "[[true, 2]]"));
  EXPECT_EQ(Ok(Step(Ok(Start()))), Rows{"2|null"});
}

TEST_F(FileStream, WhatItCannotServeIsStaleUntilItIsRemoved) {
  WriteFile(Path("k=1/a"), MakeBatch("id:int32", "[[1]]"));
  Ok(Step(Ok(Start())));
  const std::vector<Rows> cases = {{"k=2/wide", "id:int64", "k=2/wide"},
                                   {"k=two/a", "id:int32", "k=two"},
                                   {"k=2/j=1/a", "id:int32", "(k, j)"},
                                   {"bare", "id:int32", "no partition keys"}};
  for (const Rows& misfit : cases) {
    WriteFile(Path(misfit[0]), MakeBatch(misfit[1], "[[2]]"));
    EXPECT_TRUE(Fails(Step(Ok(Start())), Code::kStale, misfit[2]));
    ASSERT_EQ(unlink(Path(misfit[0]).c_str()), 0);
  }
  WriteFile(Path("k=2/b"), MakeBatch("id:int32", "[[3]]"));
  EXPECT_EQ(Ok(Step(Ok(Start()))), Rows{"3|2"});
}

TEST_F(FileStream, ANumericFilterOnTextSeesNewFolders) {
  Add("m=01/a", 0, 1);
  query_.filter = "m > 1";
  const StreamPtr stream = Ok(Start());
  EXPECT_EQ(Ok(Step(stream)), Rows());
  Add("m=02/a", 1, 2);
  EXPECT_EQ(Ok(Step(stream)), Rows{"1|02"});
  Add("m=none/a", 2, 3);
  EXPECT_TRUE(Fails(Step(stream), Code::kStale, "m=none"));
}

TEST_F(FileStream, MayStartOnAnEmptyFolderGivenASchema) {
  WriteBytes(Path("_marker"), "");
  query_.schema = MakeSchema("id:int64,k:int32");
  const StreamPtr stream = Ok(Start());
  EXPECT_EQ(Ok(Step(stream)), Rows());
  Add("k=07/other=x/a", 0, 1);
  WriteFile(Path("plain"), MakeBatch("id:int64,k:int8", "[[1, 8]]"));
  EXPECT_EQ(Sorted(Ok(Step(stream))), (Rows{"0|7", "1|8"}));
}

TEST_F(FileStream, ItsStateMayLieInsideTheTable) {
  Add("a", 0, 2);
  const StreamPtr stream = Ok(Start({{"state_dir", Path("state")}}));
  EXPECT_EQ(Ok(Step(stream)), IdRows(0, 2));
  EXPECT_EQ(Ok(query_.Read()), IdRows(0, 2));
  Add("state/the_consumers_own", 2, 4);
  EXPECT_EQ(Ok(Step(stream)), Rows());
}

TEST_F(FileStream, ALoggedFileThatChangedIsStale) {
  Add("a", 0, 2);
  const StreamPtr stream = Ok(Start());
  Ok(Step(stream));
  Add("a", 5, 7);
  EXPECT_TRUE(Fails(Read(stream, Initial(stream), offset_), Code::kStale, "t/a"));
}

TEST_F(FileStream, BadOffsetsAreInvalidArguments) {
  Add("a", 0, 2);
  const StreamPtr stream = Ok(Start());
  Ok(Step(stream));
  EXPECT_TRUE(Fails(Read(stream, offset_, Initial(stream)), Code::kInvalidArgument, "reversed"));
  EXPECT_TRUE(Fails(Next(stream, "{}"), Code::kInvalidArgument, "damaged"));
  EXPECT_TRUE(Fails(stream->Commit(context_, offset_.substr(1)), Code::kInvalidArgument));

  Add("0", 2, 4);
  const StreamPtr other_log = Ok(Start({{"state_dir", dir_ / "other"}}));
  Ok(Next(other_log, Initial(other_log)));
  EXPECT_TRUE(Fails(Next(other_log, offset_), Code::kInvalidArgument, "does not come from"));

  query_.path = Path("a");
  EXPECT_TRUE(Fails(Start(), Code::kInvalidArgument, "belongs to another table"));
  const StreamPtr other_table = Ok(Start({{"state_dir", dir_ / "third"}}));
  EXPECT_TRUE(Fails(Next(other_table, offset_), Code::kInvalidArgument, "another table"));
}

TEST_F(FileStream, ADamagedOrMissingEntryIsCorrupt) {
  for (int i = 0; i < 3; ++i) {
    Add(std::to_string(i), i, i + 1);
    Ok(Step(Ok(Start())));
  }
  const std::string entry = dir_ / "state/_log/000000000000000001";
  std::string bytes = ReadBytes(entry);
  bytes[bytes.size() / 2] ^= 1;
  WriteBytes(entry, bytes);
  EXPECT_TRUE(Fails(Start(), Code::kCorrupt, entry));
  ASSERT_EQ(unlink(entry.c_str()), 0);
  EXPECT_TRUE(Fails(Start(), Code::kCorrupt, entry));
}

TEST_F(FileStream, RefusesOptionsThatFilesCannotHonour) {
  Add("a", 0, 1);
  EXPECT_TRUE(Fails(Start({{"start", "3"}}), Code::kUnsupported, "latest"));
  EXPECT_TRUE(Fails(Start({{"lower_key", "[1]"}}), Code::kUnsupported));
  EXPECT_TRUE(
      Fails(Ok(query_.Open())->NewStream(context_, {}), Code::kInvalidArgument, "state_dir"));
}

}  // namespace
}  // namespace scantoken::test
