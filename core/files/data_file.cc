#include "core/files/data_file.h"

#include <utility>

#include "core/base/text.h"

namespace scantoken::files {
namespace {

constexpr std::string_view kNullText = "__HIVE_DEFAULT_PARTITION__";

/// Writers differ in what they escape, so a percent sign without two hex digits stays as it is.
std::string PercentDecode(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool may_be_escape = text[i] == '%' && i + 2 < text.size();
    if (const auto byte = may_be_escape ? FromHex(text.substr(i + 1, 2)) : std::nullopt) {
      decoded += *byte;
      i += 2;
    } else {
      decoded += text[i];
    }
  }
  return decoded;
}

}  // namespace

std::optional<FolderKey> FolderKey::Parse(std::string_view segment) {
  const size_t equals = segment.find('=');
  if (equals == 0 || equals == std::string_view::npos) return std::nullopt;
  FolderKey key{.name = PercentDecode(segment.substr(0, equals))};
  const std::string_view value = segment.substr(equals + 1);
  if (value != kNullText) key.text = PercentDecode(value);
  return key;
}

FolderPtr Folder::Make(Uri root, std::string path) {
  return Folder{.root = std::make_shared<const Uri>(std::move(root))}.WithPath(std::move(path));
}

FolderPtr Folder::WithPath(std::string other_path) const {
  Folder folder{.root = root, .path = std::move(other_path)};
  for (const std::string& segment : Split(folder.path, '/')) {
    if (auto key = FolderKey::Parse(segment)) folder.keys.push_back(*std::move(key));
  }
  return std::make_shared<const Folder>(std::move(folder));
}

const FolderKey* Folder::FindKey(std::string_view name) const {
  for (const FolderKey& key : keys) {
    if (key.name == name) return &key;
  }
  return nullptr;
}

FileStamp FileStamp::Of(const FileInfo& info) {
  return {info.size, info.etag.empty() ? info.modified_ns : 0, info.etag};
}

Uri DataFile::uri() const { return name.empty() ? folder->uri() : folder->uri().Child(name); }

std::string DataFile::Display() const { return Printable(uri().Display()); }

}  // namespace scantoken::files
