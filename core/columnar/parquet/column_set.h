#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/base/text.h"
#include "core/columnar/file_mapping.h"
#include "core/columnar/parquet/arrow_column.h"
#include "core/columnar/parquet/flat_column.h"

namespace scantoken::pq {

struct NamedColumn {
  std::string name;
  std::unique_ptr<ColumnReader> reader;
  /// The same object as `reader`, or null if that is Arrow's.
  FlatColumn* flat = nullptr;
  bool is_open = false;

  /// Puts the column's name in a failure.
  Status Named(const Status& status) const {
    return status.ok() ? status : Annotate(status, "column " + Quote(name));
  }
  template <typename T>
  Result<T> Named(Result<T> result) const {
    if (result.ok()) return result;
    return Named(result.status());
  }
};

/// One reader for each column that a request tests or returns, so that none is decoded twice.
class ColumnSet {
 public:
  /// `mapping` must outlive the set.
  ColumnSet(ReadState* state, const FileMapping& mapping);

  /// In the order of FileMapping::stored.
  [[nodiscard]] const std::vector<NamedColumn*>& outputs() const { return outputs_; }
  /// A column that the mapping's filter tests.
  [[nodiscard]] NamedColumn& Tested(const ColumnPath& path) const { return *tested_.at(path); }
  /// The test of a kPredicate node, which lasts until Close.
  Result<ColumnTest*> TestOf(const Filter& node);

  /// Opens the outputs and the columns of `filter` on a row group. Does no I/O. May throw.
  Status Open(const GroupPlan& plan, const Filter& filter);
  void Close();

 private:
  struct CachedTest {
    /// Keeps the key's address from being used again.
    Filter node;
    std::unique_ptr<ColumnTest> test;
    /// Part of the request's own filter, and so likely to be needed in each row group.
    bool lasting = false;
  };

  NamedColumn* Find(const ColumnPath& path, const std::map<int, std::vector<int>>& arrow_leaves);
  void MarkLasting(const Filter& filter);

  ReadState* state_;
  ArrowColumns arrow_;
  /// Flat columns by leaf index, and Arrow's by the complement of their top-level index.
  std::map<int, NamedColumn> columns_;
  std::vector<NamedColumn*> outputs_;
  std::map<ColumnPath, NamedColumn*> tested_;
  std::map<const Predicate*, CachedTest> tests_;
};

}  // namespace scantoken::pq
