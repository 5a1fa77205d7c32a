#include "core/tablets/changes/change_stream.h"

#include <algorithm>
#include <utility>

#include "core/tablets/changes/changes_planner.h"
#include "core/tablets/changes/step.h"
#include "core/tablets/keys/spec.h"
#include "core/tablets/plan/planner.h"
#include "core/tablets/store/holds.h"

namespace scantoken::tablets {
namespace {

bool HasAll(const Definition& definition, const ColumnIds& ids) {
  return std::all_of(ids.begin(), ids.end(),
                     [&](const auto& id) { return definition.FindColumn(id.second) != nullptr; });
}

Status NotOfOneStream(std::string_view which) {
  return Error(Code::kInvalidArgument, which,
               " belong to streams that began at different snapshots");
}

class ChangeStream final : public Stream {
 public:
  ChangeStream(History history, SnapshotChoice snapshot, StreamConfig config)
      : history_(std::move(history)),
        snapshot_(snapshot),
        config_(std::move(config)),
        codec_(kFormatName, history_.table, history_.table_id) {}

  Status Bind(const Context& context) {
    STK_ASSIGN(const SnapshotPtr snapshot,
               Snapshot::Open(context, history_.table,
                              config_.resume ? SnapshotChoice{} : snapshot_, history_.table_id));
    STK_ASSIGN(keys_, ParseKeyBounds(config_.scan.lower_key, config_.scan.upper_key,
                                     snapshot->partitioner().key_codec()));
    if (!config_.resume) {
      return StreamColumns::Bind(config_.scan, snapshot->definition(), context.cancel)
          .Value(&columns_);
    }
    STK_ASSIGN(const Offset offset, Decode(*config_.resume, *snapshot));
    return Rebind(context, offset, snapshot).Value(&columns_);
  }

  [[nodiscard]] const ReadSpec& spec() const override { return columns_.spec; }

  Result<std::string> InitialOffset(const Context& context) override {
    const SnapshotChoice::Kind kind = config_.start.value_or(snapshot_).kind;
    const bool wants_newest = !config_.resume && (kind == SnapshotChoice::Kind::kCurrent ||
                                                  kind == SnapshotChoice::Kind::kLatest);
    while (true) {
      STK_ASSIGN(const Offset offset, FindStart(context));
      const Status held = HoldAtLeast(context, offset.position);
      if (wants_newest && CodeOf(held) == Code::kExpired) continue;
      STK_TRY(held);
      return offset.Encode(codec_);
    }
  }

  Result<std::string> NextOffset(const Context& context, std::string_view start,
                                 const StepLimits& limits) override {
    STK_ASSIGN(const SnapshotPtr head, history_.OpenHead(context));
    STK_ASSIGN(Offset offset, Decode(start, *head));
    Position end{head->version()};
    if (limits.ceiling) {
      STK_ASSIGN(const Offset ceiling, Decode(*limits.ceiling, *head));
      if (!offset.position.SharesStreamWith(ceiling.position)) {
        return NotOfOneStream("the offset and the ceiling");
      }
      end = ceiling.position;
    }
    if (!offset.position.IsBefore(end)) return std::string(start);
    if (!CheckNoneDropped(offset.columns, *head).ok()) {
      STK_ASSIGN(end, StopAtDrop(context, offset, end));
    }
    STK_ASSIGN(offset.position, Advance(context, history_, offset.position, end, limits));
    return offset.Encode(codec_);
  }

  Result<std::shared_ptr<const Scan>> Plan(const Context& context, std::string_view start,
                                           std::string_view end) override {
    STK_ASSIGN(const SnapshotPtr head, history_.OpenHead(context));
    STK_ASSIGN(const Offset from, Decode(start, *head));
    STK_ASSIGN(const Offset to, Decode(end, *head));
    if (to.position.IsBefore(from.position)) {
      return Error(Code::kInvalidArgument, "the range is reversed: its end, in version ",
                   to.position.version, ", comes before its start, in version ",
                   from.position.version);
    }
    if (!from.position.SharesStreamWith(to.position)) return NotOfOneStream("the two offsets");
    StepRequest request{history_,   &head->definition(),      columns_,
                        keys_,      config_.scan.split_bytes, from.position,
                        to.position};
    if (from.columns != columns_.ids) {
      STK_ASSIGN(request.columns, Rebind(context, from, head));
    }
    return PlanChanges(context, request);
  }

  Status Commit(const Context& context, std::string_view text) override {
    STK_ASSIGN(const SnapshotPtr head, history_.OpenHead(context));
    STK_ASSIGN(const Offset offset, Decode(text, *head));
    if (config_.hold_name.empty()) return Status::OK();
    Status held = HoldFrom(context, offset.position);
    if (CodeOf(held) != Code::kExpired) return held;
    // A late repeat of an old commit asks for nothing that a later one has not done.
    STK_ASSIGN(const std::optional<int64_t> version, HeldVersion(context));
    return version ? Status::OK() : held;
  }

 private:
  Result<Offset> Decode(std::string_view text, const Snapshot& head) const {
    STK_ASSIGN(Offset offset, Offset::Decode(codec_, text));
    const uint32_t next_id = head.definition().next_column_id;
    if (offset.position.version > head.version() ||
        std::any_of(offset.columns.begin(), offset.columns.end(),
                    [&](const auto& column) { return column.second >= next_id; })) {
      return Error(Code::kInvalidArgument, "the offset, in version ", offset.position.version,
                   ", is ahead of ", history_.table.Display(), ", whose newest version is ",
                   head.version(), "; was the table restored from an older copy?");
    }
    return offset;
  }

