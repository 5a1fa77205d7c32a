#include "tests/core/tablets_model/model.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <exception>

#include "core/base/text.h"

namespace scantoken::test {
namespace {

constexpr std::array<const char*, 4> kTexts{"", "x", "xy", "z"};
constexpr std::array<const char*, 4> kChanges{"insert", "update_before", "update_after", "delete"};

std::string Quoted(const std::string& text) { return '"' + text + '"'; }

/// A whole key or a prefix, as an option and as the least key that is not below it.
std::pair<std::string, Key> RandomBound(Random& random) {
  const auto [a, b, c] = RandomKey(random);
  const std::string first = "[" + std::to_string(a);
  if (random.OneIn(3)) return {first + "]", {a, "", INT64_MIN}};
  if (random.OneIn(2)) return {first + "," + Quoted(b) + "]", {a, b, INT64_MIN}};
  return {first + "," + Quoted(b) + "," + std::to_string(c) + "]", {a, b, c}};
}

int64_t FromEnvironment(const char* name, int64_t fallback) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no thread runs yet.
  return text == nullptr ? fallback : std::stoll(text);
}

}  // namespace

bool State::HasAll(const Columns& wanted) const {
  return std::all_of(wanted.begin(), wanted.end(), [&](const ModelColumn& each) {
    return std::any_of(columns.begin(), columns.end(),
                       [&](const ModelColumn& column) { return column.id == each.id; });
  });
}

Records State::All(std::optional<int64_t> version) const {
  Records records;
  for (const auto& [key, cells] : rows) {
    records.push_back({key, cells, version ? "insert" : "", version.value_or(0)});
  }
  return records;
}

Key RandomKey(Random& random) {
  return {random.Below(kSpan), random.Pick(kTexts), random.Below(kSpan)};
}

Cells RandomCells(Random& random, const Key& key, const Columns& columns) {
  const auto& [a, b, c] = key;
  Cells cells{{0, std::to_string(a)}, {1, b}, {2, std::to_string(c)}};
  for (const ModelColumn& column : columns) {
    if (column.id < kKeyColumns || random.OneIn(5)) continue;
    cells[column.id] = (column.is_text ? "t" : "") + std::to_string(random.Below(12));
  }
  return cells;
}

BatchPtr BatchOf(const Records& records, const Columns& columns, bool with_change) {
  Rows fields;
  for (const ModelColumn& column : columns) {
    fields.push_back(column.name + (column.is_text ? ":string" : ":int64"));
  }
  if (with_change) fields.emplace_back("_change:string,_version:int64");
  Rows rows;
  for (const Record& record : records) {
    Rows cells;
    for (const ModelColumn& column : columns) {
      const auto found = record.cells.find(column.id);
      if (found == record.cells.end()) {
        cells.emplace_back("null");
      } else {
        cells.push_back(column.is_text ? Quoted(found->second) : found->second);
      }
    }
    if (with_change) cells.push_back(Quoted(record.change) + "," + std::to_string(record.version));
    rows.push_back("[" + Join(cells, ",") + "]");
  }
  return MakeBatch(Join(fields, ","), "[" + Join(rows, ",") + "]");
}

ModelFilter ModelFilter::Make(Random& random, const Columns& from, bool of_changes) {
  ModelFilter filter{.tests_change = of_changes && random.OneIn(2)};
  for (const ModelColumn& column : from) {
    if (random.OneIn(2)) filter.columns.push_back(column);
  }
  if (filter.columns.empty()) filter.columns.push_back(random.Pick(from));
  Records sample;
  for (int i = 0; i < 16; ++i) {
    const Key key = RandomKey(random);
    sample.push_back(
        {key, RandomCells(random, key, from), random.Pick(kChanges), random.Below(20)});
  }
  filter.naive = NaiveFilter::Make(random, *BatchOf(sample, filter.columns, filter.tests_change),
                                   static_cast<int>(random.Below(3)));
  return filter;
}

Records ModelFilter::Apply(const Records& records) const {
  if (!naive) return records;
  Records passed;
  for (const uint32_t row : naive->Select(*BatchOf(records, columns, tests_change))) {
    passed.push_back(records[row]);
  }
  return passed;
}

ModelQuery ModelQuery::Make(Random& random, const Columns& from, bool keyed, bool of_changes) {
  ModelQuery query;
  const bool wants_all = random.OneIn(3);
  Rows names;
  for (const ModelColumn& column : from) {
    if (!wants_all && !(keyed && column.id < kKeyColumns) && random.OneIn(2)) continue;
    query.columns.push_back(column);
    names.push_back(column.name);
  }
  if (!wants_all) query.options.emplace_back("columns", Join(names, ","));
  if (!random.OneIn(3)) query.filter = ModelFilter::Make(random, from, of_changes);
  auto low = RandomBound(random);
  auto high = RandomBound(random);
  if (high.second < low.second) std::swap(low, high);
  if (random.OneIn(4)) {
    query.options.emplace_back("lower_key", low.first);
    query.lower = low.second;
  }
  if (random.OneIn(4)) {
    query.options.emplace_back("upper_key", high.first);
    query.upper = high.second;
  }
  if (random.OneIn(2))
    query.options.emplace_back("batch_rows", std::to_string(3 + random.Below(40)));
  query.options.emplace_back("strings", random.Pick(std::array{"plain", "view", "dictionary"}));
  return query;
}

Records ModelQuery::Select(const Records& records) const {
  Records selected = filter.Apply(records);
  std::erase_if(selected, [&](const Record& record) {
    return (lower && record.key < *lower) || (upper && record.key >= *upper);
  });
  return selected;
}

Rows ModelQuery::Texts(const Records& records) const {
  Rows rows;
  for (const Record& record : records) {
    Rows cells;
    for (const ModelColumn& column : columns) {
      const auto found = record.cells.find(column.id);
      cells.push_back(found == record.cells.end() ? "null" : found->second);
    }
    if (record.version != 0) cells.push_back(record.change + "|" + std::to_string(record.version));
    rows.push_back(Join(cells, "|"));
  }
  return rows;
}

std::string ModelQuery::Describe() const {
  std::string text = "where " + filter.text();
  for (const auto& [key, value] : options) text.append("; ").append(key).append("=").append(value);
  return text;
}

Key KeyOf(const std::string& row) {
  const Rows cells = Split(row, '|');
  return {std::stoll(cells.at(0)), cells.at(1), std::stoll(cells.at(2))};
}

void ForEachSeed(int64_t count, const std::function<void(Random&)>& test) {
  const int64_t first = FromEnvironment("SCANTOKEN_FIRST_SEED", 1);
  const int64_t end = first + FromEnvironment("SCANTOKEN_SEEDS", count);
  for (int64_t seed = first; seed < end && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Random random(seed);
    try {
      test(random);
    } catch (const std::exception& failure) {
      ADD_FAILURE() << failure.what();
    }
  }
}

}  // namespace scantoken::test
