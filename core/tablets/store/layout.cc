#include "core/tablets/store/layout.h"

#include <flatbuffers/base.h>

#include <algorithm>
#include <cstring>

#include "core/base/checksum.h"
#include "core/base/text.h"
#include "core/io/durable.h"

namespace scantoken::tablets {
namespace {

constexpr size_t kVersionDigits = 20;
constexpr std::string_view kRootSuffix = ".root";

std::string ChecksumBytes(std::string_view bytes) {
  const uint64_t sum = flatbuffers::EndianScalar(Checksum(bytes));
  return {reinterpret_cast<const char*>(&sum), sizeof(sum)};
}

Result<std::unique_ptr<FileLock>> Lock(const Context& context, const Uri& table,
                                       std::string_view name, bool exclusive) {
  auto lock = context.fs().Lock(Layout{table}.metadata().Child(name), exclusive, context.cancel);
  if (IsNotFound(lock.status())) return TableIsGone(table);
  return lock;
}

}  // namespace

Uri Layout::root(int64_t version) const {
  std::string name = std::to_string(version);
  name.insert(0, kVersionDigits - name.size(), '0');
  return roots().Child(name.append(kRootSuffix));
}

std::optional<int64_t> RootVersion(std::string_view name) {
  if (name.size() != kVersionDigits + kRootSuffix.size() || !name.ends_with(kRootSuffix)) return {};
  return ParseInteger(name.substr(0, kVersionDigits));
}

bool IsPlainName(std::string_view name) {
  return !name.empty() && name.size() <= 200 && name[0] != '.' &&
         std::all_of(name.begin(), name.end(), [](char c) {
           return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || c == '-' || c == '.';
         });
}

std::string Seal(std::string bytes) {
  bytes += ChecksumBytes(bytes);
  return bytes;
}

std::optional<std::string> Unseal(std::string sealed) {
  if (sealed.size() < sizeof(uint64_t)) return {};
  const size_t size = sealed.size() - sizeof(uint64_t);
  const std::string_view view = sealed;
  if (view.substr(size) != ChecksumBytes(view.substr(0, size))) return {};
  sealed.resize(size);
  return sealed;
}

Result<std::string> ReadSealed(const Context& context, const Uri& uri) {
  STK_ASSIGN(std::string sealed, ReadFile(context.fs(), uri));
  std::optional<std::string> bytes = Unseal(std::move(sealed));
  if (!bytes) return Damaged(uri);
  return *std::move(bytes);
}

Status Damaged(const Uri& uri) {
  return Error(Code::kCorrupt, uri.Display(), " is damaged; restore it from a copy");
}

Status TableIsGone(const Uri& table) {
  return Error(
      Code::kStale, "the table at ", table.Display(),
      " was dropped or made anew, or is not mounted there; open it again, or give a remap");
}

Result<bool> Exists(const Context& context, const Uri& uri) {
  const Status status = context.fs().Stat(uri).status();
  if (IsNotFound(status)) return false;
  STK_TRY(status);
  return true;
}

Result<std::vector<FileInfo>> ListFolder(const Context& context, const Uri& folder) {
  auto entries = context.fs().List(folder);
  if (IsNotFound(entries.status())) return std::vector<FileInfo>();
  return entries;
}

Status MakeFolder(const Context& context, const Uri& table, const Uri& folder) {
  STK_ASSIGN(const bool is_table, Exists(context, Layout{table}.metadata()));
  return is_table ? MakeDirectories(context.fs(), folder) : TableIsGone(table);
}

Result<std::unique_ptr<OutputFile>> CreateFile(const Context& context, const Uri& table,
                                               const Uri& uri) {
  auto file = context.fs().Create(uri);
  if (!IsNotFound(file.status())) return file;
  STK_TRY(MakeFolder(context, table, uri.Parent()));
  return context.fs().Create(uri);
}

Result<std::unique_ptr<FileLock>> LockTable(const Context& context, const Uri& table,
                                            LockMode mode) {
  return Lock(context, table, "lock", mode == LockMode::kExclusive);
}

Result<std::unique_ptr<FileLock>> LockUpkeep(const Context& context, const Uri& table) {
  return Lock(context, table, "upkeep-lock", /*exclusive=*/true);
}

}  // namespace scantoken::tablets
