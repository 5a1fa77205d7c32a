#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

#include <nlohmann/json.hpp>
#include <random>

#include "core/base/text.h"
#include "core/tablets/keys/exact_json.h"
#include "core/tablets/keys/partition.h"
#include "core/tablets/keys/spec.h"
#include "tests/support/check.h"
#include "tests/support/fixtures.h"

namespace scantoken::tablets {
namespace {

using test::Ok;

KeyCodec CodecOf(std::string_view types) {
  std::vector<TypePtr> list;
  for (const std::string& name : Split(types, ' ')) list.push_back(Ok(ParseTypeName(name)));
  return KeyCodec(list);
}

std::string RandomBytes(std::mt19937& random, size_t longest) {
  std::string bytes(random() % (longest + 1), '\0');
  for (char& c : bytes) c = "\0\0\1\2a\xff"[random() % 6];
  return bytes;
}

std::vector<Value> RandomTuple(std::mt19937& random, const KeyCodec& codec) {
  std::vector<Value> tuple;
  for (size_t i = 0; i < codec.size(); ++i) {
    if (codec.width(i) == 0) {
      tuple.emplace_back(RandomBytes(random, 3));
    } else {
      const Int128 choices[] = {codec.Least(i), -1, 0, 1, codec.Greatest(i)};
      tuple.emplace_back(choices[random() % 5]);
    }
  }
  return tuple;
}

Json KuduCases(const std::string& name) {
  return Ok(ParseExactJson(test::ReadBytes(*test::CorpusPath() + "/kudu/" + name), name));
}

TEST(KeyCodec, EscapesTextExceptAtTheEnd) {
  const std::vector<Value> tuple{Int128{1}, std::string("b\0", 2), std::string("c\0", 2)};
  EXPECT_EQ(ToHex(CodecOf("int32 string string").Encode(tuple)), "8000000162000100006300");
  EXPECT_EQ(MurmurHash64A("ab", 0), 7115271465109541368U);
}

TEST(KeyCodec, BytesSortAsTuplesAndDecodeBack) {
  std::mt19937 random(1);
  for (const char* types : {"binary int8 binary", "int16 binary decimal(38,0)", "binary binary"}) {
    const KeyCodec codec = CodecOf(types);
    for (int i = 0; i < 2000; ++i) {
      const std::vector<Value> a = RandomTuple(random, codec);
      const std::vector<Value> b = RandomTuple(random, codec);
      ASSERT_EQ(codec.Encode(a) < codec.Encode(b), a < b);
      ASSERT_TRUE(Ok(codec.Decode(codec.Encode(a))) == a);
    }
  }
}

TEST(KeyCodec, CeilingOfAnyBytesIsTheSameBound) {
  std::mt19937 random(2);
  for (const char* types : {"binary int8", "int8 int8", "int8 binary binary"}) {
    const KeyCodec codec = CodecOf(types);
    for (int i = 0; i < 5000; ++i) {
      const std::vector<Value> tuple = RandomTuple(random, codec);
      const std::string key = codec.Encode(tuple);
      const std::string bound = key.substr(0, random() % (key.size() + 1)) + RandomBytes(random, 2);
      const std::vector<Value> ceiling = codec.Ceiling(bound);
      ASSERT_EQ(key >= bound, !ceiling.empty() && tuple >= ceiling) << ToHex(bound);
    }
  }
}

TEST(KeyCodec, ASlicedBatchEncodesAsItsRowsDo) {
  const BatchPtr batch =
      test::MakeBatch("a:int8,b:string,c:decimal(9,2),d:decimal(38,0),e:int16,f:int64,g:string",
                      R"([[0, "", "0.00", "0", 0, 0, ""],
                          [-128, "x\u0000", "-1.25", "-99999999999999999999999", -2, 7, "\u0000"],
                          [127, "", "9999999.99", "12", 300, -9000000000, "end"]])")
          ->Slice(1);
  const KeyCodec codec = CodecOf("int8 string decimal(9,2) decimal(38,0) int16 int64 string");
  const KeyList keys = codec.EncodeRows(batch->columns());
  ASSERT_EQ(keys.size(), 2U);
  for (int row = 0; row < 2; ++row) {
    std::vector<Value> tuple;
    for (const ArrayPtr& column : batch->columns()) tuple.push_back(ValueAt(*column->data(), row));
    EXPECT_EQ(ToHex(keys[row]), ToHex(codec.Encode(tuple)));
  }
}

TEST(Partitioner, CutsKeysAsIfTheColumnsWereEncodedAlone) {
  std::mt19937 random(3);
  const KeyCodec codec = CodecOf("binary int8 binary");
  const std::vector<std::vector<uint32_t>> choices{{0}, {2}, {2, 0}, {1, 0}, {0, 1, 2}, {}};
  for (const std::vector<uint32_t>& columns : choices) {
    const Partitioner partitioner({codec.type(0), codec.type(1), codec.type(2)}, columns);
    for (int i = 0; i < 500; ++i) {
      const std::vector<Value> tuple = RandomTuple(random, codec);
      std::vector<Value> chosen;
      for (const uint32_t column : columns) chosen.push_back(tuple[column]);
      ASSERT_EQ(partitioner.RangeKey(codec.Encode(tuple)),
                partitioner.range_codec().Encode(chosen));
    }
  }
}

TEST(KuduCorpus, HashesAndKeysHaveTheSameBytes) {
  if (!test::CorpusPath()) GTEST_SKIP() << "SCANTOKEN_CORPUS is not set";
  for (const Json& item : KuduCases("keys.json")) {
    SCOPED_TRACE(item["source"].get<std::string>());
    if (item.contains("input_hex")) {
      EXPECT_EQ(MurmurHash64A(*FromHex(item["input_hex"].get<std::string>()), item["seed"]),
                item["hash_u64"].get<uint64_t>());
      continue;
    }
    const TableSpec spec = Ok(ParseTableSpec(item["table"].dump()));
    const Partitioner partitioner(spec.definition);
    Json row = Json::array();
    for (const std::string& name : spec.definition.KeyNames()) row.push_back(item["row"][name]);
    KeyList keys;
    keys.Add(Ok(ParseKeyBounds(row.dump(), {}, partitioner.key_codec())).lower);
    if (item.contains("primary_key_hex")) {
      EXPECT_EQ(ToHex(keys[0]), item["primary_key_hex"].get<std::string>());
      continue;
    }
    const Route route = partitioner.RouteKeys(spec.ranges, keys)[0];
    const auto buckets = BucketsAt(spec.ranges.at(route.range).hash, route.bucket_index);
    EXPECT_EQ(ToHex(EncodeBuckets(buckets) + partitioner.RangeKey(keys[0])),
              item["partition_key_hex"].get<std::string>());
  }
}

TEST(KuduCorpus, TabletsHaveTheSameBoundaries) {
  if (!test::CorpusPath()) GTEST_SKIP() << "SCANTOKEN_CORPUS is not set";
  for (const Json& item : KuduCases("tablets.json")) {
    Json tablets = Json::array();
    for (const Partition& tablet :
         MakePartitions(Ok(ParseTableSpec(item["table"].dump())).ranges)) {
      tablets.push_back(
          {{"start_hex", ToHex(tablet.StartKey())}, {"end_hex", ToHex(tablet.EndKey())}});
    }
    EXPECT_EQ(tablets.dump(), item["tablets"].dump());
  }
}

}  // namespace
}  // namespace scantoken::tablets
