#include "core/tablets/changes/changes_planner.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <tuple>
#include <utility>

#include "core/tablets/changes/changes_reshape.h"
#include "core/tablets/changes/changes_work.h"
#include "core/tablets/plan/planner.h"

namespace scantoken::tablets {
namespace {

/// A token's list of versions takes 16 bytes a run, and so at most a sixteenth of its size.
constexpr int64_t kTokenBytesForRun = 256;
constexpr int64_t kMostRuns = 4096;

/// What a step has to read within one partition.
struct Group {
  Partition partition;
  std::vector<int64_t> versions;
  Estimate estimate;
  int64_t stored_bytes = 0;
  /// Those of the piece with the most rows.
  std::vector<ReplicaHint> hints;
  int64_t hinted_rows = 0;

  void Absorb(Group other) {
    partition.range = partition.range.Span(other.partition.range);
    versions.insert(versions.end(), other.versions.begin(), other.versions.end());
    estimate.rows += other.estimate.rows;
    estimate.bytes += other.estimate.bytes;
    stored_bytes += other.stored_bytes;
    if (other.hinted_rows >= hinted_rows) {
      hints = std::move(other.hints);
      hinted_rows = other.hinted_rows;
    }
  }
};

/// `groups`, which come by their ranges' lower bounds, in sets whose ranges are linked by overlaps.
std::vector<std::vector<Group>> ByOverlap(std::vector<Group> groups) {
  std::vector<std::vector<Group>> sets;
  KeyRange span;
  for (Group& group : groups) {
    const KeyRange& range = group.partition.range;
    const bool is_apart = sets.empty() || !span.Overlaps(range);
    span = is_apart ? range : span.Span(range);
    if (is_apart) sets.emplace_back();
    sets.back().push_back(std::move(group));
  }
  return sets;
}

Group Unite(std::vector<Group> groups) {
  Group all = std::move(groups[0]);
  for (size_t i = 1; i < groups.size(); ++i) all.Absorb(std::move(groups[i]));
  return all;
}

/// Unites groups until no two can hold the same key, as a tablet and its children do.
std::vector<Group> Separate(std::vector<Group> groups) {
  std::vector<Group> apart;
  for (std::vector<Group>& set : ByOverlap(std::move(groups))) {
    const HashSchema hash = set[0].partition.hash;
    if (std::any_of(set.begin(), set.end(),
                    [&](const Group& group) { return group.partition.hash != hash; })) {
      // A range came back under another hash schema, so a key may have moved to any bucket.
      apart.push_back(Unite(std::move(set)));
      apart.back().partition = {.range = apart.back().partition.range};
      continue;
    }
    std::map<std::vector<uint32_t>, std::vector<Group>> by_buckets;
    for (Group& group : set) by_buckets[group.partition.buckets].push_back(std::move(group));
    for (auto& [buckets, same] : by_buckets) {
      for (std::vector<Group>& linked : ByOverlap(std::move(same))) {
        apart.push_back(Unite(std::move(linked)));
      }
    }
  }
  return apart;
}

/// Past `most` runs, the last one takes in versions that have nothing for the token.
std::vector<VersionRun> RunsOf(std::vector<int64_t> versions, int64_t most) {
  std::sort(versions.begin(), versions.end());
  std::vector<VersionRun> runs;
  for (const int64_t version : versions) {
    if (runs.empty() || (version > runs.back().last + 1 && std::ssize(runs) < most)) {
      runs.push_back({version, version});
    }
    runs.back().last = version;
  }
  return runs;
}

class ChangesScan final : public Scan {
 public:
  ChangesScan(ReadSpec spec, std::vector<Part> parts, Json explanation)
      : spec_(std::move(spec)), parts_(std::move(parts)), explanation_(std::move(explanation)) {
    for (const Part& part : parts_) {
      estimate_.rows += part.estimate.rows;
      estimate_.bytes += part.estimate.bytes;
    }
  }

  [[nodiscard]] const ReadSpec& spec() const override { return spec_; }
  [[nodiscard]] Estimate estimate() const override { return estimate_; }
  [[nodiscard]] size_t part_count() const override { return parts_.size(); }
  Result<Part> MakePart(size_t index) const override { return parts_[index]; }
  [[nodiscard]] Json Explain() const override { return explanation_; }

 private:
  ReadSpec spec_;
  std::vector<Part> parts_;
  Json explanation_;
  Estimate estimate_;
};

Scope WholeScope(const StepRequest& request) {
  Scope scope = Scope::Of(*request.definition, request.columns.ids);
  scope.ids.emplace(kChangeColumn, kChangeId);
  scope.ids.emplace(kVersionColumn, kVersionId);
  scope.keys = request.keys;
  return scope;
}

class Planner {
 public:
  Planner(const Context& context, const StepRequest& request)
      : context_(context),
        request_(request),
        spec_(request.columns.spec),
        scope_(WholeScope(request)),
        space_(*request.definition, spec_.filter, scope_.ids, scope_.keys, context.cancel) {}

