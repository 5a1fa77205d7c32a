#include "core/tablets/store/root.h"

#include <arrow/type.h>

#include <algorithm>
#include <chrono>

#include "core/base/checksum.h"
#include "core/base/text.h"
#include "core/io/durable.h"
#include "core/tablets/store/layout.h"
#include "core/tablets/store/records.h"

namespace scantoken::tablets {
namespace {

std::string EncodeMark(int64_t version) {
  FlatBuilder builder(64);
  return Seal(FinishFlat(builder, manifest::CreateVersionMark(builder, version)));
}

Result<int64_t> ReadMark(const Context& context, const Uri& uri) {
  STK_ASSIGN(const std::string bytes, ReadSealed(context, uri));
  const auto* mark = VerifyFlat<manifest::VersionMark>(bytes);
  if (mark == nullptr || mark->version() < kFirstVersion || mark->version() > INT64_MAX / 4) {
    return Damaged(uri);
  }
  return mark->version();
}

/// NOT_FOUND if the file is absent, for whatever reason.
Result<Root> LoadRoot(const Context& context, const Uri& table, int64_t version) {
  STK_TRY(context.cancel.Check());
  const Uri uri = Layout{table}.root(version);
  STK_ASSIGN(const std::string bytes, ReadSealed(context, uri));
  // First, since a feature may change the meaning of all else.
  if (const auto* stored = VerifyFlat<manifest::Root>(bytes, manifest::RootIdentifier())) {
    STK_TRY(CheckFeatures(GetList(stored->read_features()), kLastReadFeature,
                          "reading " + table.Display()));
  }
  std::optional<Root> root = DecodeRoot(bytes);
  if (!root || root->version != version) return Damaged(uri);
  return *std::move(root);
}

Status Missing(const Uri& table, int64_t version) {
  return Error(Code::kCorrupt, Layout{table}.root(version).Display(),
               " is missing; restore it from a copy");
}

Status Expired(const Uri& table, std::string_view what, int64_t oldest) {
  return Error(Code::kExpired, what, " of ", table.Display(),
               " has expired; the oldest version left is ", oldest);
}

/// A version that was published: by the hint, or by listing if that is lost.
Result<int64_t> KnownVersion(const Context& context, const Layout& layout,
                             const Result<int64_t>& hint) {
  if (!IsNotFound(hint.status()) && CodeOf(hint.status()) != Code::kCorrupt) return hint;
  STK_ASSIGN(const std::vector<FileInfo> files, ListFolder(context, layout.roots()));
  int64_t newest = 0;
  for (const FileInfo& file : files) newest = std::max(newest, RootVersion(file.name).value_or(0));
  if (newest >= kFirstVersion && newest <= INT64_MAX / 4) return newest;
  if (!IsNotFound(hint.status())) return hint;
  return Error(Code::kNotFound, "there is no tablets table at ", layout.table.Display());
}

/// The last of the unbroken series of roots after `version`, or `version` itself.
Result<int64_t> LastVersion(const Context& context, const Layout& layout, int64_t version) {
  // Steps grow while roots are found, and shrink to one before the end is believed.
  for (int64_t step = 1; step > 0;) {
    STK_ASSIGN(const bool found, Exists(context, layout.root(version + step)));
    if (found) version += step;
    step = found ? step * 2 : step / 2;
    if (step > 0) continue;
    // A lost root must not hide those after it.
    STK_ASSIGN(const bool goes_on, Exists(context, layout.root(version + 2)));
    if (goes_on) {
      version += 2;
      step = 1;
    }
  }
  return version;
}

}  // namespace

Result<bool> IsTable(const Context& context, const Uri& table) {
  return Exists(context, Layout{table}.metadata());
}

Result<int64_t> OldestVersion(const Context& context, const Uri& table) {
  Result<int64_t> oldest = ReadMark(context, Layout{table}.oldest());
  if (IsNotFound(oldest.status())) return kFirstVersion;
  return oldest;
}

Result<Root> ReadHead(const Context& context, const Uri& table) {
  const Layout layout{table};
  const Result<int64_t> hint = ReadMark(context, layout.head());
  STK_ASSIGN(int64_t version, KnownVersion(context, layout, hint));
  while (true) {
    STK_ASSIGN(version, LastVersion(context, layout, version));
    Result<Root> root = LoadRoot(context, table, version);
    // Read last: expiry moves this mark before it removes a root, so a gap made by expiry shows.
    STK_ASSIGN(const int64_t oldest, OldestVersion(context, table));
    if (version < oldest) {
      version = oldest;
    } else if (IsNotFound(root.status())) {
      // The whole table may just have been dropped.
      STK_TRY(KnownVersion(context, layout, ReadMark(context, layout.head())));
      return Missing(table, version);
    } else {
      // Only a hinted root is known to be durable. If a power cut took this one, its number would
      // come to mean other rows. Where nothing can be synced, reading must still work.
      if (version > hint.ValueOr(0)) (void)context.fs().SyncDirectory(layout.roots());
      return root;
    }
  }
}

Result<Root> ReadRoot(const Context& context, const Uri& table, int64_t version) {
  if (version < kFirstVersion) {
    return Error(Code::kNotFound, table.Display(), " has no version ", version, "; they begin at ",
                 kFirstVersion);
  }
  Result<Root> root = LoadRoot(context, table, version);
  if (IsNotFound(root.status())) {
    STK_ASSIGN(const Root head, ReadHead(context, table));
    if (version > head.version) {
      return Error(Code::kNotFound, table.Display(), " has no version ", version,
                   "; the newest is ", head.version);
    }
    root = LoadRoot(context, table, version);
  }
  STK_ASSIGN(const int64_t oldest, OldestVersion(context, table));
  if (version < oldest) return Expired(table, "version " + std::to_string(version), oldest);
  if (IsNotFound(root.status())) return Missing(table, version);
  return root;
}

Result<Root> ReadRootAt(const Context& context, const Uri& table, int64_t time) {
  STK_ASSIGN(Root best, ReadHead(context, table));
  if (best.time <= time) return best;
  STK_ASSIGN(int64_t low, OldestVersion(context, table));
  int64_t high = best.version;  // Versions from `high` on are too late.
  while (low < high) {
    const int64_t middle = low + ((high - low) / 2);
    Result<Root> root = ReadRoot(context, table, middle);
    if (CodeOf(root.status()) == Code::kExpired) return ReadRootAt(context, table, time);
    STK_TRY(root);
    if (root->time > time) {
      high = middle;
    } else {
      low = middle + 1;
      best = *std::move(root);
    }
  }
  if (best.time <= time) return best;
  if (low > kFirstVersion) return Expired(table, "the snapshot at " + TimeText(time), low);
  return Error(Code::kNotFound, table.Display(), " did not yet exist at ", TimeText(time));
}

void WriteHeadHint(const Context& context, const Uri& table, int64_t version) {
  const Layout layout{table};
  const Uri temporary = layout.metadata().Child(".tmp-" + ToHex(RandomId()));
  auto file = context.fs().Create(temporary);
  if (!file.ok()) return;
  if (!(*file)->Append(EncodeMark(version)).ok() || !(*file)->Close().ok() ||
      !context.fs().Rename(temporary, layout.head()).ok()) {
    (void)context.fs().Remove(temporary);
  }
}

Status WriteOldestVersion(const Context& context, const Uri& table, int64_t version) {
  return ReplaceFile(context.fs(), Layout{table}.oldest(), EncodeMark(version));
}

Status CheckFeatures(const std::vector<uint32_t>& features, uint32_t last_known,
                     std::string_view purpose) {
  for (const uint32_t feature : features) {
    if (feature == 0 || feature > last_known) {
      return Error(Code::kNeedsUpgrade, purpose, " needs feature ", feature,
                   ", which this library lacks; upgrade it");
    }
  }
  return Status::OK();
}

int64_t Now() {
  const auto since_epoch = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(since_epoch).count();
}

int64_t TimeAfter(int64_t time, int64_t microseconds) {
  constexpr int64_t kLastTime = 253'402'300'799'000'000;
  return static_cast<int64_t>(std::min<Int128>(Int128{time} + microseconds, kLastTime));
}

std::string TimeText(int64_t time) {
  std::string text = ValueText(Int128{time}, *arrow::timestamp(arrow::TimeUnit::MICRO, "UTC"));
  std::ranges::replace(text, ' ', 'T');
  return text + 'Z';
}

}  // namespace scantoken::tablets
