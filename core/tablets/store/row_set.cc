#include "core/tablets/store/row_set.h"

#include <roaring/roaring.h>

#include <array>
#include <new>

#include "core/tablets/store/bitmap_check.h"

namespace scantoken::tablets {
namespace {

/// Calls `visit` with each member of `bitmap` within `range`, ascending.
template <typename Visit>
void ForEach(const roaring_bitmap_t* bitmap, RowRange range, Visit visit) {
  roaring_uint32_iterator_t iterator;
  roaring_init_iterator(bitmap, &iterator);
  roaring_move_uint32_iterator_equalorlarger(&iterator, static_cast<uint32_t>(range.begin));
  std::array<uint32_t, 256> rows;
  while (const uint32_t count = roaring_read_uint32_iterator(&iterator, rows.data(), rows.size())) {
    for (uint32_t i = 0; i < count; ++i) {
      if (rows[i] >= range.end) return;
      visit(int64_t{rows[i]});
    }
  }
}

roaring_bitmap_t* Compacted(roaring_bitmap_t* bitmap) {
  if (bitmap == nullptr) throw std::bad_alloc();
  roaring_bitmap_run_optimize(bitmap);
  return bitmap;
}

}  // namespace

RowSet::RowSet(roaring_bitmap_s* owned) : bitmap_(owned, roaring_bitmap_free) {
  if (roaring_bitmap_is_empty(owned)) bitmap_.reset();
}

RowSet RowSet::Of(std::span<const uint32_t> rows) {
  if (rows.empty()) return {};
  return RowSet(Compacted(roaring_bitmap_of_ptr(rows.size(), rows.data())));
}

Result<RowSet> RowSet::Parse(std::string_view bytes, int64_t row_count) {
  if (bytes.empty()) return RowSet();
  const auto damaged = [] { return Error(Code::kCorrupt, "a deletion bitmap is damaged"); };
  if (!IsSoundBitmap(bytes)) return damaged();
  roaring_bitmap_t* bitmap = roaring_bitmap_portable_deserialize_safe(bytes.data(), bytes.size());
  if (bitmap == nullptr) return damaged();
  RowSet rows(bitmap);
  if (!rows.empty() && roaring_bitmap_maximum(bitmap) >= row_count) return damaged();
  return rows;
}

std::string RowSet::Serialize() const {
  if (!bitmap_) return {};
  std::string bytes(roaring_bitmap_portable_size_in_bytes(bitmap_.get()), '\0');
  roaring_bitmap_portable_serialize(bitmap_.get(), bytes.data());
  return bytes;
}

int64_t RowSet::count() const {
  return bitmap_ ? static_cast<int64_t>(roaring_bitmap_get_cardinality(bitmap_.get())) : 0;
}

int64_t RowSet::CountIn(RowRange range) const {
  if (!bitmap_ || range.size() <= 0) return 0;
  const auto below = [&](int64_t row) {
    return row == 0 ? 0 : roaring_bitmap_rank(bitmap_.get(), static_cast<uint32_t>(row - 1));
  };
  return static_cast<int64_t>(below(range.end) - below(range.begin));
}

bool RowSet::Contains(int64_t row) const {
  return bitmap_ && roaring_bitmap_contains(bitmap_.get(), static_cast<uint32_t>(row));
}

void RowSet::AppendIn(RowRange range, std::vector<int64_t>* rows) const {
  if (bitmap_) ForEach(bitmap_.get(), range, [&](int64_t row) { rows->push_back(row); });
}

std::vector<RowRange> RowSet::Gaps(RowRange range) const {
  if (range.size() <= 0) return {};
  const int64_t members = CountIn(range);
  if (members == 0) return {range};
  std::vector<RowRange> gaps;
  // Whichever of the members and the others are fewer are the ones gone through.
  if (members > range.size() / 2) {
    const RowSet others = Complement(range.end);
    if (others.empty()) return gaps;
    ForEach(others.bitmap_.get(), range, [&](int64_t row) {
      if (gaps.empty() || gaps.back().end != row) gaps.push_back({row, row});
      ++gaps.back().end;
    });
    return gaps;
  }
  int64_t begin = range.begin;
  ForEach(bitmap_.get(), range, [&](int64_t row) {
    if (row > begin) gaps.push_back({begin, row});
    begin = row + 1;
  });
  if (begin < range.end) gaps.push_back({begin, range.end});
  return gaps;
}

RowSet RowSet::Union(const RowSet& other) const {
  if (!bitmap_ || !other.bitmap_) return bitmap_ ? *this : other;
  return RowSet(Compacted(roaring_bitmap_or(bitmap_.get(), other.bitmap_.get())));
}

RowSet RowSet::Complement(int64_t row_count) const {
  if (row_count <= 0) return {};
  RowSet all(Compacted(roaring_bitmap_from_range(0, static_cast<uint64_t>(row_count), 1)));
  if (!bitmap_) return all;
  return RowSet(Compacted(roaring_bitmap_andnot(all.bitmap_.get(), bitmap_.get())));
}

}  // namespace scantoken::tablets
