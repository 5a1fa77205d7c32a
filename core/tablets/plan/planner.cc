#include "core/tablets/plan/planner.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "core/tablets/keys/spec.h"
#include "core/tablets/plan/prune.h"
#include "core/tablets/plan/rows_work.h"

namespace scantoken::tablets {
namespace {

class RowsScan final : public Scan {
 public:
  RowsScan(SnapshotPtr snapshot, ReadSpec spec, bool pinned)
      : snapshot_(std::move(snapshot)), spec_(std::move(spec)) {
    work_.scope = Scope::Of(snapshot_->definition(), IdsOf(snapshot_->definition(), spec_));
    if (pinned) work_.version = snapshot_->version();
  }

  Status Plan(const Context& context, const KeyRange& keys, std::optional<int64_t> split_bytes) {
    KeySpace space(snapshot_->definition(), spec_.filter, work_.scope.ids, keys, context.cancel);
    STK_ASSIGN(std::vector<Tablet> tablets, PruneTablets(context, *snapshot_, space));
    tablets_in_bounds_ = tablets.size();
    ReadRequest request{spec_, work_.scope.ids, keys, space.KeyHull()};
    for (Tablet& tablet : tablets) {
      STK_ASSIGN(request.spec.filter, space.ShareOf(tablet.partition));
      if (request.spec.filter.is_false()) {
        --tablets_in_bounds_;
        continue;
      }
      STK_ASSIGN(const Selection selection,
                 Selection::Make(context, snapshot_, request, space, {&tablet, 1}));
      files_kept_ += selection.files.size();
      files_skipped_ += selection.files_skipped;
      if (work_.version && selection.files.empty()) continue;
      // Each part would apply the whole limit.
      const bool splits = split_bytes && !spec_.settings.limit;
      const int64_t count = splits ? (selection.StoredBytes() - 1) / *split_bytes + 1 : 1;
      STK_ASSIGN(std::vector<Slice> slices, selection.Cut(context, count));
      for (Slice& slice : slices) AddPiece(std::move(slice));
      tablets_.push_back({std::move(tablet.partition), tablet.nodes, request.spec.filter});
    }
    return Status::OK();
  }

  [[nodiscard]] const ReadSpec& spec() const override { return spec_; }
  [[nodiscard]] Estimate estimate() const override { return estimate_; }
  [[nodiscard]] size_t part_count() const override { return pieces_.size(); }

  Result<Part> MakePart(size_t index) const override {
    const Piece& piece = pieces_[index];
    const PlannedTablet& tablet = tablets_[piece.tablet];
    RowsWork work = work_;
    work.scope.partition = tablet.partition;
    work.scope.keys = piece.slice.keys;
    return work.Into({.format = std::string(kFormatName),
                      .table = snapshot_->table(),
                      .table_id = snapshot_->table_id(),
                      .spec = {spec_.projection, tablet.filter, spec_.settings},
                      .estimate = piece.slice.estimate,
                      .replicas = HintsOf(*snapshot_, tablet.nodes)});
  }

  [[nodiscard]] Json Explain() const override {
    Json steps = Json::array();
    const auto add = [&](const char* step, const char* unit, size_t before, size_t after) {
      steps.push_back({{"step", step}, {"unit", unit}, {"before", before}, {"after", after}});
    };
    add("hash buckets, ranges and key bounds", "tablets", snapshot_->root().tablet_count,
        tablets_in_bounds_);
    if (work_.version) {
      add("statistics", "files", files_kept_ + files_skipped_, files_kept_);
      add("statistics", "tablets", tablets_in_bounds_, tablets_.size());
    }
    if (pieces_.size() != tablets_.size())
      add("split size", "tokens", tablets_.size(), pieces_.size());
    return {{"snapshot", work_.SnapshotToJson()}, {"steps", steps}};
  }

 private:
  struct PlannedTablet {
    Partition partition;
    NodeList nodes;
    Filter filter;
  };
  struct Piece {
    size_t tablet;
    Slice slice;
  };

  /// Of the tablet that is added next.
  void AddPiece(Slice slice) {
    slice.estimate = WithinLimit(slice.estimate, spec_.settings);
    estimate_.rows += slice.estimate.rows;
    estimate_.bytes += slice.estimate.bytes;
    pieces_.push_back({tablets_.size(), std::move(slice)});
  }

  SnapshotPtr snapshot_;
  ReadSpec spec_;
  /// All but the bounds.
  RowsWork work_;
  std::vector<PlannedTablet> tablets_;
  std::vector<Piece> pieces_;
  Estimate estimate_;
  size_t tablets_in_bounds_ = 0;
  size_t files_kept_ = 0;
  size_t files_skipped_ = 0;
};

}  // namespace

Result<std::shared_ptr<const Scan>> PlanRows(const Context& context, const SnapshotPtr& snapshot,
                                             const ScanConfig& config, bool pinned) {
  STK_ASSIGN(ReadSpec spec,
             ReadSpec::Make(config, *snapshot->definition().Schema(), {}, context.cancel));
  STK_ASSIGN(const KeyRange keys, ParseKeyBounds(config.lower_key, config.upper_key,
                                                 snapshot->partitioner().key_codec()));
  auto scan = std::make_shared<RowsScan>(snapshot, std::move(spec), pinned);
  STK_TRY(scan->Plan(context, keys, config.split_bytes));
  return scan;
}

std::vector<ReplicaHint> HintsOf(const Snapshot& snapshot, const NodeList& nodes) {
  std::vector<ReplicaHint> hints;
  for (const uint32_t number : nodes) {
    const Node& node = snapshot.nodes()[number].node;
    hints.push_back({node.host, node.location,
                     hints.empty() ? ReplicaHint::Role::kLeader : ReplicaHint::Role::kFollower});
  }
  return hints;
}

}  // namespace scantoken::tablets
