#include "core/files/listing.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "core/base/parallel.h"
#include "core/files/managed_tables.h"

namespace scantoken::files {
namespace {

/// The device and inode; zeros where storage has no links.
using Identity = std::pair<uint64_t, uint64_t>;

Identity IdentityOf(const FileInfo& info) { return {info.device, info.inode}; }

bool IsSkipped(const FileInfo& entry) {
  if (entry.name.empty() || entry.name.ends_with("._COPYING_")) return true;
  const bool hidden = entry.name[0] == '_' || entry.name[0] == '.';
  if (entry.is_directory) return hidden && !FolderKey::Parse(entry.name);
  return hidden || entry.size == 0;
}

struct Visit {
  FolderPtr folder;
  /// Of the folders from the root down to this one.
  std::vector<Identity> trail;
  /// Those that are not skipped, once it has been listed.
  std::vector<FileInfo> entries;
};

/// The entries of each folder of a tree.
using Tree = std::map<Uri, std::vector<FileInfo>>;

/// An object store lists a whole tree in far fewer requests than its folders one by one.
Result<Tree> ListRemoteTree(const Context& context, const Uri& top) {
  STK_ASSIGN(std::vector<FileInfo> files, context.fs().ListTree(top));
  Tree tree = {{top, {}}};
  for (FileInfo& entry : files) {
    STK_ASSIGN(Uri uri, top.SafeChild(entry.name));
    for (bool is_new = true; is_new; uri = uri.Parent()) {
      const auto parent = tree.try_emplace(uri.Parent());
      is_new = parent.second;
      entry.name = uri.name();
      parent.first->second.push_back(std::exchange(entry, {.is_directory = true}));
    }
  }
  return tree;
}

/// Looks the folder up in `tree`, unless that is empty.
Status List(const Context& context, const Tree& tree, Visit* visit) {
  STK_TRY(context.cancel.Check());
  const Uri uri = visit->folder->uri();
  auto entries = tree.empty() ? context.fs().List(uri) : tree.at(uri);
  const bool was_removed = CodeOf(entries.status()) == Code::kNotFound;
  if (was_removed && visit->trail.size() > 1) return Status::OK();
  STK_ASSIGN(visit->entries, std::move(entries));
  STK_TRY(RefuseManagedFolder(context, uri, visit->entries));
  std::erase_if(visit->entries, IsSkipped);
  return Status::OK();
}

/// Decides which folders to enter, so that links neither loop nor repeat rows.
class FolderGuard {
 public:
  explicit FolderGuard(std::optional<Uri> excluded) : excluded_(std::move(excluded)) {}

  std::vector<Visit> Children(const Visit& parent) {
    std::vector<Visit> children;
    const std::string prefix = parent.folder->path.empty() ? "" : parent.folder->path + "/";
    // A folder is entered once, and better by its own name than by a link beside it.
    for (const bool is_link : {false, true}) {
      for (const FileInfo& entry : parent.entries) {
        if (!entry.is_directory || entry.is_link != is_link) continue;
        const FolderPtr folder = parent.folder->WithPath(prefix + entry.name);
        if (folder->uri() == excluded_ || IsRepeat(parent, *folder, IdentityOf(entry))) continue;
        children.push_back({folder, parent.trail});
        children.back().trail.push_back(IdentityOf(entry));
      }
    }
    return children;
  }

 private:
  bool IsRepeat(const Visit& parent, const Folder& folder, const Identity& identity) {
    if (identity == Identity()) return false;
    if (std::count(parent.trail.begin(), parent.trail.end(), identity) > 0) return true;
    // Under other partition values, the same files are other rows.
    std::map<std::string, std::optional<std::string>> keys;
    for (const FolderKey& key : folder.keys) keys[key.name] = key.text;
    return !entered_.emplace(identity, std::move(keys)).second;
  }

  std::optional<Uri> excluded_;
  std::set<std::pair<Identity, std::map<std::string, std::optional<std::string>>>> entered_;
};

/// Every folder at or below `top`, listed a level at a time and sorted by path.
Result<std::vector<Visit>> Walk(const Context& context, Visit top,
                                const std::optional<Uri>& excluded) {
  const Uri uri = top.folder->uri();
  STK_ASSIGN(const Tree tree, context.fs().IsRemote(uri) ? ListRemoteTree(context, uri) : Tree());
  FolderGuard guard(excluded);
  std::vector<Visit> visits;
  visits.push_back(std::move(top));
  for (size_t begin = 0; begin < visits.size();) {
    const size_t count = visits.size() - begin;
    STK_TRY(ParallelFor(count, tree.empty() ? RequestThreads(context, uri, count) : 1,
                        [&](size_t i) { return List(context, tree, &visits[begin + i]); }));
    for (const size_t end = begin + count; begin < end; ++begin) {
      std::vector<Visit> children = guard.Children(visits[begin]);
      std::move(children.begin(), children.end(), std::back_inserter(visits));
    }
  }
  std::sort(visits.begin(), visits.end(),
            [](const Visit& a, const Visit& b) { return a.folder->path < b.folder->path; });
  return visits;
}

/// Gathers the files of several roots, leaving out those that an earlier root gave.
class Collector {
 public:
  Collector(const Context& context, Uri table, std::optional<Uri> excluded, bool has_one_root)
      : context_(context),
        table_(std::move(table)),
        excluded_(std::move(excluded)),
        has_one_root_(has_one_root) {}

