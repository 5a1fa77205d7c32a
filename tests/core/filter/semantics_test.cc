#include <arrow/array/array_base.h>
#include <arrow/type.h>

#include <cmath>

#include "tests/support/filter_fixtures.h"
#include "tests/support/fixtures.h"

namespace scantoken::test {
namespace {

/// One column `x`.
class Rows {
 public:
  Rows(std::string_view type, std::string_view json) {
    const ArrayPtr array = MakeArray(type, json);
    batch_ = arrow::RecordBatch::Make(arrow::schema({arrow::field("x", array->type())}),
                                      array->length(), {array});
  }

  /// The numbers of the rows that pass, as digits.
  [[nodiscard]] std::string Where(const Expression& expression) const {
    std::string digits;
    for (const uint32_t row : SelectRows(Ok(Bind(expression, *batch_->schema())), *batch_)) {
      digits += std::to_string(row);
    }
    return digits;
  }
  [[nodiscard]] std::string Where(Operator op, Literal operand) const {
    return Where(Ok(Expression::Test("x", op, {std::move(operand)})));
  }
  void Expect(std::initializer_list<std::pair<const char*, const char*>> cases) const {
    for (const auto& [text, rows] : cases) {
      EXPECT_EQ(Where(Ok(Expression::Parse(text))), rows) << text;
    }
  }

