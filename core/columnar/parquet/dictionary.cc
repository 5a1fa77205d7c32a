#include "core/columnar/parquet/dictionary.h"

#include <algorithm>

#include "core/columnar/parquet/damage.h"

namespace scantoken::pq {

Result<bool> Dictionary::Load(const Leaf& leaf, PageStream& pages) {
  if (loaded_) return true;
  STK_ASSIGN(const auto page, pages.LoadDictionary(&page_));
  if (!page) return false;
  if (leaf.conversion == Conversion::kBoolean) return Damaged("booleans cannot have a dictionary");
  const int64_t count = page->value_count;
  if (count * (leaf.stored_width > 0 ? leaf.stored_width : 4) > page->values.size) {
    return Damaged("its dictionary holds fewer values than it claims");
  }
  values_ = {page->values, nullptr, static_cast<size_t>(count)};
  longest_ = 0;
  if (leaf.stored_width == 0) {
    STK_TRY(extents_.Renew(count * static_cast<int64_t>(sizeof(Extent))));
    values_.extents = extents_.as<Extent>();
    int64_t position = 0;
    STK_TRY(FindPlainByteArrays(values_.bytes, &position, values_.count, extents_.as<Extent>()));
    for (int64_t i = 0; i < count; ++i) longest_ = std::max(longest_, values_.extents[i].length);
    if (leaf.is_text) STK_TRY(CheckUtf8(values_, nullptr, values_.count));
  }
  ++serial_;
  loaded_ = true;
  return true;
}

}  // namespace scantoken::pq