  /// A folder must come before the roots that lie inside it.
  Status AddRoot(const Uri& root) {
    STK_TRY(context_.cancel.Check());
    STK_ASSIGN(FileInfo info, context_.fs().Stat(root));
    ++root_number_;
    if (!info.is_directory) {
      const bool stands_alone = root == table_ && BaseOf(root) == root;
      info.name = stands_alone ? "" : root.name();
      if (info.size != 0) AddFile(FolderAt(stands_alone ? root : root.Parent()), std::move(info));
      return Status::OK();
    }
    if (BaseOf(root) == root) bases_.push_back(root);
    STK_ASSIGN(std::vector<Visit> visits,
               Walk(context_, {FolderAt(root), {IdentityOf(info)}}, excluded_));
    for (Visit& visit : visits) {
      for (FileInfo& entry : visit.entries) {
        if (!entry.is_directory) AddFile(visit.folder, std::move(entry));
      }
    }
    return Status::OK();
  }

  std::vector<DataFile> Finish() && { return std::move(files_); }

 private:
  /// Partition keys count from the outermost root, however a file was reached.
  [[nodiscard]] Uri BaseOf(const Uri& uri) const {
    for (const Uri& base : bases_) {
      if (base.Contains(uri)) return base;
    }
    return uri;
  }

  FolderPtr FolderAt(const Uri& uri) {
    FolderPtr& folder = root_folders_[uri];
    if (!folder) folder = Folder::Make(BaseOf(uri), BaseOf(uri).RelativePathOf(uri));
    return folder;
  }

  void AddFile(FolderPtr folder, FileInfo info) {
    DataFile file{std::move(folder), std::move(info.name), FileStamp::Of(info)};
    if (!has_one_root_) {
      if (!seen_.insert(file.uri()).second) return;
      const Identity identity = IdentityOf(info);
      const size_t first_root = first_roots_.emplace(identity, root_number_).first->second;
      if (identity != Identity() && first_root != root_number_) return;
    }
    files_.push_back(std::move(file));
  }

  const Context& context_;
  Uri table_;
  std::optional<Uri> excluded_;
  bool has_one_root_;
  size_t root_number_ = 0;
  std::vector<Uri> bases_;
  std::map<Uri, FolderPtr> root_folders_;
  std::set<Uri> seen_;
  std::map<Identity, size_t> first_roots_;
  std::vector<DataFile> files_;
};

/// Keeps the caller's order, but moves each root that lies inside another to the end.
std::vector<Uri> OuterRootsFirst(const std::vector<Uri>& roots) {
  const std::set<Uri> all(roots.begin(), roots.end());
  std::vector<Uri> outer;
  std::vector<Uri> inner;
  for (const Uri& root : roots) {
    Uri above = root.Parent();
    while (!all.contains(above) && above.Parent() != above) above = above.Parent();
    (above != root && all.contains(above) ? inner : outer).push_back(root);
  }
  outer.insert(outer.end(), inner.begin(), inner.end());
  return outer;
}

}  // namespace

Result<std::vector<DataFile>> ListDataFiles(const Context& context, const std::vector<Uri>& roots,
                                            const std::optional<Uri>& excluded) {
  Collector collector(context, roots.front(), excluded, roots.size() == 1);
  for (const Uri& root : OuterRootsFirst(roots)) STK_TRY(collector.AddRoot(root));
  return std::move(collector).Finish();
}

Result<std::vector<DataFile>> SampleDataFiles(const Context& context, const Uri& root,
                                              size_t most) {
  STK_ASSIGN(const FileInfo info, context.fs().Stat(root));
  const FolderPtr top = Folder::Make(root, "");
  if (!info.is_directory) return std::vector<DataFile>{{top, "", FileStamp::Of(info)}};
  FolderGuard guard(std::nullopt);
  std::vector<DataFile> files;
  std::vector<Visit> stack = {{top, {IdentityOf(info)}}};
  while (files.empty() && !stack.empty()) {
    Visit visit = std::move(stack.back());
    stack.pop_back();
    STK_TRY(List(context, {}, &visit));
    for (const FileInfo& entry : visit.entries) {
      if (entry.is_directory || files.size() == most) continue;
      files.push_back({visit.folder, entry.name, FileStamp::Of(entry)});
    }
    std::vector<Visit> children = guard.Children(visit);
    std::move(children.rbegin(), children.rend(), std::back_inserter(stack));
  }
  return files;
}

int RequestThreads(const Context& context, const Uri& place, size_t count) {
  // Remote requests mostly wait, while a few local ones cost less than starting a thread.
  constexpr int kRemoteRequests = 16;
  constexpr size_t kLocalRequestsPerThread = 4;
  if (context.fs().IsRemote(place)) return std::max(context.environment->threads, kRemoteRequests);
  return static_cast<int>(std::clamp<size_t>(count / kLocalRequestsPerThread, 1,
                                             std::max(context.environment->threads, 1)));
}

}  // namespace scantoken::files
