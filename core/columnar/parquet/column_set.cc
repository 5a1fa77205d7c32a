#include "core/columnar/parquet/column_set.h"

#include <arrow/type.h>

#include <utility>

namespace scantoken::pq {
namespace {

void AddIndex(const Footer& footer, const std::optional<parquet::IndexLocation>& location,
              std::vector<ByteRange>* ranges) {
  if (!location) return;
  const ByteRange range{location->offset, location->length};
  if (footer.CheckRange(range).ok()) ranges->push_back(range);
}

}  // namespace

ColumnSet::ColumnSet(ReadState* state, const FileMapping& mapping) : state_(state), arrow_(state) {
  const Footer& footer = *state->footer;
  const std::vector<Column> tested = mapping.filter().Columns();
  std::map<int, std::vector<int>> arrow_leaves;
  for (const Column& column : tested) {
    if (footer.FindLeaf(column.path)) continue;
    footer.AddLeaves(column.path, &arrow_leaves[footer.schema->GetFieldIndex(column.path[0])]);
  }
  for (const FileMapping::StoredColumn& stored : mapping.stored()) {
    const ColumnPath path{footer.schema->field(stored.index)->name()};
    if (!footer.FindLeaf(path)) {
      footer.AddLeaves(stored.index, *stored.wanted, &arrow_leaves[stored.index]);
    }
    outputs_.push_back(Find(path, arrow_leaves));
  }
  for (const Column& column : tested) tested_[column.path] = Find(column.path, arrow_leaves);
  MarkLasting(mapping.filter());

  const auto count = std::max<int64_t>(1, std::ssize(columns_));
  state->most_ahead = state->bytes.input()->is_remote()
                          ? std::clamp<int64_t>((64 << 20) / count, 64 << 10, 8 << 20)
                          : std::clamp<int64_t>((4 << 20) / count, 4 << 10, 64 << 10);
}

NamedColumn* ColumnSet::Find(const ColumnPath& path,
                             const std::map<int, std::vector<int>>& arrow_leaves) {
  std::optional<Leaf> leaf = state_->footer->FindLeaf(path);
  const int top = state_->footer->schema->GetFieldIndex(path[0]);
  NamedColumn& column = columns_[leaf ? leaf->index : ~top];
  if (column.reader) return &column;
  if (leaf) {
    auto flat = std::make_unique<FlatColumn>(state_, std::move(*leaf));
    column.name = Join(path, ".");
    column.flat = flat.get();
    column.reader = std::move(flat);
  } else {
    column.name = path[0];
    column.reader = arrow_.Make(arrow_leaves.at(top));
  }
  return &column;
}

void ColumnSet::MarkLasting(const Filter& filter) {
  if (filter.kind() == Filter::Kind::kPredicate) {
    tests_[&filter.predicate()] = {.node = filter, .lasting = true};
  }
  for (const Filter& child : filter.children()) MarkLasting(child);
}

Result<ColumnTest*> ColumnSet::TestOf(const Filter& node) {
  CachedTest& cached = tests_[&node.predicate()];
  if (!cached.test) {
    cached.node = node;
    STK_ASSIGN(cached.test,
               Tested(node.predicate().column.path).reader->MakeTest(node.predicate()));
  }
  return cached.test.get();
}

Status ColumnSet::Open(const GroupPlan& plan, const Filter& filter) {
  std::vector<ByteRange> ranges;
  const auto open = [&](NamedColumn& column) {
    if (column.is_open) return Status::OK();
    STK_TRY(column.Named(column.reader->Open(plan, &ranges)));
    column.is_open = true;
    if (column.flat != nullptr) {
      AddIndex(*state_->footer, column.flat->pages().chunk().GetOffsetIndexLocation(), &ranges);
    }
    return Status::OK();
  };
  for (NamedColumn* output : outputs_) STK_TRY(open(*output));
  for (const Column& tested : filter.Columns()) {
    NamedColumn& column = Tested(tested.path);
    STK_TRY(open(column));
    if (column.flat != nullptr) {
      AddIndex(*state_->footer, column.flat->pages().chunk().GetColumnIndexLocation(), &ranges);
    }
  }
  state_->bytes.Expect(std::move(ranges));
  return Status::OK();
}

void ColumnSet::Close() {
  for (auto& [key, column] : columns_) {
    if (std::exchange(column.is_open, false)) column.reader->Close();
  }
  std::erase_if(tests_, [](const auto& entry) { return !entry.second.lasting; });
}

}  // namespace scantoken::pq
