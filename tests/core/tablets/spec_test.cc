#include "core/tablets/keys/spec.h"

#include "core/base/text.h"
#include "core/tablets/keys/partition.h"
#include "tests/support/check.h"

namespace scantoken::tablets {
namespace {

using test::Fails;
using test::Ok;

/// A spec with the key (a, b), and more.
Result<TableSpec> SpecWith(const std::string& more, const std::string& a = "int32",
                           const std::string& b = "string") {
  return ParseTableSpec(R"({"columns": [{"name": "a", "type": ")" + a +
                        R"("}, {"name": "b", "type": ")" + b +
                        R"("}, {"name": "v", "type": "double"}], "primary_key": ["a", "b"])" +
                        (more.empty() ? "" : ", ") + more + "}");
}

std::string SplitKey(const std::string& split, const std::string& a, const std::string& b) {
  return ToHex(
      Ok(SpecWith(R"("range": {"splits": [)" + split + "]}", a, b)).ranges[1].bounds.lower);
}

TEST(TableSpec, DefaultsToOneRangeOverTheWholeKey) {
  const TableSpec spec = Ok(SpecWith(""));
  EXPECT_EQ(spec.definition.range_columns, (std::vector<uint32_t>{0, 1}));
  EXPECT_EQ(spec.ranges, std::vector<Range>(1));
  EXPECT_FALSE(spec.definition.columns[0].nullable);
  EXPECT_TRUE(spec.definition.columns[2].nullable);
}

TEST(TableSpec, LosesNoDigit) {
  EXPECT_EQ(SplitKey("[9007199254740993]", "int64", "string"), "8020000000000001");
  EXPECT_EQ(SplitKey("[99999999999999999999999999999999999999]", "decimal(38,0)", "string"),
            "cb3b4ca85a86c47a098a223fffffffff");
  EXPECT_EQ(SplitKey("[999999999999999999999999999999999999.99]", "decimal(38,2)", "string"),
            "cb3b4ca85a86c47a098a223fffffffff");
}

TEST(TableSpec, APartialBoundTakesEachTypesLeastValue) {
  EXPECT_EQ(SplitKey("[1]", "int8", "date"), "817ff506c6");
  EXPECT_EQ(SplitKey("[1]", "int8", "decimal(4,0)"), "8100000000");
  EXPECT_EQ(SplitKey(R"(["1970-01-02", "00ff"])", "date", "binary"), "8000000100ff");
}

TEST(TableSpec, HashColumnsFollowTheKeysOrder) {
  const TableSpec spec = Ok(SpecWith(R"("hash": [{"columns": ["b", "a"], "buckets": 2}])"));
  EXPECT_EQ(spec.definition.hash[0].columns, (std::vector<uint32_t>{0, 1}));
}

