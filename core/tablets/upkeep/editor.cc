#include "core/tablets/upkeep/editor.h"

#include <nlohmann/json.hpp>

#include "core/tablets/store/holds.h"
#include "core/tablets/upkeep/alter.h"
#include "core/tablets/upkeep/compact.h"
#include "core/tablets/upkeep/expire.h"
#include "core/tablets/upkeep/lifecycle.h"
#include "core/tablets/upkeep/repair.h"
#include "core/tablets/write/commit.h"
#include "core/tablets/write/writer.h"

namespace scantoken::tablets {
namespace {

constexpr std::chrono::microseconds kWeek = std::chrono::days(7);

Json HoldToJson(const Hold& hold) {
  return {{"name", hold.name}, {"version", hold.version}, {"expires", TimeText(hold.expires)}};
}

Json RootToJson(const Root& root) {
  return {{"version", root.version},
          {"time", TimeText(root.time)},
          {"operation", root.operation},
          {"rows", root.rows},
          {"rows_inserted", root.rows_inserted},
          {"rows_updated", root.rows_updated},
          {"rows_deleted", root.rows_deleted}};
}

class Editor final : public TableEditor {
 public:
  explicit Editor(TableRef table) : table_(std::move(table)) {}

  Result<std::unique_ptr<Writer>> NewWriter(const Context& context,
                                            const WriteConfig& config) override {
    STK_TRY(CheckWritable());
    return MakeWriter(context, table_, config);
  }

  Result<CommitResult> Commit(const Context& context, const std::vector<std::string>& stages,
                              const CommitConfig& config) override {
    STK_TRY(CheckWritable());
    return CommitStages(context, table_, stages, config);
  }

  Status Abort(const Context& context, const std::vector<std::string>& stages) override {
    STK_TRY(CheckWritable());
    return AbortStages(context, table_, stages);
  }

  Result<CommitResult> Delete(const Context& context, const Expression& filter,
                              const CommitConfig& config) override {
    STK_TRY(CheckWritable());
    return DeleteRows(context, table_, filter, config);
  }

  Result<CommitResult> Alter(const Context& context, std::string_view changes) override {
    STK_TRY(CheckWritable());
    return AlterTable(context, table_, changes);
  }

  Result<Json> History(const Context& context) override {
    STK_ASSIGN(const int64_t oldest, OldestVersion(context, table_.uri));
    STK_ASSIGN(const SnapshotPtr head, Snapshot::Open(context, table_.uri, {}, table_.id));
    Json snapshots = Json::array();
    for (int64_t version = oldest; version < head->version(); ++version) {
      const Result<Root> root = ReadRoot(context, table_.uri, version);
      if (CodeOf(root.status()) == Code::kExpired) {
        snapshots.clear();
        continue;
      }
      STK_TRY(root);
      snapshots.push_back(RootToJson(*root));
    }
    snapshots.push_back(RootToJson(head->root()));
    STK_ASSIGN(const std::vector<tablets::Hold> all, ListHolds(context, table_.uri));
    Json holds = Json::array();
    for (const tablets::Hold& hold : all) {
      if (hold.expires > Now()) holds.push_back(HoldToJson(hold));
    }
    return Json{{"snapshots", std::move(snapshots)}, {"holds", std::move(holds)}};
  }

  Result<Json> Hold(const Context& context, std::string_view name,
                    const Options& options) override {
    OptionReader reader(options, "hold");
    const SnapshotChoice choice =
        SnapshotChoice::Read(reader, "snapshot").value_or(SnapshotChoice());
    const auto lifetime = reader.Duration("lifetime").value_or(kWeek);
    STK_TRY(reader.Finish());
    STK_TRY(CheckWritable());
    const bool wants_newest = choice.kind == SnapshotChoice::Kind::kCurrent ||
                              choice.kind == SnapshotChoice::Kind::kLatest;
    while (true) {
      STK_ASSIGN(const SnapshotPtr held, Snapshot::Open(context, table_.uri, choice, table_.id));
      const auto hold = PutHold(context, table_.uri, table_.id, name, held->version(), lifetime);
      if (hold.ok()) return HoldToJson(*hold);
      if (!wants_newest || CodeOf(hold.status()) != Code::kExpired) return hold.status();
    }
  }

  Status ReleaseHold(const Context& context, std::string_view name) override {
    STK_TRY(CheckWritable());
    STK_TRY(Snapshot::Open(context, table_.uri, {}, table_.id));
    return RemoveHold(context, table_.uri, name);
  }

  Result<Json> Compact(const Context& context, const Options& options) override {
    STK_TRY(OptionReader(options, "compact").Finish());
    STK_TRY(CheckWritable());
    STK_ASSIGN(const CompactReport report, CompactTable(context, table_));
    return Json{{"version", report.version},
                {"tablets_compacted", report.tablets_compacted},
                {"files_removed", report.files_removed},
                {"files_written", report.files_written},
                {"bytes_written", report.bytes_written}};
  }

  Result<Json> Repair(const Context& context, const Options& options) override {
    STK_TRY(OptionReader(options, "repair").Finish());
    STK_TRY(CheckWritable());
    STK_ASSIGN(const RepairReport report, RepairTable(context, table_));
    return Json{{"files_checked", report.files_checked},
                {"replicas_checked", report.replicas_checked},
                {"replicas_repaired", report.replicas_repaired}};
  }

  Result<Json> Expire(const Context& context, const Options& options) override {
    OptionReader reader(options, "expire");
    const auto older_than = reader.Duration("older_than").value_or(kWeek);
    STK_TRY(reader.Finish());
    STK_TRY(CheckWritable());
    STK_ASSIGN(const ExpireReport report, ExpireTable(context, table_, older_than));
    return Json{{"oldest_version", report.oldest_version},
                {"snapshots_expired", report.snapshots_expired},
                {"files_removed", report.files_removed},
                {"bytes_removed", report.bytes_removed},
                {"nodes_skipped", report.nodes_skipped}};
  }

  Status Drop(const Context& context) override {
    STK_TRY(CheckWritable());
    return DropTable(context, table_);
  }

 private:
  Status CheckWritable() const {
    if (table_.uri.is_local()) return Status::OK();
    return Error(Code::kUnsupported, table_.uri.Display(),
                 " is read-only: changing a table needs a POSIX file system");
  }

  const TableRef table_;
};

}  // namespace

std::shared_ptr<TableEditor> MakeEditor(Uri table, std::string table_id) {
  return std::make_shared<Editor>(TableRef{std::move(table), std::move(table_id)});
}

}  // namespace scantoken::tablets
