#include "core/token/filter_codec.h"

#include <arrow/type.h>

#include "core/base/limits.h"
#include "core/token/schema_codec.h"
#include "tests/support/filter_fixtures.h"
#include "tests/support/fixtures.h"
#include "tests/support/naive_filter.h"

namespace scantoken::test {
namespace {

using fb::FilterEntry;
using fb::FilterKind;

std::string Encode(const Filter& filter) {
  FlatBuilder builder;
  return FinishFlat(builder, Ok(EncodeFilter(builder, filter)));
}

Result<Filter> Decode(const std::string& bytes) {
  const auto* root = VerifyFlat<fb::Filter>(bytes);
  if (root == nullptr) return Error(Code::kInvalidArgument, "not a FlatBuffer");
  return DecodeFilter(root);
}

/// A stored filter, put together by hand.
struct Parts {
  std::string columns = "x:int8";
  std::vector<fb::FilterNode> nodes;
  std::vector<FilterEntry> entries;
  std::vector<int64_t> numbers;
  std::vector<uint32_t> sizes;
  std::vector<uint8_t> bytes;
};

Result<Filter> Decode(const Parts& parts) {
  FlatBuilder builder;
  const auto columns = Ok(EncodeSchema(builder, *MakeSchema(parts.columns)));
  return Decode(
      FinishFlat(builder, fb::CreateFilterDirect(builder, columns, &parts.nodes, &parts.entries,
                                                 &parts.numbers, &parts.sizes, &parts.bytes)));
}

fb::FilterNode Node(FilterKind kind, uint32_t count, uint32_t column = 0) {
  return {kind, false, false, column, count};
}

TEST(FilterCodec, ConstantsSurvive) {
  FlatBuilder builder;
  EXPECT_TRUE(Ok(EncodeFilter(builder, Filter())).IsNull());
  EXPECT_TRUE(Ok(DecodeFilter(nullptr)).is_true());
  EXPECT_TRUE(Ok(Decode(Encode(Filter::False()))).is_false());
}

TEST(FilterCodec, RandomFiltersSurviveWithTheSameBytes) {
  const std::vector<TypePtr> types = AllTypes();
  for (uint64_t seed = 0; seed < 1500; ++seed) {
    Random random(seed);
    const BatchPtr batch = RandomBatch(random, RandomSchema(random, 3, types), 10);
    const std::string text = NaiveFilter::Make(random, *batch).text();
    const Filter filter = Ok(BindText(text, *batch->schema()));
    if (filter.is_true()) continue;
    const Filter decoded = Ok(Decode(Encode(filter)));
    ASSERT_TRUE(decoded == filter) << text;
    ASSERT_EQ(Encode(decoded), Encode(filter)) << text;
  }
}

TEST(FilterCodec, AMillionValuesFitAToken) {
  for (const bool is_text : {false, true}) {
    std::vector<Literal> literals;
    for (int64_t i = 0; i < kInListLimit.most; ++i) {
      literals.push_back(is_text ? Literal{Literal::Text{std::to_string(1'000'000 + i)}}
                                 : Literal{Int128{i * 1'000'003}});
    }
    const Filter filter = Ok(Bind(Ok(Expression::Test("x", Operator::kIn, std::move(literals))),
                                  *MakeSchema(is_text ? "x:string" : "x:int64")));
    const std::string bytes = Encode(filter);
    EXPECT_LT(bytes.size(), is_text ? 12'001'000 : 9'001'000);
    EXPECT_TRUE(Ok(Decode(bytes)) == filter);
  }
}

TEST(FilterCodec, ReadsTheDocumentedLayout) {
  const Parts parts{.columns = "x:int8,s:string",
                    .nodes = {Node(FilterKind::Or, 2),
                              Node(FilterKind::Test, 2),
                              {FilterKind::NotLike, false, true, 1, 0}},
                    .entries = {FilterEntry::Point, FilterEntry::Edge},
                    .numbers = {-3, 9},
                    .sizes = {2},
                    .bytes = {'%', 'a'}};
  EXPECT_EQ(Ok(Decode(parts)).ToString(), "x >= 9 OR x = -3 OR s NOT LIKE '%a'");
}

TEST(FilterCodec, RefusesWhatMakesNoSense) {
  const std::vector<fb::FilterNode> one = {Node(FilterKind::Test, 1)};
  const std::vector<FilterEntry> edge = {FilterEntry::Edge};
  const std::vector<FilterEntry> point = {FilterEntry::Point};
  const std::pair<Parts, const char*> cases[] = {
      {{}, "a node is missing"},
      {{.nodes = {Node(FilterKind::And, UINT32_MAX)}}, "a node is missing"},
      {{.nodes = {Node(FilterKind{9}, 0)}}, "unknown kind"},
      {{.nodes = {Node(FilterKind::Test, 0, 1)}}, "names no column"},
      {{.nodes = {Node(FilterKind::Test, UINT32_MAX)}}, "an entry is missing"},
      {{"x:int8", one, edge}, "a number is missing"},
      {{"x:int8", one, edge, {1, 2}}, "belong to no test"},
      {{"x:int8", one, {FilterEntry{2}}, {1}}, "unknown kind"},
      {{"x:int8", one, edge, {128}}, "does not suit"},
      {{"x:int8", one, point, {127}}, "does not suit"},
      {{"x:float32", one, edge, {1}}, "does not suit"},
      {{"x:list<int8>", one, edge, {1}}, "does not suit"},
      {{"x:decimal(76,0)", one, edge, {}, {1}, {1}}, "does not suit"},
      {{"x:string", one, edge, {}, {2}, {1}}, "cut short"},
      {{"x:int8", {Node(FilterKind::Test, 2)}, {edge[0], edge[0]}, {2, 1}}, "out of order"},
      {{"x:int8", {Node(FilterKind::Like, 0)}, {}, {}, {1}, {'%'}}, "LIKE needs"},
      {{"x:string", {Node(FilterKind::Like, 0)}, {}, {}, {1}, {'\\'}}, "backslash"}};
  for (const auto& [parts, message] : cases) {
    EXPECT_TRUE(Fails(Decode(parts), Code::kInvalidArgument, message));
  }
}

TEST(FilterCodec, NestingEndsAt256) {
  const SchemaPtr schema = MakeSchema("x:int32,y:int32");
  Filter filter = Ok(BindText("x = 0", *schema));
  for (int depth = 0; depth < 256; ++depth) {
    filter = (depth % 2 == 0 ? Filter::And : Filter::Or)({filter, Ok(BindText("y = 1", *schema))});
  }
  EXPECT_TRUE(Ok(Decode(Encode(filter))) == filter);
  FlatBuilder builder;
  EXPECT_TRUE(Fails(EncodeFilter(builder, Filter::And({filter, Ok(BindText("y = 1", *schema))})),
                    Code::kLimitExceeded, "nesting"));
  EXPECT_TRUE(Fails(Decode(Parts{.nodes = std::vector(1'000'000, Node(FilterKind::And, 1))}),
                    Code::kLimitExceeded, "nesting"));
}

TEST(FilterCodec, ALongNameCannotBeMultipliedWithoutEnd) {
  Parts parts{.columns = std::string(60'000, 'x') + ":int8", .nodes = {Node(FilterKind::Or, 5000)}};
  parts.nodes.resize(5001, Node(FilterKind::Test, 0));
  EXPECT_TRUE(Fails(Decode(parts), Code::kLimitExceeded, "column names"));
}

TEST(FilterCodec, DamagedBytesAreRefusedOrGiveAUsableFilter) {
  const std::vector<TypePtr> types = AllTypes();
  int refused = 0;
  for (uint64_t seed = 0; seed < 400; ++seed) {
    Random random(seed);
    const BatchPtr batch = RandomBatch(random, RandomSchema(random, 3, types), 10);
    const Filter filter = Ok(BindText(NaiveFilter::Make(random, *batch).text(), *batch->schema()));
    if (filter.is_true()) continue;
    for (int round = 0; round < 30; ++round) {
      std::string bytes = Encode(filter);
      const int64_t at = random.Below(std::ssize(bytes));
      bytes[at] ^= static_cast<char>(round % 2 == 0 ? 1 << random.Below(8) : random.Bits());
      const Result<Filter> damaged = Decode(bytes);
      refused += !damaged.ok();
      if (!damaged.ok() || damaged->is_true()) continue;
      ASSERT_FALSE(damaged->ToString().empty());
      ASSERT_TRUE(Ok(Decode(Encode(*damaged))) == *damaged);
      const auto rows = Ok(Evaluator::Make(*damaged))->Select(*batch);
      ASSERT_TRUE(rows.ok() || Fails(rows, Code::kInvalidArgument));
    }
  }
  EXPECT_GT(refused, 3000);
}

}  // namespace
}  // namespace scantoken::test
