#include "core/io/uri.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <optional>

#include "core/base/limits.h"
#include "core/base/text.h"

namespace scantoken {
namespace {

bool IsLetterOrDigit(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

bool IsMadeOf(std::string_view text, std::string_view punctuation) {
  return std::all_of(text.begin(), text.end(), [&](char c) {
    return IsLetterOrDigit(c) || punctuation.find(c) != std::string_view::npos;
  });
}

std::string PercentEncode(std::string_view path) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string text;
  for (const char c : path) {
    if (IsMadeOf({&c, 1}, "/-._~=+,")) {
      text += c;
    } else {
      const auto byte = static_cast<unsigned char>(c);
      text += {'%', kDigits[byte >> 4], kDigits[byte & 15]};
    }
  }
  return text;
}

Result<std::string> PercentDecode(std::string_view text) {
  std::string path;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '%') {
      path += text[i];
      continue;
    }
    const std::optional<std::string> byte = FromHex(ToLower(text.substr(i + 1, 2)));
    if (!byte || byte->size() != 1) {
      return Error(Code::kInvalidArgument,
                   "a URI has a '%' without two hex digits; write it as %25");
    }
    path += *byte;
    i += 2;
  }
  return path;
}

bool HasNul(std::string_view text) { return text.find('\0') != std::string_view::npos; }

bool IsPlainRelativePath(std::string_view path) {
  const std::vector<std::string> segments = Split(path, '/');
  return !path.empty() && !HasNul(path) &&
         std::none_of(segments.begin(), segments.end(), [](const std::string& segment) {
           return segment.empty() || segment == "." || segment == "..";
         });
}

// The parent of a link is that of its target, as it is for the operating system.
void StepUp(std::string& path) {
  struct stat status{};
  std::array<char, PATH_MAX> target{};
  if (lstat(path.c_str(), &status) == 0 && S_ISLNK(status.st_mode) &&
      realpath(path.c_str(), target.data()) != nullptr) {
    path = target.data();
  }
  if (!path.empty()) path.resize(path.rfind('/'));
}

Result<std::string> LocalPath(std::string path) {
  if (HasNul(path)) return Error(Code::kInvalidArgument, "the path ", Quote(path), " has a NUL");
  if (!path.starts_with('/')) {
    std::array<char, PATH_MAX> here{};
    if (getcwd(here.data(), here.size()) == nullptr) {
      return Error(Code::kNotFound, "the working directory is gone; give ", Quote(path),
                   " as an absolute path");
    }
    path = here.data() + ("/" + path);
  }
  std::string normal;
  for (const std::string& segment : Split(path, '/')) {
    if (segment == "..") {
      StepUp(normal);
    } else if (!segment.empty() && segment != ".") {
      normal += "/" + segment;
    }
  }
  return normal.empty() ? "/" : normal;
}

// Messages about URIs do not repeat them: a malformed one may hold a secret anywhere.
Result<std::string> FilePath(std::string_view after_scheme) {
  if (after_scheme.starts_with("//localhost/")) after_scheme.remove_prefix(11);
  if (after_scheme.starts_with("//") && !after_scheme.starts_with("///")) {
    return Error(Code::kInvalidArgument,
                 "a file URI cannot name a host or a user; write file:///absolute/path");
  }
  STK_ASSIGN(std::string path, PercentDecode(after_scheme));
  return LocalPath(std::move(path));
}

Result<std::string> S3Path(std::string_view after_slashes) {
  const std::string_view bucket = after_slashes.substr(0, after_slashes.find('/'));
  if (bucket.empty() || !IsMadeOf(bucket, ".-_")) {
    return Error(Code::kInvalidArgument,
                 "an S3 URI is s3://bucket/key, without user info, host or port; give keys and "
                 "the endpoint as the client's s3.* options");
  }
  STK_ASSIGN(std::string path, PercentDecode(after_slashes));
  while (path.ends_with('/')) path.pop_back();
  if (!IsPlainRelativePath(path)) {
    return Error(Code::kInvalidArgument,
                 "an S3 key cannot have a NUL or an empty, '.' or '..' part");
  }
  return path;
}

