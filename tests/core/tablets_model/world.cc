#include "tests/core/tablets_model/world.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/base/text.h"

namespace scantoken::test {
namespace {

using Names = std::vector<std::string>;

constexpr int64_t kBuckets = 2;
constexpr std::array<const char*, 5> kModes{"insert", "upsert", "upsert", "update", "delete"};

Key AnyKeyOf(Random& random, const State& state) {
  const auto found = state.rows.lower_bound(RandomKey(random));
  return (found == state.rows.end() ? state.rows.begin() : found)->first;
}

void ApplyRow(const std::string& mode, const Record& row, const Columns& given, State* state) {
  if (mode == "delete") {
    state->rows.erase(row.key);
    return;
  }
  Cells& cells = state->rows[row.key];
  for (const ModelColumn& column : given) cells.erase(column.id);
  cells.insert(row.cells.begin(), row.cells.end());
}

Records ChangesBetween(const State& before, const State& after, std::set<Key> keys, bool overwrote,
                       int64_t version) {
  for (const auto& [key, cells] : before.rows) {
    if (overwrote || !after.rows.contains(key)) keys.insert(key);
  }
  Records changes;
  for (const Key& key : keys) {
    const bool was = before.rows.contains(key);
    const bool is = after.rows.contains(key);
    const bool updated = was && is && !overwrote;
    if (was)
      changes.push_back({key, before.rows.at(key), updated ? "update_before" : "delete", version});
    if (is)
      changes.push_back({key, after.rows.at(key), updated ? "update_after" : "insert", version});
  }
  return changes;
}

}  // namespace

World::Layout World::Layout::Make(Random& random) {
  Layout layout{
      random.Pick(std::vector<Names>{{"a"}, {"c"}, {"c", "a"}, {"a", "b", "c"}, {"c", "b"}}),
      random.Pick(std::vector<Names>{{}, {"a"}, {"b"}, {"c"}, {"b", "c"}})};
  const int64_t middle = 4 + random.Below(12);
  layout.ranges = {{0, middle, kBuckets}, {middle + random.Below(3), kSpan, 2 + random.Below(2)}};
  layout.has_nodes = random.OneIn(4);
  return layout;
}

std::string World::Layout::HashJson(int64_t buckets) const {
  Json hash = Json::array();
  for (const std::string& name : hash_columns) {
    hash.push_back({{"columns", Json::array({name})}, {"buckets", buckets}});
  }
  return hash.dump();
}

std::string World::Layout::RangeJson(const ModelRange& range, bool with_hash) const {
  Json json = Json::object();
  if (range.lower > 0) json["lower"] = Json::array({range.lower});
  if (range.upper < kSpan) json["upper"] = Json::array({range.upper});
  if (with_hash && !hash_columns.empty()) json["hash"] = Json::parse(HashJson(range.buckets));
  return json.dump();
}

std::string World::Layout::Spec() const {
  std::string more = R"("hash": )" + HashJson(kBuckets) + R"(, "range": {"columns": )" +
                     Json(range_columns).dump() + R"(, "bounds": [)" + RangeJson(ranges[0], true) +
                     "," + RangeJson(ranges[1], true) + "]}";
  if (has_nodes) {
    more += R"(, "replicas": 2, "nodes": [{"host": "n0", "uri": "$DIR/n0"},
                                          {"host": "n1", "uri": "$DIR/n1"}])";
  }
  return SpecOf("a:int64,b:string,c:int64,v:int64,s:string", "a,b,c", more);
}

World::World(Random& random)
    : random_(random), layout_(Layout::Make(random)), table_(layout_.Spec()) {
  states_[1] = {{{0, "a"}, {1, "b", true}, {2, "c"}, {3, "v"}, {4, "s", true}}, layout_.ranges};
  next_column_id_ = static_cast<int>(state().columns.size());
}

bool World::Holds(const ModelRange& range, const Key& key) const {
  const int64_t value = layout_.range_columns[0] == "a" ? std::get<0>(key) : std::get<2>(key);
  return value >= range.lower && value < range.upper;
}

