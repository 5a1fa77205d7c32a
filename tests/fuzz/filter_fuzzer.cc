// A line that names a table, or is empty for a batch with a column of each type; then a filter.

#include <arrow/array/array_nested.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>
#include <map>

#include "core/filter/prune.h"
#include "core/token/filter_codec.h"
#include "tests/fuzz/reading.h"
#include "tests/fuzz/tables.h"
#include "tests/fuzz/target.h"
#include "tests/support/filter_fixtures.h"
#include "tests/support/naive_filter.h"

namespace scantoken::test {
namespace {

bool Accepted(const Status& status) {
  return Succeeded(status, {Code::kInvalidArgument, Code::kLimitExceeded});
}

/// The array that holds a column's value in `row`, or null if the value is null.
ArrayPtr HolderOf(const arrow::RecordBatch& batch, const Column& column, int64_t row) {
  ArrayPtr array = batch.GetColumnByName(column.path.front());
  for (size_t depth = 1; depth < column.path.size() && array->IsValid(row); ++depth) {
    array = static_cast<const arrow::StructArray&>(*array).GetFieldByName(column.path[depth]);
  }
  return array->IsValid(row) ? array : nullptr;
}

/// What a filter means, by none of the evaluator's fast paths.
bool Passes(const Filter& filter, const arrow::RecordBatch& batch, int64_t row) {
  const auto passes = [&](const Filter& child) { return Passes(child, batch, row); };
  if (filter.kind() == Filter::Kind::kAnd) return std::ranges::all_of(filter.children(), passes);
  if (filter.kind() == Filter::Kind::kOr) return std::ranges::any_of(filter.children(), passes);
  if (filter.kind() != Filter::Kind::kPredicate) return filter.is_true();
  const Predicate& test = filter.predicate();
  const ArrayPtr array = HolderOf(batch, test.column, row);
  if (array == nullptr) return test.matches_null;
  if (!IsOrdered(*array->type())) return !test.values.is_empty();
  const Value value = ValueAt(*array->data(), row);
  if (!test.values.Contains(value)) return false;
  return !test.like ||
         test.like->negated != NaiveLike(std::get<std::string>(value), test.like->pattern,
                                         array->type_id() == arrow::Type::STRING);
}

void CheckRoundTrips(const Filter& filter, const arrow::Schema& schema) {
  const Result<Filter> printed = BindText(filter.ToString(), schema);
  if (Succeeded(printed.status(), {Code::kLimitExceeded})) {
    Require(*printed == filter, "a filter's text binds to the same filter: " + filter.ToString());
  }
  if (filter.is_true()) return;
  FlatBuilder builder;
  const std::string bytes = FinishFlat(builder, Ok(EncodeFilter(builder, filter)));
  Require(Ok(DecodeFilter(VerifyFlat<fb::Filter>(bytes))) == filter,
          "a filter decodes as it was encoded");
}

bool CheckOnBatch(const std::string& text, const arrow::RecordBatch& batch) {
  const Result<Filter> filter = BindText(text, *batch.schema());
  if (!Accepted(filter.status())) return false;
  CheckRoundTrips(*filter, *batch.schema());

  const std::vector<uint32_t> selected = SelectRows(*filter, batch);
  const Result<Filter> opposite = BindText("NOT (" + text + ")", *batch.schema());
  const bool has_opposite = Succeeded(opposite.status(), {Code::kLimitExceeded});
  for (uint32_t row = 0; row < batch.num_rows(); ++row) {
    const bool passes = Passes(*filter, batch, row);
    Require(passes == std::ranges::binary_search(selected, row), "the evaluator is right");
    Require(!passes || !has_opposite || !Passes(*opposite, batch, row),
            "no row passes a filter and its negation");
    const Verdict verdict = Judge(*filter, [&](const Column& column) {
      const ArrayPtr array = HolderOf(batch, column, row);
      if (array == nullptr) return Bounds::Constant(std::nullopt);
      return IsOrdered(*column.type) ? Bounds::Constant(ValueAt(*array->data(), row)) : Bounds();
    });
    Require(verdict != (passes ? Verdict::kNone : Verdict::kAll), "pruning is right");
  }
  return true;
}

/// A table, and all its rows.
struct Known {
  std::shared_ptr<Table> table;
  std::vector<BatchPtr> batches;
};

Known Learn(const Tables& tables, const std::string& path) {
  Known known{Ok(tables.Open(path))};
  for (const Token& token : Ok(tables.Plan(path))) {
    const auto scanner = Ok(Scanner::Open(tables.context(), token));
    while (const BatchPtr batch = Ok(scanner->Next())) known.batches.push_back(batch);
  }
  return known;
}

bool CheckOnTable(const std::string& text, const Context& context, const Known& known) {
  const Result<Expression> expression = Expression::Parse(text);
  if (!Accepted(expression.status())) return false;
  const auto scan = PlanScan(context, *known.table, {{"columns", "id"}}, *expression);
  if (!Accepted(scan.status())) return false;
  Rows expected;
  for (const BatchPtr& batch : known.batches) {
    const Rows ids = RowTexts({Ok(batch->SelectColumns({0}))});
    for (int64_t row = 0; row < batch->num_rows(); ++row) {
      if (Passes((*scan)->spec().filter, *batch, row)) expected.push_back(ids[row]);
    }
  }
  Require(Sorted(Ok(ReadValid(context, **scan))) == Sorted(expected),
          "a scan gives just the rows that pass");
  return true;
}

BatchPtr BatchOfEveryType(Random& random) {
  arrow::FieldVector fields = MakeSchema("a:int32,A:string")->fields();
  fields.push_back(arrow::field("two \"words\"", arrow::utf8()));
  fields.push_back(arrow::field("and", arrow::boolean()));
  for (const TypePtr& type : AllTypes()) {
    fields.push_back(arrow::field("c" + std::to_string(fields.size()), type));
  }
  return RandomBatch(random, arrow::schema(fields), 20);
}

}  // namespace

Target MakeTarget() {
  static const Tables tables;
  Random random(1);
  const BatchPtr batch = BatchOfEveryType(random);
  std::vector<std::string> seeds = {
      "\n\"two \"\"words\"\"\" NOT LIKE 'a\\%_%é' OR NOT \"and\" = TRUE AND A <=> NULL",
      "\na NOT BETWEEN -1.5e1 AND +.5 AND A IN (x'61', 'it''s', NULL) OR FALSE"};
  for (int i = 0; i < 150; ++i)
    seeds.push_back("\n" + NaiveFilter::Make(random, *batch, i % 3).text());
  std::map<std::string, Known> known;
  for (const std::string path : kTablePaths) {
    const Known& table = known[path] = Learn(tables, path);
    for (int i = 0; i < 8; ++i) {
      seeds.push_back(path + "\n" + NaiveFilter::Make(random, *table.batches[0], i % 3).text());
    }
    seeds.push_back(path + "\nhost IN ('h0', 'h1') AND id BETWEEN 5 AND 22 AND price = 0.5 AND " +
                    "time IN (TIMESTAMP '1970-01-01 00:00:21', '1970-01-01 01:00:09+01:00')");
  }
  seeds.emplace_back("/parquet\nmonth = 2 OR day < DATE '2026-01-05' AND month LIKE '0%'");
  return {Target::Layout::kText, seeds, [batch, known](std::string_view input) {
            const auto table = known.find(TakeLine(&input));
            const std::string text(input);
            return table == known.end() ? CheckOnBatch(text, *batch)
                                        : CheckOnTable(text, tables.context(), table->second);
          }};
}

}  // namespace scantoken::test
