#include "core/tablets/upkeep/lifecycle.h"

#include "core/base/checksum.h"
#include "core/base/text.h"
#include "core/io/durable.h"
#include "core/tablets/keys/spec.h"
#include "core/tablets/store/layout.h"
#include "core/tablets/upkeep/editor.h"
#include "core/tablets/upkeep/placement.h"

namespace scantoken::tablets {
namespace {

constexpr std::string_view kDroppedPrefix = ".dropped-";

Status Taken(const Uri& table) {
  return Error(Code::kAlreadyExists, "there is already a table at ", table.Display());
}

/// What an interrupted creation or drop left behind is not in the way.
Status CheckVacant(const Context& context, const Layout& layout, const Definition& definition) {
  STK_TRY(MakeDirectories(context.fs(), layout.table));
  STK_ASSIGN(const std::vector<FileInfo> entries, ListFolder(context, layout.table));
  bool has_strangers = false;
  bool is_ours = false;
  for (const FileInfo& entry : entries) {
    const Uri uri = layout.table.Child(entry.name);
    is_ours |= uri == layout.metadata() || entry.name.starts_with(kDroppedPrefix);
    has_strangers |= !entry.name.starts_with('.') &&
                     std::none_of(definition.nodes.begin(), definition.nodes.end(),
                                  [&](const Node& node) { return uri.Contains(node.uri); });
  }
  if (has_strangers && !is_ours) {
    return Error(Code::kAlreadyExists, layout.table.Display(),
                 " is not empty; give a new or empty folder");
  }
  const Status head = ReadHead(context, layout.table).status();
  if (IsNotFound(head)) return Status::OK();
  return head.ok() || CodeOf(head) == Code::kNeedsUpgrade ? Taken(layout.table) : head;
}

/// Durably, and with it the removal of whatever was in it.
Status RemoveIfEmpty(const Context& context, const Uri& folder) {
  const Status removed = context.fs().Remove(folder);
  Status synced = context.fs().SyncDirectory(removed.ok() ? folder.Parent() : folder);
  // It may be gone, hold the files of others, or lie in a folder that is out of reach.
  if (CodeOf(synced) == Code::kIo) return synced;
  return CodeOf(removed) == Code::kIo ? removed : Status::OK();
}

/// Removes the files in `folder` that are ours, and the folder if that empties it.
Status ClearFolder(const Context& context, const Uri& folder, const std::vector<FileInfo>& files) {
  for (const FileInfo& file : files) {
    if (OwnerOf(file.name)) STK_TRY(RemoveTree(context.fs(), folder.Child(file.name)));
  }
  return RemoveIfEmpty(context, folder);
}

}  // namespace

Status CreateEmptyTable(const Context& context, const Uri& table, std::string_view spec) {
  STK_ASSIGN(const TableSpec parsed, ParseTableSpec(spec));
  if (!table.is_local()) {
    return Error(Code::kUnsupported, "a table cannot be made at ", table.Display(),
                 ": make it on a local file system and copy it there");
  }
  std::vector<NodeEntry> nodes;
  for (const Node& node : parsed.definition.nodes) nodes.push_back({node});
  Draft draft(context, table);
  STK_TRY(draft.SetDefinition(parsed.definition, nodes));
  STK_TRY(AddRanges(parsed.ranges, Placement(nodes, parsed.definition.replicas), draft));

  const Layout layout{table};
  STK_TRY(CheckVacant(context, layout, parsed.definition));
  STK_TRY(MakeNodeFolders(context, table, draft.root().table_id, nodes, 0));
  for (const Uri& folder : {layout.roots(), layout.segments(), layout.leases(), layout.data()}) {
    STK_TRY(MakeDirectories(context.fs(), folder));
  }
  // Makes the lock's file now, since expiry must not need room for it on a full disk.
  STK_TRY(LockUpkeep(context, table));
  const Status published = draft.Publish({}, /*is_locked=*/false);
  return CodeOf(published) == Code::kConflict ? Taken(table) : published;
}

Status DropTable(const Context& context, const TableRef& table) {
  const Layout layout{table.uri};
  STK_ASSIGN(const auto upkeep, LockUpkeep(context, table.uri));
  STK_ASSIGN(const auto lock, LockTable(context, table.uri, LockMode::kExclusive));
  STK_ASSIGN(const SnapshotPtr head, OpenForWriting(context, table));
  // Listed first, since a new table may be made here as soon as this one is gone.
  STK_ASSIGN(const std::vector<FileInfo> data, ListFolder(context, layout.data()));
  const Uri dropped = table.uri.Child(std::string(kDroppedPrefix) + ToHex(RandomId()));
  STK_TRY(context.fs().Rename(layout.metadata(), dropped));
  STK_TRY(context.fs().SyncDirectory(table.uri));

  Status status = ClearFolder(context, layout.data(), data);
  for (uint32_t number = 0; number < head->nodes().size(); ++number) {
    const Uri folder = head->Replicas({number})[0].folder;
    const Result<std::vector<FileInfo>> files = ListFolder(context, folder);
    const Status cleared = files.ok() ? ClearFolder(context, folder, *files) : files.status();
    if (head->nodes()[number].removed_in == 0) status &= cleared;
  }
  // Last, since it is what lets a new table be made beside any remains.
  if (status.ok()) status = RemoveTree(context.fs(), dropped);
  status &= RemoveIfEmpty(context, table.uri);
  return Annotate(status, "the table was dropped, but some of its files are left");
}

Status RemoveDroppedMetadata(const Context& context, const Uri& table) {
  STK_ASSIGN(const std::vector<FileInfo> entries, ListFolder(context, table));
  for (const FileInfo& entry : entries) {
    if (entry.name.starts_with(kDroppedPrefix))
      STK_TRY(RemoveTree(context.fs(), table.Child(entry.name)));
  }
  return Status::OK();
}

}  // namespace scantoken::tablets