// In lower case, or empty for a plain path. Hadoop writes local URIs with a single slash.
std::string SchemeOf(std::string_view text) {
  const size_t colon = text.find(":/");
  if (colon == std::string_view::npos || !IsMadeOf(text.substr(0, colon), "+-.")) return "";
  const std::string scheme = ToLower(text.substr(0, colon));
  return scheme == "file" || text.substr(colon).starts_with("://") ? scheme : "";
}

}  // namespace

Result<Uri> Uri::Parse(std::string_view path_or_uri) {
  if (path_or_uri.empty()) return Error(Code::kInvalidArgument, "the path is empty");
  STK_TRY(kUriBytesLimit.Check(std::ssize(path_or_uri)));
  STK_ASSIGN(Uri uri, Normalize(path_or_uri));
  // Escapes and the working directory add to it, and ParseStored must take what we store.
  STK_TRY(kUriBytesLimit.Check(std::ssize(uri.ToString())));
  return uri;
}

Result<Uri> Uri::Normalize(std::string_view path_or_uri) {
  Uri uri;
  const std::string scheme = SchemeOf(path_or_uri);
  if (scheme.empty()) {
    STK_ASSIGN(uri.path_, LocalPath(std::string(path_or_uri)));
    return uri;
  }
  uri.s3_ = scheme == "s3" || scheme == "s3a";
  if (!uri.s3_ && scheme != "file") {
    return Error(Code::kUnsupported, "the URI scheme ", Quote(scheme),
                 " is not supported; use a path, file:// or s3://");
  }
  const std::string_view rest = path_or_uri.substr(scheme.size() + 1);
  if (rest.find_first_of("?#") != std::string_view::npos) {
    return Error(Code::kInvalidArgument,
                 "a URI cannot have a query or a fragment; give settings as client options, and "
                 "write '?' and '#' in a name as %3F and %23");
  }
  STK_ASSIGN(uri.path_, uri.s3_ ? S3Path(rest.substr(2)) : FilePath(rest));
  return uri;
}

Result<Uri> Uri::ParseStored(std::string_view uri) {
  if (std::ssize(uri) > kUriBytesLimit.most) {
    return Error(Code::kInvalidArgument, "a stored URI is too long");
  }
  // Checked before Normalize, which would look at the disk to resolve "..".
  const bool local = uri.starts_with("file:///");
  const Result<std::string> below = PercentDecode(uri.substr(local ? 8 : 0));
  if (below.ok() &&
      (local ? below->empty() || IsPlainRelativePath(*below) : uri.starts_with("s3://"))) {
    Result<Uri> parsed = Normalize(uri);
    if (parsed.ok() && parsed->ToString() == uri) return parsed;
  }
  return Error(Code::kInvalidArgument,
               "a stored URI is not an absolute file:// or s3:// URI in normal form");
}

std::string Uri::ToString() const { return (s3_ ? "s3://" : "file://") + PercentEncode(path_); }

std::string Uri::Display() const { return Printable(s3_ ? "s3://" + path_ : path_); }

std::string_view Uri::name() const { return std::string_view(path_).substr(path_.rfind('/') + 1); }

Uri Uri::Child(std::string_view relative) const {
  Uri child = *this;
  if (relative.empty()) return child;
  if (path_ != "/") child.path_ += '/';
  child.path_ += relative;
  return child;
}

Result<Uri> Uri::SafeChild(std::string_view relative) const {
  if (IsPlainRelativePath(relative)) return Child(relative);
  return Error(Code::kInvalidArgument, Quote(relative), " is not a plain path below ", Display());
}

Uri Uri::Parent() const {
  Uri parent = *this;
  const size_t slash = path_.rfind('/');
  if (slash != std::string::npos) parent.path_.resize(std::max<size_t>(slash, 1));
  return parent;
}

bool Uri::Contains(const Uri& other) const {
  return s3_ == other.s3_ && other.path_.starts_with(path_) &&
         (path_ == "/" || other.path_.size() == path_.size() || other.path_[path_.size()] == '/');
}

std::string Uri::RelativePathOf(const Uri& other) const {
  if (other.path_.size() <= path_.size()) return "";
  return other.path_.substr(path_ == "/" ? 1 : path_.size() + 1);
}

}  // namespace scantoken