bool World::HasPlace(const State& state, const Key& key) const {
  return std::any_of(state.ranges.begin(), state.ranges.end(),
                     [&](const ModelRange& range) { return Holds(range, key); });
}

void World::ChangeAtRandom() {
  const int64_t roll = random_.Below(20);
  if (roll < 9) return Write(roll == 0 ? 400 : 30);
  if (roll < 11) return DeleteByFilter();
  if (roll < 13) return SplitTablet();
  if (roll < 15) return AlterColumns();
  if (roll < 18) return AlterRanges();
  if (roll == 19) return Expire();
  return layout_.has_nodes && random_.OneIn(2) ? AlterNodes() : Compact();
}

std::string World::Stage(int64_t most_rows, State* next, std::set<Key>* touched) {
  const std::string mode = next->rows.empty() ? "insert" : random_.Pick(kModes);
  Columns given = next->columns;
  const bool is_partial = random_.OneIn(3);
  std::erase_if(given, [&](const ModelColumn& column) {
    return column.id >= kKeyColumns && (mode == "delete" || (is_partial && random_.OneIn(2)));
  });
  Records rows;
  for (int64_t left = 1 + random_.Below(most_rows); left > 0; --left) {
    const bool reuses =
        mode != "insert" && !next->rows.empty() && (mode == "update" || random_.OneIn(2));
    const Key key = reuses ? AnyKeyOf(random_, *next) : RandomKey(random_);
    if (!HasPlace(*next, key) || (mode == "insert" && next->rows.contains(key))) continue;
    rows.push_back({key, RandomCells(random_, key, given)});
    ApplyRow(mode, rows.back(), given, next);
    touched->insert(key);
  }
  const auto writer =
      Ok(table_.editor().NewWriter(table_.context(), Ok(WriteConfig::Parse({{"mode", mode}}))));
  Ok(writer->Write(BatchOf(rows, given)));
  return Ok(writer->Stage());
}

void World::Write(int64_t most_rows) {
  State next = state();
  const bool overwrites = random_.OneIn(15);
  if (overwrites) next.rows.clear();
  std::set<Key> touched;
  std::vector<std::string> stages;
  do {
    stages.push_back(Stage(most_rows, &next, &touched));
  } while (random_.OneIn(3));
  // A stage outlives what only moves rows about.
  if (random_.OneIn(10)) random_.OneIn(2) ? SplitTablet() : Compact();
  Remember(Ok(table_.editor().Commit(table_.context(), stages, {.overwrite = overwrites})),
           std::move(next), touched, overwrites);
}

void World::DeleteByFilter() {
  State next = state();
  const ModelFilter first = ModelFilter::Make(random_, next.columns, false);
  const ModelFilter second = ModelFilter::Make(random_, next.columns, false);
  for (const auto& row : second.Apply(first.Apply(next.All()))) next.rows.erase(row.key);
  const Expression filter = Where("(" + first.text() + ") AND (" + second.text() + ")");
  Remember(Ok(table_.editor().Delete(table_.context(), filter, {})), std::move(next));
}

void World::SplitTablet() {
  const Json tablets = table_.Describe()["tablets"];
  if (tablets.empty()) return;
  Json change{{"action", "split-tablet"},
              {"id", tablets[random_.Below(std::ssize(tablets))]["id"]}};
  if (random_.OneIn(3)) change["at"] = Json::array({random_.Below(kSpan)});
  const Result<CommitResult> result = table_.editor().Alter(table_.context(), change.dump());
  if (result.ok()) return Remember(*result, state());
  EXPECT_TRUE(Fails(result, Code::kInvalidArgument, "not strictly inside") ||
              Fails(result, Code::kInvalidArgument, "too few rows"))
      << result.status();
}

void World::Compact() {
  Remember({.version = Ok(table_.editor().Compact(table_.context(), {}))["version"]}, state());
}

void World::Expire() {
  oldest_ = Ok(table_.editor().Expire(table_.context(), {{"older_than", "0s"}}))["oldest_version"];
}

void World::Protect(const Columns& columns) {
  for (const ModelColumn& column : columns) protected_.insert(column.id);
}

