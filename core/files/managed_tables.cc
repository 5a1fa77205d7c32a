#include "core/files/managed_tables.h"

#include <algorithm>
#include <array>
#include <set>
#include <string_view>

#include "core/base/parallel.h"
#include "core/base/text.h"

namespace scantoken::files {
namespace {

struct LogFolder {
  std::string_view name;
  std::string_view table_kind;
  std::string_view advice;
};

constexpr std::string_view kIcebergFolder = "metadata";
constexpr std::string_view kTabletsFolder = "_tablets";
constexpr std::array kLogFolders = {
    LogFolder{"_delta_log", "a Delta", "use a Delta Lake reader"},
    LogFolder{".hoodie", "a Hudi", "use a Hudi reader"},
    LogFolder{kTabletsFolder, "a tablets", "open that folder in the format 'tablets'"},
    LogFolder{kIcebergFolder, "an Iceberg", "use an Iceberg reader"},
};

bool IsOutOfSight(const Status& status) {
  return CodeOf(status) == Code::kNotFound || CodeOf(status) == Code::kPermissionDenied;
}

bool IsIcebergMetadata(const FileInfo& entry) {
  return entry.name.ends_with(".metadata.json") || entry.name.ends_with(".metadata.json.gz") ||
         entry.name == "version-hint.text";
}

/// "s" and 32 hex digits, or "vVERSION-" and 16, and then "-NUMBER.parquet".
bool IsTabletsDataFile(std::string_view name) {
  const auto skip = [&](std::string_view prefix, std::string_view digits) -> size_t {
    if (!name.starts_with(prefix)) return 0;
    name.remove_prefix(prefix.size());
    const size_t count = std::min(name.find_first_not_of(digits), name.size());
    name.remove_prefix(count);
    return count;
  };
  constexpr std::string_view kDecimal = "0123456789";
  constexpr std::string_view kHex = "0123456789abcdef";
  const bool has_owner = name.starts_with('s') ? skip("s", kHex) == 32
                                               : skip("v", kDecimal) > 0 && skip("-", kHex) == 16;
  return has_owner && skip("-", kDecimal) > 0 && name == ".parquet";
}

/// `folder` holds data files of a tablets table.
Status RefuseTabletsData(const Context& context, const Uri& folder) {
  const Uri log = folder.Parent().Child(kTabletsFolder);
  if (folder.name() == "data" && CodeOf(context.fs().Stat(log).status()) == Code::kNotFound) {
    return Error(Code::kCorrupt, "the tablets table ", folder.Parent().Display(),
                 " has lost its folder _tablets, without which its data files give wrong rows; "
                 "restore it from a copy");
  }
  return Error(Code::kUnsupported, Printable(folder.Display()),
               " holds data files of a tablets table, which give wrong rows when read without "
               "its log; open the table itself");
}

/// `table` has a folder named like `log`.
Status Refuse(const Context& context, const Uri& table, const LogFolder& log) {
  if (log.name == kIcebergFolder) {  // The name is too common to prove anything.
    const auto entries = context.fs().List(table.Child(log.name));
    if (!entries.ok()) return IsOutOfSight(entries.status()) ? Status::OK() : entries.status();
    if (std::none_of(entries->begin(), entries->end(), IsIcebergMetadata)) return Status::OK();
  }
  return Error(Code::kUnsupported, Printable(table.Display()), " is ", log.table_kind,
               " table (it has the folder ", log.name,
               "), whose files give wrong rows when read without its log; ", log.advice);
}

}  // namespace

Status RefuseManagedFolder(const Context& context, const Uri& folder,
                           const std::vector<FileInfo>& entries) {
  for (const FileInfo& entry : entries) {
    if (!entry.is_directory && IsTabletsDataFile(entry.name))
      return RefuseTabletsData(context, folder);
    if (!entry.is_directory) continue;
    for (const LogFolder& log : kLogFolders) {
      if (entry.name == log.name) STK_TRY(Refuse(context, folder, log));
    }
  }
  return Status::OK();
}

Status RefuseManagedAncestors(const Context& context, const std::vector<Uri>& roots) {
  std::set<Uri> distinct;
  for (Uri uri : roots) {
    while (uri.Parent() != uri && distinct.insert(uri.Parent()).second) uri = uri.Parent();
  }
  const std::vector<Uri> folders(distinct.begin(), distinct.end());
  const int threads =
      context.fs().IsRemote(roots.front()) ? 2 * static_cast<int>(kLogFolders.size()) : 1;
  return ParallelFor(folders.size() * kLogFolders.size(), threads, [&](size_t i) -> Status {
    STK_TRY(context.cancel.Check());
    const Uri& folder = folders[i / kLogFolders.size()];
    const LogFolder& log = kLogFolders[i % kLogFolders.size()];
    const auto info = context.fs().Stat(folder.Child(log.name));
    if (!info.ok()) return IsOutOfSight(info.status()) ? Status::OK() : info.status();
    return info->is_directory ? Refuse(context, folder, log) : Status::OK();
  });
}

}  // namespace scantoken::files
