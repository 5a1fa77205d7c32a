#pragma once

#include <arrow/type_fwd.h>

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/files/data_file.h"
#include "core/filter/bind.h"

namespace scantoken::files {

/// The values that a folder gives to partition columns, by name.
using Constants = std::map<std::string, std::optional<Value>>;

/// The columns that `key=value` folders make.
struct Partitioning {
  arrow::FieldVector columns;
  /// The text columns whose values are all numbers, and so may be compared with one.
  std::set<std::string> numeric;

  /// Every file must lie under the same keys. A key takes its type from `declared`, else from
  /// `schema`, which may be null, else from its values.
  static Result<Partitioning> Infer(const std::vector<DataFile>& files,
                                    const arrow::FieldVector& declared, const SchemaPtr& schema);

  /// Null if there is no such column.
  [[nodiscard]] const arrow::Field* Find(const std::string& name) const;
  /// Whether `folder` has just these keys, each once.
  [[nodiscard]] bool HasKeysOf(const Folder& folder) const;
  /// INVALID_ARGUMENT if a value is not of its column's type.
  Result<Constants> ValuesOf(const Folder& folder) const;
  /// The values that the numeric columns have in `folders`.
  [[nodiscard]] KnownTextValues KnownValues(const std::vector<const Folder*>& folders) const;
  /// Takes the columns that have other text than numbers in `folders` out of `numeric`.
  void KeepNumeric(const std::vector<const Folder*>& folders);
  /// Whether any row in `folder` can pass `filter`.
  Result<bool> MayMatch(const Folder& folder, const Filter& filter) const;
};

/// The folders of `files`, without neighbouring repeats.
std::vector<const Folder*> FoldersOf(const std::vector<DataFile>& files);

/// "the partition keys (year, month)" or "no partition keys", for a message.
std::string KeysText(const std::vector<std::string>& names);
std::vector<std::string> KeyNames(const Folder& folder);

}  // namespace scantoken::files
