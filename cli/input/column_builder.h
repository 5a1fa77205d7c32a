#pragma once

#include <arrow/type_fwd.h>

#include <memory>
#include <string>

#include "cli/input/conventions.h"

namespace scantoken::cli {

/// Parses cells by a column's type into an Arrow array. No value is rounded or cut to fit, except
/// to the nearest floating-point number.
class ColumnBuilder {
 public:
  explicit ColumnBuilder(std::shared_ptr<arrow::Field> field);
  ColumnBuilder(ColumnBuilder&&) noexcept;
  ~ColumnBuilder();

  /// Always adds one value. For a bad cell that is a stand-in, and `*problem` says what is wrong
  /// unless it already says something. `source` is the cell's column for `conventions`.
  void Append(const Cell& cell, Conventions& conventions, size_t source, std::string* problem);
  /// Gives what was appended since the last call.
  std::shared_ptr<arrow::Array> Finish();

 private:
  std::shared_ptr<arrow::Field> field_;
  std::unique_ptr<arrow::ArrayBuilder> builder_;
};

Content ContentOf(const arrow::DataType& type);

}  // namespace scantoken::cli
