#include "core/tablets/plan/key_space.h"

#include <arrow/record_batch.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/tablets/keys/spec.h"
#include "tests/support/filter_fixtures.h"
#include "tests/support/fixtures.h"
#include "tests/support/naive_filter.h"

namespace scantoken::tablets {
namespace {

using test::Ok;

constexpr const char* kPartitionings[] = {
    R"("range": {"splits": [[0], [0, "a"], [1, "", 1], [127, "b", -1]]})",
    R"("hash": [{"columns": ["a"], "buckets": 3}, {"columns": ["b", "c"], "buckets": 2}],
       "range": {"columns": ["c", "b"], "splits": [[0, "a"], [1]]})",
    R"("hash": [{"columns": ["b"], "buckets": 4}],
       "range": {"columns": ["b"], "bounds": [{"upper": ["a\u0000"]},
           {"lower": ["a\u0000"], "hash": [{"columns": ["a", "c"], "buckets": 5, "seed": 1}]}]})",
};

TableSpec PartitionedSpec(const std::string& partitioning) {
  return Ok(ParseTableSpec(R"({"columns": [{"name": "a", "type": "int8"},
      {"name": "b", "type": "string"}, {"name": "c", "type": "int8"}],
      "primary_key": ["a", "b", "c"], )" +
                           partitioning + "}"));
}

BatchPtr Grid() {
  std::vector<std::string> rows;
  for (const std::string a : {"-128", "-1", "0", "1", "2", "127"}) {
    for (const char* b : {"", "a", R"(a\u0000)", "ab", "b"}) {
      for (const char* c : {"-128", "-1", "0", "1", "127"}) {
        rows.push_back("[" + a + ",\"" + b + "\"," + c + "]");
      }
    }
  }
  return test::MakeBatch("a:int8,b:string,c:int8", "[" + Join(rows, ",") + "]");
}

KeyRange RandomBounds(test::Random& random, const KeyList& keys) {
  const auto bound = [&] {
    const std::string_view key = keys[random.Below(std::ssize(keys))];
    return std::string(key.substr(0, random.OneIn(2) ? 0 : random.Below(std::ssize(key) + 3)));
  };
  return {bound(), bound()};
}

TEST(KeySpace, NeverLosesARowAndSharesPassTheSameRows) {
  const BatchPtr grid = Grid();
  int pruned = 0;
  for (int seed = 0; seed < 900; ++seed) {
    test::Random random(seed);
    const TableSpec spec = PartitionedSpec(kPartitionings[seed % 3]);
    const Partitioner partitioner(spec.definition);
    const KeyList keys = partitioner.key_codec().EncodeRows(grid->columns());
    const auto naive = test::NaiveFilter::Make(random, *grid, seed % 4);
    const KeyRange bounds = RandomBounds(random, keys);
    SCOPED_TRACE(naive.text() + " in " + ToHex(bounds.lower) + ".." + ToHex(bounds.upper));
    KeySpace space(spec.definition, Ok(test::BindText(naive.text(), *grid->schema())),
                   {{"a", 1}, {"b", 2}, {"c", 3}}, bounds, Cancel());

    std::vector<uint32_t> expected = naive.Select(*grid);
    std::erase_if(expected, [&](uint32_t row) { return !bounds.Contains(keys[row]); });
    std::vector<uint32_t> found;
    for (const Partition& partition : MakePartitions(spec.ranges)) {
      if (!space.Touches(partition)) {
        ++pruned;
        continue;
      }
      for (const uint32_t row : test::SelectRows(Ok(space.ShareOf(partition)), *grid)) {
        if (bounds.Contains(keys[row]) &&
            partition.range.Contains(partitioner.RangeKey(keys[row])) &&
            partitioner.Buckets(partition.hash, keys[row]) == partition.buckets) {
          found.push_back(row);
        }
      }
    }
    std::sort(found.begin(), found.end());
    ASSERT_EQ(found, expected);

    const std::vector<KeyRange> hulls = space.RangeHulls();
    for (const uint32_t row : expected) {
      ASSERT_TRUE(space.KeyHull().Contains(keys[row]));
      ASSERT_TRUE(space.HasKeys(KeyRange::Closed(keys[row], keys[row])));
      ASSERT_TRUE(std::any_of(hulls.begin(), hulls.end(), [&](const KeyRange& hull) {
        return hull.Contains(partitioner.RangeKey(keys[row]));
      }));
    }
  }
  EXPECT_GT(pruned, 1000);
}

TEST(KeySpace, SharesOutALongListWholeUnlessCancelled) {
  const TableSpec spec = PartitionedSpec(R"("hash": [{"columns": ["b"], "buckets": 4}])");
  const std::vector<Partition> partitions = MakePartitions(spec.ranges);
  std::vector<std::string> values;
  for (int i = 0; i < 40'000; ++i) values.push_back("'" + std::to_string(i) + "'");
  const Filter list = Ok(test::BindText("b IN (" + Join(values, ",") + ")", *Grid()->schema()));
  const Cancel cancel = Cancel::New();

  KeySpace finished(spec.definition, list, {{"b", 2}}, {}, cancel);
  ValueSet all;
  size_t count = 0;
  for (const Partition& partition : partitions) {
    const Filter share = Ok(finished.ShareOf(partition));
    all = all.Union(share.predicate().values);
    count += share.predicate().values.range_count();
  }
  EXPECT_TRUE(all == list.predicate().values);
  EXPECT_EQ(count, values.size());

  KeySpace stopped(spec.definition, list, {{"b", 2}}, {}, cancel);
  cancel.Request();
  EXPECT_EQ(CodeOf(stopped.ShareOf(partitions[0]).status()), Code::kCancelled);
  for (const Partition& partition : partitions) EXPECT_TRUE(stopped.Touches(partition));
}

TEST(RangeFilter, PassesJustTheRowsInTheRange) {
  const BatchPtr grid = Grid();
  for (int seed = 0; seed < 600; ++seed) {
    test::Random random(seed);
    const Definition definition = PartitionedSpec(kPartitionings[seed % 3]).definition;
    const Partitioner partitioner(definition);
    const KeyList keys = partitioner.RangeKeys(partitioner.key_codec().EncodeRows(grid->columns()));
    const KeyRange range = RandomBounds(random, keys);
    std::vector<uint32_t> expected;
    for (uint32_t row = 0; row < keys.size(); ++row) {
      if (range.Contains(keys[row])) expected.push_back(row);
    }
    ColumnIds ids;
    ASSERT_EQ(test::SelectRows(RangeFilter(definition, range, &ids), *grid), expected)
        << ToHex(range.lower) << ".." << ToHex(range.upper);
  }
}

}  // namespace
}  // namespace scantoken::tablets