  /// Binds the config to the columns that the stream of `offset` began with.
  Result<StreamColumns> Rebind(const Context& context, const Offset& offset,
                               SnapshotPtr snapshot) const {
    // Only an earlier version can tell the type of a column that has since been dropped.
    const int64_t newest = snapshot->version();
    for (int64_t version = std::min(offset.position.next_version(), newest);
         !HasAll(snapshot->definition(), offset.columns); ++version) {
      STK_ASSIGN(snapshot, history_.Open(context, version));
      STK_TRY(CheckNoneDropped(offset.columns, *snapshot));
    }
    return StreamColumns::Rebind(config_.scan, snapshot->definition(), offset.columns,
                                 context.cancel);
  }

  /// `end`, or the last position before a version that lacks one of the stream's columns. STALE if
  /// the stream has come that far.
  Result<Position> StopAtDrop(const Context& context, const Offset& offset, Position end) const {
    int64_t served = offset.position.next_version();
    STK_ASSIGN(SnapshotPtr snapshot, history_.Open(context, served));
    STK_TRY(CheckNoneDropped(offset.columns, *snapshot));
    int64_t refused = end.version + 1;
    while (refused - served > 1) {
      const int64_t middle = served + ((refused - served) / 2);
      STK_ASSIGN(snapshot, history_.Open(context, middle));
      (CheckNoneDropped(offset.columns, *snapshot).ok() ? served : refused) = middle;
    }
    return served == end.version ? std::move(end) : Position{served};
  }

  Result<Offset> FindStart(const Context& context) const {
    if (config_.resume) return Offset::Decode(codec_, *config_.resume);
    STK_TRY(context.cancel.Check());
    const SnapshotChoice choice = config_.start.value_or(snapshot_);
    const Result<SnapshotPtr> opened =
        Snapshot::Open(context, history_.table, choice, history_.table_id);
    if (opened.ok()) {
      const Root& root = (*opened)->root();
      // An offset names a version, so commits between now and then could not be left out.
      if (choice.kind == SnapshotChoice::Kind::kTime && choice.value > std::max(Now(), root.time)) {
        return Error(Code::kNotFound, "the stream cannot start at ", TimeText(choice.value),
                     ", which has not come yet; use 'latest' for what follows from now");
      }
      Position start{.version = root.version, .in_snapshot = !config_.start && root.rows != 0};
      if (start.in_snapshot) start.cut.emplace();
      return Offset{std::move(start), columns_.ids};
    }
    // What follows a state can be there although that state has expired, or never was.
    const Code code = CodeOf(opened.status());
    const bool is_version = choice.kind == SnapshotChoice::Kind::kVersion;
    const bool is_before_all = code == Code::kNotFound && (!is_version || choice.value == 0);
    if (!config_.start || !(is_before_all || (is_version && code == Code::kExpired))) {
      return opened.status();
    }
    const int64_t version = is_before_all ? 0 : choice.value;
    STK_TRY(history_.Open(context, version + 1));
    return Offset{{version}, columns_.ids};
  }

  /// Of the stream's hold, unless it has none or that has run out.
  Result<std::optional<int64_t>> HeldVersion(const Context& context) const {
    STK_ASSIGN(const std::vector<Hold> holds, ListHolds(context, history_.table));
    for (const Hold& hold : holds) {
      if (hold.name == config_.hold_name && hold.expires > Now())
        return std::optional(hold.version);
    }
    return std::nullopt;
  }

  /// A consumer that restarts may ask for an initial offset while it still has history to read.
  Status HoldAtLeast(const Context& context, const Position& position) const {
    if (config_.hold_name.empty()) return Status::OK();
    STK_ASSIGN(const std::optional<int64_t> held, HeldVersion(context));
    if (held && *held < position.next_version()) return PutHoldAt(context, *held);
    return HoldFrom(context, position);
  }

  Status HoldFrom(const Context& context, const Position& position) const {
    Status held = PutHoldAt(context, position.next_version());
    if (position.cut || CodeOf(held) != Code::kNotFound) return held;
    // The next version is yet to come, or else it came and this one expired just now.
    held = PutHoldAt(context, position.version);
    return CodeOf(held) == Code::kExpired ? PutHoldAt(context, position.next_version()) : held;
  }

  Status PutHoldAt(const Context& context, int64_t version) const {
    return PutHold(context, history_.table, history_.table_id, config_.hold_name, version,
                   config_.hold_lifetime)
        .status();
  }

  History history_;
  SnapshotChoice snapshot_;
  StreamConfig config_;
  OffsetCodec codec_;
  StreamColumns columns_;
  KeyRange keys_;
};

}  // namespace

Result<std::shared_ptr<Stream>> NewChangeStream(const Context& context, const History& history,
                                                SnapshotChoice snapshot,
                                                const StreamConfig& config) {
  auto stream = std::make_shared<ChangeStream>(history, snapshot, config);
  STK_TRY(stream->Bind(context));
  return stream;
}

}  // namespace scantoken::tablets
