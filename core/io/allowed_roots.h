#pragma once

#include <fcntl.h>

#include <string>
#include <vector>

#include "core/io/posix.h"
#include "core/io/uri.h"

namespace scantoken {

/// A local name in the form that openat and its kin take.
struct Place {
  Descriptor folder;
  std::string name;

  [[nodiscard]] int at() const { return folder.is_open() ? folder.get() : AT_FDCWD; }
  /// If so, `name` was checked as it stands and must not be followed should it be a link.
  [[nodiscard]] bool is_confined() const { return folder.is_open(); }
};

/// The folders and S3 prefixes that a client may touch. Given none, it may touch anything.
class AllowedRoots {
 public:
  AllowedRoots() = default;
  /// Links in the roots themselves are resolved now, once.
  explicit AllowedRoots(const std::vector<Uri>& roots);

  /// For S3, which has no links. PERMISSION_DENIED if `uri` is outside.
  Status CheckRemote(const Uri& uri) const;
  /// Resolves the links in a local path, the last segment only if `follow_last`, and holds the
  /// result to the roots. A link that is swapped in meanwhile cannot lead outside.
  Result<Place> Locate(const Uri& uri, bool follow_last) const;

 private:
  [[nodiscard]] const Uri* RootOf(const Uri& resolved) const;

  std::vector<Uri> roots_;
};

}  // namespace scantoken
