#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "tests/core/tablets_model/model.h"
#include "tests/support/tablets_table.h"

namespace scantoken::test {

/// A table with random partitioning, and a model of each of its versions. Each change is made to
/// both, and the table's own account of it is checked.
class World {
 public:
  explicit World(Random& random);

  [[nodiscard]] const TabletsTable& table() const { return table_; }
  [[nodiscard]] int64_t version() const { return states_.rbegin()->first; }
  [[nodiscard]] int64_t oldest_version() const { return oldest_; }
  [[nodiscard]] const State& state() const { return states_.rbegin()->second; }
  [[nodiscard]] const State& StateAt(int64_t version) const { return states_.at(version); }
  [[nodiscard]] bool Holds(const ModelRange& range, const Key& key) const;

  /// Any of those below, or another alteration.
  void ChangeAtRandom();
  /// One commit of one or more stages of any modes, each of up to `most_rows` rows.
  void Write(int64_t most_rows);
  void DeleteByFilter();
  void SplitTablet();
  /// May drop a range, and may add one in a gap.
  void AlterRanges();
  void Compact();
  void Expire();
  /// These will not be dropped.
  void Protect(const Columns& columns);

 private:
  struct Layout {
    std::vector<std::string> range_columns;
    std::vector<std::string> hash_columns;
    std::vector<ModelRange> ranges;
    bool has_nodes = false;

    static Layout Make(Random& random);
    [[nodiscard]] std::string HashJson(int64_t buckets) const;
    [[nodiscard]] std::string RangeJson(const ModelRange& range, bool with_hash) const;
    [[nodiscard]] std::string Spec() const;
  };

  [[nodiscard]] bool HasPlace(const State& state, const Key& key) const;
  std::string Stage(int64_t most_rows, State* next, std::set<Key>* touched);
  void AlterColumns();
  void AlterNodes();
  void Alter(const std::string& change, State next);
  /// Records `next` as the result of a commit that wrote the keys `touched`.
  void Remember(const CommitResult& result, State next, const std::set<Key>& touched = {},
                bool overwrote = false);

  Random& random_;
  Layout layout_;
  TabletsTable table_;
  std::map<int64_t, State> states_;
  int64_t oldest_ = 1;
  int next_column_id_ = 0;
  std::set<int> protected_{0, 1, 2};
  std::vector<std::string> hosts_{"n0", "n1"};
};

}  // namespace scantoken::test
