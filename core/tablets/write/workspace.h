#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_set>

#include "core/source/environment.h"

namespace scantoken::tablets {

/// The files that one piece of work makes, all named after their owner. Those that were not kept
/// are removed when it is destroyed. Threads may share it.
class Workspace {
 public:
  Workspace(Context context, Uri table, std::string owner)
      : context_(std::move(context)), table_(std::move(table)), owner_(std::move(owner)) {}
  ~Workspace();

  /// "OWNER-N" and then `suffix`.
  std::string NewName(std::string_view suffix);
  Result<std::unique_ptr<OutputFile>> Create(const Uri& uri);
  void Remove(const Uri& uri);
  /// Makes the names of all data files made so far durable.
  Status SyncFolders();
  /// Leaves the files with these names, in every folder, where they are for good.
  void Keep(const std::unordered_set<std::string>& names);
  void KeepAll();

 private:
  const Context context_;
  const Uri table_;
  const std::string owner_;
  std::mutex mutex_;
  int64_t named_ = 0;
  std::set<Uri> files_;
  std::set<Uri> unsynced_folders_;
};

/// The owner in the name of a data file, spill or segment; nothing if the name is not ours.
std::optional<std::string_view> OwnerOf(std::string_view name);
/// The version that an owner was to publish, if it is a Draft's.
std::optional<int64_t> DraftVersionOf(std::string_view owner);

/// A file whose presence makes a sweep spare its owner's files. It lasts for the time in its name,
/// from when it was last written, and is removed when this is destroyed unless it was filled.
class Lease {
 public:
  static Result<std::unique_ptr<Lease>> Take(const Context& context, const Uri& table,
                                             std::chrono::microseconds duration);
  ~Lease();

  static std::string OwnerFor(std::string_view id);
  static Uri Locate(const Uri& table, std::string_view id, int64_t duration);
  /// When the lease in this file ends; nothing if it is no lease.
  static std::optional<int64_t> EndOf(const FileInfo& file);

  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] const Uri& uri() const { return uri_; }
  /// Stores `contents` durably, which renews the lease. STALE if it has been swept.
  Status Fill(std::string_view contents);

 private:
  Lease(Context context, std::string id, Uri uri, std::unique_ptr<OutputFile> file);

  const Context context_;
  const std::string id_;
  const Uri uri_;
  const std::unique_ptr<OutputFile> file_;
  bool is_filled_ = false;
};

}  // namespace scantoken::tablets
