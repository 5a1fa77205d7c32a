#include "core/tablets/write/fill.h"

#include <arrow/array/concatenate.h>
#include <arrow/array/util.h>
#include <arrow/record_batch.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/source/conform.h"

namespace scantoken::tablets {

size_t FirstMiss(const std::vector<Hits>& hits, size_t count) {
  std::vector<bool> was_hit(count);
  for (const Hits& in_file : hits) {
    for (const uint32_t key : in_file.keys) was_hit[key] = true;
  }
  return static_cast<size_t>(std::find(was_hit.begin(), was_hit.end(), false) - was_hit.begin());
}

Result<BatchPtr> FillOmittedColumns(const Shelf& shelf, const KeyFinder& finder,
                                    const KeyedBatch& batch, const std::vector<uint32_t>& given,
                                    const std::vector<Hits>& hits) {
  const Definition& definition = shelf.snapshot->definition();
  const std::vector<uint32_t> all = AllColumns(definition);
  std::vector<uint32_t> omitted;
  std::set_difference(all.begin(), all.end(), given.begin(), given.end(),
                      std::back_inserter(omitted));

  // Each omitted column is taken from one null and then the old values, end to end.
  std::vector<BatchPtr> old_rows;
  std::vector<uint32_t> places(batch.keys.size(), 0);
  uint32_t next_place = 1;
  for (const Hits& in_file : hits) {
    STK_ASSIGN(const std::vector<BatchPtr> fetched, finder.Fetch(in_file, omitted));
    old_rows.insert(old_rows.end(), fetched.begin(), fetched.end());
    for (const uint32_t key : in_file.keys) places[key] = next_place++;
  }
  const size_t first_new = FirstMiss(hits, places.size());
  arrow::MemoryPool* pool = shelf.context.pool();
  std::vector<ArrayPtr> columns;
  int next_given = 0;
  int next_omitted = 0;
  for (const uint32_t id : all) {
    if (std::binary_search(given.begin(), given.end(), id)) {
      columns.push_back(batch.rows->column(next_given++));
      continue;
    }
    const TableColumn& column = *definition.FindColumn(id);
    if (!column.nullable && first_new < places.size()) {
      return Error(Code::kInvalidArgument, "the key ",
                   shelf.snapshot->partitioner().key_codec().ToText(batch.keys[first_new]),
                   " is new, but its row lacks column ", Quote(column.name),
                   ", which cannot be null");
    }
    std::vector<ArrayPtr> pieces(1);
    STK_ASSIGN(pieces[0], arrow::MakeArrayOfNull(column.type, 1, pool));
    for (const BatchPtr& rows : old_rows) pieces.push_back(rows->column(next_omitted));
    ++next_omitted;
    STK_ASSIGN(const ArrayPtr values, arrow::Concatenate(pieces, pool));
    STK_ASSIGN(columns.emplace_back(), TakeRows(values, places, pool));
  }
  return arrow::RecordBatch::Make(StoredSchema(definition, all), batch.rows->num_rows(),
                                  std::move(columns));
}

}  // namespace scantoken::tablets
