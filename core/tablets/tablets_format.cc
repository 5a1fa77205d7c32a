#include "core/tablets/tablets_format.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "core/tablets/changes/change_stream.h"
#include "core/tablets/changes/changes_reshape.h"
#include "core/tablets/changes/changes_source.h"
#include "core/tablets/changes/changes_work.h"
#include "core/tablets/plan/describe.h"
#include "core/tablets/plan/planner.h"
#include "core/tablets/plan/reshape.h"
#include "core/tablets/plan/rows_source.h"
#include "core/tablets/plan/rows_work.h"
#include "core/tablets/upkeep/editor.h"

namespace scantoken {
namespace tablets {
namespace {

class TabletsTable final : public Table {
 public:
  TabletsTable(Uri uri, std::string id, SnapshotChoice choice)
      : uri_(std::move(uri)), id_(std::move(id)), choice_(choice) {}

  static Result<std::shared_ptr<Table>> Open(const Context& context, const Uri& uri,
                                             SnapshotChoice choice) {
    STK_ASSIGN(const SnapshotPtr snapshot, Snapshot::Open(context, uri, choice));
    if (choice.kind == SnapshotChoice::Kind::kTime) {
      choice = {SnapshotChoice::Kind::kVersion, snapshot->version()};
    }
    return std::make_shared<TabletsTable>(uri, snapshot->table_id(), choice);
  }

  [[nodiscard]] std::string_view format() const override { return kFormatName; }
  [[nodiscard]] uint32_t capabilities() const override {
    return kBatchRead | kStreamRead | kTimeTravel | (uri_.is_local() ? kWrite | kDelete : 0);
  }

  Result<SchemaPtr> Schema(const Context& context) override {
    STK_ASSIGN(const SnapshotPtr snapshot, Snapshot::Open(context, uri_, choice_, id_));
    return snapshot->definition().Schema();
  }

  Result<Json> Describe(const Context& context) override {
    return OnSnapshot<Json>(context, choice_, [&](const SnapshotPtr& snapshot) {
      return DescribeSnapshot(context, *snapshot);
    });
  }

  Status CheckFilter(const Context& context, const Expression& filter) override {
    STK_ASSIGN(const SchemaPtr schema, Schema(context));
    return Bind(filter, *schema, {}, context.cancel).status();
  }

  Result<std::shared_ptr<const Scan>> Plan(const Context& context,
                                           const ScanConfig& config) override {
    const SnapshotChoice choice = config.snapshot.value_or(choice_);
    return OnSnapshot<std::shared_ptr<const Scan>>(context, choice, [&](const auto& snapshot) {
      return PlanRows(context, snapshot, config, choice.kind != SnapshotChoice::Kind::kLatest);
    });
  }

  Result<std::shared_ptr<Stream>> NewStream(const Context& context,
                                            const StreamConfig& config) override {
    return NewChangeStream(context, {uri_, id_}, choice_, config);
  }

  Result<std::shared_ptr<TableEditor>> Editor() override { return MakeEditor(uri_, id_); }

 private:
  /// Begins again if the newest snapshot is superseded and expires while it is being used.
  template <typename T, typename Use>
  Result<T> OnSnapshot(const Context& context, SnapshotChoice choice, const Use& use) const {
    const bool wants_newest = choice.kind == SnapshotChoice::Kind::kCurrent ||
                              choice.kind == SnapshotChoice::Kind::kLatest;
    while (true) {
      STK_TRY(context.cancel.Check());
      STK_ASSIGN(const SnapshotPtr snapshot, Snapshot::Open(context, uri_, choice, id_));
      Result<T> result = use(snapshot);
      if (!wants_newest || CodeOf(result.status()) != Code::kExpired) return result;
    }
  }

  Uri uri_;
  std::string id_;
  SnapshotChoice choice_;
};

class TabletsFormat final : public Format {
 public:
  [[nodiscard]] std::string_view name() const override { return kFormatName; }

  Result<bool> Detect(const Context& context, const Uri& uri) const override {
    return IsTable(context, uri);
  }

  Result<std::shared_ptr<Table>> Open(const Context& context, const Uri& uri, OptionReader& options,
                                      SchemaPtr schema) const override {
    if (schema != nullptr) {
      return Error(Code::kInvalidArgument, uri.Display(),
                   " is a tablets table, which has a schema of its own; open it without one");
    }
    return TabletsTable::Open(context, uri,
                              SnapshotChoice::Read(options, "snapshot").value_or(SnapshotChoice{}));
  }

  Result<std::shared_ptr<Table>> Create(const Context& context, const Uri& uri,
                                        std::string_view spec) const override {
    STK_TRY(CreateEmptyTable(context, uri, spec));
    return TabletsTable::Open(context, uri, {});
  }

  Status Validate(const Part& part) const override {
    if (ChangesWork::IsIn(part)) return ChangesWork::Decode(part).status();
    return RowsWork::Decode(part).status();
  }

  [[nodiscard]] Json Inspect(const Part& part) const override {
    if (const auto changes = ChangesWork::Decode(part); changes.ok()) return changes->Inspect();
    const Result<RowsWork> work = RowsWork::Decode(part);
    if (!work.ok()) return Json::object();
    return {{"snapshot", work->SnapshotToJson()}, {"bounds", work->scope.BoundsToJson()}};
  }

  [[nodiscard]] bool CanResume(const Part& part) const override {
    return part.spec.settings.fault_tolerant || ChangesWork::IsIn(part);
  }

  Result<std::unique_ptr<Source>> Read(const Context& context, const Part& part,
                                       Counters* counters) const override {
    if (ChangesWork::IsIn(part)) return ReadChanges(context, part, counters);
    return ReadRows(context, part, counters);
  }

  Result<int64_t> StoredBytes(const Context& context, const Part& part) const override {
    if (ChangesWork::IsIn(part)) return StoredBytesOfChanges(context, part);
    STK_ASSIGN(const RowsWork work, RowsWork::Decode(part));
    STK_ASSIGN(const Selection selection, work.Resolve(context, part));
    return selection.StoredBytes();
  }

  Result<std::vector<Part>> Split(const Context& context, const Part& part,
                                  int64_t count) const override {
    if (ChangesWork::IsIn(part)) return SplitChanges(context, part, count);
    return SplitRows(context, part, count);
  }

  Result<std::optional<Part>> Narrow(const Context& context, const Part& part,
                                     const Expression& filter) const override {
    if (ChangesWork::IsIn(part)) return NarrowChanges(context, part, filter);
    return NarrowRows(context, part, filter);
  }
};

}  // namespace
}  // namespace tablets

std::unique_ptr<const Format> MakeTabletsFormat() {
  return std::make_unique<tablets::TabletsFormat>();
}

}  // namespace scantoken
