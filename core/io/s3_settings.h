#pragma once

#include <chrono>
#include <string>

#include "core/base/options.h"

namespace scantoken {

/// How a client reaches S3. What is empty is left to the AWS SDK's own defaults.
struct S3Settings {
  std::string scheme = "https";
  /// Host and port.
  std::string endpoint;
  std::string region;
  std::string access_key;
  std::string secret_key;
  std::string session_token;
  bool anonymous = false;
  int64_t retries = 3;
  std::chrono::microseconds timeout = std::chrono::seconds(20);

  /// From the options `s3.*`. A failure never repeats a key or an endpoint.
  static Result<S3Settings> Read(OptionReader& options);
  /// These with the gaps filled from the AWS environment variables.
  Result<S3Settings> WithEnvironment() const;
  /// `text` without any credential that these settings or the environment hold.
  [[nodiscard]] std::string Redact(std::string text) const;
};

}  // namespace scantoken
