#include <algorithm>
#include <set>

#include "core/io/durable.h"
#include "core/tablets/store/draft.h"
#include "core/tablets/store/layout.h"
#include "core/tablets/store/records.h"
#include "core/tablets/write/stage.h"
#include "tests/core/tablets_write/writing.h"
#include "tests/support/random_data.h"

namespace scantoken::test {
namespace {

using tablets::Layout;

TEST(Tree, EveryVersionEqualsAMapAfterRandomEdits) {
  const WrittenTable table;
  tablets::BlobReader blobs(table.uri());
  Random random(5);
  std::map<std::string, std::string> model;
  std::vector<std::pair<tablets::Blob, std::map<std::string, std::string>>> versions(1);
  const auto random_key = [&] {
    const int64_t number = random.Below(2000);
    return std::to_string(number) + std::string(number % 97 == 0 ? 9000 : 200, 'k');
  };
  for (int round = 0; round < 30; ++round) {
    tablets::TreeEdits edits;
    for (int64_t left = random.Below(random.OneIn(3) ? 1500 : 5); left > 0; --left) {
      edits[random_key()] =
          random.OneIn(3) ? std::nullopt : std::optional(std::string(random.Below(300), 'v'));
    }
    if (round % 10 == 9) {
      for (const auto& [key, value] : model) edits[key].reset();
    }
    for (const auto& [key, value] : edits) {
      model.erase(key);
      if (value) model[key] = *value;
    }
    tablets::SegmentWriter segment("s" + std::to_string(round));
    const tablets::Tree tree(table.context(), blobs, versions.back().first);
    const tablets::Blob top = Ok(tree.Edit(edits, segment));
    versions.emplace_back(top, model);
    WriteBytes(Layout{table.uri()}.segments().Child(segment.name()).path(), segment.bytes());
  }
  for (const auto& [top, expected] : versions) {
    for (const tablets::KeyRange& keys : {tablets::KeyRange{}, {random_key(), "8"}}) {
      if (keys.is_empty()) continue;
      std::vector<std::pair<const std::string, std::string>> found;
      Ok(tablets::Tree(table.context(), blobs, top).Scan(keys, [&](const auto& entry, const auto&) {
        found.emplace_back(entry.key, entry.value);
        return Status::OK();
      }));
      auto first = expected.upper_bound(keys.lower);
      if (first != expected.begin()) --first;
      const auto end = keys.upper.empty() ? expected.end() : expected.lower_bound(keys.upper);
      EXPECT_TRUE(std::equal(found.begin(), found.end(), first, end));
    }
  }
}

TEST(RowSet, AgreesWithAListOfFlagsAtEveryDensity) {
  constexpr int64_t kRows = 140'000;
  Random random(9);
  for (const int64_t in_thousand : {0, 1, 400, 999, 1000}) {
    std::vector<uint32_t> members;
    for (uint32_t row = 0; row < kRows; ++row) {
      if (random.Below(1000) < in_thousand) members.push_back(row);
    }
    const auto set = Ok(tablets::RowSet::Parse(tablets::RowSet::Of(members).Serialize(), kRows));
    for (const RowRange range : {RowRange{0, kRows}, {65'535, 65'537}, {70'001, 131'072}, {5, 5}}) {
      const auto at = [&](int64_t row) {
        return std::lower_bound(members.begin(), members.end(), row);
      };
      const std::vector<int64_t> inside(at(range.begin), at(range.end));
      std::vector<int64_t> rows;
      set.AppendIn(range, &rows);
      EXPECT_TRUE(rows == inside);
      EXPECT_EQ(set.CountIn(range), std::ssize(inside));
      EXPECT_EQ(set.Complement(kRows).CountIn(range), range.size() - std::ssize(inside));
      int64_t outside = 0;
      for (const RowRange gap : set.Gaps(range))
        outside += at(gap.begin) == at(gap.end) ? gap.size() : -1;
      EXPECT_EQ(outside, range.size() - std::ssize(inside));
    }
  }
  const std::string beyond = tablets::RowSet::Of(std::vector<uint32_t>{7}).Serialize();
  EXPECT_TRUE(Fails(tablets::RowSet::Parse(beyond, 7), Code::kCorrupt));
}

TEST(Damage, ToAnyStoredByteIsCorruptOrHarmless) {
  const WrittenTable table("", "id:int64,n:int64");
  table.Write(Numbers(0, 200));
  table.Write(Numbers(0, 60, 1, 3), "upsert");
  table.Expire();
  const Query query{.path = table.path(), .filter = "id > 3"};
  const Rows rows = Ok(query.Read());
  Rows files{table.path() + "/_tablets/head", table.path() + "/_tablets/oldest"};
  for (const char* folder : {"_tablets/roots", "_tablets/segments", "data"}) {
    Append(&files, table.Files(folder));
  }
  for (const std::string& file : files) {
    const std::string good = ReadBytes(file);
    int refused = 0;
    const auto check = [&] {
      const Result<Rows> read = query.Read();
      EXPECT_TRUE(read.ok() ? *read == rows : Fails(read, Code::kCorrupt)) << file << read.status();
      refused += read.ok() ? 0 : 1;
      WriteBytes(file, good);
    };
    for (size_t offset = 0; offset < good.size(); offset += (good.size() / 40) + 1) {
      FlipByte(file, offset);
      check();
    }
    WriteBytes(file, good.substr(0, good.size() / 2));
    check();
    std::remove(file.c_str());
    check();
    EXPECT_EQ(refused == 0, file.ends_with("/head")) << file;
  }
}

TEST(Head, IsFoundFromAStaleHintWithoutListingAndPastALostRoot) {
  const WrittenTable table;
  const Layout layout{table.uri()};
  for (int64_t id = 0; id < 20; ++id) table.Write(Ids(id, id + 1));
  for (int64_t hint = 1; hint <= 21; ++hint) {
    tablets::WriteHeadHint(table.context(), table.uri(), hint);
    EXPECT_EQ(Ok(tablets::ReadHead(table.watched(), table.uri())).version, 21);
  }
  EXPECT_EQ(table.disk().count(Op::kList), 0);

  tablets::WriteHeadHint(table.context(), table.uri(), 19);
  std::remove(layout.root(20).path().c_str());
  EXPECT_EQ(table.Head()->version(), 21);
  EXPECT_TRUE(
      Fails(tablets::ReadRoot(table.context(), table.uri(), 20), Code::kCorrupt, "missing"));
}

TEST(Head, ThatIsLostOrDamagedIsNeverTakenForItsParent) {
  const WrittenTable table;
  table.Write(Ids(0, 1));
  const std::string root = Layout{table.uri()}.root(2).path();
  FlipByte(root, 30);
  EXPECT_TRUE(Fails(Query{table.path()}.Read(), Code::kCorrupt, root));
  std::remove(root.c_str());
  EXPECT_TRUE(Fails(Query{table.path()}.Read(), Code::kCorrupt, root));
  EXPECT_TRUE(Fails(table.TryWrite(Ids(1, 2)), Code::kCorrupt, root));
}

TEST(Features, ThoseForWritingAndForReadingAreRefusedApart) {
  const WrittenTable table;
  table.Write(Ids(0, 1));
  const auto publish = [&](std::vector<uint32_t> tablets::Root::* features) {
    tablets::Draft draft(table.context(), table.Head());
    draft.root().*features = {1000};
    Ok(draft.Publish({}, false));
  };
  publish(&tablets::Root::write_features);
  EXPECT_EQ(table.Contents(), Rows{"0|null"});
  EXPECT_TRUE(Fails(table.TryWrite(Ids(1, 2)), Code::kNeedsUpgrade, "feature 1000"));
  EXPECT_TRUE(Fails(table.editor().Drop(table.context()), Code::kNeedsUpgrade));
  publish(&tablets::Root::read_features);
  EXPECT_TRUE(Fails(Query{table.path()}.Read(), Code::kNeedsUpgrade, "feature 1000"));
}

TEST(Manifests, CannotNameAPathOutsideTheTableOrANodeThatItLacks) {
  for (const int flaw : {0, 1, 2}) {
    const WrittenTable table;
    table.Write(Ids(0, 1));
    tablets::Tablet tablet = table.Tablets()[0];
    tablets::Draft draft(table.context(), table.Head());
    draft.RemoveTablet(tablet);
    if (flaw == 0) tablet.files[0].name = "../data/" + tablet.files[0].name;
    if (flaw == 1) tablet.files[0].block_sums.segment = "../head";
    if (flaw == 2) tablet.nodes = {0};
    draft.AddTablet(tablet);
    Ok(draft.Publish({}, false));
    EXPECT_TRUE(Fails(Query{table.path()}.Read(), Code::kCorrupt)) << flaw;
  }
}

TEST(Manifests, LetATableWithoutNodesBeMoved) {
  const WrittenTable table;
  table.Write(Ids(0, 2));
  const std::string moved = table.folder() + "/moved";
  ASSERT_EQ(std::rename(table.path().c_str(), moved.c_str()), 0);
  EXPECT_EQ(Ok(Query{moved}.Read()), (Rows{"0|null", "1|null"}));
}

TEST(Manifests, OnceLostLeaveFilesThatAreNotTakenForAParquetTable) {
  const WrittenTable table;
  table.Write(Pairs(R"([[1, "a"]])"));
  table.Write(Ids(1, 2), "upsert");
  ASSERT_EQ(std::rename((table.path() + "/_tablets").c_str(), (table.folder() + "/x").c_str()), 0);
  const Rows files = DataFilesIn(table.path());
  ASSERT_EQ(files.size(), 2);  // One of a stage, and one of a commit.
  for (const std::string& file : files) {
    const TempDir alone;
    const std::string copy = alone / file.substr(file.rfind('/') + 1);
    WriteBytes(copy, ReadBytes(file));
    EXPECT_TRUE(Fails(Query{alone.path()}.Read(), Code::kUnsupported, "files of a tablets table"));
    EXPECT_EQ(Ok(Query{copy}.Read()), Rows{"1|a"});
  }
  EXPECT_TRUE(Fails(Query{table.path()}.Read(), Code::kCorrupt, "lost its folder _tablets"));
}

TEST(Ledger, ForgetsLongEndedStagesAndThenRefusesThem) {
  const WrittenTable table;
  tablets::Stage old = Ok(tablets::Stage::Parse(table.Stage(Ids(0, 1))));
  old.lease_end = 1;
  Ok(table.Commit({old.Encode()}));
  EXPECT_TRUE(Ok(table.Commit({old.Encode()})).repeated);
  table.Write(Ids(1, 2));
  const tablets::SnapshotPtr head = table.Head();
  EXPECT_FALSE(Ok(FindReceipt(table.context(), *head, head->root().stages, old.ledger_key())));
  EXPECT_TRUE(Fails(table.Commit({old.Encode()}), Code::kStale, "too long ago"));
  Ok(table.editor().Abort(table.context(), {old.Encode()}));
  EXPECT_EQ(table.Contents().size(), 2);
}

/// The metadata that a one-row commit and a point lookup read and write, together.
int64_t MetadataTouched(const WrittenTable& table) {
  Ok(table.TryWrite(Ids(77'777, 77'778)));
  const Query lookup{.path = table.path(), .filter = "id = 77777", .context = table.watched()};
  EXPECT_EQ(Ok(lookup.Read()), Rows{"77777|null"});
  EXPECT_EQ(table.disk().count(Op::kList), 0);
  return table.disk().bytes_read("_tablets") + table.disk().bytes_written("_tablets");
}

TEST(Scale, OneRowAmongAHundredThousandTabletsTouchesLittleMetadata) {
  const WrittenTable hashed(R"("hash": [{"columns": ["id"], "buckets": 100000}])");
  EXPECT_LT(MetadataTouched(hashed), 256 << 10);
  EXPECT_TRUE(Fails(hashed.TryAlter(R"({"action": "split-tablet", "id": 5, "at": [1]})"),
                    Code::kLimitExceeded, "tablet count"));

  std::string splits = "[1]";
  for (int at = 2; at < 100'000; ++at) splits += ",[" + std::to_string(at) + "]";
  EXPECT_LT(MetadataTouched(WrittenTable(R"("range": {"splits": [)" + splits + "]}")), 384 << 10);
}

TEST(Scale, OneRowAfterAHundredThousandStagesAndWritersTouchesLittleMetadata) {
  const WrittenTable table;
  tablets::Draft draft(table.context(), table.Head());
  for (int64_t i = 0; i < 100'000; ++i) {
    draft.RecordStage(tablets::StageKey(tablets::Now() + i, "0123456789abcdef"));
    draft.RecordEpoch("writer " + std::to_string(i), i);
  }
  Ok(draft.Publish({}, false));
  EXPECT_TRUE(Ok(table.Commit({}, {"writer 5", 5})).repeated);
  EXPECT_LT(MetadataTouched(table), 256 << 10);
}

}  // namespace
}  // namespace scantoken::test