TEST(TableSpec, NamesWhatIsWrong) {
  const std::pair<const char*, const char*> cases[] = {
      {R"("hsah": [])", "unknown key 'hsah'"},
      {R"("hash": [], "hash": [])", "'hash' twice"},
      {R"("hash": {})", "hash must be an array"},
      {R"("hash": [{"columns": ["v"], "buckets": 2}])", "'v' is not a primary-key column"},
      {R"("hash": [{"columns": [], "buckets": 2}])", "at least one column"},
      {R"("hash": [{"columns": ["a"], "buckets": 1}])", "hash[0].buckets"},
      {R"("hash": [{"columns": ["a"], "buckets": 2.5}])", "hash[0].buckets"},
      {R"("hash": [{"columns": ["a"], "buckets": 2, "seed": 4294967296}])", "hash[0].seed"},
      {R"("hash": [{"columns": ["a"], "buckets": 2}, {"columns": ["a"], "buckets": 2}])",
       "only one hash dimension"},
      {R"("range": {"columns": ["a", "a"]})", "'a' twice"},
      {R"("range": {"columns": [], "splits": [[1]]})", "only 0 columns"},
      {R"("range": {"splits": [[1], [1]]})", "given twice"},
      {R"("range": {"splits": [[]]})", "strictly inside"},
      {R"("range": {"splits": [[null]]})", "range.splits[0][0]"},
      {R"("range": {"splits": [[1.5]]})", "range.splits[0][0]"},
      {R"("range": {"splits": [[2147483648]]})", "range.splits[0][0]"},
      {R"("range": {"splits": [[1, 2]]})", "in quotes"},
      {R"("range": {"splits": [[5]], "bounds": [{"lower": [5]}]})", "strictly inside"},
      {R"("range": {"splits": [[5]], "bounds": [{"upper": [5]}]})", "strictly inside"},
      {R"("range": {"bounds": [{"lower": [5], "upper": [5]}]})", "range.bounds[0] is empty"},
      {R"("range": {"columns": ["b"], "bounds": [{"upper": [""]}]})", "is empty"},
      {R"("range": {"bounds": [{"lower": [5]}, {"upper": [6]}]})", "overlaps"},
      {R"("range": {"bounds": [{"hash": [{"columns": ["a"], "buckets": 2}]}]})", "dimensions"},
      {R"("replicas": 2)", "replicas is 2"},
      {R"("nodes": [{"host": "h"}])", "nodes[0] needs 'uri'"},
      {R"("nodes": [{"host": "h", "uri": "/a"}, {"host": "h", "uri": "/b"}])", "the host 'h'"},
      {R"("nodes": [{"host": "g", "uri": "/a"}, {"host": "h", "uri": "/a"}])", "its own uri"},
  };
  for (const auto& [more, message] : cases) {
    EXPECT_TRUE(Fails(SpecWith(more), Code::kInvalidArgument, message)) << more;
  }
  EXPECT_TRUE(Fails(SpecWith("", "double"), Code::kInvalidArgument, "'a' cannot be double"));
  EXPECT_TRUE(Fails(SpecWith("", "uint8"), Code::kInvalidArgument, "'a' cannot hold uint8"));
  EXPECT_TRUE(Fails(ParseTableSpec(R"({"columns": []})"), Code::kInvalidArgument, "primary_key"));
  EXPECT_TRUE(Fails(ParseTableSpec(R"({"primary_key": ["k"],
                        "columns": [{"name": "k", "type": "int8", "nullable": true}]})"),
                    Code::kInvalidArgument, "cannot be nullable"));
  EXPECT_TRUE(Fails(ParseTableSpec(R"({"primary_key": ["_Version"],
                        "columns": [{"name": "_Version", "type": "int8"}]})"),
                    Code::kInvalidArgument, "reserved"));
}

TEST(TableSpec, RefusesWhatPassesALimit) {
  EXPECT_TRUE(Fails(SpecWith(R"("hash": [{"columns": ["a"], "buckets": 60000}],
                                "range": {"splits": [[0]]})"),
                    Code::kLimitExceeded, "tablet count"));
  EXPECT_TRUE(Fails(SpecWith(R"("range": {"splits": [[0, ")" + std::string(17000, 'x') + R"("]]})"),
                    Code::kLimitExceeded, "encoded key"));
}

TEST(KeyBounds, APrefixStandsBelowEveryKeyThatBeginsWithIt) {
  const KeyCodec codec = Partitioner(Ok(SpecWith("", "int8", "date")).definition).key_codec();
  const KeyRange bounds = Ok(ParseKeyBounds("[1]", "[2]", codec));
  const auto key = [&](Int128 a) { return codec.Encode(std::vector<Value>{a, codec.Least(1)}); };
  EXPECT_TRUE(bounds.Contains(key(1)));
  EXPECT_FALSE(bounds.Contains(key(2)));
}

TEST(KeyBounds, NoKeyIsBelowEmptyText) {
  EXPECT_TRUE(
      Ok(ParseKeyBounds({}, R"([""])", KeyCodec({Ok(ParseTypeName("string"))}))).is_empty());
}

}  // namespace
}  // namespace scantoken::tablets
