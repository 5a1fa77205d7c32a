#include "core/columnar/parquet/statistics.h"

#include <parquet/exception.h>
#include <parquet/page_index.h>
#include <parquet/schema.h>
#include <parquet/statistics.h>

#include <optional>
#include <string>

namespace scantoken::pq {
namespace {

bool HasDefinedOrder(const Leaf& leaf) {
  return leaf.descriptor->column_order().get_order() == parquet::ColumnOrder::TYPE_DEFINED_ORDER;
}

/// Before files declared an order, writers compared bytes as signed, whatever they stood for.
bool CanTrustEnds(const Leaf& leaf) {
  if (!leaf.descriptor->can_use_min_max()) return false;
  const parquet::Type::type physical = leaf.descriptor->physical_type();
  return HasDefinedOrder(leaf) ||
         (physical != parquet::Type::BYTE_ARRAY && physical != parquet::Type::FIXED_LEN_BYTE_ARRAY);
}

/// The least text above all that begins with `prefix`, if there is any.
std::optional<Value> AbovePrefix(std::string prefix) {
  while (!prefix.empty() && prefix.back() == '\xFF') prefix.pop_back();
  if (prefix.empty()) return std::nullopt;
  prefix.back() = static_cast<char>(static_cast<uint8_t>(prefix.back()) + 1);
  return prefix;
}

Bounds MakeBounds(const Leaf& leaf, int64_t rows, std::optional<int64_t> nulls,
                  std::optional<Value> min, std::optional<Value> max) {
  const int16_t depth = leaf.descriptor->max_definition_level();
  Bounds bounds{.may_have_nulls = depth > 0};
  const bool has_ends = min && max;
  const bool contradicts = (has_ends && *min > *max) ||
                           (nulls && (*nulls < 0 || *nulls > (depth > 0 ? rows : 0))) ||
                           (has_ends && nulls == rows);
  if (contradicts) return bounds;
  // Some writers did not count the nulls of an enclosing struct.
  const bool top_level = leaf.descriptor->schema_node()->parent()->parent() == nullptr;
  if (nulls == 0 && top_level) bounds.may_have_nulls = false;
  bounds.may_have_values = nulls != rows;
  if (has_ends) {
    bounds.min = std::move(min);
    bounds.max = std::move(max);
  }
  return bounds;
}

Bounds BoundsOfChunk(const Leaf& leaf, int64_t rows, const parquet::Statistics* statistics) {
  if (statistics == nullptr) return MakeBounds(leaf, rows, {}, {}, {});
  std::optional<int64_t> nulls;
  if (statistics->HasNullCount()) nulls = statistics->null_count();
  if (!statistics->HasMinMax() || !CanTrustEnds(leaf)) return MakeBounds(leaf, rows, nulls, {}, {});

  std::optional<Value> max = leaf.Decode(statistics->EncodeMax());
  const bool max_was_cut = statistics->is_max_value_exact() == false;
  if (leaf.conversion == Conversion::kByteArray) {
    // Not every writer rounds up what it cuts.
    if (max_was_cut) max = AbovePrefix(statistics->EncodeMax());
  } else if (leaf.stored_width == 0 && (max_was_cut || statistics->is_min_value_exact() == false)) {
    max.reset();
  }
  return MakeBounds(leaf, rows, nulls, leaf.Decode(statistics->EncodeMin()), std::move(max));
}

}  // namespace

Bounds ChunkBounds(const Footer& footer, const RowGroup& group, const Column& column) {
  const std::optional<Leaf> leaf = footer.FindLeaf(column.path);
  if (!leaf) return {};
  try {
    const auto chunk = group.metadata->ColumnChunk(leaf->index);
    if (chunk->type() != leaf->descriptor->physical_type()) return {};
    return BoundsOfChunk(*leaf, group.rows.size(), chunk->statistics().get());
  } catch (const parquet::ParquetException&) {
    // Malformed statistics prove nothing. Any other damage shows when the chunk is read.
    return {};
  }
}

Bounds ChunkBounds(const Footer& model, const SkimmedFooter& footer,
                   const SkimmedFooter::Group& group, const Column& column) {
  const std::optional<Leaf> leaf = model.FindLeaf(column.path);
  if (!leaf || !HasDefinedOrder(*leaf)) return {};
  const parquet::ColumnDescriptor& descriptor = *leaf->descriptor;
  parquet::EncodedStatistics encoded;
  if (!footer.ReadStatistics(group, leaf->index, descriptor.physical_type(), &encoded) ||
      descriptor.sort_order() == parquet::SortOrder::UNKNOWN ||
      !model.metadata->writer_version().HasCorrectStatistics(descriptor.physical_type(), encoded,
                                                             descriptor.sort_order())) {
    return {};
  }
  try {
    const auto statistics = parquet::Statistics::Make(&descriptor, &encoded, group.rows.size());
    return BoundsOfChunk(*leaf, group.rows.size(), statistics.get());
  } catch (const parquet::ParquetException&) {
    return {};
  }
}

Result<std::vector<Bounds>> PageBounds(ReadState& state, const Leaf& leaf,
                                       const parquet::ColumnChunkMetaData& chunk,
                                       const std::vector<PagePlace>& places) {
  std::vector<Bounds> pages;
  const std::optional<parquet::IndexLocation> location = chunk.GetColumnIndexLocation();
  if (!location || places.empty()) return pages;
  const ByteRange range{location->offset, location->length};
  STK_TRY(state.footer->CheckRange(range));
  Window window(&state.bytes);
  STK_ASSIGN(const Bytes bytes, window.Get(range));
  std::unique_ptr<parquet::ColumnIndex> index;
  try {
    index = parquet::ColumnIndex::Make(*leaf.descriptor, bytes.data, range.length,
                                       ThriftLimits(range.length));
  } catch (const parquet::ParquetException&) {
    // Arrow also refuses the short bounds that some writers give to fixed-length values.
    return pages;
  }
  const size_t count = places.size();
  if (!index || index->null_pages().size() != count ||
      index->encoded_min_values().size() != count || index->encoded_max_values().size() != count ||
      (index->has_null_counts() && index->null_counts().size() != count)) {
    return pages;
  }
  const bool trusted = CanTrustEnds(leaf);
  pages.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    const int64_t rows = places[i].rows.size();
    std::optional<int64_t> nulls;
    if (index->has_null_counts()) nulls = index->null_counts()[i];
    if (index->null_pages()[i]) {
      // Some writers mark a page so whenever it has no bounds, so the count must agree.
      pages.push_back(MakeBounds(leaf, rows, nulls == rows ? nulls : std::nullopt, {}, {}));
    } else if (trusted) {
      pages.push_back(MakeBounds(leaf, rows, nulls, leaf.Decode(index->encoded_min_values()[i]),
                                 leaf.Decode(index->encoded_max_values()[i])));
    } else {
      pages.push_back(MakeBounds(leaf, rows, nulls == rows ? std::nullopt : nulls, {}, {}));
    }
  }
  return pages;
}

}  // namespace scantoken::pq
