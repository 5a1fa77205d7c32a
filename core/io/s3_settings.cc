#include "core/io/s3_settings.h"

#include <cstdlib>

#include "core/base/text.h"

namespace scantoken {
namespace {

constexpr int64_t kMostRetries = 100;

// The first of these environment variables that is set.
std::string Variable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const char* value = std::getenv(name);
    if (value != nullptr && *value != '\0') return value;
  }
  return "";
}

Status SetEndpoint(std::string_view text, std::string_view source, S3Settings& settings) {
  if (const size_t end = text.find("://"); end != std::string_view::npos) {
    settings.scheme = ToLower(text.substr(0, end));
    text.remove_prefix(end + 3);
  }
  while (text.ends_with('/')) text.remove_suffix(1);
  if ((settings.scheme != "http" && settings.scheme != "https") || text.empty() ||
      text.find_first_of("@?# ") != std::string_view::npos || Printable(text) != text) {
    return Error(Code::kInvalidArgument, source,
                 " must be like https://host:port, without user info or a query");
  }
  settings.endpoint = text;
  return Status::OK();
}

Status CheckCredentials(const S3Settings& settings) {
  if (settings.access_key.empty() != settings.secret_key.empty() ||
      (settings.access_key.empty() && !settings.session_token.empty())) {
    return Error(Code::kInvalidArgument,
                 "give the client options 's3.access_key' and 's3.secret_key' together");
  }
  if (settings.anonymous && !settings.access_key.empty()) {
    return Error(Code::kInvalidArgument,
                 "the client option 's3.anonymous' cannot be given with keys");
  }
  // These go into request headers.
  const std::string sent = settings.access_key + settings.session_token + settings.region;
  if (Printable(sent) != sent) {
    return Error(Code::kInvalidArgument,
                 "an S3 key, session token or region has a control character, such as a line end");
  }
  return Status::OK();
}

}  // namespace

Result<S3Settings> S3Settings::Read(OptionReader& options) {
  S3Settings settings;
  settings.region = options.Text("s3.region").value_or("");
  settings.access_key = options.Text("s3.access_key").value_or("");
  settings.secret_key = options.Text("s3.secret_key").value_or("");
  settings.session_token = options.Text("s3.session_token").value_or("");
  settings.anonymous = options.Flag("s3.anonymous").value_or(false);
  settings.retries = options.Integer("s3.retries", 0, kMostRetries).value_or(settings.retries);
  settings.timeout = options.Duration("s3.timeout").value_or(settings.timeout);
  if (settings.timeout < std::chrono::seconds(1) || settings.timeout > std::chrono::hours(24)) {
    options.Refuse("s3.timeout", "it must be from 1s to 24h");
  }
  if (const auto endpoint = options.Text("s3.endpoint")) {
    STK_TRY(SetEndpoint(*endpoint, "the client option 's3.endpoint'", settings));
  }
  STK_TRY(CheckCredentials(settings));
  return settings;
}

Result<S3Settings> S3Settings::WithEnvironment() const {
  S3Settings settings = *this;
  const std::string url = Variable({"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"});
  if (endpoint.empty() && !url.empty()) STK_TRY(SetEndpoint(url, "AWS_ENDPOINT_URL", settings));
  if (region.empty()) settings.region = Variable({"AWS_REGION", "AWS_DEFAULT_REGION"});
  return settings;
}

std::string S3Settings::Redact(std::string text) const {
  constexpr std::string_view kMask = "***";
  for (const std::string& secret :
       {session_token, Variable({"AWS_SESSION_TOKEN"}), secret_key,
        Variable({"AWS_SECRET_ACCESS_KEY"}), access_key, Variable({"AWS_ACCESS_KEY_ID"})}) {
    if (secret.empty()) continue;
    for (size_t at = text.find(secret); at != std::string::npos;
         at = text.find(secret, at + kMask.size())) {
      text.replace(at, secret.size(), kMask);
    }
  }
  return text;
}

}  // namespace scantoken
