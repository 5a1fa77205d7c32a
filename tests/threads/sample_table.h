#pragma once

#include <cstdint>
#include <string>

#include "tests/threads/calls.h"

namespace scantoken::test {

inline constexpr int64_t kRows = 1200;

/// A table in a folder of its own, of id:int64, name:string and tags:list<int32>. Its ids count up
/// from 0 to kRows, and a name is "n" and the id's last digit.
class SampleTable {
 public:
  /// "parquet", "orc" or "tablets".
  explicit SampleTable(std::string format);
  ~SampleTable();

  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] std::string path() const { return folder_ + "/table"; }
  /// Adds one file or commit.
  void Add(int64_t begin, int64_t end) const;

 private:
  std::string format_;
  std::string folder_;
};

Handle<stk_stages> Stage(const Handle<stk_table>& table, const Ids& ids,
                         const stk_options* options = nullptr);
Handle<stk_commit> Commit(const Handle<stk_table>& table, const Handle<stk_stages>& stages);

}  // namespace scantoken::test
