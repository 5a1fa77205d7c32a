#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/columnar/parquet/decompressor.h"
#include "core/columnar/parquet/page_header.h"
#include "core/columnar/parquet/read_state.h"

namespace scantoken::pq {

/// Where the offset index puts a data page.
struct PagePlace {
  ByteRange bytes;
  RowRange rows;
};

/// A page's contents, checked and expanded.
struct PageBody {
  /// The definition levels of a kDataV2 page. A kData page has them at the start of `rest`.
  Bytes levels;
  Bytes rest;
};

/// Walks forward through the pages of one flat column, a row group at a time. It reads a page's
/// body only when asked to. Its functions may throw.
class PageStream {
 public:
  PageStream(ReadState* state, int leaf_index);

  /// Does no I/O. `plan` lasts until Close, and may lose candidates until the first Seek.
  Status Open(const GroupPlan& plan);
  /// Counts the pages that were never loaded.
  void Close();
  /// Says that nearly every candidate page will be loaded, so that reading far ahead pays.
  void ExpectDenseReads() { ahead_ = state_->most_ahead; }

  [[nodiscard]] const parquet::ColumnChunkMetaData& chunk() const { return *chunk_; }
  [[nodiscard]] ByteRange range() const { return range_; }
  /// Empty if the chunk has no usable offset index.
  Result<const std::vector<PagePlace>*> Places();

  /// Moves to the data page that holds `row`, which is not before the current one.
  Status Seek(int64_t row);
  [[nodiscard]] const PageHeader& header() const { return header_; }
  [[nodiscard]] RowRange rows() const { return rows_; }
  /// Lasts until the next call here.
  Result<PageBody> Load();

  struct DictionaryPage {
    int32_t value_count = 0;
    Bytes values;
  };
  /// Puts the dictionary's values in `buffer`, if the chunk has one.
  Result<std::optional<DictionaryPage>> LoadDictionary(ByteBuffer* buffer);

 private:
  [[nodiscard]] int64_t end() const { return range_.offset + range_.length; }
  [[nodiscard]] int64_t ReadAheadFrom(int64_t offset) const;
  [[nodiscard]] const PagePlace& PlaceOf(int64_t row) const;
  Result<PageHeader> ReadHeader(Window& window, int64_t offset, int64_t ahead);
  Result<Bytes> ReadStored(Window& window, int64_t offset, const PageHeader& header, int64_t ahead);
  void LookFurther();
  Status Jump(int64_t row);
  Status Advance();

  ReadState* state_;
  int leaf_index_;
  Window window_;
  ByteBuffer expanded_;
  Decompressor decompressor_;

  const GroupPlan* plan_ = nullptr;
  std::unique_ptr<parquet::ColumnChunkMetaData> chunk_;
  ByteRange range_;
  std::optional<std::vector<PagePlace>> places_;

  PageHeader header_;
  RowRange rows_;
  int64_t offset_ = 0;
  int64_t next_offset_ = 0;
  int64_t ahead_ = 0;
  int64_t pages_passed_ = 0;
  int64_t pages_counted_ = 0;
};

}  // namespace scantoken::pq
