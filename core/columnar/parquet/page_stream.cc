#include "core/columnar/parquet/page_stream.h"

#include <parquet/page_index.h>

#include <algorithm>
#include <cstring>

#include "core/columnar/parquet/damage.h"
#include "core/columnar/parquet/kernels.h"

namespace scantoken::pq {
namespace {

/// Enough for nearly every header. One with long statistics takes more reads.
constexpr int64_t kUsualHeaderBytes = 256;
constexpr int64_t kLargestHeaderBytes = 16 << 20;
/// A remote request takes about as long as this many bytes do.
constexpr int64_t kRequestWorth = 1 << 20;
/// A page that claims more than this, and more than its whole chunk, is not believed.
constexpr int64_t kPlausiblePageBytes = 4 << 20;

/// Empty unless the pages follow one another through `chunk` and through `rows`.
std::vector<PagePlace> CheckedPlaces(const std::vector<parquet::PageLocation>& locations,
                                     ByteRange chunk, RowRange rows) {
  std::vector<PagePlace> places;
  places.reserve(locations.size());
  int64_t offset = chunk.offset;
  for (size_t i = 0; i < locations.size(); ++i) {
    const parquet::PageLocation& page = locations[i];
    const int64_t end_row =
        i + 1 < locations.size() ? locations[i + 1].first_row_index : rows.size();
    if (page.offset < offset || page.compressed_page_size <= 0 ||
        page.compressed_page_size > chunk.offset + chunk.length - page.offset ||
        (i == 0 && page.first_row_index != 0) || end_row <= page.first_row_index ||
        end_row > rows.size()) {
      return {};
    }
    offset = page.offset + page.compressed_page_size;
    places.push_back({{page.offset, page.compressed_page_size},
                      {rows.begin + page.first_row_index, rows.begin + end_row}});
  }
  return places;
}

int64_t DataPageCount(const parquet::ColumnChunkMetaData& chunk) {
  int64_t count = 0;
  for (const parquet::PageEncodingStats& pages : chunk.encoding_stats()) {
    if (pages.page_type != parquet::PageType::DICTIONARY_PAGE) count += pages.count;
  }
  return count;
}

}  // namespace

PageStream::PageStream(ReadState* state, int leaf_index)
    : state_(state),
      leaf_index_(leaf_index),
      window_(&state->bytes),
      expanded_(state->context.pool()) {}

Status PageStream::Open(const GroupPlan& plan) {
  plan_ = &plan;
  const RowRange rows = plan.group->rows;
  chunk_ = plan.group->metadata->ColumnChunk(leaf_index_);
  STK_ASSIGN(range_, state_->footer->Locate(*chunk_));
  if (chunk_->num_values() != rows.size()) {
    return Damaged("it has ", chunk_->num_values(), " values for ", rows.size(), " rows");
  }
  if (chunk_->type() != state_->footer->metadata->schema()->Column(leaf_index_)->physical_type()) {
    return Damaged("its type in a row group is not its type in the schema");
  }
  places_.reset();
  rows_ = {rows.begin, rows.begin};
  next_offset_ = range_.offset;
  ahead_ = pages_passed_ = pages_counted_ = 0;
  return Status::OK();
}

void PageStream::Close() {
  const int64_t total =
      places_ && !places_->empty() ? std::ssize(*places_) : DataPageCount(*chunk_);
  state_->counters->pages_skipped += std::max(total, pages_passed_) - pages_counted_;
}

Result<const std::vector<PagePlace>*> PageStream::Places() {
  if (places_) return &*places_;
  places_.emplace();
  if (const std::optional<parquet::IndexLocation> location = chunk_->GetOffsetIndexLocation()) {
    const ByteRange range{location->offset, location->length};
    STK_TRY(state_->footer->CheckRange(range));
    Window window(&state_->bytes);
    STK_ASSIGN(const Bytes bytes, window.Get(range));
    const auto index =
        parquet::OffsetIndex::Make(bytes.data, range.length, ThriftLimits(range.length));
    *places_ = CheckedPlaces(index->page_locations(), range_, plan_->group->rows);
  }
  return &*places_;
}

const PagePlace& PageStream::PlaceOf(int64_t row) const {
  return *std::partition_point(places_->begin(), places_->end(),
                               [&](const PagePlace& place) { return place.rows.end <= row; });
}

int64_t PageStream::ReadAheadFrom(int64_t offset) const {
  const int64_t ahead = std::min(end(), offset + ahead_);
  if (!places_ || places_->empty()) return ahead;
  // Stop with the last page of this run of candidates.
  const auto run = std::partition_point(plan_->candidates.begin(), plan_->candidates.end(),
                                        [&](RowRange rows) { return rows.end <= rows_.begin; });
  if (run == plan_->candidates.end()) return offset;
  const ByteRange last = PlaceOf(run->end - 1).bytes;
  return std::min(ahead, last.offset + last.length);
}

Result<PageHeader> PageStream::ReadHeader(Window& window, int64_t offset, int64_t ahead) {
  const int64_t left = std::min(end() - offset, kLargestHeaderBytes);
  if (left <= 0) return Damaged("its pages end before its rows do");
  for (int64_t tried = 0; tried < left;) {
    const int64_t length = std::min(left, std::max(kUsualHeaderBytes, tried * 8));
    STK_ASSIGN(const Bytes bytes, window.Get({offset, length}, ahead));
    tried = std::min(left, bytes.size);
    if (const auto header = PageHeader::Parse(bytes.data, bytes.data + tried)) {
      if (header->total_bytes() > end() - offset ||
          header->uncompressed_bytes >
              std::max(kPlausiblePageBytes, chunk_->total_uncompressed_size())) {
        return Damaged("the page at byte ", offset, " is larger than its column chunk");
      }
      return *header;
    }
  }
  return Damaged("the page header at byte ", offset, " is damaged");
}

Result<Bytes> PageStream::ReadStored(Window& window, int64_t offset, const PageHeader& header,
                                     int64_t ahead) {
  const ByteRange range{offset + header.header_bytes, header.stored_bytes};
  const int64_t next_header = std::min(end(), range.offset + range.length + kUsualHeaderBytes);
  STK_ASSIGN(const Bytes bytes, window.Get(range, std::max(ahead, next_header)));
  if (header.crc && !state_->input_is_verified && *header.crc != Crc32(bytes.data, range.length)) {
    return Damaged("the page at byte ", offset, " fails its checksum");
  }
  ++state_->counters->pages_read;
  STK_TRY(decompressor_.Use(chunk_->compression()));
  return bytes.First(range.length);
}

void PageStream::LookFurther() {
  ahead_ = std::min(std::max(2 * ahead_, kRequestWorth), state_->most_ahead);
}

Status PageStream::Advance() {
  const bool remote = state_->bytes.input()->is_remote();
  const int64_t first_row = rows_.end;
  do {
    STK_TRY(state_->context.cancel.Check());
    if (remote && !window_.Has(next_offset_)) LookFurther();
    offset_ = next_offset_;
    rows_.begin = first_row;
    STK_ASSIGN(header_, ReadHeader(window_, offset_, remote ? ReadAheadFrom(offset_) : 0));
    next_offset_ = offset_ + header_.total_bytes();
    if (header_.kind == PageKind::kDictionary && offset_ != range_.offset) {
      return Damaged("the dictionary at byte ", offset_, " is not its first page");
    }
  } while (!header_.is_data() || header_.value_count == 0);
  rows_.end = first_row + header_.value_count;
  ++pages_passed_;
  if (rows_.end > plan_->group->rows.end) return Damaged("its pages hold too many rows");
  return Status::OK();
}

Status PageStream::Jump(int64_t row) {
  const PagePlace& place = PlaceOf(row);
  const bool remote = state_->bytes.input()->is_remote();
  const bool is_near = place.bytes.offset - next_offset_ < kRequestWorth;
  if (remote && !window_.Has(place.bytes.offset) && ahead_ < state_->most_ahead) {
    ahead_ = is_near ? ahead_ : 0;
    LookFurther();
  }
  offset_ = place.bytes.offset;
  rows_ = place.rows;
  const int64_t ahead = std::max(offset_ + place.bytes.length, ReadAheadFrom(offset_));
  // The dictionary comes in the same request if that takes little more.
  if (remote && pages_passed_ == 0 && chunk_->has_dictionary_page() && !window_.Has(offset_) &&
      offset_ - range_.offset <= std::min(kRequestWorth, ahead - offset_)) {
    STK_TRY(window_.Get({range_.offset, offset_ - range_.offset + 1}, ahead).status());
  }
  STK_ASSIGN(header_, ReadHeader(window_, offset_, remote ? ahead : 0));
  if (!header_.is_data() || header_.value_count != place.rows.size()) {
    return Damaged("the page at byte ", offset_, " is not what the offset index says");
  }
  next_offset_ = offset_ + header_.total_bytes();
  ++pages_passed_;
  return Status::OK();
}

Status PageStream::Seek(int64_t row) {
  // The index is worth a read once pages may be passed over, or are costly to read too far.
  const RowRange group = plan_->group->rows;
  const bool partial = plan_->candidates.front().size() != group.size();
  if (row > rows_.end || (partial && state_->bytes.input()->is_remote()))
    STK_TRY(Places().status());
  if (places_ && !places_->empty()) return row < rows_.end ? Status::OK() : Jump(row);
  while (row >= rows_.end) STK_TRY(Advance());
  return Status::OK();
}

Result<PageBody> PageStream::Load() {
  STK_ASSIGN(const Bytes stored, ReadStored(window_, offset_, header_, ReadAheadFrom(offset_)));
  ++pages_counted_;
  const int64_t level_bytes = header_.repetition_bytes + header_.definition_bytes;
  PageBody body{stored.First(level_bytes).After(header_.repetition_bytes),
                stored.After(level_bytes)};
  // Early releases of Arrow marked compressed pages as plain.
  const bool compressed =
      header_.is_compressed || state_->footer->metadata->writer_version().VersionLt(
                                   parquet::ApplicationVersion::PARQUET_CPP_10353_FIXED_VERSION());
  if (compressed && decompressor_.is_needed()) {
    STK_ASSIGN(body.rest, decompressor_.Expand(body.rest, header_.uncompressed_bytes - level_bytes,
                                               &expanded_));
  }
  return body;
}

Result<std::optional<PageStream::DictionaryPage>> PageStream::LoadDictionary(ByteBuffer* buffer) {
  // A page that took a request to fetch is not given up for it.
  Window aside(&state_->bytes);
  const bool keeps_page = state_->bytes.input()->is_remote() && pages_passed_ > 0;
  Window& window = keeps_page && !window_.Has(range_.offset) ? aside : window_;
  // The footer usually tells the dictionary's size, which saves a request.
  const int64_t ahead = std::min(end(), chunk_->data_page_offset());
  STK_ASSIGN(
      const PageHeader header,
      ReadHeader(window, range_.offset, std::min(ahead, range_.offset + kPlausiblePageBytes)));
  if (header.kind != PageKind::kDictionary) return std::nullopt;
  if (header.encoding != Encoding::kPlain && header.encoding != Encoding::kPlainDictionary) {
    return Damaged("its dictionary has encoding ", static_cast<int>(header.encoding));
  }
  STK_ASSIGN(const Bytes stored, ReadStored(window, range_.offset, header, 0));
  DictionaryPage page{.value_count = header.value_count};
  if (decompressor_.is_needed()) {
    STK_ASSIGN(page.values, decompressor_.Expand(stored, header.uncompressed_bytes, buffer));
    return page;
  }
  STK_TRY(buffer->Renew(stored.size));
  std::memcpy(buffer->data(), stored.data, stored.size);
  page.values = {buffer->data(), stored.size, buffer};
  return page;
}

}  // namespace scantoken::pq
