#include "core/tablets/changes/changes_work.h"

#include <arrow/type.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/base/text.h"

namespace scantoken::tablets {
namespace {

flatbuffers::Offset<fb::tablets::Cut> EncodeCut(FlatBuilder& builder, const Cut& cut) {
  const auto partition = PutBytes(builder, cut.partition);
  const auto key = PutBytes(builder, cut.key);
  return fb::tablets::CreateCut(builder, partition, key);
}

Cut DecodeCut(const fb::tablets::Cut& stored) {
  return {std::string(View(stored.partition())), std::string(View(stored.key()))};
}

Json CutToJson(const Cut& cut) {
  return {{"start_key", ToHex(cut.partition)}, {"key_hex", ToHex(cut.key)}};
}

Result<std::vector<VersionRun>> DecodeVersions(const fb::tablets::Changes& stored) {
  // Pairs of plain numbers: the verifier does not check that a vector's 8-byte items are aligned.
  const uint32_t count = SizeOf(stored.versions());
  if (count == 0 || count % 2 != 0) return BadWork("it lacks its versions");
  const auto number = [&](uint32_t index) {
    int64_t value = 0;
    std::memcpy(&value, stored.versions()->Data() + (index * sizeof value), sizeof value);
    return flatbuffers::EndianScalar(value);
  };
  std::vector<VersionRun> runs;
  for (uint32_t i = 0; i < count; i += 2) {
    const VersionRun run{number(i), number(i + 1)};
    if (run.first <= (runs.empty() ? 0 : runs.back().last) || run.last < run.first) {
      return BadWork("its versions do not ascend");
    }
    runs.push_back(run);
  }
  return runs;
}

Status CheckChangeColumns(const ReadSpec& spec, const ColumnIds& ids) {
  const Definition added = WithChangeColumns({});
  const int own = spec.projection->num_fields() - 2;
  const std::vector<Column> tested = spec.filter.Columns();
  for (int i = 0; i < 2; ++i) {
    const TableColumn& column = added.columns[i];
    const auto is_mistyped = [&](const Column& each) {
      return each.path[0] == column.name &&
             (each.path.size() != 1 || !each.type->Equals(*column.type));
    };
    if (own < 0 || spec.projection->field(own + i)->name() != column.name ||
        !spec.projection->field(own + i)->type()->Equals(*column.type) ||
        ids.at(column.name) != column.id ||
        std::any_of(tested.begin(), tested.end(), is_mistyped)) {
      return BadWork("it lacks the columns of a change");
    }
  }
  return Status::OK();
}

/// Scope::CheckAgainst, for all but the columns that `snapshot` does not have yet.
Status CheckScope(Scope scope, ReadSpec spec, const Snapshot& snapshot) {
  STK_TRY(CheckNoneDropped(scope.ids, snapshot));
  const Definition& definition = snapshot.definition();
  std::erase_if(scope.ids, [&](const auto& id) { return id.second >= definition.next_column_id; });
  arrow::FieldVector fields;
  for (int i = 0; i < spec.projection->num_fields() - 2; ++i) {
    const auto& field = spec.projection->field(i);
    if (scope.ids.contains(field->name())) {
      fields.push_back(field);
    } else if (!field->nullable()) {
      return BadWork("its columns are not those of its table");
    }
  }
  spec.projection = arrow::schema(std::move(fields));
  std::vector<Filter> tests;
  (void)spec.filter.Rewrite([&](const Filter& term) {
    if (scope.ids.contains(term.predicate().column.path[0])) tests.push_back(term);
    return term;
  });
  if (scope.partition.hash.empty()) scope.partition.hash = definition.hash;
  spec.filter = {};
  STK_TRY(scope.CheckAgainst(definition, spec));
  // One at a time, since joining tests can fold some of them away.
  spec.projection = arrow::schema(arrow::FieldVector());
  for (Filter& test : tests) {
    const std::string& name = test.predicate().column.path[0];
    Scope one{scope.key, scope.range_columns, scope.partition, {}, {{name, scope.ids.at(name)}}};
    spec.filter = std::move(test);
    STK_TRY(one.CheckAgainst(definition, spec));
  }
  return Status::OK();
}

}  // namespace

bool ChangesWork::IsIn(const Part& part) {
  const auto stored = VerifyWork(part);
  return stored.ok() && (*stored)->kind_type() == fb::tablets::Kind::Changes;
}

Result<ChangesWork> ChangesWork::Decode(const Part& part) {
  STK_ASSIGN(const fb::tablets::Work* root, VerifyWork(part));
  const fb::tablets::Changes* stored = root->kind_as_Changes();
  if (stored == nullptr) return BadWork("its work is of an unknown kind");
  ChangesWork work;
  STK_ASSIGN(work.scope, DecodeScope(root->scope(), part.spec));
  STK_TRY(CheckChangeColumns(part.spec, work.scope.ids));
  STK_ASSIGN(work.versions, DecodeVersions(*stored));
  work.is_snapshot = stored->is_snapshot();
  if (stored->from() != nullptr) work.from = DecodeCut(*stored->from());
  if (stored->to() != nullptr) work.to = DecodeCut(*stored->to());
  work.resume_key = View(stored->resume_key());
  work.resumes_at_new_row = stored->resumes_at_new_row();
  return work;
}

Result<Part> ChangesWork::Into(Part part) const {
  FlatBuilder builder;
  STK_ASSIGN(const auto stored_scope, EncodeScope(builder, scope, part.spec));
  std::vector<int64_t> numbers;
  for (const VersionRun& run : versions) numbers.insert(numbers.end(), {run.first, run.last});
  const auto stored_versions = builder.CreateVector(numbers);
  const auto stored_from = from == Cut{} ? 0 : EncodeCut(builder, from);
  const auto stored_to = to ? EncodeCut(builder, *to) : 0;
  const auto stored_key = PutBytes(builder, resume_key);
  const auto changes =
      fb::tablets::CreateChanges(builder, stored_versions, is_snapshot, stored_from, stored_to,
                                 stored_key, resumes_at_new_row);
  part.work = FinishFlat(
      builder,
      fb::tablets::CreateWork(builder, stored_scope, fb::tablets::Kind::Changes, changes.Union()));
  return part;
}

Json ChangesWork::Inspect() const {
  const Json changes{
      {"first_version", versions[0].first},      {"last_version", versions.back().last},
      {"begins_with_snapshot", is_snapshot},     {"from", from == Cut{} ? Json() : CutToJson(from)},
      {"to", to ? CutToJson(*to) : Json()},      {"resume_key_hex", ToHex(resume_key)},
      {"resumes_at_new_row", resumes_at_new_row}};
  return {
      {"snapshot", versions.back().last}, {"bounds", scope.BoundsToJson()}, {"changes", changes}};
}

bool ChangesWork::DropFirstVersion() {
  if (has_one_version()) return false;
  if (versions[0].first == versions[0].last) {
    versions.erase(versions.begin());
  } else {
    ++versions[0].first;
  }
  is_snapshot = resumes_at_new_row = false;
  from = {};
  resume_key.clear();
  return true;
}

Result<OpenVersion> OpenVersion::Open(const Context& context, const Part& part,
                                      const ChangesWork& work) {
  const Stretch stretch{work.versions[0].first, work.is_snapshot, work.from,
                        work.has_one_version() ? work.to : std::nullopt};
  Result<SnapshotPtr> opened = History{part.table, part.table_id}.Open(context, stretch.version);
  if (CodeOf(opened.status()) == Code::kNotFound) {
    return Error(Code::kStale, opened.status().message(), "; plan again");
  }
  STK_ASSIGN(SnapshotPtr snapshot, std::move(opened));
  const Scope& scope = work.scope;
  STK_TRY(CheckScope(scope, part.spec, *snapshot));

  const Partition& bounds = scope.partition;
  const bool has_all_buckets = bounds.hash.size() != snapshot->definition().hash.size();
  const KeyRange span = has_all_buckets ? KeyRange{} : KeyRange{bounds.StartKey(), bounds.EndKey()};
  STK_ASSIGN(std::vector<Piece> pieces, LoadPieces(context, *snapshot, stretch, span));
  // Planning drew the bounds around every tablet that has a row for this work.
  std::erase_if(pieces, [&](const Piece& piece) {
    const Partition& partition = piece.change.partition;
    return !bounds.range.Covers(partition.range) ||
           (!has_all_buckets && partition.hash != bounds.hash);
  });
  STK_ASSIGN(std::vector<Lane> lanes, LanesOf(*snapshot, work.is_snapshot, part.spec));
  KeySpace space(snapshot->definition(), part.spec.filter, scope.ids, scope.keys, context.cancel);
  return OpenVersion{std::move(snapshot), std::move(pieces), std::move(lanes), std::move(space)};
}

Result<std::vector<Selection>> OpenVersion::Select(const Context& context, const ChangesWork& work,
                                                   const Lane& lane) const {
  const bool skips_key = work.resumes_at_new_row && !lane.is_new;
  const KeyRange left{skips_key ? KeyAfter(work.resume_key) : work.resume_key, ""};
  return SelectAll(context, lane.is_new,
                   {lane.spec, work.scope.ids, work.scope.keys.Intersect(left), space.KeyHull()});
}

Result<std::vector<Selection>> OpenVersion::SelectPartners(const Context& context,
                                                           const ChangesWork& work,
                                                           const Lane& lane) const {
  ReadRequest request = ReadRequest::Of(snapshot->definition(), {});
  request.spec.settings = lane.spec.settings;
  request.keys = work.scope.keys.Intersect({work.resume_key, ""});
  request.filter_keys = space.KeyHull();
  return SelectAll(context, !lane.is_new, request);
}

Result<std::vector<Selection>> OpenVersion::SelectAll(const Context& context, bool is_new,
                                                      const ReadRequest& request) const {
  std::vector<Selection> selections;
  for (const Piece& piece : pieces) {
    STK_ASSIGN(Selection selection, SelectSide(context, snapshot, piece, is_new, request, space));
    selections.push_back(std::move(selection));
  }
  return selections;
}

}  // namespace scantoken::tablets
