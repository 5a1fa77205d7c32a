#pragma once

#include <compare>
#include <string>
#include <string_view>

#include "core/base/status.h"

namespace scantoken {

/// An absolute, normalized place: a local path or an S3 key. It has no `.`, `..`, empty segment
/// or trailing slash, and never holds user info, a query or an endpoint.
class Uri {
 public:
  Uri() = default;
  /// From a user: a path (a relative one starts at the working directory), file:// or s3://.
  static Result<Uri> Parse(std::string_view path_or_uri);
  /// From a token or manifest: only what ToString gives is accepted.
  static Result<Uri> ParseStored(std::string_view uri);

  /// "file:///a/b" or "s3://bucket/a/b".
  [[nodiscard]] std::string ToString() const;
  /// For messages: the plain path if local.
  [[nodiscard]] std::string Display() const;
  [[nodiscard]] bool is_local() const { return !s3_; }
  /// "/a/b" if local, else "bucket/a/b".
  [[nodiscard]] const std::string& path() const { return path_; }
  /// The last segment.
  [[nodiscard]] std::string_view name() const;

  /// For a name that we made or listed ourselves.
  [[nodiscard]] Uri Child(std::string_view relative) const;
  /// For an untrusted relative path: refuses one that is absolute or has `.`, `..` or NUL.
  Result<Uri> SafeChild(std::string_view relative) const;
  [[nodiscard]] Uri Parent() const;
  /// Whether `other` is this or lies below it.
  [[nodiscard]] bool Contains(const Uri& other) const;
  /// The path from this down to `other`, which it contains; empty if they are equal.
  [[nodiscard]] std::string RelativePathOf(const Uri& other) const;

  auto operator<=>(const Uri&) const = default;

 private:
  static Result<Uri> Normalize(std::string_view path_or_uri);

  bool s3_ = false;
  std::string path_;
};

}  // namespace scantoken
