#include "core/source/scan_config.h"

#include <arrow/type.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/source/projection.h"

namespace scantoken {
namespace {

std::optional<std::vector<std::string>> ReadColumns(OptionReader& options) {
  const std::vector<std::string> lists = options.List("columns");
  if (lists.empty()) return std::nullopt;
  std::vector<std::string> columns;
  for (const std::string& list : lists) {
    if (Trim(list).empty()) continue;
    const auto names = SplitColumnList(list);
    if (!names.ok()) {
      options.Refuse("columns", names.status().message());
      break;
    }
    columns.insert(columns.end(), names->begin(), names->end());
  }
  return columns;
}

std::vector<std::string> ReadWorkers(OptionReader& options) {
  std::vector<std::string> workers;
  for (const std::string& list : options.List("workers")) {
    for (const std::string& name : Split(list, ',')) {
      if (Trim(name).empty() || Printable(name) != name) {
        options.Refuse("workers", Quote(list) + " is not a list of host names");
      }
      workers.emplace_back(Trim(name));
    }
  }
  std::sort(workers.begin(), workers.end());
  workers.erase(std::unique(workers.begin(), workers.end()), workers.end());
  return workers;
}

/// Clocks print nanoseconds, but commits are a microsecond apart, so rounding down picks the same.
std::optional<int64_t> ParseMicroseconds(std::string_view text) {
  if (const auto exact = ParseValue(text, *arrow::timestamp(arrow::TimeUnit::MICRO, "UTC"));
      exact.ok()) {
    return static_cast<int64_t>(std::get<Int128>(*exact));
  }
  const auto finer = ParseValue(text, *arrow::timestamp(arrow::TimeUnit::NANO, "UTC"));
  if (!finer.ok()) return std::nullopt;
  const std::chrono::nanoseconds time(static_cast<int64_t>(std::get<Int128>(*finer)));
  return std::chrono::floor<std::chrono::microseconds>(time).count();
}

ReadSettings ReadSettingsFrom(OptionReader& options) {
  ReadSettings settings = ReadSettings::ReadOutputTypes(options);
  settings.limit = options.Integer("limit", 0);
  settings.fault_tolerant = options.Flag("fault_tolerant").value_or(false);
  settings.batch_rows =
      options.Integer("batch_rows", 1, ReadSettings::kMostBatchRows).value_or(settings.batch_rows);
  settings.batch_bytes = std::min(options.ByteSize("batch_bytes").value_or(settings.batch_bytes),
                                  ReadSettings::kMostBatchBytes);
  settings.replica_selection = static_cast<ReplicaSelection>(
      options.Choice("replica_selection", {"closest", "leader"}).value_or(0));
  settings.max_token_size = std::min(
      options.ByteSize("max_token_size").value_or(settings.max_token_size), kTokenBytesLimit.most);
  settings.query_id = options.Text("query_id").value_or("");
  if (!IsUtf8(settings.query_id)) options.Refuse("query_id", "it is not UTF-8");
  return settings;
}

}  // namespace

std::optional<SnapshotChoice> SnapshotChoice::Read(OptionReader& options, std::string_view key) {
  const auto text = options.Text(key);
  if (!text) return std::nullopt;
  if (ToLower(*text) == "latest") return SnapshotChoice{Kind::kLatest};
  if (const auto version = ParseInteger(*text)) {
    if (*version >= 0) return SnapshotChoice{Kind::kVersion, *version};
  } else if (const auto time = ParseMicroseconds(*text)) {
    return SnapshotChoice{Kind::kTime, *time};
  }
  options.Refuse(
      key, Quote(*text) + " is not a version, a time such as 2026-01-31T12:00:00Z, or 'latest'");
  return std::nullopt;
}

ReadSettings ReadSettings::ReadOutputTypes(OptionReader& options) {
  ReadSettings settings;
  settings.strings = static_cast<StringLayout>(
      options.Choice("strings", {"plain", "view", "dictionary"}).value_or(0));
  settings.portable_types = options.Flag("portable_types").value_or(false);
  return settings;
}

ScanConfig ScanConfig::Read(OptionReader& options, Expression filter) {
  return {.columns = ReadColumns(options),
          .filter = std::move(filter),
          .lower_key = options.Text("lower_key"),
          .upper_key = options.Text("upper_key"),
          .snapshot = SnapshotChoice::Read(options, "snapshot"),
          .split_bytes = options.ByteSize("split_size"),
          .workers = ReadWorkers(options),
          .settings = ReadSettingsFrom(options)};
}

Result<ReadSpec> ReadSpec::Make(const ScanConfig& config, const arrow::Schema& table_schema,
                                const KnownTextValues& known, const Cancel& cancel) {
  ReadSpec spec;
  spec.settings = config.settings;
  if (config.columns) {
    STK_ASSIGN(spec.projection, Project(table_schema, *config.columns));
  } else {
    STK_TRY(kColumnLimit.Check(table_schema.num_fields()));
    spec.projection = arrow::schema(table_schema.fields());
  }
  STK_ASSIGN(spec.filter, Bind(config.filter, table_schema, known, cancel));
  return spec;
}

}  // namespace scantoken
