#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <vector>

#include "core/tablets/write/stage.h"

namespace scantoken::tablets {

/// How batches of one schema become a table's columns.
class InputShape {
 public:
  /// Matches columns by name: exactly, else uniquely ignoring case. `definition` must outlive this.
  static Result<InputShape> Match(const Definition& definition, WriteMode mode, SchemaPtr schema);

  [[nodiscard]] const SchemaPtr& schema() const { return schema_; }
  [[nodiscard]] const Action& action() const { return action_; }
  [[nodiscard]] std::vector<uint32_t> GivenColumns() const;

  /// The action's columns, in the table's types. A value that does not fit is INVALID_ARGUMENT, and
  /// names its row counting the batch's first as `first_row`.
  Result<std::vector<ArrayPtr>> Convert(const arrow::RecordBatch& batch, int64_t first_row,
                                        arrow::MemoryPool* pool) const;

 private:
  struct Target {
    const TableColumn* column;
    /// The input's column, or -1.
    int source;
    bool is_key;
  };

  SchemaPtr schema_;
  Action action_;
  std::vector<Target> targets_;
};

/// The column that `name` means: an exact match, else a unique one ignoring case.
Result<const TableColumn*> ResolveTableColumn(const Definition& definition, std::string_view name);

}  // namespace scantoken::tablets
