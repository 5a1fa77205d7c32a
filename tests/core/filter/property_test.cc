#include <arrow/array/array_base.h>
#include <arrow/array/data.h>
#include <arrow/compute/cast.h>
#include <arrow/type.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/filter/domain.h"
#include "core/filter/like.h"
#include "core/filter/prune.h"
#include "tests/support/filter_fixtures.h"
#include "tests/support/fixtures.h"
#include "tests/support/naive_filter.h"

namespace scantoken::test {
namespace {

/// Random rows, which begin at an odd offset, and a random filter over them.
struct Trial {
  Trial(uint64_t seed, int64_t most_rows, const std::vector<TypePtr>& types) : random(seed) {
    const SchemaPtr schema = RandomSchema(random, 1 + static_cast<int>(seed % 3), types);
    const int64_t skipped = random.Below(10);
    batch = RandomBatch(random, schema, skipped + random.Below(most_rows + 1))->Slice(skipped);
    naive = NaiveFilter::Make(random, *batch, static_cast<int>(seed % 4));
    filter = Ok(BindText(naive.text(), *schema));
    name = "seed " + std::to_string(seed) + ": " + naive.text() + "\n" + schema->ToString();
  }

  Random random;
  BatchPtr batch;
  NaiveFilter naive;
  Filter filter;
  std::string name;
};

BatchPtr BatchOf(const ArrayPtr& column) {
  return arrow::RecordBatch::Make(arrow::schema({arrow::field("c", column->type())}),
                                  column->length(), {column});
}

/// True bounds, some of them vaguer than they could be, that leave NaN out as Parquet's do.
Bounds BoundsOfArray(Random& random, const arrow::Array& array) {
  Bounds bounds{.may_have_nulls = array.null_count() > 0 || random.OneIn(8),
                .may_have_values = array.null_count() < array.length() || random.OneIn(8),
                .may_have_nan = random.OneIn(2)};
  const bool is_float = Domain(*array.type()).family() == Family::kFloat;
  for (int64_t row = 0; row < array.length(); ++row) {
    if (array.IsNull(row)) continue;
    const Value value = ValueAt(*array.data(), row);
    if (is_float && value == Value(kOrderedNan)) {
      bounds.may_have_nan = true;
      continue;
    }
    bounds.min = std::min(bounds.min.value_or(value), value);
    bounds.max = std::max(bounds.max.value_or(value), value);
  }
  if (random.OneIn(8)) (random.OneIn(2) ? bounds.min : bounds.max).reset();
  return bounds;
}

TEST(FilterProperty, EvaluatorAgreesWithTheOracle) {
  const std::vector<TypePtr> types = AllTypes();
  int partial = 0;
  for (uint64_t seed = 0; seed < 2500; ++seed) {
    const Trial trial(seed, seed % 50 == 0 ? 600 : 70, types);
    Ok(trial.batch->ValidateFull());
    const std::vector<uint32_t> expected = trial.naive.Select(*trial.batch);
    ASSERT_EQ(SelectRows(trial.filter, *trial.batch), expected) << trial.name;
    partial += !expected.empty() && std::ssize(expected) < trial.batch->num_rows();
  }
  EXPECT_GT(partial, 1000);
}

TEST(FilterProperty, ManyRangesOfOneColumnAgreeWithTheOracle) {
  Random random(1);
  for (const TypePtr& type : OrderedTypes()) {
    const BatchPtr batch = BatchOf(RandomArray(random, type, 200));
    std::vector<Value> values;
    for (int64_t row = 0; row < 200; ++row) {
      values.push_back(ValueAt(*RandomArray(random, type, 1, false)->data(), 0));
      if (batch->column(0)->IsValid(row)) values.push_back(ValueAt(*batch->column_data(0), row));
    }
    std::sort(values.begin(), values.end());
    std::vector<std::string> terms;
    std::vector<std::pair<Value, Value>> ranges;
    for (size_t i = 0; i + 4 < values.size(); i += 5 + random.Below(12)) {
      ranges.emplace_back(values[i], values[i + 4]);
      terms.push_back("c BETWEEN " + ValueLiteral(values[i], *type) + " AND " +
                      ValueLiteral(values[i + 4], *type));
    }
    std::vector<uint32_t> expected;
    for (uint32_t row = 0; row < 200; ++row) {
      if (batch->column(0)->IsNull(row)) continue;
      const Value value = ValueAt(*batch->column_data(0), row);
      const auto holds = [&](const auto& range) {
        return range.first <= value && value <= range.second;
      };
      if (std::any_of(ranges.begin(), ranges.end(), holds)) expected.push_back(row);
    }
    EXPECT_EQ(SelectRows(Ok(BindText(Join(terms, " OR "), *batch->schema())), *batch), expected)
        << *type;
  }
}

TEST(FilterProperty, EveryLayoutOfTextGivesTheSameRows) {
  for (uint64_t seed = 0; seed < 150; ++seed) {
    Random random(seed);
    const ArrayPtr plain = RandomArray(random, arrow::utf8(), 50);
    const NaiveFilter naive = NaiveFilter::Make(random, *BatchOf(plain), 1);
    const Filter filter = Ok(BindText(naive.text(), *BatchOf(plain)->schema()));
    for (const TypePtr& layout : {arrow::utf8_view(), arrow::large_utf8(),
                                  arrow::dictionary(arrow::int32(), arrow::utf8())}) {
      const ArrayPtr other = Ok(arrow::compute::Cast(*plain, layout));
      ASSERT_EQ(SelectRows(filter, *BatchOf(other->Slice(3))),
                naive.Select(*BatchOf(plain->Slice(3))))
          << *layout << ": " << naive.text();
    }
  }
}

TEST(FilterProperty, PruningNeverContradictsTheOracle) {
  const std::vector<TypePtr> types = OrderedTypes();
  int decided = 0;
  for (uint64_t seed = 0; seed < 3000; ++seed) {
    Trial trial(seed, 8, types);
    const BoundsOf bounds_of = [&](const Column& column) {
      return BoundsOfArray(trial.random, *trial.batch->GetColumnByName(column.path.front()));
    };
    const std::vector<uint32_t> expected = trial.naive.Select(*trial.batch);
    const Verdict verdict = Judge(trial.filter, bounds_of);
    if (verdict != Verdict::kUnknown) {
      ++decided;
      ASSERT_EQ(std::ssize(expected), verdict == Verdict::kAll ? trial.batch->num_rows() : 0)
          << trial.name;
    }
    ASSERT_EQ(SelectRows(Simplify(trial.filter, bounds_of), *trial.batch), expected) << trial.name;
  }
  EXPECT_GT(decided, 1000);
}

TEST(FilterProperty, ConstantBoundsAlwaysDecide) {
  const std::vector<TypePtr> types = OrderedTypes();
  for (uint64_t seed = 0; seed < 1500; ++seed) {
    const Trial trial(seed, 8, types);
    if (trial.batch->num_rows() == 0) continue;
    const BoundsOf bounds_of = [&](const Column& column) {
      const ArrayPtr array = trial.batch->GetColumnByName(column.path.front());
      if (array->IsNull(0)) return Bounds::Constant(std::nullopt);
      return Bounds::Constant(ValueAt(*array->data(), 0));
    };
    const bool passes = !trial.naive.Select(*trial.batch->Slice(0, 1)).empty();
    ASSERT_EQ(Judge(trial.filter, bounds_of), passes ? Verdict::kAll : Verdict::kNone)
        << trial.name;
  }
}

TEST(FilterProperty, ImpliedValuesHoldEveryRowThatPasses) {
  const std::vector<TypePtr> types = OrderedTypes();
  for (uint64_t seed = 0; seed < 1000; ++seed) {
    const Trial trial(seed, 20, types);
    const ValueSet implied = ImpliedValues(trial.filter, {"c0"});
    const ArrayPtr column = trial.batch->column(0);
    for (const uint32_t row : trial.naive.Select(*trial.batch)) {
      ASSERT_TRUE(column->IsNull(row) || implied.Contains(ValueAt(*column->data(), row)))
          << trial.name;
    }
  }
}

TEST(FilterProperty, RetypePassesTheSameRowsAsWidening) {
  const SchemaPtr pairs = MakeSchema(
      "a:map<int8,int64>,b:map<uint32,int64>,c:map<uint8,uint64>,d:map<int32,float64>,"
      "e:map<int16,float32>,f:map<float32,float64>,g:map<float16,float32>,"
      "h:map<int64,decimal(38,10)>,i:map<uint64,decimal(20,0)>,j:map<decimal(9,2),decimal(18,6)>,"
      "k:map<decimal(38,10),decimal(76,20)>,l:map<decimal(40,1),decimal(76,20)>,"
      "m:map<time(s),time(ns)>,n:map<date,timestamp(ms)>,o:map<string,binary>,"
      "p:map<timestamp(ms),timestamp(ns)>,q:map<duration(s),duration(us)>");
  for (uint64_t seed = 0; seed < 1700; ++seed) {
    Random random(seed);
    const TypePtr pair = pairs->field(static_cast<int>(seed % 17))->type();
    const auto& types = static_cast<const arrow::MapType&>(*pair);
    ArrayPtr narrow;
    Result<ArrayPtr> wide;
    while (!wide.ok()) {  // Extreme times do not fit a finer unit.
      narrow = RandomArray(random, types.key_type(), 6);
      wide = arrow::compute::Cast(*narrow, types.item_type());
    }
    const NaiveFilter naive = NaiveFilter::Make(random, *BatchOf(*wide), 1);
    const Filter retyped =
        Ok(BindText(naive.text(), *BatchOf(*wide)->schema())).Rewrite([&](const Filter& test) {
          return Filter::Of(Ok(Retype(test.predicate(), types.key_type())));
        });
    ASSERT_EQ(SelectRows(retyped, *BatchOf(narrow)), naive.Select(*BatchOf(*wide)))
        << types << ": " << naive.text();
  }
}

TEST(FilterProperty, TextBindsBackToTheSameFilter) {
  const std::vector<TypePtr> types = AllTypes();
  for (uint64_t seed = 0; seed < 3000; ++seed) {
    const Trial trial(seed, 10, types);
    const std::string text = trial.filter.ToString();
    ASSERT_TRUE(Ok(BindText(text, *trial.batch->schema())) == trial.filter) << trial.name << "\n"
                                                                            << text;
  }
}

TEST(FilterProperty, ValuesSurviveTextAndArrays) {
  Random random(2);
  for (const TypePtr& type : OrderedTypes()) {
    for (int round = 0; round < 200; ++round) {
      const Value value = ValueAt(*RandomArray(random, type, 1, false)->data(), 0);
      ASSERT_TRUE(Ok(ParseValue(ValueText(value, *type), *type)) == value)
          << *type << ": " << ValueText(value, *type);
      const ArrayPtr copies = Ok(RepeatValue(value, type, 11, arrow::default_memory_pool()));
      Ok(copies->ValidateFull());
      ASSERT_TRUE(ValueAt(*copies->data(), 10) == value) << *copies;
    }
  }
}

TEST(FilterProperty, AListFromAnArraySelectsThatArraysValues) {
  Random random(3);
  for (const TypePtr& type : OrderedTypes()) {
    const ArrayPtr column = RandomArray(random, type, 60, false);
    std::vector<Literal> literals;
    Ok(AppendLiterals(*column->Slice(30), &literals));
    std::vector<uint32_t> expected;
    for (uint32_t row = 0; row < 60; ++row) {
      bool listed = false;
      for (int64_t other = 30; other < 60; ++other) {
        listed |= ValueAt(*column->data(), row) == ValueAt(*column->data(), other);
      }
      if (listed) expected.push_back(row);
    }
    const BatchPtr batch = BatchOf(column);
    const Expression list = Ok(Expression::Test("c", Operator::kIn, literals));
    EXPECT_EQ(SelectRows(Ok(Bind(list, *batch->schema())), *batch), expected) << *type;
  }
}

TEST(FilterProperty, LongPatternsAgreeWithTheOracle) {
  Random random(4);
  const std::string letters[] = {"a", "a", "a", "a", "é", "😀"};
  int matches = 0;
  for (int round = 0; round < 600; ++round) {
    std::string value;
    std::string pattern = "%";
    const int64_t begin = random.Below(20);
    const int64_t end = begin + random.Below(150);
    for (int64_t i = 0; i < end + 5; ++i) {
      const std::string letter = random.Pick(letters);
      if (!random.OneIn(200)) value += letter;
      if (i >= begin && i < end) pattern += random.OneIn(3) ? "_" : random.OneIn(60) ? "%" : letter;
    }
    pattern += random.OneIn(2) ? "%" : "%_%__";
    for (const TypePtr& type : {arrow::utf8(), arrow::binary()}) {
      const bool expected = NaiveLike(value, pattern, type == arrow::utf8());
      ASSERT_EQ(Ok(LikePattern::Make(pattern, Domain(*type))).Matches(value), expected)
          << value << " " << pattern;
      matches += expected;
    }
  }
  EXPECT_GT(matches, 300);
  EXPECT_LT(matches, 900);
}

TEST(FilterProperty, DamagedTextIsRefusedOrRuns) {
  const std::vector<TypePtr> types = AllTypes();
  const std::string_view noise = "()'\".,-+eE09xX\\%_<=> \xff";
  int refused = 0;
  for (uint64_t seed = 0; seed < 600; ++seed) {
    Trial trial(seed, 10, types);
    for (int round = 0; round < 10; ++round) {
      std::string text = trial.naive.text();
      const int64_t at = trial.random.Below(std::ssize(text));
      if (round == 0) text.resize(at);
      text.replace(at, round % 3, round % 2, trial.random.Pick(noise));
      const Result<Filter> filter = BindText(text, *trial.batch->schema());
      if (filter.ok()) {
        ASSERT_LE(std::ssize(SelectRows(*filter, *trial.batch)), trial.batch->num_rows());
      } else {
        ASSERT_TRUE(Fails(filter, Code::kInvalidArgument, "bad filter: ")) << text;
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 2000);
}

}  // namespace
}  // namespace scantoken::test
