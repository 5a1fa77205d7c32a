#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "tests/support/naive_filter.h"
#include "tests/support/query.h"

namespace scantoken::test {

/// Every model table has the primary key (a int64, b string, c int64), with the ids 0, 1 and 2.
using Key = std::tuple<int64_t, std::string, int64_t>;
inline constexpr int kKeyColumns = 3;
/// `a` and `c` are from 0 up to this.
inline constexpr int64_t kSpan = 24;

/// Text by column id. An absent cell is null.
using Cells = std::map<int, std::string>;

struct ModelColumn {
  int id = 0;
  std::string name;
  bool is_text = false;
};
using Columns = std::vector<ModelColumn>;

/// Values of the first range column, and the bucket count of each hash dimension.
struct ModelRange {
  int64_t lower = 0;
  int64_t upper = 0;
  int64_t buckets = 0;
};

/// One row of a result. Only a row of a stream has a change.
struct Record {
  Key key;
  Cells cells;
  std::string change;
  int64_t version = 0;
};
using Records = std::vector<Record>;

/// One version of a table, in plain containers.
struct State {
  Columns columns;
  std::vector<ModelRange> ranges;
  std::map<Key, Cells> rows;
  /// What the version's commit did, by key.
  Records changes;

  [[nodiscard]] bool HasAll(const Columns& wanted) const;
  /// In key order; as inserts if `version` is given.
  [[nodiscard]] Records All(std::optional<int64_t> version = std::nullopt) const;
};

Key RandomKey(Random& random);
Cells RandomCells(Random& random, const Key& key, const Columns& columns);
/// With `_change` and `_version` last, if asked for.
BatchPtr BatchOf(const Records& records, const Columns& columns, bool with_change = false);

/// A random filter, and the columns that it may test.
struct ModelFilter {
  std::optional<NaiveFilter> naive;
  Columns columns;
  bool tests_change = false;

  static ModelFilter Make(Random& random, const Columns& from, bool of_changes);
  [[nodiscard]] std::string text() const { return naive ? naive->text() : ""; }
  [[nodiscard]] Records Apply(const Records& records) const;
};

/// A random projection, filter, key bounds and settings.
struct ModelQuery {
  Columns columns;
  ModelFilter filter;
  std::optional<Key> lower;
  std::optional<Key> upper;
  Options options;

  /// With `keyed`, the projection begins with the primary key.
  static ModelQuery Make(Random& random, const Columns& from, bool keyed, bool of_changes = false);
  [[nodiscard]] Records Select(const Records& records) const;
  /// As RowTexts would write the projection.
  [[nodiscard]] Rows Texts(const Records& records) const;
  [[nodiscard]] std::string Describe() const;
};

/// The key at the front of a row's text.
Key KeyOf(const std::string& row);

/// Runs `test` for `count` seeds, or for SCANTOKEN_SEEDS of them from SCANTOKEN_FIRST_SEED on,
/// until one fails.
void ForEachSeed(int64_t count, const std::function<void(Random&)>& test);

}  // namespace scantoken::test