  Result<std::shared_ptr<const Scan>> Plan() {
    const Position& start = request_.start;
    const Position& end = request_.end;
    for (int64_t version = start.next_version(); start.IsBefore(end) && version <= end.version;
         ++version) {
      STK_TRY(AddStretch(start.StretchTo(end, version)));
    }
    std::vector<Group> groups;
    for (auto& [key, group] : groups_) groups.push_back(std::move(group));
    for (Group& group : Separate(std::move(groups))) STK_TRY(AddParts(std::move(group)));
    const auto step = [](const char* name, size_t before, size_t after) {
      return Json{{"step", name}, {"unit", "tablet changes"}, {"before", before}, {"after", after}};
    };
    Json explanation{{"snapshot", end.version},
                     {"steps",
                      {step("hash buckets, ranges and key bounds", pieces_, pieces_in_bounds_),
                       step("statistics", pieces_in_bounds_, pieces_kept_)}}};
    return std::make_shared<ChangesScan>(spec_, std::move(parts_), std::move(explanation));
  }

 private:
  Status AddStretch(const Stretch& stretch) {
    STK_ASSIGN(const SnapshotPtr snapshot, request_.history.Open(context_, stretch.version));
    STK_TRY(CheckNoneDropped(scope_.ids, *snapshot));
    STK_ASSIGN(const std::vector<Piece> pieces, LoadPieces(context_, *snapshot, stretch));
    STK_ASSIGN(const std::vector<Lane> lanes, LanesOf(*snapshot, stretch.is_snapshot, spec_));
    pieces_ += pieces.size();
    for (const Piece& piece : pieces) {
      STK_TRY(context_.cancel.Check());
      if (!space_.Touches(piece.change.partition)) continue;
      ++pieces_in_bounds_;
      STK_TRY(AddPiece(snapshot, piece, lanes));
    }
    return Status::OK();
  }

  Status AddPiece(const SnapshotPtr& snapshot, const Piece& piece, const std::vector<Lane>& lanes) {
    const Partition& partition = piece.change.partition;
    Group group{partition, {snapshot->version()}};
    for (const Lane& lane : lanes) {
      STK_ASSIGN(const Selection selection,
                 SelectSide(context_, snapshot, piece, lane.is_new,
                            {lane.spec, scope_.ids, scope_.keys, filter_keys_}, space_));
      group.Absorb(
          {partition, {}, WithChangeBytes(selection.Estimated()), selection.StoredBytes()});
    }
    if (group.estimate.rows == 0) return Status::OK();
    ++pieces_kept_;
    group.hints = HintsOf(*snapshot, piece.change.nodes);
    group.hinted_rows = group.estimate.rows;
    const GroupKey key{partition.range.lower, partition.range.upper, partition.buckets,
                       partition.hash};
    groups_.try_emplace(key, Group{partition}).first->second.Absorb(std::move(group));
    return Status::OK();
  }

  [[nodiscard]] ChangesWork WorkOf(const Group& group) const {
    const int64_t most_runs =
        std::min(spec_.settings.max_token_size / kTokenBytesForRun, kMostRuns);
    ChangesWork work{scope_, RunsOf(group.versions, most_runs)};
    work.scope.partition = group.partition;
    Stretch first = request_.start.StretchTo(request_.end, work.versions[0].first);
    work.is_snapshot = first.is_snapshot;
    work.from = std::move(first.from);
    work.to = request_.start.StretchTo(request_.end, work.versions.back().last).to;
    return work;
  }

  Status AddParts(Group group) {
    STK_ASSIGN(const Filter filter, space_.ShareOf(group.partition));
    if (filter.is_false()) return Status::OK();
    STK_ASSIGN(Part part, WorkOf(group).Into({.format = std::string(kFormatName),
                                              .table = request_.history.table,
                                              .table_id = request_.history.table_id,
                                              .spec = {spec_.projection, filter, spec_.settings},
                                              .estimate = group.estimate,
                                              .replicas = std::move(group.hints)}));
    if (!request_.split_bytes || group.stored_bytes <= *request_.split_bytes) {
      parts_.push_back(std::move(part));
      return Status::OK();
    }
    const int64_t count = ((group.stored_bytes - 1) / *request_.split_bytes) + 1;
    STK_ASSIGN(std::vector<Part> slices, SplitChanges(context_, part, count));
    for (Part& slice : slices) parts_.push_back(std::move(slice));
    return Status::OK();
  }

  using GroupKey = std::tuple<std::string, std::string, std::vector<uint32_t>, HashSchema>;

  const Context& context_;
  const StepRequest& request_;
  const ReadSpec& spec_;
  Scope scope_;
  KeySpace space_;
  KeyRange filter_keys_ = space_.KeyHull();
  std::map<GroupKey, Group> groups_;
  std::vector<Part> parts_;
  size_t pieces_ = 0;
  size_t pieces_in_bounds_ = 0;
  size_t pieces_kept_ = 0;
};

}  // namespace

Result<std::shared_ptr<const Scan>> PlanChanges(const Context& context,
                                                const StepRequest& request) {
  return Planner(context, request).Plan();
}

}  // namespace scantoken::tablets
