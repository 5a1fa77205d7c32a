#include "core/tablets/read/merge.h"

#include <arrow/record_batch.h>

#include <algorithm>

#include "core/base/text.h"
#include "tests/support/check.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_data.h"

namespace scantoken::tablets {
namespace {

using test::Ok;

struct OpenCount {
  int now = 0;
  int most = 0;
};

/// Gives the rows (key, tag) in batches of one size.
class ListSource final : public KeyedSource {
 public:
  ListSource(std::vector<int> keys, int tag, size_t batch_rows, OpenCount* open)
      : keys_(std::move(keys)), tag_(tag), batch_rows_(batch_rows), open_(open) {
    open_->most = std::max(open_->most, ++open_->now);
  }
  ~ListSource() override { --open_->now; }

  Result<KeyedBatch> Next(int64_t /*wanted*/) override {
    KeyedBatch batch;
    std::vector<std::string> rows;
    for (; next_ < keys_.size() && rows.size() < batch_rows_; ++next_) {
      batch.keys.Add(std::to_string(keys_[next_]));
      rows.push_back("[" + std::to_string(keys_[next_]) + "," + std::to_string(tag_) + "]");
    }
    if (!rows.empty()) batch.rows = test::MakeBatch("k:int32,t:int32", "[" + Join(rows, ",") + "]");
    return batch;
  }

 private:
  std::vector<int> keys_;
  int tag_;
  size_t batch_rows_;
  OpenCount* open_;
  size_t next_ = 0;
};

/// All keys have as many digits, so that their text sorts as they do.
constexpr int kFirstKey = 1'000'000;

std::vector<BatchPtr> MergeLists(const std::vector<std::vector<int>>& lists, size_t input_rows,
                                 int64_t output_rows, OpenCount* open) {
  std::vector<MergeInput> inputs;
  for (const std::vector<int>& keys : lists) {
    const auto tag = static_cast<int>(inputs.size());
    inputs.push_back({keys.empty() ? "" : std::to_string(keys[0]),
                      [=]() -> Result<std::unique_ptr<KeyedSource>> {
                        return std::make_unique<ListSource>(keys, tag, input_rows, open);
                      }});
  }
  const auto merged = Merge({Ok(Environment::Make({})), {}}, std::move(inputs), output_rows);
  std::vector<BatchPtr> batches;
  for (KeyedBatch batch; (batch = Ok(merged->Next(INT64_MAX))).rows != nullptr;) {
    const std::vector<std::string> rows = test::RowTexts({batch.rows});
    EXPECT_EQ(rows.size(), batch.keys.size());
    for (size_t i = 0; i < rows.size(); ++i) EXPECT_TRUE(rows[i].starts_with(batch.keys[i]));
    batches.push_back(batch.rows);
  }
  return batches;
}

TEST(Merge, EqualsAStableSort) {
  for (int seed = 0; seed < 60; ++seed) {
    test::Random random(seed);
    const bool long_stretches = seed % 20 == 0;
    std::vector<std::vector<int>> lists(1 + random.Below(6));
    std::vector<std::string> expected;
    for (int key = kFirstKey, stretch = 0; stretch < (long_stretches ? 8 : 40); ++stretch) {
      const int64_t list = random.Below(std::ssize(lists));
      for (int64_t left = random.Below(long_stretches ? 3000 : 5); left > 0; --left) {
        lists[list].push_back(key += random.OneIn(3) ? 0 : 1);
        expected.push_back(std::to_string(key) + "|" + std::to_string(list));
      }
    }
    std::sort(expected.begin(), expected.end());
    const int64_t most = long_stretches ? 8000 : 20;
    OpenCount open;
    const auto batches = MergeLists(lists, 1 + random.Below(most), 1 + random.Below(most), &open);
    ASSERT_EQ(test::RowTexts(batches), expected) << "seed " << seed;
  }
}

TEST(Merge, InputsThatDoNotOverlapPassThroughOneAtATime) {
  std::vector<std::vector<int>> lists(20);
  for (int i = 0; i < 200; ++i) lists[19 - i / 10].push_back(kFirstKey + i);
  OpenCount open;
  EXPECT_EQ(MergeLists(lists, 5, 1000, &open).size(), 40U);
  EXPECT_EQ(open.most, 1);
}

}  // namespace
}  // namespace scantoken::tablets
