#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tests/support/query.h"

namespace scantoken::test {

/// A spec from "id:int64,v:string", "id" and any further members, as JSON.
std::string SpecOf(const std::string& columns, const std::string& key,
                   const std::string& more = "");

/// A `tablets` table in a folder of its own. Each change must succeed.
class TabletsTable {
 public:
  /// In `spec`, "$DIR" stands for a folder beside the table, for its nodes.
  explicit TabletsTable(const std::string& spec);

  [[nodiscard]] const std::string& folder() const { return folder_.path(); }
  [[nodiscard]] std::string path() const { return folder() + "/table"; }
  [[nodiscard]] Table& table() const { return *table_; }
  [[nodiscard]] TableEditor& editor() const { return *editor_; }
  [[nodiscard]] const Context& context() const { return context_; }

  /// These give the new version.
  int64_t Write(const BatchPtr& batch, const std::string& mode = "insert") const;
  int64_t Delete(const std::string& filter) const;
  int64_t Alter(const std::string& changes) const;
  /// Splits the `index`th tablet, at a JSON array of range values or else where the table chooses.
  int64_t SplitTablet(size_t index, const std::string& at = "") const;
  /// Compacts, and expires all but the newest snapshot.
  void ForgetHistory() const;

  [[nodiscard]] Json Describe() const;
  [[nodiscard]] Tokens Plan(const Options& options = {}, const std::string& filter = "") const;
  [[nodiscard]] Rows Read(const Options& options = {}, const std::string& filter = "") const;

 private:
  TempDir folder_;
  Context context_ = NewContext();
  std::shared_ptr<Table> table_;
  std::shared_ptr<TableEditor> editor_;
};

/// `count` rows of int64 columns with these names, where cell(row, column) gives each value.
BatchPtr IntegerRows(const std::vector<std::string>& names, int64_t count,
                     const std::function<int64_t(int64_t, size_t)>& cell);

/// The Parquet files at any depth below `folder`, sorted.
std::vector<std::string> DataFilesIn(const std::string& folder);

}  // namespace scantoken::test
