#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/type_name.h"

namespace scantoken::test {

/// A fresh folder, removed with all in it at the end of the scope.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }
  /// The path of `relative`, whose parent folders are made.
  [[nodiscard]] std::string operator/(std::string_view relative) const;

 private:
  std::string path_;
};

std::string ReadBytes(const std::string& path);
void WriteBytes(const std::string& path, std::string_view bytes);

/// The folder of outside test inputs, if SCANTOKEN_CORPUS names one.
std::optional<std::string> CorpusPath();

/// From "id:int64,tags:list<string>".
SchemaPtr MakeSchema(std::string_view columns);
/// From "int32" and "[1, null]".
ArrayPtr MakeArray(std::string_view type, std::string_view json);
/// From "id:int64,name:string" and R"([[1, "a"], [2, null]])".
BatchPtr MakeBatch(std::string_view columns, std::string_view json_rows);

/// Each row as text such as "1|a|null", for comparing results.
std::vector<std::string> RowTexts(const std::vector<BatchPtr>& batches);

}  // namespace scantoken::test
