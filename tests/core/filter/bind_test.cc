#include <arrow/array/array_base.h>
#include <arrow/type.h>

#include "core/base/text.h"
#include "core/filter/domain.h"
#include "core/filter/prune.h"
#include "tests/support/filter_fixtures.h"
#include "tests/support/fixtures.h"

namespace scantoken::test {
namespace {

using Cases = std::initializer_list<std::pair<const char*, const char*>>;

Result<Filter> Bound(std::string_view text, const KnownTextValues& known = {}) {
  return BindText(text,
                  *MakeSchema("i8:int8,id:int64,f:float32,total:float64,s:string,flag:bool,"
                              "day:date,ts:timestamp,tags:list<string>,p:struct<x:int32>"),
                  known);
}

std::string Repeat(std::string_view text, int count) {
  std::string repeated;
  while (count-- > 0) repeated += text;
  return repeated;
}

Expression IdIs(int id) { return Ok(Expression::Test("id", Operator::kEqual, {{Int128{id}}})); }

TEST(Bind, GivesOneFormForEachMeaning) {
  for (const auto& [text, canonical] :
       Cases{{"i8 < -128", "FALSE"},
             {"i8 <= 127", "i8 IS NOT NULL"},
             {"i8 < 1000 OR i8 IS NULL", "TRUE"},
             {"i8 > 126.5", "i8 = 127"},
             {"id > 1 AND s = 'a' AND id < 100", "id BETWEEN 2 AND 99 AND s = 'a'"},
             {"id = 7 OR id IN (2, 1, 7)", "id IN (1, 2, 7)"},
             {"NOT (id = 1 OR id = 5)", "id NOT IN (1, 5)"},
             {"f > 16777216 AND f < 16777218", "FALSE"},
             {"total > 1.5", "total > 1.5"},
             {"s >= ''", "s IS NOT NULL"},
             {"s LIKE 'a\\_%%'", "s LIKE 'a\\_%'"},
             {"s LIKE 'ab'", "s = 'ab'"},
             {"flag != FALSE", "flag = TRUE"},
             {"ts <= '2026-01-31'", "ts <= TIMESTAMP '2026-01-31 00:00:00'"},
             {"(id = 1 OR s = 'a') AND NOT P.X <=> 1",
              "(id = 1 OR s = 'a') AND (p.x != 1 OR p.x IS NULL)"}}) {
    EXPECT_EQ(Ok(Bound(text)).ToString(), canonical) << text;
  }
}

TEST(Bind, APrefixBecomesARange) {
  const Filter filter = Ok(Bound("s LIKE 'ab%'"));
  EXPECT_FALSE(filter.predicate().like);
  EXPECT_TRUE(filter.predicate().values == ValueSet::Range({"ab", "ac"}));
  EXPECT_TRUE(ImpliedValues(Ok(Bound("s LIKE 'ab_c'")), {"s"}) == filter.predicate().values);
}

TEST(Bind, ErrorsNameTheCause) {
  for (const auto& [text, message] :
       Cases{{"", "found the end at position 1"},
             {"id = 1 2", "expected AND, OR or the end of the filter, but found '2'"},
             {"(id = 1", "expected AND, OR or ')'"},
             {"s = 'a", "a quote is never closed at position 5"},
             {"id = 1x", "'1x' is not a decimal number"},
             {"s = x'abc'", "pairs of hexadecimal digits"},
             {"id = i8", "not with another column"},
             {"1 = 1", "expected a column"},
             {"lower(s) = 'a'", "functions are not supported"},
             {"s = '\xff'", "not UTF-8"},
             {"day = DATE '2023-02-29'", "not a real date"},
             {"day = '1900-02-29'", "expected a real date"},
             {"day = '20240229'", "expected a real date"},
             {"ts = TIMESTAMP '2024-01-01 10:60'", "not a real time"},
             {"ts = '2024-01-01 10:00:00.0000000001'", "expected a real time"},
             {"totl > 1", "unknown column 'totl'; did you mean 'total'?"},
             {"FALSE AND p.y = 1", "unknown field 'y' in 'p'"},
             {"id.x = 1", "not a struct"},
             {"id = 'NaN'", "column 'id' is int64, which cannot be compared with 'NaN'"},
             {"id NOT IN (NULL, TRUE)", "cannot be compared with a boolean"},
             {"s = 1", "cannot be compared with a number"},
             {"id LIKE '1%'", "a pattern needs text or binary"},
             {"s LIKE 'a\\'", "lone backslash"},
             {"tags = 'a'", "can only be tested for null"}}) {
    EXPECT_TRUE(Fails(Bound(text), Code::kInvalidArgument, message)) << text;
  }
}

TEST(Bind, ACaretPointsAtTheCharacter) {
  EXPECT_EQ(Bound("s = 'é' AND id >> 1").status().message(),
            "bad filter: expected a constant, but found '>' at position 17\n"
            "  s = 'é' AND id >> 1\n"
            "                  ^");
}

TEST(Bind, KnownTextComparesWithNumbersIfAllOfItIsNumeric) {
  const KnownTextValues months = {{"s", {"01", "02", "10", "2.0"}}};
  EXPECT_EQ(Ok(Bound("s > 1", months)).ToString(), "s IN ('02', '10', '2.0')");
  EXPECT_EQ(Ok(Bound("s IN (2, '1')", months)).ToString(), "s IN ('02', '1', '2.0')");
  EXPECT_EQ(Ok(Bound("s <= 2", months)).ToString(), "s != '10'");
  EXPECT_TRUE(Fails(Bound("s = 1", {{"s", {"01", "x"}}}), Code::kInvalidArgument, "value 'x'"));
}

TEST(Expression, ChecksOperatorsAndOperands) {
  EXPECT_TRUE(Fails(Expression::Test("x", Operator{13}, {}), Code::kInvalidArgument, "unknown"));
  EXPECT_TRUE(Fails(Expression::Test("x", Operator::kBetween, {{}}), Code::kInvalidArgument,
                    "takes 2 operands, not 1"));
  std::vector<Literal> literals;
  EXPECT_TRUE(Fails(AppendLiterals(*MakeArray("list<int8>", "[]"), &literals),
                    Code::kInvalidArgument, "list<int8>"));
}

TEST(FilterLimits, NestingEndsAt256) {
  EXPECT_EQ(Ok(Bound(Repeat("(", 256) + "id = 1" + Repeat(")", 256))).ToString(), "id = 1");
  EXPECT_EQ(Ok(Bound(Repeat("NOT (", 256) + "id = 1" + Repeat(")", 256))).ToString(), "id = 1");
  for (const int depth : {257, 1'000'000}) {
    for (const char* opening : {"(", "NOT "}) {
      EXPECT_TRUE(Fails(Bound(Repeat(opening, depth) + "id = 1"), Code::kLimitExceeded, "nesting"));
    }
  }
  Expression nested = IdIs(0);
  for (int depth = 0; depth < 256; ++depth) {
    nested = Ok((depth % 2 == 0 ? Expression::And : Expression::Or)({nested, IdIs(depth)}));
  }
  EXPECT_TRUE(Fails(Expression::And({nested, IdIs(0)}), Code::kLimitExceeded, "nesting"));
}

TEST(FilterLimits, AListEndsAtAMillion) {
  const std::string list = "id IN (1" + Repeat(",1", 999'999);
  EXPECT_EQ(Ok(Bound(list + ")")).ToString(), "id = 1");
  EXPECT_TRUE(Fails(Bound(list + ",1)"), Code::kLimitExceeded, "IN list"));
}

TEST(FilterLimits, BindingHeedsCancellation) {
  const Cancel cancelled = Cancel::New();
  cancelled.Request();
  const arrow::Schema schema({arrow::field("id", arrow::int64())});
  for (const char* text : {"id IN (3, 1, 2)", "id < 1 OR id > 2"}) {
    const Status status = Bind(Ok(Expression::Parse(text)), schema, {}, cancelled).status();
    EXPECT_EQ(CodeOf(status), Code::kCancelled) << text;
  }
}

TEST(FilterLimits, AFlatChainIsOneLevel) {
  std::string text = "id = 0";
  Expression pairwise = IdIs(0);
  for (int id = 2; id < 200'000; id += 2) {
    text += " OR id = " + std::to_string(id);
    pairwise = Ok(Expression::Or({pairwise, IdIs(id)}));
  }
  const Filter filter = Ok(Bound(text));
  EXPECT_EQ(filter.predicate().values.range_count(), 100'000);
  EXPECT_TRUE(Ok(Bind(pairwise, *MakeSchema("id:int64"))) == filter);
}

TEST(FilterLimits, SharingCannotDescribeAnEndlessFilter) {
  Result<Expression> doubled = IdIs(1);
  for (int round = 0; round < 100 && doubled.ok(); ++round) {
    doubled = Expression::And({*doubled, *doubled});
  }
  EXPECT_TRUE(Fails(doubled, Code::kLimitExceeded, "terms and values"));
}

TEST(ColumnNames, AnExactMatchWinsAndOthersMustBeUnique) {
  const auto& i32 = arrow::int32();
  const arrow::Schema schema({arrow::field("Val", i32), arrow::field("val", i32),
                              arrow::field("a.b", i32), arrow::field("c.d", i32),
                              arrow::field("a", arrow::struct_({arrow::field("b", i32)})),
                              arrow::field("unit price", i32), arrow::field("q\"t", i32),
                              arrow::field("not", i32), arrow::field("date", i32)});
  for (const auto& [name, path] : Cases{{"Val", "Val"},
                                        {"val", "val"},
                                        {"A.B", "a.b"},
                                        {"\"a.b\"", "\"a.b\""},
                                        {"c.d", "\"c.d\""},
                                        {"Unit Price", "\"unit price\""},
                                        {"q\"t", "\"q\"\"t\""},
                                        {"not", "\"not\""},
                                        {"date", "date"}}) {
    EXPECT_EQ(ColumnPathText(Ok(ResolveColumn(schema, name)).path), path);
    const std::string filter = std::string(path) + " = 1";
    EXPECT_EQ(Ok(BindText(filter, schema)).ToString(), filter);
  }
  EXPECT_TRUE(Fails(ResolveColumn(schema, "VAL"), Code::kInvalidArgument, "ambiguous"));
}

TEST(ColumnNames, AListSplitsOutsideQuotes) {
  EXPECT_EQ(Join(Ok(SplitColumnList(" a, b.c ,\"d,e\"")), "|"), "a|b.c|\"d,e\"");
  EXPECT_TRUE(Ok(SplitColumnList("")).empty());
  EXPECT_TRUE(Fails(SplitColumnList("a,,b"), Code::kInvalidArgument, "empty name"));
  EXPECT_TRUE(Fails(SplitColumnList("a,\"b"), Code::kInvalidArgument, "never closed"));
}

TEST(ParseValue, RefusesWhatWouldChange) {
  for (const auto& [type, text] : Cases{{"int8", "128"},
                                        {"uint8", "-1"},
                                        {"int32", "1.5"},
                                        {"int32", ""},
                                        {"decimal(3,1)", "0.15"},
                                        {"decimal(3,1)", "100"},
                                        {"float", "1e39"},
                                        {"date", "2026-01-31 10:00"},
                                        {"timestamp(ns)", "9999-12-31"},
                                        {"string", "\xff"},
                                        {"list<int8>", "[]"}}) {
    EXPECT_TRUE(Fails(ParseValue(text, *Ok(ParseTypeName(type))), Code::kInvalidArgument, type));
  }
}

TEST(ValueSet, EnumeratesOnlyWhatATypeCanHold) {
  const auto count = [](std::string_view text) {
    const Predicate predicate = Ok(Bound(text)).predicate();
    const auto members = predicate.values.Enumerate(*predicate.column.type, 10);
    return members ? std::ssize(*members) : -1;
  };
  EXPECT_EQ(count("i8 > 124 OR i8 < -127"), 4);
  EXPECT_EQ(count("id BETWEEN 1 AND 10"), 10);
  EXPECT_EQ(count("id BETWEEN 1 AND 11"), -1);
  EXPECT_EQ(count("f BETWEEN 16777216 AND 16777220"), 3);
  EXPECT_EQ(count("s IN ('', 'a', x'6100')"), 3);
  EXPECT_EQ(count("s BETWEEN 'a' AND 'b'"), -1);
}

TEST(Judge, DoubtfulBoundsProveNothing) {
  const auto judge = [](std::string_view text, const Bounds& bounds) {
    return Judge(Ok(Bound(text)).predicate(), bounds);
  };
  const Value three = Int128{FloatToOrdered(3)};
  Bounds threes{.may_have_nulls = false, .min = three, .max = three};
  EXPECT_EQ(judge("total < 3", threes), Verdict::kNone);
  EXPECT_EQ(judge("total > 100", threes), Verdict::kUnknown);
  EXPECT_EQ(judge("total = 3", threes), Verdict::kUnknown);
  threes.may_have_nan = false;
  EXPECT_EQ(judge("total = 3", threes), Verdict::kAll);
  EXPECT_EQ(judge("total = 1", {.min = Int128{kOrderedNan}}), Verdict::kUnknown);
  EXPECT_EQ(judge("total = 1", {.min = three, .max = Int128{kOrderedNan}}), Verdict::kUnknown);
  EXPECT_EQ(judge("id = 1", {.min = Int128{9}, .max = Int128{5}}), Verdict::kUnknown);
  EXPECT_EQ(judge("id = 1", {}), Verdict::kUnknown);
  EXPECT_EQ(judge("id != 1", {.may_have_values = false}), Verdict::kNone);
}

}  // namespace
}  // namespace scantoken::test
