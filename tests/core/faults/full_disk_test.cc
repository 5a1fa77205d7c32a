// Getting room back on a disk that has none.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tests/core/faults/world.h"

namespace scantoken::test {
namespace {

class FullDisk : public testing::Test {
 protected:
  void SetUp() override {
    Ok(world_.Create(false));
    Ok(world_.Write(R"([[1,"a"]])"));
    Ok(world_.Write(R"([[1,"b"]])", "upsert"));
    Ok(world_.Compact());
  }

  /// Each file here that has any bytes takes one block.
  [[nodiscard]] int64_t UsedBlocks() const {
    return std::ranges::count_if(world_.disk().Files(),
                                 [](const auto& file) { return file.second > 0; });
  }

  /// Leaves `free` blocks. Below zero, others take that many of those that are freed.
  void Leave(int64_t free) {
    world_.faults().SetHook([this, capacity = UsedBlocks() + free](Op op, const Uri& uri) {
      const bool needs_block = op == Op::kAppend && Ok(world_.disk().Stat(uri)).size == 0;
      return needs_block && UsedBlocks() >= capacity ? Error(Code::kIo, "No space left on device")
                                                     : Status::OK();
    });
  }

  World world_;
};

TEST_F(FullDisk, AWriteThatFindsTooLittleRoomLeavesNoFileBehind) {
  const auto files = world_.disk().Files();
  for (int64_t free = 0;; ++free) {
    Leave(free);
    const Result<std::string> stage = world_.Stage({R"([[12,"l"],[2,"c"]])"});
    const Status status = stage.ok() ? world_.Commit({*stage}).status() : stage.status();
    if (status.ok()) break;
    ASSERT_TRUE(Fails(status, Code::kIo, "No space left"));
    if (stage.ok()) Ok(Ok(world_.Editor())->Abort(world_.context(), {*stage}));
    EXPECT_EQ(world_.disk().Files(), files) << free;
  }
  EXPECT_EQ(Ok(world_.Read()), (Rows{"12|l", "1|b", "2|c"}));
}

TEST_F(FullDisk, ExpiryNeedsNoFreeBlockAndMakesRoomForAWrite) {
  for (const char* row : {R"([[1,"c"]])", R"([[1,"d"]])"}) {
    for (int i = 0; i < 5; ++i) Ok(world_.Write(R"([[1,"b"]])", "upsert"));
    Leave(0);
    EXPECT_TRUE(Fails(world_.Write(row, "upsert"), Code::kIo, "No space left"));
    EXPECT_GE(Ok(world_.Expire())["snapshots_expired"], 5);
    Ok(world_.Write(row, "upsert"));
    world_.faults().Reset();
  }
  EXPECT_EQ(Ok(world_.Read()), Rows{"1|d"});
}

TEST_F(FullDisk, ExpirySweepsOrphansEvenIfItCannotRecordAnything) {
  const Model before = world_.Observe();
  Ok(world_.Stage({R"([[2,"c"]])"}, {{"lease", "0s"}}));
  const int64_t used = UsedBlocks();
  world_.faults().FailNth(1, Fault::kFull);
  EXPECT_TRUE(Fails(world_.Expire(), Code::kIo, "No space left"));
  EXPECT_LE(UsedBlocks(), used - 2) << "the stage's lease and its file";
  EXPECT_EQ(world_.Observe(), before);
}

TEST_F(FullDisk, ExpiryUsesTheRoomThatOrphansHeld) {
  Ok(world_.Stage({R"([[2,"c"]])"}, {{"lease", "0s"}}));
  World roomy = world_.Copy();
  Leave(-2);
  EXPECT_EQ(Ok(world_.Expire()), Ok(roomy.Expire()));
  EXPECT_EQ(world_.disk().Files(), roomy.disk().Files());
}

TEST_F(FullDisk, CopiesThatDidNotAllFitOnANewNodeAreRemoved) {
  Ok(world_.Write(R"([[11,"k"]])"));
  const auto files = world_.disk().Files();
  Leave(1);
  EXPECT_TRUE(
      Fails(world_.Alter(R"({"action": "add-node", "node": {"host": "d", "uri": "/disk/d"}})"),
            Code::kIo, "No space left"));
  EXPECT_EQ(world_.disk().Files(), files);
}

TEST(FullNode, CopiesThatAKilledAlterMadeAreSwept) {
  const World world;
  Ok(world.Create(true));
  Ok(world.Write(R"([[1,"a"],[11,"k"]])"));
  Ok(world.Expire());
  const auto files = world.disk().Files();
  world.faults().FailNth(2, Fault::kCrash, Op::kRename);
  EXPECT_FALSE(world.Alter(R"({"action": "remove-node", "host": "b"})").ok());
  world.faults().Reset();
  EXPECT_EQ(Ok(world.Expire())["files_removed"], 2);
  EXPECT_EQ(world.disk().Files(), files);
}

}  // namespace
}  // namespace scantoken::test
