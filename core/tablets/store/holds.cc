#include "core/tablets/store/holds.h"

#include <algorithm>

#include "core/base/checksum.h"
#include "core/base/text.h"
#include "core/io/durable.h"
#include "core/tablets/store/layout.h"
#include "core/tablets/store/records.h"

namespace scantoken::tablets {
namespace {

constexpr Limit kHoldNameLimit{"hold name size in bytes", 1024};
constexpr std::string_view kHoldSuffix = ".hold";

Uri HoldFile(const Uri& table, std::string_view name) {
  return Layout{table}.holds().Child(ToHex(Fingerprint(name)).append(kHoldSuffix));
}

}  // namespace

Result<Hold> PutHold(const Context& context, const Uri& table, std::string_view table_id,
                     std::string_view name, int64_t version, std::chrono::microseconds lifetime) {
  if (name.empty() || !IsUtf8(name)) {
    return Error(Code::kInvalidArgument, "a hold needs a name, in UTF-8");
  }
  STK_TRY(kHoldNameLimit.Check(static_cast<int64_t>(name.size())));
  STK_ASSIGN(const auto lock, LockTable(context, table, LockMode::kShared));
  STK_TRY(Snapshot::Open(context, table, {SnapshotChoice::Kind::kVersion, version}, table_id));

  Hold hold{std::string(name), version, TimeAfter(Now(), lifetime.count())};
  FlatBuilder builder;
  const auto stored = manifest::CreateHold(builder, PutText(builder, name), version, hold.expires);
  STK_TRY(MakeFolder(context, table, Layout{table}.holds()));
  STK_TRY(ReplaceFile(context.fs(), HoldFile(table, name), Seal(FinishFlat(builder, stored))));
  return hold;
}

Status RemoveHold(const Context& context, const Uri& table, std::string_view name) {
  const Status removed = context.fs().Remove(HoldFile(table, name));
  if (IsNotFound(removed)) {
    return Error(Code::kNotFound, table.Display(), " has no hold named ", Quote(name));
  }
  STK_TRY(removed);
  return context.fs().SyncDirectory(Layout{table}.holds());
}

Result<std::vector<Hold>> ListHolds(const Context& context, const Uri& table) {
  const Uri folder = Layout{table}.holds();
  STK_ASSIGN(const std::vector<FileInfo> files, ListFolder(context, folder));
  std::vector<Hold> holds;
  for (const FileInfo& file : files) {
    if (!file.name.ends_with(kHoldSuffix)) continue;
    const Result<std::string> bytes = ReadSealed(context, folder.Child(file.name));
    if (IsNotFound(bytes.status())) continue;
    STK_TRY(bytes);
    const auto* hold = VerifyFlat<manifest::Hold>(*bytes);
    if (hold == nullptr) return Damaged(folder.Child(file.name));
    holds.push_back({std::string(View(hold->name())), hold->version(), hold->expires()});
  }
  std::sort(holds.begin(), holds.end(),
            [](const Hold& a, const Hold& b) { return a.name < b.name; });
  return holds;
}

}  // namespace scantoken::tablets
