#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "tests/support/query.h"

namespace scantoken::test {

inline constexpr const char* kEditedColumns = "id:int64,a:int64,b:int64";

/// From id to a and b, as text.
using SerialTable = std::map<int64_t, std::array<std::string, 2>>;

/// Sorted as text.
Rows RowsOf(const SerialTable& table);

/// The random commit that a writer makes in an epoch. All writers use the same few keys, and most
/// commits keep or test what they find, so that the order of commits shows in the rows.
class Edit {
 public:
  Edit(int writer, int64_t epoch);

  CommitResult Commit(const Context& context, TableEditor& editor) const;
  /// Gives the numbers of rows inserted, updated and deleted.
  std::array<int64_t, 3> Apply(SerialTable* table) const;

 private:
  enum class Kind : uint8_t { kUpsert, kDeleteKeys, kDeleteWhere, kOverwrite };

  int writer_;
  int64_t epoch_;
  Kind kind_;
  /// 0 for a, 1 for b.
  size_t column_;
  /// No other edit writes it.
  int64_t value_;
  std::set<int64_t> keys_;
};

}  // namespace scantoken::test
