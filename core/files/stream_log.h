#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "core/files/table_schema.h"
#include "core/files/work.h"

namespace scantoken::files {

/// The columns that a stream began with, and keeps.
struct StreamSchema {
  TableSchema table;
  /// The table had no file yet, so that any column may turn out to be a folder's.
  bool open_layout = false;
};

/// The files that a stream has accepted, in order, as kept in its state directory. Entries are
/// only added, each by create-if-absent, so all that share the directory see one sequence.
class StreamLog {
 public:
  /// Calls `begin` only if the directory holds no stream yet.
  static Result<StreamLog> Open(const Context& context, const TableOptions& table,
                                const Uri& directory,
                                const std::function<Result<StreamSchema>()>& begin);

  /// Reads the entries that others have added since the last call.
  Status CatchUp(const Context& context);
  /// Durably adds those of `files` that nobody has added yet.
  Status Append(const Context& context, std::vector<FileWork> files);

  [[nodiscard]] const StreamSchema& schema() const { return schema_; }
  [[nodiscard]] const std::vector<FileWork>& files() const { return files_; }
  [[nodiscard]] bool Contains(const DataFile& file) const { return seen_.contains(file.uri()); }
  /// Follows from the first `count` files, and so tells this log from another of the same table.
  [[nodiscard]] uint64_t HashOfFirst(size_t count) const { return hashes_[count]; }

 private:
  StreamLog(Uri table, Uri folder, StreamSchema schema, uint64_t checksum);
  [[nodiscard]] Uri NextEntry() const;
  void Adopt(std::vector<FileWork> files, uint64_t checksum);

  Uri table_;
  Uri folder_;
  StreamSchema schema_;
  size_t entry_count_ = 0;
  size_t durable_entry_count_ = 0;
  /// Of the latest record.
  uint64_t checksum_;
  std::vector<FileWork> files_;
  std::vector<uint64_t> hashes_ = {0};
  std::set<Uri> seen_;
};

}  // namespace scantoken::files
