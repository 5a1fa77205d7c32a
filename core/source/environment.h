#pragma once

#include <arrow/type_fwd.h>

#include <memory>
#include <string>

#include "core/base/cancel.h"
#include "core/base/options.h"
#include "core/io/file_system.h"

namespace scantoken {

class FooterCache;

/// What one process brings to a table. None of it enters a token.
struct Environment {
  std::shared_ptr<FileSystem> fs;
  /// Enforces the memory cap. It lives on until its last allocation is freed.
  std::shared_ptr<arrow::MemoryPool> pool;
  std::shared_ptr<FooterCache> footers;
  /// This process's host and location (such as "/rack1"), for choosing the closest replica.
  std::string host;
  std::string location;
  /// For planning and upkeep. Scanners decode on the caller's thread.
  int threads = 1;

  static Result<std::shared_ptr<const Environment>> Make(const Options& options);
};

/// What every call that may do I/O is given. Cheap to copy and safe to keep.
struct Context {
  std::shared_ptr<const Environment> environment;
  Cancel cancel;

  [[nodiscard]] FileSystem& fs() const { return *environment->fs; }
  [[nodiscard]] arrow::MemoryPool* pool() const { return environment->pool.get(); }
};

}  // namespace scantoken
