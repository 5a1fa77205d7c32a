#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/source/environment.h"
#include "core/source/scan.h"
#include "core/source/stream.h"
#include "core/source/write.h"

namespace scantoken {

/// Bits, as in the C ABI.
enum Capability : uint32_t {
  kBatchRead = 1,
  kStreamRead = 2,
  kWrite = 4,
  kDelete = 8,
  kTimeTravel = 16,
};

/// The changes and upkeep of a table that can be written. Threads may share it.
class TableEditor {
 public:
  virtual ~TableEditor() = default;

  virtual Result<std::unique_ptr<Writer>> NewWriter(const Context& context,
                                                    const WriteConfig& config) = 0;
  /// Publishes all of `stages` or none, as if they were one input in this order.
  virtual Result<CommitResult> Commit(const Context& context,
                                      const std::vector<std::string>& stages,
                                      const CommitConfig& config) = 0;
  /// Frees what `stages` hold, sparing all that was or may yet turn out to be committed.
  virtual Status Abort(const Context& context, const std::vector<std::string>& stages) = 0;
  virtual Result<CommitResult> Delete(const Context& context, const Expression& filter,
                                      const CommitConfig& config) = 0;
  /// `changes` is a JSON object or an array of them, applied as one commit: see stk_table_alter.
  virtual Result<CommitResult> Alter(const Context& context, std::string_view changes) = 0;

  /// These take the options, and give the reports, that the C header lists.
  virtual Result<Json> History(const Context& context) = 0;
  virtual Result<Json> Hold(const Context& context, std::string_view name,
                            const Options& options) = 0;
  virtual Status ReleaseHold(const Context& context, std::string_view name) = 0;
  virtual Result<Json> Compact(const Context& context, const Options& options) = 0;
  virtual Result<Json> Repair(const Context& context, const Options& options) = 0;
  virtual Result<Json> Expire(const Context& context, const Options& options) = 0;
  virtual Status Drop(const Context& context) = 0;
};

/// A logical data set. Threads may share it.
class Table {
 public:
  virtual ~Table() = default;
  [[nodiscard]] virtual std::string_view format() const = 0;
  [[nodiscard]] virtual uint32_t capabilities() const = 0;
  virtual Result<SchemaPtr> Schema(const Context& context) = 0;
  /// "format", "table", "columns", "snapshot" (null if none), and the format's own layout.
  virtual Result<Json> Describe(const Context& context) = 0;
  /// Binds `filter` just as Plan would.
  virtual Status CheckFilter(const Context& context, const Expression& filter) = 0;
  virtual Result<std::shared_ptr<const Scan>> Plan(const Context& context,
                                                   const ScanConfig& config) = 0;
  virtual Result<std::shared_ptr<Stream>> NewStream(const Context& context,
                                                    const StreamConfig& config) = 0;
  /// UNSUPPORTED unless overridden.
  virtual Result<std::shared_ptr<TableEditor>> Editor();
};

}  // namespace scantoken
