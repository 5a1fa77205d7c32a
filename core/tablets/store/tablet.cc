#include "core/tablets/store/tablet.h"

#include <algorithm>

namespace scantoken::tablets {

int64_t DataFile::LiveBytes() const {
  return static_cast<int64_t>(Int128{size} * live_rows() / rows);
}

const ColumnSummary* DataFile::FindColumn(uint32_t id) const {
  const auto found = std::partition_point(columns.begin(), columns.end(),
                                          [&](const ColumnSummary& each) { return each.id < id; });
  return found != columns.end() && found->id == id ? &*found : nullptr;
}

Bounds DataFile::ColumnBounds(uint32_t id) const {
  if (id > last_column_id) return Bounds::Constant(std::nullopt);
  const ColumnSummary* summary = FindColumn(id);
  return summary == nullptr ? Bounds() : summary->bounds;
}

int64_t Tablet::live_rows() const {
  int64_t rows = 0;
  for (const DataFile& file : files) rows += file.live_rows();
  return rows;
}

}  // namespace scantoken::tablets
