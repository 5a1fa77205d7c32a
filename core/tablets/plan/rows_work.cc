#include "core/tablets/plan/rows_work.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/tablets/keys/spec.h"

namespace scantoken::tablets {

Result<RowsWork> RowsWork::Decode(const Part& part) {
  STK_ASSIGN(const fb::tablets::Work* stored, VerifyWork(part));
  const fb::tablets::Rows* rows = stored->kind_as_Rows();
  if (rows == nullptr) return BadWork("its work is of an unknown kind");
  if (rows->version() < 0) return BadWork("its snapshot is negative");
  RowsWork work;
  STK_ASSIGN(work.scope, DecodeScope(stored->scope(), part.spec));
  if (rows->version() != 0) work.version = rows->version();
  return work;
}

Result<Part> RowsWork::Into(Part part) const {
  FlatBuilder builder;
  STK_ASSIGN(const auto stored_scope, EncodeScope(builder, scope, part.spec));
  const auto rows = fb::tablets::CreateRows(builder, version.value_or(0));
  part.work = FinishFlat(builder, fb::tablets::CreateWork(builder, stored_scope,
                                                          fb::tablets::Kind::Rows, rows.Union()));
  return part;
}

Json RowsWork::SnapshotToJson() const { return version ? Json(*version) : Json("latest"); }

Result<SnapshotPtr> RowsWork::OpenSnapshot(const Context& context, const Part& part) const {
  SnapshotChoice choice;
  if (version) choice = {SnapshotChoice::Kind::kVersion, *version};
  Result<SnapshotPtr> opened = Snapshot::Open(context, part.table, choice, part.table_id);
  if (CodeOf(opened.status()) == Code::kNotFound) {
    return Error(Code::kStale, opened.status().message(), "; plan again");
  }
  STK_ASSIGN(SnapshotPtr snapshot, std::move(opened));
  STK_TRY(scope.CheckAgainst(snapshot->definition(), part.spec));
  STK_ASSIGN(const std::vector<Range> ranges, snapshot->Ranges(context, scope.partition.range));
  for (const Range& range : ranges) {
    if (range.hash == scope.partition.hash) continue;
    return Error(Code::kStale, "the range ",
                 RangeToText(range.bounds, snapshot->partitioner().range_codec()),
                 " has another hash schema than when this token was planned; plan again");
  }
  return snapshot;
}

Result<Selection> RowsWork::Select(const Context& context, const SnapshotPtr& snapshot,
                                   const ReadSpec& spec) const {
  const Partition& partition = scope.partition;
  STK_ASSIGN(std::vector<Tablet> tablets,
             snapshot->Tablets(context, partition.buckets, partition.range));
  ReadRequest request{spec, scope.ids, scope.keys};
  // A range that was dropped and added again may be wider than the one that was planned.
  if (!std::all_of(tablets.begin(), tablets.end(), [&](const Tablet& tablet) {
        return partition.range.Covers(tablet.partition.range);
      })) {
    request.spec.filter = Filter::And(
        {spec.filter, RangeFilter(snapshot->definition(), partition.range, &request.ids)});
  }
  const KeySpace space(snapshot->definition(), request.spec.filter, request.ids, scope.keys,
                       context.cancel);
  request.filter_keys = space.KeyHull();
  return Selection::Make(context, snapshot, std::move(request), space, tablets);
}

Result<Selection> RowsWork::Resolve(const Context& context, const Part& part) const {
  STK_ASSIGN(const SnapshotPtr snapshot, OpenSnapshot(context, part));
  return Select(context, snapshot, part.spec);
}

}  // namespace scantoken::tablets
