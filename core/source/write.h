#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "core/base/options.h"
#include "core/base/type_name.h"

namespace scantoken {

enum class WriteMode : uint8_t { kInsert, kUpsert, kUpdate, kDelete };

struct WriteConfig {
  WriteMode mode = WriteMode::kInsert;
  /// Rows beyond this are spilled to storage.
  int64_t buffer_bytes = int64_t{256} << 20;
  /// How long sweeping spares the stage.
  std::chrono::microseconds lease = std::chrono::days(1);

  static Result<WriteConfig> Parse(const Options& options);
};

struct CommitConfig {
  /// With an id, a commit whose epoch is not above the writer's highest changes nothing.
  std::string writer_id;
  int64_t epoch = 0;
  /// Removes every row first, in the same commit.
  bool overwrite = false;

  static Result<CommitConfig> Parse(const Options& options);
};

/// What a change to a table did.
struct CommitResult {
  int64_t version = 0;
  /// It had been committed before, so nothing changed now.
  bool repeated = false;
  int64_t rows_inserted = 0;
  int64_t rows_updated = 0;
  int64_t rows_deleted = 0;
};

/// Turns rows into a stage, which any process can commit. After a failure it keeps failing, so a
/// stage never lacks rows. Destroying it unstaged removes what it wrote.
class Writer {
 public:
  virtual ~Writer() = default;
  /// Columns are matched by name. Batches may differ in schema. A message about a row counts all
  /// rows given to this writer, from 1.
  virtual Status Write(const BatchPtr& batch) = 0;
  /// Makes the rows durable and gives the opaque bytes that name them. Ends the writer.
  virtual Result<std::string> Stage() = 0;
};

}  // namespace scantoken
