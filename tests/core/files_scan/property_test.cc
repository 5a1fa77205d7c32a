#include <arrow/array/util.h>
#include <arrow/compute/cast.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <map>

#include "core/base/text.h"
#include "tests/core/files_scan/tables.h"
#include "tests/support/naive_filter.h"

namespace scantoken::test {
namespace {

/// A column's type in the table, then narrower ones that some files have for it.
using Lineage = std::vector<const char*>;

std::vector<Lineage> Lineages(bool is_orc) {
  std::vector<Lineage> lineages = {{"bool"},
                                   {"int8"},
                                   {"int32", "int8", "int16"},
                                   {"int64", "int32"},
                                   {"float", "int16"},
                                   {"double", "float", "int32"},
                                   {"decimal(9,2)", "decimal(4,1)", "int8"},
                                   {"decimal(38,10)", "decimal(18,4)", "int64"},
                                   {"string"},
                                   {"binary"},
                                   {"date"},
                                   {"list<int64>", "list<int16>"},
                                   {"map<string,double>", "map<string,float>"},
                                   {"struct<a:int64,b:string>", "struct<a:int8,b:string>"}};
  if (is_orc) return lineages;
  lineages.insert(lineages.end(), {{"uint32", "uint8", "null"},
                                   {"uint64", "uint32"},
                                   {"int64", "uint32", "null"},
                                   {"decimal(20,0)", "uint64", "int64"},
                                   {"decimal(50,3)", "decimal(38,0)"},
                                   {"timestamp"},
                                   {"timestamp_ntz(ns)"},
                                   {"timestamp(ms)"},
                                   {"list<struct<a:list<string>,b:bool>>"}});
  return lineages;
}

/// Random files on disk, and the rows that they must give.
class RandomTable {
 public:
  RandomTable(Random& random, bool is_orc) : random_(random), is_partitioned_(!random.OneIn(3)) {
    for (int64_t i = 1 + random.Below(4); i > 0; --i)
      columns_.push_back(random.Pick(Lineages(is_orc)));
    for (int64_t i = 0, files = 1 + random.Below(5); i < files; ++i) {
      AddFile(std::to_string(i) + (is_orc ? ".orc" : ".parquet"));
    }
    // The caller's order of columns keeps the expected rows apart from the order of the union.
    projection_ = files_.begin()->second->schema()->field_names();
    for (int64_t i = random.Below(3); i > 0 && !projection_.empty(); --i) {
      projection_.erase(projection_.begin() + random.Below(std::ssize(projection_)));
    }
  }

  NaiveFilter NewFilter() {
    const auto file = std::next(files_.begin(), random_.Below(std::ssize(files_)));
    return NaiveFilter::Make(random_, *file->second, static_cast<int>(random_.Below(3)));
  }

  Query NewQuery(const NaiveFilter& filter) {
    Query query{dir_.path(), filter.text(), {{"columns", Join(projection_, ",")}}};
    query.scan.emplace_back("split_size", random_.Pick(Rows{"1", "700", "5000", "1GiB"}));
    query.scan.emplace_back("batch_rows", random_.Pick(Rows{"3", "50", "8192"}));
    if (is_partitioned_) query.table = {{"partition_type", "p=int64"}};
    return query;
  }

  /// In the order of the scan.
  [[nodiscard]] Rows Expected(const std::vector<NaiveFilter>& filters) const {
    std::vector<BatchPtr> batches;
    for (auto [path, batch] : files_) {
      for (const NaiveFilter& filter : filters) batch = filter.Apply(batch);
      std::vector<int> indexes;
      for (const std::string& name : projection_)
        indexes.push_back(batch->schema()->GetFieldIndex(name));
      batches.push_back(Ok(batch->SelectColumns(indexes)));
    }
    return RowTexts(batches);
  }

 private:
  static BatchPtr With(const BatchPtr& batch, int place, const std::string& name,
                       const ArrayPtr& array) {
    return Ok(batch->AddColumn(place, name, array));
  }

  void AddFile(const std::string& name) {
    const bool may_drift = !files_.empty();
    const int64_t rows = may_drift && random_.OneIn(8) ? 0 : 1 + random_.Below(150);
    BatchPtr stored = Ids(next_id_, next_id_ + rows);
    BatchPtr expected = stored;
    next_id_ += rows;
    for (const Lineage& lineage : columns_) {
      const std::string column = "c" + std::to_string(expected->num_columns());
      const TypePtr type = Ok(ParseTypeName(lineage[0]));
      ArrayPtr values = Ok(arrow::MakeArrayOfNull(type, rows));
      if (!may_drift || !random_.OneIn(5)) {
        const TypePtr narrower = may_drift ? Ok(ParseTypeName(random_.Pick(lineage))) : type;
        values = RandomArray(random_, narrower, rows);
        stored = With(stored, static_cast<int>(random_.Below(stored->num_columns() + 1)), column,
                      values);
      }
      expected =
          With(expected, expected->num_columns(), column, Ok(arrow::compute::Cast(*values, type)));
    }
    const std::string folder = is_partitioned_ ? AddPartitions(&expected) : "";
    WriteFile(dir_ / (folder + name), stored,
              {.row_group_rows = 1 + random_.Below(120),
               .page_rows = 1 + random_.Below(40),
               .dictionary = random_.OneIn(2),
               .newer_encodings = random_.OneIn(2),
               .page_index = !random_.OneIn(3),
               .page_v2 = random_.OneIn(2),
               .compressed = random_.OneIn(2)});
    files_[folder + name] = expected;
  }

