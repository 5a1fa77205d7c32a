#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/file_system.h"

namespace scantoken::files {

/// What a `key=value` folder says, decoded.
struct FolderKey {
  std::string name;
  /// Absent for null.
  std::optional<std::string> text;

  /// Nothing if `segment` is not of that form.
  static std::optional<FolderKey> Parse(std::string_view segment);
};

/// A folder at or below one of a table's roots.
struct Folder {
  /// Shared, since a token can name very many folders in a few bytes each.
  std::shared_ptr<const Uri> root;
  /// From the root down; empty for the root itself.
  std::string path;
  /// Those of `path`, outermost first.
  std::vector<FolderKey> keys;

  static std::shared_ptr<const Folder> Make(Uri root, std::string path);
  /// Another folder of the same root.
  [[nodiscard]] std::shared_ptr<const Folder> WithPath(std::string other_path) const;
  [[nodiscard]] Uri uri() const { return root->Child(path); }
  [[nodiscard]] const FolderKey* FindKey(std::string_view name) const;
};
using FolderPtr = std::shared_ptr<const Folder>;

/// Tells a file from a later one of the same name, without reading it.
struct FileStamp {
  int64_t size = 0;
  /// 0 if there is an ETag.
  int64_t modified_ns = 0;
  std::string etag;

  static FileStamp Of(const FileInfo& info);
  bool operator==(const FileStamp&) const = default;
};

struct DataFile {
  FolderPtr folder;
  /// Empty if the folder's root is itself the file.
  std::string name;
  FileStamp stamp;

  [[nodiscard]] Uri uri() const;
  /// The place, for a message.
  [[nodiscard]] std::string Display() const;
};

}  // namespace scantoken::files
