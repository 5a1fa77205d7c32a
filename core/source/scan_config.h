#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/limits.h"
#include "core/base/options.h"
#include "core/filter/bind.h"

namespace scantoken {

/// Which state of a table to read.
struct SnapshotChoice {
  enum class Kind : uint8_t {
    /// The newest at planning time, pinned for all tokens.
    kCurrent,
    /// The newest when each token is opened.
    kLatest,
    kVersion,
    kTime,
  };
  Kind kind = Kind::kCurrent;
  /// A version, or microseconds since 1970 UTC.
  int64_t value = 0;

  /// Reads a version, a time or "latest" from the option `key`.
  static std::optional<SnapshotChoice> Read(OptionReader& options, std::string_view key);
};

/// How top-level text and binary columns leave. The numbers are stored in tokens.
enum class StringLayout : uint8_t { kPlain = 0, kView = 1, kDictionary = 2 };
enum class ReplicaSelection : uint8_t { kClosest = 0, kLeader = 1 };

/// The part of a scan's config that travels in its tokens unchanged.
struct ReadSettings {
  /// Well inside what 32-bit row numbers and string offsets can hold.
  static constexpr int64_t kMostBatchRows = int64_t{1} << 24;
  static constexpr int64_t kMostBatchBytes = int64_t{1} << 30;

  /// Rows for each token, after the filter. The Scanner applies it.
  std::optional<int64_t> limit;
  bool fault_tolerant = false;
  int64_t batch_rows = 8192;
  int64_t batch_bytes = int64_t{16} << 20;
  StringLayout strings = StringLayout::kPlain;
  /// Converts to the types that every engine holds: see OutputSchema.
  bool portable_types = false;
  ReplicaSelection replica_selection = ReplicaSelection::kClosest;
  int64_t max_token_size = kTokenBytesLimit.most;
  std::string query_id;

  /// Reads only `strings` and `portable_types`.
  static ReadSettings ReadOutputTypes(OptionReader& options);
};

/// A scan as the caller asked for it.
struct ScanConfig {
  /// Absent means all; empty means count only.
  std::optional<std::vector<std::string>> columns;
  Expression filter;
  /// JSON arrays that hold a primary key or a prefix of it.
  std::optional<std::string> lower_key;
  std::optional<std::string> upper_key;
  std::optional<SnapshotChoice> snapshot;
  std::optional<int64_t> split_bytes;
  std::vector<std::string> workers;
  ReadSettings settings;

  /// The caller finishes `options`.
  static ScanConfig Read(OptionReader& options, Expression filter);
};

/// What to read, bound to a table's schema.
struct ReadSpec {
  /// In the table's own types and the order asked for. A struct keeps only the fields named.
  SchemaPtr projection;
  Filter filter;
  ReadSettings settings;

  static Result<ReadSpec> Make(const ScanConfig& config, const arrow::Schema& table_schema,
                               const KnownTextValues& known = {}, const Cancel& cancel = {});
};

}  // namespace scantoken
