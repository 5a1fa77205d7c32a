#pragma once

#include <memory>
#include <string>

#include "tests/fuzz/sandbox.h"
#include "tests/support/query.h"

namespace scantoken::test {

/// Small tables in a sandbox. Each has at least the columns `id`, `host` and `load`.
///
///   /parquet, /orc   partition folders, and files whose columns differ
///   /plain           tablets: an integer key, and a history of writes
///   /spread          tablets: a key of four types, hash and range, nodes, and a history of alters
class Tables : public Sandbox {
 public:
  Tables();

  [[nodiscard]] Result<std::shared_ptr<Table>> Open(const std::string& path) const;
  [[nodiscard]] Result<Tokens> Plan(const std::string& path, const Options& options = {},
                                    const std::string& filter = "") const;
  /// A stream of files keeps its state in /state/NAME.
  [[nodiscard]] Result<std::shared_ptr<Stream>> OpenStream(const std::string& path,
                                                           Options options = {},
                                                           const std::string& filter = "") const;
  /// Stages the sample rows with ids from `begin` up to `end`.
  [[nodiscard]] Result<std::string> Stage(const std::string& path, int64_t begin, int64_t end,
                                          const std::string& mode) const;
  /// Stages and commits them.
  Status Write(const std::string& path, int64_t begin, int64_t end, const std::string& mode) const;
  [[nodiscard]] Result<std::shared_ptr<TableEditor>> Editor(const std::string& path) const;

 private:
  void AddFiles(const std::string& kind) const;
  void AddPlain() const;
  void AddSpread() const;
};

inline constexpr const char* kTablePaths[] = {"/parquet", "/orc", "/plain", "/spread"};

/// The spec of /spread.
std::string SpreadSpec();

}  // namespace scantoken::test
