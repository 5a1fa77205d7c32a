#pragma once

#include <functional>

#include "cli/input/data_file.h"
#include "cli/library.h"

namespace scantoken::cli {

/// One pass over a data file that has types of its own.
struct Batches {
  SchemaPtr schema;
  /// Null at the end.
  std::function<BatchPtr()> next;
  /// 0 if unknown.
  int64_t rows = 0;
};

Batches OpenBatches(const stk_client* client, const DataFile& file);

inline bool IsText(const DataFile& file) {
  return file.kind() == DataFile::Kind::kCsv || file.kind() == DataFile::Kind::kJson;
}

}  // namespace scantoken::cli
