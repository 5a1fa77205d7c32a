#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/source/environment.h"
#include "core/tablets/store/blob.h"

namespace scantoken::tablets {

/// The version of a new table.
inline constexpr int64_t kFirstVersion = 1;

/// This library knows the table features from 1 to these.
inline constexpr uint32_t kLastReadFeature = 0;
inline constexpr uint32_t kLastWriteFeature = 0;

/// One version of a table. It is small, since all that can grow lies in blobs.
struct Root {
  /// 16 bytes.
  std::string table_id;
  int64_t version = 0;
  /// Microseconds since 1970 UTC, later than the previous version's.
  int64_t time = 0;
  /// "create", "insert", "upsert", "update", "delete", "write" (several modes), "overwrite",
  /// "alter" or "compact".
  std::string operation;
  std::vector<uint32_t> read_features;
  std::vector<uint32_t> write_features;

  int64_t rows = 0;
  int64_t tablet_count = 0;
  uint64_t next_tablet_id = 0;

  /// What this version's commit did, and the size of its change record: the sums of live_rows() and
  /// LiveBytes() over all added and removed files, and their number.
  int64_t rows_inserted = 0;
  int64_t rows_updated = 0;
  int64_t rows_deleted = 0;
  int64_t change_bytes = 0;
  int64_t change_files = 0;
  [[nodiscard]] int64_t change_rows() const {
    return rows_inserted + (2 * rows_updated) + rows_deleted;
  }

  /// The same blob as in the previous version unless the columns or nodes changed.
  Blob definition;
  /// The tops of trees.
  Blob ranges;
  Blob tablets;
  Blob changes;
  Blob writers;
  Blob stages;
  /// `stages` no longer lists those whose lease ended before this time.
  int64_t stages_forgotten_before = 0;
};

/// Whether `table` has the folder that marks this format.
Result<bool> IsTable(const Context& context, const Uri& table);

/// The newest root, found without listing. NOT_FOUND if there is no table.
Result<Root> ReadHead(const Context& context, const Uri& table);
/// EXPIRED if the version is no longer retained, and NOT_FOUND if it does not exist yet.
Result<Root> ReadRoot(const Context& context, const Uri& table, int64_t version);
/// The root that was newest at `time`, with the same failures.
Result<Root> ReadRootAt(const Context& context, const Uri& table, int64_t time);
/// Every version from this to the head is retained, and no other.
Result<int64_t> OldestVersion(const Context& context, const Uri& table);

/// Tells readers where to begin looking for the head. It may fail or be lost without harm.
void WriteHeadHint(const Context& context, const Uri& table, int64_t version);
/// Durably expires all versions below `version`. The caller holds the table's lock exclusively.
Status WriteOldestVersion(const Context& context, const Uri& table, int64_t version);

/// NEEDS_UPGRADE unless this library knows all of `features`, which are needed for `purpose`.
Status CheckFeatures(const std::vector<uint32_t>& features, uint32_t last_known,
                     std::string_view purpose);

/// Microseconds since 1970 UTC.
int64_t Now();
/// `time` plus `microseconds`, or the end of the year 9999 if that is sooner.
int64_t TimeAfter(int64_t time, int64_t microseconds);
/// As reports write a time.
std::string TimeText(int64_t time);

}  // namespace scantoken::tablets
