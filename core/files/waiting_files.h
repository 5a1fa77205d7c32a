#pragma once

#include <chrono>
#include <map>
#include <vector>

#include "core/files/data_file.h"
#include "core/source/environment.h"

namespace scantoken::files {

/// The files that a stream found unreadable. Such a file is taken to be half-written until it has
/// stayed the same for the settle time. Since when is noted in the state directory, so that
/// restarts do not prolong the wait; the file's own time may be anything.
class WaitingFiles {
 public:
  WaitingFiles(const Uri& state_directory, std::chrono::microseconds settle_time)
      : folder_(state_directory.Child("_waiting")), settle_time_(settle_time) {}

  /// Whether this very file is known to be unreadable, so that it need not be read again.
  [[nodiscard]] bool Contains(const DataFile& file) const;
  Status Add(const Context& context, const DataFile& file, Status why);
  /// Forgets the files that have changed or are not among `unread`.
  Status KeepOnly(const Context& context, const std::vector<DataFile>& unread);
  /// CORRUPT if a file has waited for longer than the settle time.
  [[nodiscard]] Status CheckOverdue() const;

 private:
  struct Wait {
    FileStamp stamp;
    std::chrono::microseconds since;
    Status why;
  };
  [[nodiscard]] Uri NoteFor(const Uri& file) const;

  Uri folder_;
  std::chrono::microseconds settle_time_;
  std::map<Uri, Wait> waits_;
};

}  // namespace scantoken::files
