#include "core/io/allowed_roots.h"

#include <unistd.h>

#include <climits>
#include <cstdlib>
#include <utility>

#include "core/base/text.h"

namespace scantoken {
namespace {

Result<Uri> TargetOf(const Uri& link) {
  std::string target(PATH_MAX, '\0');
  const ssize_t size = readlink(link.path().c_str(), target.data(), target.size());
  if (size < 0) return SystemError("follow", link);
  target.resize(size);
  return Uri::Parse(target.starts_with('/') ? target : link.Parent().path() + "/" + target);
}

// Resolves links, broken ones too, in as much of the path as exists, so that a refusal does not
// tell what does.
Uri ResolveLinks(const Uri& uri, int broken_links_left = 40) {
  std::vector<char> buffer(PATH_MAX);
  if (uri.path().size() >= buffer.size()) return uri;
  Uri existing = uri;
  Uri missing;
  while (realpath(existing.path().c_str(), buffer.data()) == nullptr) {
    if (existing == existing.Parent()) return uri;
    missing = std::exchange(existing, existing.Parent());
  }
  Uri real = Uri::Parse(buffer.data()).ValueOr(existing);
  if (existing == uri) return real;
  const Result<Uri> target = TargetOf(real.Child(missing.name()));
  if (!target.ok() || broken_links_left == 0) return real.Child(existing.RelativePathOf(uri));
  return ResolveLinks(target->Child(missing.RelativePathOf(uri)), broken_links_left - 1);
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
