#pragma once

#include <cstdint>
#include <string>

#include "tests/support/fault_file_system.h"
#include "tests/support/query.h"

namespace scantoken::test {

struct FileLayout {
  int64_t row_group_rows = 1 << 20;
  /// The rest is for Parquet alone.
  int64_t page_rows = 1000;
  bool dictionary = true;
  /// Delta and byte-stream-split encodings, where a column has no dictionary.
  bool newer_encodings = false;
  bool page_index = true;
  bool page_v2 = false;
  bool compressed = false;
};

/// Arrow's own writers: ORC if `path` ends in ".orc", else Parquet.
void WriteFile(const std::string& path, const BatchPtr& batch, const FileLayout& layout = {});
void SetModifiedTime(const std::string& path, int64_t seconds);

}  // namespace scantoken::test