void World::AlterColumns() {
  State next = state();
  Columns& columns = next.columns;
  // Few names, so that they come back for other columns.
  const std::string name = random_.Pick(std::array{"a", "v", "s", "p", "q", "r"});
  const bool is_free = std::none_of(columns.begin(), columns.end(),
                                    [&](const ModelColumn& each) { return each.name == name; });
  const auto chosen = columns.begin() + random_.Below(std::ssize(columns));
  Json change{{"name", chosen->name}};
  if (is_free && random_.OneIn(2)) {
    change.update({{"action", "rename-column"}, {"new_name", name}});
    for (std::string& hashed : layout_.hash_columns) {
      if (hashed == chosen->name) hashed = name;
    }
    chosen->name = name;
  } else if (is_free) {
    const bool is_text = random_.OneIn(2);
    change = {{"action", "add-column"}, {"name", name}, {"type", is_text ? "string" : "int64"}};
    columns.push_back({next_column_id_++, name, is_text});
  } else if (!protected_.contains(chosen->id)) {
    change["action"] = "drop-column";
    for (auto& [key, cells] : next.rows) cells.erase(chosen->id);
    columns.erase(chosen);
  } else {
    return;
  }
  Alter(change.dump(), std::move(next));
}

void World::AlterRanges() {
  State next = state();
  std::vector<ModelRange>& ranges = next.ranges;
  Names changes;
  if (ranges.size() > 1 && random_.OneIn(2)) {
    const auto dropped = ranges.begin() + random_.Below(std::ssize(ranges));
    changes.push_back(R"({"action": "drop-range", "range": )" + layout_.RangeJson(*dropped, false) +
                      "}");
    std::erase_if(next.rows, [&](const auto& row) { return Holds(*dropped, row.first); });
    ranges.erase(dropped);
  }
  const auto is_gap = [&](int64_t value) {
    return value >= 0 && value < kSpan && !HasPlace(next, {value, "", value});
  };
  int64_t inside = random_.Below(kSpan);
  for (int64_t tries = 0; tries < kSpan && !is_gap(inside); ++tries) inside = (inside + 1) % kSpan;
  if (is_gap(inside) && !random_.OneIn(3)) {
    ModelRange added{inside, inside + 1, 2 + random_.Below(2)};
    while (is_gap(added.lower - 1) && !random_.OneIn(12)) --added.lower;
    while (is_gap(added.upper) && !random_.OneIn(12)) ++added.upper;
    changes.push_back(R"({"action": "add-range", "range": )" + layout_.RangeJson(added, true) +
                      "}");
    ranges.push_back(added);
  }
  if (!changes.empty()) Alter("[" + Join(changes, ",") + "]", std::move(next));
}

void World::AlterNodes() {
  const std::string host = "n" + std::to_string(version() + 1);
  const Json node{{"host", host}, {"uri", table_.folder() + "/" + host}};
  const Json changes{Json{{"action", "add-node"}, {"node", node}},
                     Json{{"action", "remove-node"}, {"host", hosts_[0]}}};
  hosts_ = {hosts_[1], host};
  Alter(changes.dump(), state());
}

void World::Alter(const std::string& change, State next) {
  Remember(Ok(table_.editor().Alter(table_.context(), change)), std::move(next));
}

void World::Remember(const CommitResult& result, State next, const std::set<Key>& touched,
                     bool overwrote) {
  next.changes = ChangesBetween(state(), next, touched, overwrote, result.version);
  const auto count = [&](std::string_view change) {
    return std::count_if(next.changes.begin(), next.changes.end(),
                         [&](const auto& record) { return record.change == change; });
  };
  EXPECT_EQ(result.rows_inserted, count("insert"));
  EXPECT_EQ(result.rows_updated, count("update_after"));
  EXPECT_EQ(result.rows_deleted, count("delete"));
  if (result.version == version() && next.changes.empty()) return;
  EXPECT_EQ(result.version, version() + 1);
  states_[result.version] = std::move(next);
}

}  // namespace scantoken::test
