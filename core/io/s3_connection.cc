#include "core/io/s3_connection.h"

#include <arrow/filesystem/s3fs.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>
#include <shared_mutex>

#include "core/base/text.h"

namespace scantoken {
namespace {

/// The state of the AWS SDK, which is one for the process.
struct Sdk {
  /// Never destroyed, since other threads may run on while the process exits.
  static Sdk& Get() {
    static Sdk* const sdk = new Sdk();
    return *sdk;
  }
  /// A forked child lacks the SDK's threads, and shares its sockets with the parent.
  [[nodiscard]] bool is_inherited() const { return process != 0 && process != getpid(); }

  /// The process that started the SDK, if any has.
  std::atomic<pid_t> process = 0;
  std::atomic<bool> exiting = false;
  /// Shared by requests, and taken whole at exit.
  std::shared_mutex in_use;
  std::mutex clients_mutex;
  /// Kept here because the SDK cannot stop while any of them lives.
  std::map<const S3Connection*, std::shared_ptr<arrow::fs::FileSystem>> clients;
};

// If the SDK is still running when its statics are destroyed, it warns and may crash.
void StopSdk() {
  Sdk& sdk = Sdk::Get();
  if (sdk.is_inherited()) return;
  sdk.exiting = true;
  const std::scoped_lock lock(sdk.in_use, sdk.clients_mutex);
  sdk.clients.clear();
  static_cast<void>(arrow::fs::EnsureS3Finalized());
}

class BoundedRetries final : public arrow::fs::S3RetryStrategy {
 public:
  explicit BoundedRetries(int64_t most) : most_(most) {}

  bool ShouldRetry(const AWSErrorDetail& error, int64_t retries) override {
    return error.should_retry && retries < most_ && !Sdk::Get().exiting;
  }
  int64_t CalculateDelayBeforeNextRetry(const AWSErrorDetail& /*error*/, int64_t retries) override {
    return S3Connection::PauseAfter(retries).count();
  }

 private:
  int64_t most_;
};

arrow::fs::S3Options OptionsFor(const S3Settings& settings) {
  arrow::fs::S3Options options;
  if (settings.anonymous) {
    options.ConfigureAnonymousCredentials();
  } else if (!settings.access_key.empty()) {
    options.ConfigureAccessKey(settings.access_key, settings.secret_key, settings.session_token);
  } else {
    options.ConfigureDefaultCredentials();
  }
  options.scheme = settings.scheme;
  options.endpoint_override = settings.endpoint;
  options.region = settings.region;
  options.connect_timeout = options.request_timeout =
      std::chrono::duration<double>(settings.timeout).count();
  options.retry_strategy = std::make_shared<BoundedRetries>(settings.retries);
  return options;
}

bool StartsWithAny(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::any_of(starts.begin(), starts.end(),
                     [&](std::string_view start) { return text.starts_with(start); });
}

}  // namespace

std::chrono::milliseconds S3Connection::PauseAfter(int64_t retries) {
  constexpr int64_t kMostDoublings = 5;
  return std::chrono::milliseconds(100 << std::min(retries, kMostDoublings));
}

S3Connection::~S3Connection() {
  Sdk& sdk = Sdk::Get();
  if (sdk.process != getpid()) return;
  const std::lock_guard lock(sdk.clients_mutex);
  sdk.clients.erase(this);
}

Result<std::shared_ptr<arrow::fs::FileSystem>> S3Connection::Connect() {
  Sdk& sdk = Sdk::Get();
  const std::lock_guard lock(sdk.clients_mutex);
  std::shared_ptr<arrow::fs::FileSystem>& client = sdk.clients[this];
  if (client) return client;
  // A host that shares our Arrow and started the SDK also stops it.
  const bool starts_sdk = !arrow::fs::IsS3Initialized();
  // The SDK's log would show request headers.
  if (starts_sdk) STK_TRY(arrow::fs::InitializeS3({.log_level = arrow::fs::S3LogLevel::Off}));
  const Result<S3Settings> settings = settings_.WithEnvironment();
  const auto made =
      settings.ok() ? arrow::fs::S3FileSystem::Make(OptionsFor(*settings)) : settings.status();
  // Registered after a client has made the SDK's statics, so that it runs before they go.
  if (starts_sdk) std::atexit(StopSdk);
  STK_ASSIGN(client, made);
  return client;
}

Status S3Connection::Run(const Uri& uri,
                         const std::function<Status(arrow::fs::FileSystem&)>& request) {
  Sdk& sdk = Sdk::Get();
  if (sdk.is_inherited()) {
    return Error(Code::kUnsupported, "cannot read ", uri.Display(),
                 " in a fork of a process that has used S3; start a new process instead");
  }
  sdk.process = getpid();
  // Asked first too, or a stream of requests could keep StopSdk waiting.
  std::shared_lock lock(sdk.in_use, std::defer_lock);
  if (!sdk.exiting) lock.lock();
  if (sdk.exiting) return Error(Code::kCancelled, "the process is exiting");
  STK_ASSIGN(const auto client, Connect());
  const Status status = request(*client);
  return status.ok() ? status : Explain(uri, status);
}

// Arrow keeps the kind of an S3 error only in its text.
Status S3Connection::Explain(const Uri& uri, const Status& failure) const {
  constexpr std::string_view kMarker = "AWS Error ";
  const size_t marker = failure.message().rfind(kMarker);
  const bool from_aws = marker != std::string::npos;
  const std::string reason =
      Printable(settings_.Redact(failure.message().substr(from_aws ? marker + kMarker.size() : 0)));
  if (StartsWithAny(reason, {"Path does not exist", "Not a regular file", "NO_SUCH_",
                             "RESOURCE_NOT_FOUND"})) {
    return Error(Code::kNotFound, uri.Display(), " does not exist");
  }
  if (StartsWithAny(reason,
                    {"ACCESS_DENIED", "INVALID_ACCESS_KEY_ID", "SIGNATURE_DOES_NOT_MATCH",
                     "INVALID_SIGNATURE", "INVALID_CLIENT_TOKEN_ID", "MISSING_AUTHENTICATION_TOKEN",
                     "UNRECOGNIZED_CLIENT", "CLIENT_SIGNING_FAILURE", "UNKNOWN (HTTP status 400)",
                     "UNKNOWN (HTTP status 401)", "UNKNOWN (HTTP status 403)"})) {
    return Error(Code::kPermissionDenied, "S3 refused access to ", uri.Display(),
                 "; check the credentials and the region (", reason, ")");
  }
  if (reason.starts_with("UNKNOWN (HTTP status 301)")) {
    return Error(Code::kInvalidArgument, uri.Display(), " is in another region; set s3.region (",
                 reason, ")");
  }
  return Error(Code::kIo, "cannot read ", uri.Display(), ": ", reason);
}

}  // namespace scantoken
