#include "core/io/allowed_roots.h"

#include <array>
#include <climits>
#include <cstdlib>

#include "core/base/text.h"

namespace scantoken {
namespace {

// Resolves links in as much of the path as exists, so that a refusal does not tell what does.
Uri ResolveLinks(const Uri& uri) {
  std::array<char, PATH_MAX> real{};
  if (uri.path().size() >= real.size()) return uri;
  Uri existing = uri;
  while (realpath(existing.path().c_str(), real.data()) == nullptr) {
    if (existing == existing.Parent()) return uri;
    existing = existing.Parent();
  }
  return Uri::Parse(real.data()).ValueOr(existing).Child(existing.RelativePathOf(uri));
}

Status Outside(const Uri& uri) {
  return Error(Code::kPermissionDenied, uri.Display(),
               " lies or leads outside the allowed roots; add its place with allow_root");
}

Descriptor OpenFolder(int at, const std::string& name) {
  return Descriptor(Uninterrupted(
      [&] { return openat(at, name.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC); }));
}

}  // namespace

AllowedRoots::AllowedRoots(const std::vector<Uri>& roots) {
  for (const Uri& root : roots) roots_.push_back(root.is_local() ? ResolveLinks(root) : root);
}

const Uri* AllowedRoots::RootOf(const Uri& resolved) const {
  const Uri* outermost = nullptr;
  for (const Uri& root : roots_) {
    if (root.Contains(outermost == nullptr ? resolved : *outermost)) outermost = &root;
  }
  return outermost;
}

Status AllowedRoots::CheckRemote(const Uri& uri) const {
  return roots_.empty() || RootOf(uri) != nullptr ? Status::OK() : Outside(uri);
}

Result<Place> AllowedRoots::Locate(const Uri& uri, bool follow_last) const {
  if (roots_.empty()) return Place{Descriptor(), uri.path()};
  const Uri resolved =
      follow_last ? ResolveLinks(uri) : ResolveLinks(uri.Parent()).Child(uri.name());
  const Uri* root = RootOf(resolved);
  if (root == nullptr) return Outside(uri);

  // The resolved path had no links, so a walk that follows none reaches what was checked.
  const Uri start = root->Parent();
  Place place{OpenFolder(AT_FDCWD, start.path()), "."};
  for (std::string& segment : Split(start.RelativePathOf(resolved), '/')) {
    if (place.folder.is_open() && place.name != ".")
      place.folder = OpenFolder(place.at(), place.name);
    if (!segment.empty()) place.name = std::move(segment);
  }
  if (!place.folder.is_open()) return SystemError("reach", uri);
  return place;
}

}  // namespace scantoken
