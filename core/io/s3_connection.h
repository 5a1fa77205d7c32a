#pragma once

#include <functional>
#include <memory>

#include "core/io/s3_settings.h"
#include "core/io/uri.h"

namespace arrow::fs {
class FileSystem;
}

namespace scantoken {

/// Arrow's S3 file system for one client. The AWS SDK starts at the first request of the process
/// and stops as the process exits, whatever is still open. Threads may share it.
class S3Connection {
 public:
  explicit S3Connection(S3Settings settings) : settings_(std::move(settings)) {}
  ~S3Connection();

  /// Runs `request`, which concerns `uri`. A failure gets our code, and names `uri` but no secret.
  Status Run(const Uri& uri, const std::function<Status(arrow::fs::FileSystem&)>& request);

  [[nodiscard]] int64_t most_retries() const { return settings_.retries; }
  static std::chrono::milliseconds PauseAfter(int64_t retries);

 private:
  Result<std::shared_ptr<arrow::fs::FileSystem>> Connect();
  [[nodiscard]] Status Explain(const Uri& uri, const Status& failure) const;

  S3Settings settings_;
};

}  // namespace scantoken
