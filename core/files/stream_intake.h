#pragma once

#include <vector>

#include "core/files/stream_log.h"
#include "core/files/waiting_files.h"

namespace scantoken::files {

/// Finds a table's new files, and adds those that are whole and fit the stream to its log.
class StreamIntake {
 public:
  StreamIntake(TableOptions table, const Uri& state_directory);

  /// The columns for a new stream, from the files that are whole now.
  Result<StreamSchema> InitialSchema(const Context& context);
  /// Logs all that it can, and then fails for a file that does not fit (STALE) or that has stayed
  /// unreadable (CORRUPT). Such a file is not logged, so removing it lets the stream go on.
  Status Poll(const Context& context, StreamLog* log);

 private:
  Result<std::vector<FileFooter>> ReadWholeFiles(const Context& context,
                                                 std::span<const DataFile> files);

  TableOptions table_;
  Uri state_directory_;
  WaitingFiles waiting_;
};

/// The stream's partition columns for these folders.
Partitioning PartitioningFor(const StreamSchema& schema, const std::vector<const Folder*>& folders);

/// `status`, if it is INVALID_ARGUMENT, as the STALE of a stream that cannot serve something.
Status AsUnservable(const Status& status);

}  // namespace scantoken::files