  std::string AddPartitions(BatchPtr* batch) {
    const auto add = [&](const std::string& name, const char* type,
                         const std::vector<Rows>& choices) {
      const Rows choice =
          random_.OneIn(5) ? Rows{"__HIVE_DEFAULT_PARTITION__", "null"} : random_.Pick(choices);
      const std::string values = Join(Rows((*batch)->num_rows(), choice[1]), ",");
      *batch = With(*batch, (*batch)->num_columns(), name, MakeArray(type, "[" + values + "]"));
      return name + "=" + choice[0] + "/";
    };
    const std::string outer = add("p", "int64", {{"-1", "-1"}, {"2", "2"}, {"30", "30"}});
    return outer +
           add("q", "string", {{"a%2Fb", R"("a/b")"}, {"x", R"("x")"}, {"%C3%A9", R"("é")"}});
  }

  Random& random_;
  bool is_partitioned_;
  TempDir dir_;
  std::vector<Lineage> columns_;
  std::map<std::string, BatchPtr> files_;
  Rows projection_;
  int64_t next_id_ = 0;
};

/// Reads a token through random splits and checkpoints, and applies each of `filters` somewhere on
/// the way to the first row.
void RunChain(Random& random, const Token& token, std::vector<NaiveFilter> filters, int splits,
              Rows* rows) {
  const Context context = NewContext({{"threads", "1"}});
  if (splits > 0 && random.OneIn(2)) {
    for (const Token& part : SplitInto(token, 1 + random.Below(4))) {
      RunChain(random, part, filters, splits - 1, rows);
    }
    return;
  }
  std::optional<Token> next;
  if (filters.empty()) {
    const auto scanner = Ok(Scanner::Open(context, token));
    Append(rows, Ok(ReadSome(*scanner, random.Below(60))));
    next = Ok(scanner->Checkpoint());
  } else if (random.OneIn(3)) {
    next = Ok(Ok(Scanner::Open(context, token))->Checkpoint());
  } else {
    next = Ok(NarrowToken(context, token, Where(filters.back().text())));
    filters.pop_back();
  }
  if (!next) return;
  EXPECT_EQ(next->root_id(), token.root_id());
  RunChain(random, Reparse(*next), filters, splits, rows);
}

class RandomFiles : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(Formats, RandomFiles, testing::Values("parquet", "orc"));

TEST_P(RandomFiles, AScanAgreesWithTheNaiveFilter) {
  for (uint64_t seed = 0; seed < 70 && !HasFailure(); ++seed) {
    Random random(seed);
    RandomTable table(random, GetParam() == "orc");
    for (int i = 0; i < 4; ++i) {
      const NaiveFilter filter = table.NewFilter();
      const Result<Rows> rows = table.NewQuery(filter).Read();
      SCOPED_TRACE("seed " + std::to_string(seed) + ": " + filter.text());
      ASSERT_TRUE(rows.ok()) << rows.status().message();
      EXPECT_EQ(*rows, table.Expected({filter}));
    }
  }
}

TEST_P(RandomFiles, ChainsOfOperationsNeitherLoseNorRepeatARow) {
  for (uint64_t seed = 1000; seed < 1120 && !HasFailure(); ++seed) {
    Random random(seed);
    RandomTable table(random, GetParam() == "orc");
    std::vector<NaiveFilter> filters;
    for (int64_t i = 1 + random.Below(3); i > 0; --i) filters.push_back(table.NewFilter());
    Query query = table.NewQuery(filters[0]);
    query.scan.emplace_back("split_size", random.OneIn(3) ? "2000" : "1GiB");
    const bool has_limit = random.OneIn(3);
    const int64_t limit = random.Below(100);
    if (has_limit)
      query.scan.insert(query.scan.end(),
                        {{"limit", std::to_string(limit)}, {"split_size", "1GiB"}});
    SCOPED_TRACE("seed " + std::to_string(seed));

    Rows rows;
    for (const Token& token : Ok(query.Plan())) {
      RunChain(random, token, {filters.begin() + 1, filters.end()}, 3, &rows);
    }
    Rows expected = table.Expected(filters);
    if (has_limit) expected.resize(std::min(limit, std::ssize(expected)));
    EXPECT_EQ(rows, expected);
  }
}

}  // namespace
}  // namespace scantoken::test
