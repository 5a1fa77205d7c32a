#include "core/tablets/write/workspace.h"

#include "core/base/checksum.h"
#include "core/base/text.h"
#include "core/tablets/store/draft.h"
#include "core/tablets/store/layout.h"

namespace scantoken::tablets {
namespace {

constexpr size_t kIdDigits = 32;
constexpr size_t kDraftDigits = 16;

bool IsHex(std::string_view text, size_t digits) {
  return text.size() == digits && FromHex(text).has_value();
}

}  // namespace

// What cannot be removed now is left to a sweep.
Workspace::~Workspace() {
  for (const Uri& file : files_) (void)context_.fs().Remove(file);
}

std::string Workspace::NewName(std::string_view suffix) {
  const std::lock_guard lock(mutex_);
  return (owner_ + "-" + std::to_string(named_++)).append(suffix);
}

Result<std::unique_ptr<OutputFile>> Workspace::Create(const Uri& uri) {
  STK_TRY(context_.cancel.Check());
  {
    const std::lock_guard lock(mutex_);
    files_.insert(uri);
    if (Uri folder = uri.Parent(); folder != Layout{table_}.spills()) {
      unsynced_folders_.insert(std::move(folder));
    }
  }
  return CreateFile(context_, table_, uri);
}

void Workspace::Remove(const Uri& uri) {
  (void)context_.fs().Remove(uri);
  const std::lock_guard lock(mutex_);
  files_.erase(uri);
}

Status Workspace::SyncFolders() {
  const std::lock_guard lock(mutex_);
  for (const Uri& folder : unsynced_folders_) {
    STK_TRY(context_.fs().SyncDirectory(folder));
    // A node's folder is made on first use, and whoever made it may not have synced it yet.
    if (folder != Layout{table_}.data()) STK_TRY(MakeFolder(context_, table_, folder));
  }
  unsynced_folders_.clear();
  return Status::OK();
}

void Workspace::Keep(const std::unordered_set<std::string>& names) {
  const std::lock_guard lock(mutex_);
  std::erase_if(files_, [&](const Uri& file) { return names.contains(std::string(file.name())); });
}

void Workspace::KeepAll() {
  const std::lock_guard lock(mutex_);
  files_.clear();
}

std::optional<std::string_view> OwnerOf(std::string_view name) {
  const size_t dash = name.find('-');
  if (dash == std::string_view::npos || dash == 0) return {};
  if (name[0] == 's' && IsHex(name.substr(1, dash - 1), kIdDigits)) return name.substr(0, dash);
  if (DraftVersionOf(name) && IsHex(name.substr(dash + 1, kDraftDigits), kDraftDigits)) {
    return name.substr(0, dash + 1 + kDraftDigits);
  }
  return {};
}

std::optional<int64_t> DraftVersionOf(std::string_view owner) {
  if (!owner.starts_with('v')) return {};
  return ParseInteger(owner.substr(1, owner.find('-') - 1));
}

Lease::Lease(Context context, std::string id, Uri uri, std::unique_ptr<OutputFile> file)
    : context_(std::move(context)),
      id_(std::move(id)),
      uri_(std::move(uri)),
      file_(std::move(file)) {}

Lease::~Lease() {
  if (!is_filled_) (void)context_.fs().Remove(uri_);
}

Result<std::unique_ptr<Lease>> Lease::Take(const Context& context, const Uri& table,
                                           std::chrono::microseconds duration) {
  std::string id = RandomId();
  Uri uri = Locate(table, id, duration.count());
  STK_ASSIGN(auto file, CreateFile(context, table, uri));
  return std::unique_ptr<Lease>(new Lease(context, std::move(id), std::move(uri), std::move(file)));
}

std::string Lease::OwnerFor(std::string_view id) { return "s" + ToHex(id); }

Uri Lease::Locate(const Uri& table, std::string_view id, int64_t duration) {
  return Layout{table}.leases().Child(OwnerFor(id) + "-" + std::to_string(duration));
}

std::optional<int64_t> Lease::EndOf(const FileInfo& file) {
  const std::optional<std::string_view> owner = OwnerOf(file.name);
  if (!owner || owner->size() == file.name.size()) return {};
  const std::optional<int64_t> duration =
      ParseInteger(std::string_view(file.name).substr(owner->size() + 1));
  if (!duration) return {};
  return TimeAfter(file.modified_ns / 1000, *duration);
}

Status Lease::Fill(std::string_view contents) {
  STK_TRY(file_->Append(contents));
  STK_TRY(file_->Sync());
  STK_TRY(file_->Close());
  STK_TRY(context_.fs().SyncDirectory(uri_.Parent()));
  STK_TRY(CheckLeases(context_, {uri_}));
  is_filled_ = true;
  return Status::OK();
}

}  // namespace scantoken::tablets