 private:
  BatchPtr batch_;
};

TEST(FilterSemantics, LogicHasThreeValues) {
  Rows("int32", "[1, 2, 5, null]")
      .Expect({{"x != 1", "12"},
               {"NOT x = 1", "12"},
               {"x IN (1, NULL)", "0"},
               {"x NOT IN (1, NULL)", ""},
               {"x IN ()", ""},
               {"x NOT IN ()", "0123"},
               {"NOT (x = NULL)", ""},
               {"NOT (x = NULL AND x = 1)", "12"},
               {"x NOT BETWEEN NULL AND 3", "2"},
               {"x <=> NULL", "3"},
               {"NOT x <=> 1", "123"},
               {"x IS DISTINCT FROM 1", "123"},
               {"x IS NOT DISTINCT FROM 1", "0"},
               {"NOT NULL", ""},
               {"NULL OR x = 2", "1"},
               {"NOT FALSE", "0123"},
               {"x = 1 OR x = 2 AND x = 5", "0"},
               {"2 < x", "2"}});
}

TEST(FilterSemantics, ABooleanColumnIsATest) {
  Rows("bool", "[true, false, null]")
      .Expect({{"x", "0"}, {"NOT x", "1"}, {"x IS NOT TRUE", "12"}, {"x < 'True'", "1"}});
}

TEST(FilterSemantics, NanIsHighestAndZerosAreEqual) {
  for (const char* type : {"float32", "float64"}) {
    Rows(type, "[-Inf, -0.0, 0.0, 1, Inf, NaN, null]")
        .Expect({{"x = 0", "12"},
                 {"x < -0.0", "0"},
                 {"x = 'NaN'", "5"},
                 {"x > 'Infinity'", "5"},
                 {"x <= '-inf'", "0"},
                 {"x > 1e400", "45"},
                 {"x = 1e400", ""},
                 {"x > -1e400", "12345"},
                 {"x = 1e-400", "12"},
                 {"x NOT IN (0, 'NaN')", "034"}});
  }
}

TEST(FilterSemantics, ALiteralRoundsOnceToItsFloatColumn) {
  const Rows floats("float32", "[0.1, 16777216, 16777218, 3.4028234e38, Inf]");
  floats.Expect({{"x = 0.1", "0"},
                 {"x = 16777217", "1"},
                 {"x = 16777217.0000000000000000001", "2"},
                 {"x = 3.4028235e38", "3"},
                 {"x < 1e39", "0123"},
                 {"x >= 1e39", "4"}});
  EXPECT_EQ(floats.Where(Operator::kEqual, {0.1}), "0");
  EXPECT_EQ(floats.Where(Operator::kLess, {1.7976931348623157e308}), "0123");
  Rows("float64", "[5e-324, 0]").Expect({{"x = 4.9e-324", "0"}, {"x = 2e-324", "1"}});
}

TEST(FilterSemantics, IntegersCompareExactlyWithAnyNumber) {
  const Rows integers("int64", "[-9223372036854775808, 0, 1, 9007199254740993, null]");
  integers.Expect({{"x > 0.5", "23"},
                   {"x = 1.0", "2"},
                   {"x = 100e-2", "2"},
                   {"x = '1'", "2"},
                   {"x != 1.5", "0123"},
                   {"x < 1e999999999", "0123"},
                   {"x > -1e99999999999999999999999", "0123"},
                   {"x < 1e-400", "01"},
                   {"x > -1e-400", "123"},
                   {"x = 0e999999999", "1"},
                   {"x <= -9223372036854775808", "0"}});
  EXPECT_EQ(integers.Where(Operator::kGreater, {9007199254740992.0}), "3");
  EXPECT_EQ(integers.Where(Operator::kLess, {std::nan("")}), "0123");
  EXPECT_EQ(integers.Where(Operator::kGreater, {-HUGE_VAL}), "0123");
  Rows("uint64", "[0, 9223372036854775808, 18446744073709551615]")
      .Expect({{"x > -1", "012"}, {"x > 9223372036854775807", "12"}, {"x IN (-1, 0)", "0"}});
}

TEST(FilterSemantics, DecimalsCompareExactlyWithAnyNumber) {
  for (const char* type : {"decimal(9,2)", "decimal(38,2)", "decimal(76,2)"}) {
    const Rows decimals(type, R"(["-1.28", "0.10", "0.50", "9999999.99"])");
    decimals.Expect({{"x IN (-1.280, 0.1)", "01"},
                     {"x > -1.275", "123"},
                     {"x > 9999999.985", "3"},
                     {"x < 1e400", "0123"},
                     {"x < 1e-400", "0"}});
    EXPECT_EQ(decimals.Where(Operator::kEqual, {0.5}), "2");
    // The double nearest to 0.1 is a little above it.
    EXPECT_EQ(decimals.Where(Operator::kLess, {0.1}), "01");
  }
}

TEST(FilterSemantics, TimesCompareAcrossUnits) {
  Rows("timestamp(s)", "[-1, 0, 1, 86400]")
      .Expect({{"x > TIMESTAMP '1970-01-01 00:00:00.000000001'", "23"},
               {"x < TIMESTAMP '1969-12-31T23:59:59.5Z'", "0"},
               {"x = '1970-01-01 00:00:00.5'", ""},
               {"x = '1970-01-01 01:00+01:00'", "1"},
               {"x = DATE '1970-01-02'", "3"},
               {"x < 1", "01"}});
  Rows("timestamp(ns)", "[0, 9223372036854775807]").Expect({{"x < '9999-12-31'", "01"}});
  Rows("date", "[0, 1, 19782, -719528]")
      .Expect({{"x = '2024-02-29'", "2"},
               {"x = DATE '0000-01-01'", "3"},
               {"x >= TIMESTAMP '1970-01-01 00:00:01'", "12"},
               {"x = TIMESTAMP '1970-01-02 00:00:00'", "1"}});
  Rows("time(ms)", "[0, 1, 36000000]")
      .Expect({{"x > '00:00:00.0005'", "12"}, {"x = TIME '10:00'", "2"}, {"x < '24:00'", "012"}});
  Rows("duration(ms)", "[-1, 1, 60000]")
      .Expect({{"x = '1m'", "2"}, {"x > '999us'", "12"}, {"x < 0", "0"}});
}

TEST(FilterSemantics, TextComparesAsUnsignedBytes) {
  Rows("string", R"(["", "az", "a\u00e9", "it's", "\uff5e", "\ud83d\ude00", null])")
      .Expect({{"x > 'az'", "2345"},
               {"x > '～'", "5"},
               {"x IN ('', 'it''s')", "03"},
               {"x = x'617A'", "1"},
               {"x >= x'80'", "45"}});
}

TEST(FilterSemantics, LikeCountsCodePointsInTextAndBytesInBinary) {
  const char* json = R"(["", "a", "\u00e9", "a%b", "a_b", "a\\b", "abab", null])";
  const Rows text("string", json);
  text.Expect({{"x LIKE '_'", "12"},
               {"x LIKE '%'", "0123456"},
               {"x LIKE ''", "0"},
               {"x LIKE 'a_b'", "345"},
               {"x LIKE 'a\\_b'", "4"},
               {"x LIKE '%\\%%'", "3"},
               {"x LIKE '%\\\\_'", "5"},
               {"x LIKE 'ab%bab'", ""},
               {"x NOT LIKE 'a%b'", "012"},
               {"x NOT LIKE NULL", ""}});
  EXPECT_EQ(text.Where(Operator::kStartsWith, {Literal::Text{"a%"}}), "3");
  Rows("binary", json).Expect({{"x LIKE '_'", "1"}, {"x LIKE '__'", "2"}, {"x LIKE x'c325'", "2"}});
}

TEST(FilterSemantics, APatternDoesNotBacktrack) {
  std::string stars = "x LIKE '";
  std::string blanks = "x LIKE '%";
  for (int i = 0; i < 500; ++i) {
    stars += "%a";
    blanks += "a_";
  }
  const std::string run(100'000, 'a');
  Rows("string", "[\"" + run + "\", \"" + run + "b\"]")
      .Expect({{(stars + "%b%'").c_str(), "1"}, {(blanks + "b%'").c_str(), "1"}});
}

TEST(FilterSemantics, NullAndNestedColumnsCanBeTestedForNull) {
  Rows("null", "[null, null]").Expect({{"x IS NULL", "01"}, {"x != 1", ""}, {"x LIKE '%'", ""}});
  Rows("list<int32>", "[[], null, [null]]").Expect({{"x IS NULL", "1"}, {"NOT x IS NULL", "02"}});
  Rows("struct<a:int32>", R"([{"a": 0}, {"a": null}, null])")
      .Expect({{"x IS NULL", "2"}, {"x.a IS NULL", "12"}, {"X.\"A\" = 0", "0"}});
}

TEST(FilterSemantics, RowsOfAnotherTypeAreRefused) {
  const auto evaluator = Ok(Evaluator::Make(Ok(BindText("x = 1", *MakeSchema("x:int64")))));
  EXPECT_TRUE(Fails(evaluator->Select(*MakeBatch("x:int8", "[[1]]")), Code::kInvalidArgument,
                    "for int64, but it is int8"));
  EXPECT_TRUE(Fails(evaluator->Select(*MakeBatch("y:int64", "[[1]]")), Code::kInvalidArgument,
                    "column 'x', which the rows do not have"));
}

}  // namespace
}  // namespace scantoken::test
