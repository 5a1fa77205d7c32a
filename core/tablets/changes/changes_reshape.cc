#include "core/tablets/changes/changes_reshape.h"

#include <utility>

#include "core/base/text.h"
#include "core/tablets/changes/changes_work.h"
#include "core/tablets/plan/reshape.h"

namespace scantoken::tablets {
namespace {

void AddFiles(Selection more, Selection* all) {
  if (more.files.empty()) return;
  const KeyRange keys = more.request.keys.Intersect(more.request.filter_keys);
  all->request.filter_keys = all->files.empty() ? keys : all->request.filter_keys.Span(keys);
  all->request.spec = std::move(more.request.spec);
  for (SelectedFile& file : more.files) all->files.push_back(std::move(file));
}

/// The files of all versions of `work`, for sizing and cutting it.
Result<Selection> Survey(const Context& context, const Part& part, ChangesWork work) {
  Selection all{.request = {.ids = work.scope.ids, .keys = work.scope.keys}};
  do {
    STK_ASSIGN(const OpenVersion version, OpenVersion::Open(context, part, work));
    // The oldest is the first to expire, and so explains any file that is gone.
    if (all.snapshot == nullptr) all.snapshot = version.snapshot;
    for (const Lane& lane : version.lanes) {
      STK_ASSIGN(std::vector<Selection> selections, version.Select(context, work, lane));
      for (Selection& selection : selections) AddFiles(std::move(selection), &all);
    }
  } while (work.DropFirstVersion());
  return all;
}

/// The columns that a further filter may name: the table's, and the token's own.
Result<Definition> ColumnsFor(const Context& context, const Part& part, const ChangesWork& work) {
  STK_ASSIGN(const OpenVersion first, OpenVersion::Open(context, part, work));
  STK_ASSIGN(const SnapshotPtr head, (History{part.table, part.table_id}.OpenHead(context)));
  Definition definition = WithChangeColumns(head->definition());
  for (const auto& [name, id] : work.scope.ids) {
    if (definition.FindColumn(id) != nullptr) continue;
    const TableColumn* dropped = first.snapshot->definition().FindColumn(id);
    if (dropped == nullptr) {
      return Error(Code::kStale, "the column ", Quote(name),
                   " was dropped after this token was planned; read the token as it is");
    }
    definition.columns.push_back(*dropped);
  }
  return definition;
}

}  // namespace

Result<int64_t> StoredBytesOfChanges(const Context& context, const Part& part) {
  STK_ASSIGN(ChangesWork work, ChangesWork::Decode(part));
  STK_ASSIGN(const Selection all, Survey(context, part, std::move(work)));
  return all.StoredBytes();
}

Result<std::vector<Part>> SplitChanges(const Context& context, const Part& part, int64_t count) {
  STK_ASSIGN(ChangesWork work, ChangesWork::Decode(part));
  STK_ASSIGN(const Selection all, Survey(context, part, work));
  STK_ASSIGN(std::vector<Slice> slices, all.Cut(context, count));
  if (slices.size() == 1) return std::vector<Part>{part};
  std::vector<Part> parts;
  for (Slice& slice : slices) {
    work.scope.keys = std::move(slice.keys);
    STK_ASSIGN(Part piece, work.Into(part));
    piece.estimate = WithChangeBytes(slice.estimate);
    parts.push_back(std::move(piece));
  }
  return parts;
}

Result<std::optional<Part>> NarrowChanges(const Context& context, const Part& part,
                                          const Expression& filter) {
  STK_ASSIGN(ChangesWork work, ChangesWork::Decode(part));
  STK_ASSIGN(const Definition definition, ColumnsFor(context, part, work));
  Scope& scope = work.scope;
  STK_ASSIGN(const Filter added, BindForToken(filter, definition, &scope.ids, context.cancel));
  KeySpace space(definition, Filter::And({part.spec.filter, added}), scope.ids, scope.keys,
                 context.cancel);
  Part narrowed = part;
  STK_ASSIGN(narrowed.spec.filter, space.ShareOf(scope.partition));
  if (narrowed.spec.filter.is_false() || !space.Touches(scope.partition)) return std::nullopt;
  STK_ASSIGN(const Selection all, Survey(context, narrowed, work));
  if (all.files.empty()) return std::nullopt;
  narrowed.estimate = WithChangeBytes(all.Estimated());
  return work.Into(std::move(narrowed));
}

}  // namespace scantoken::tablets
