#include "core/columnar/parquet/flat_column.h"

#include <arrow/array/util.h>
#include <arrow/util/bit_util.h>
#include <parquet/schema.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "core/columnar/parquet/damage.h"
#include "core/columnar/parquet/value_filter.h"

namespace scantoken::pq {
namespace {

bool IsDictionaryEncoding(parquet::Encoding::type encoding) {
  return encoding == parquet::Encoding::PLAIN_DICTIONARY ||
         encoding == parquet::Encoding::RLE_DICTIONARY;
}

/// Whether the footer proves that every data page of `chunk` holds dictionary codes.
bool HasOnlyCodes(const parquet::ColumnChunkMetaData& chunk) {
  bool any = false;
  for (const parquet::PageEncodingStats& pages : chunk.encoding_stats()) {
    if (pages.page_type == parquet::PageType::DICTIONARY_PAGE) continue;
    if (!IsDictionaryEncoding(pages.encoding)) return false;
    any = true;
  }
  if (any) return true;
  // With no counts, PLAIN may be the dictionary's own encoding or that of later pages.
  for (const parquet::Encoding::type encoding : chunk.encodings()) {
    if (encoding == parquet::Encoding::PLAIN_DICTIONARY) {
      any = true;
    } else if (encoding != parquet::Encoding::RLE && encoding != parquet::Encoding::BIT_PACKED) {
      return false;
    }
  }
  return any;
}

}  // namespace

class FlatColumn::Test final : public ColumnTest {
 public:
  Test(FlatColumn* column, std::unique_ptr<ValueFilter> filter, bool matches_null)
      : column_(*column), filter_(std::move(filter)), matches_null_(matches_null) {}

  Result<bool> DictionaryRulesOut() override {
    if (!HasOnlyCodes(column_.pages_.chunk())) return false;
    STK_ASSIGN(const bool found, column_.dictionary_.Load(column_.leaf_, column_.pages_));
    if (!found) return false;
    STK_ASSIGN(const bool any, filter_->AnyPasses(column_.dictionary_));
    return !any;
  }

  Result<size_t> Keep(RowRange step, Selection rows, uint32_t* out) override {
    if (column_.pages_.header().uses_dictionary() && !matches_null_) {
      STK_TRY(column_.RequireDictionary());
      STK_ASSIGN(const bool any, filter_->AnyPasses(column_.dictionary_));
      if (!any) return 0;
    }
    // All of the step, since other tests and the output may want other rows of it.
    STK_TRY(column_.Cover(step));
    STK_ASSIGN(const Picked picked, column_.Pick(step.begin, rows));
    if (!matches_null_ || !picked.has_nulls()) return filter_->Keep(picked, out);

    uint32_t* passing = column_.state_->passing_rows.at;
    STK_ASSIGN(const size_t count, filter_->Keep(picked, passing));
    passing[count] = UINT32_MAX;
    size_t kept = 0;
    for (size_t i = 0; i < rows.size(); ++i) {
      const bool passes = *passing == rows[i];
      passing += passes;
      out[kept] = rows[i];
      kept += passes || picked.is_valid[i] == 0;
    }
    return kept;
  }

 private:
  FlatColumn& column_;
  std::unique_ptr<ValueFilter> filter_;
  bool matches_null_;
};

FlatColumn::FlatColumn(ReadState* state, Leaf leaf)
    : state_(state),
      leaf_(std::move(leaf)),
      pages_(state, leaf_.index),
      dictionary_(state->context.pool()),
      nulls_(leaf_.descriptor->max_definition_level(), state->context.pool()),
      builder_(ArrayBuilder::Make(leaf_, state->settings.strings, state->context.pool())) {}

Status FlatColumn::Open(const GroupPlan& plan, std::vector<ByteRange>* ranges) {
  dictionary_.Forget();
  STK_TRY(pages_.Open(plan));
  ranges->push_back(pages_.range());
  return Status::OK();
}

double FlatColumn::cost() const {
  const parquet::ColumnChunkMetaData& chunk = pages_.chunk();
  return 1 + static_cast<double>(std::max<int64_t>(0, chunk.total_uncompressed_size())) /
                 static_cast<double>(chunk.num_values());
}

Result<int64_t> FlatColumn::Seek(int64_t row) {
  if (row < decoded_end_row_) return decoded_end_row_;
  if (row >= pages_.rows().end) STK_TRY(pages_.Seek(row));
  if (pages_.header().encoding != Encoding::kDeltaByteArray) return pages_.rows().end;
  STK_TRY(LoadPage());
  return std::min(pages_.rows().end, row + decoder_->most_at_once());
}

Result<std::unique_ptr<ColumnTest>> FlatColumn::MakeTest(const Predicate& predicate) {
  STK_ASSIGN(auto filter, ValueFilter::Make(predicate, leaf_, state_->context.pool()));
  return std::make_unique<Test>(this, std::move(filter), predicate.matches_null);
}

Status FlatColumn::RequireDictionary() {
  STK_ASSIGN(const bool found, dictionary_.Load(leaf_, pages_));
  return found ? Status::OK() : Damaged("a page holds codes, but there is no dictionary");
}

Status FlatColumn::LoadPage() {
  if (loaded_page_ == pages_.rows().begin) return Status::OK();
  STK_TRY(state_->context.cancel.Check());
  const PageHeader& header = pages_.header();
  if (header.uses_dictionary()) STK_TRY(RequireDictionary());
  if (!decoder_ || decoder_encoding_ != header.encoding) {
    arrow::MemoryPool* pool = state_->context.pool();
    if (header.uses_dictionary()) {
      decoder_ = ValueDecoder::ForCodes(&dictionary_.values().count, pool);
    } else {
      STK_ASSIGN(decoder_, ValueDecoder::Make(leaf_, header.encoding, pool));
    }
    decoder_encoding_ = header.encoding;
  }
  STK_ASSIGN(PageBody body, pages_.Load());
  STK_TRY(nulls_.Read(header, body.levels, &body.rest));
  if (nulls_.value_count() > 0) STK_TRY(decoder_->Start(body.rest, nulls_.value_count()));
  loaded_page_ = pages_.rows().begin;
  page_bytes_ = body.rest.size;
  decoded_ = {};
  decoded_first_ = 0;
  return Status::OK();
}

Status FlatColumn::Cover(RowRange rows) {
  STK_TRY(LoadPage());
  const int64_t first = nulls_.ValuesBefore(rows.begin - loaded_page_);
  const int64_t end = nulls_.ValuesBefore(rows.end - loaded_page_);
  const int64_t next = decoded_first_ + static_cast<int64_t>(decoded_.count);
  if (end <= next || first == end) return Status::OK();
  if (first < next) return Error(Code::kInternal, "rows of a page were asked for out of order");
  STK_TRY(decoder_->Skip(first - next));
  STK_ASSIGN(decoded_, decoder_->Decode(end - first));
  decoded_first_ = first;
  decoded_end_row_ = rows.end;
  return Status::OK();
}

void FlatColumn::PickAmongNulls(int64_t page_row, Selection rows, Picked* picked) {
  state_->flags.resize(kStepRows);
  uint8_t* is_valid = state_->flags.data();
  uint32_t* valid_rows = state_->valid_rows.at;
  uint32_t* indices = state_->indices.at;
  const uint8_t* bits = nulls_.bits();
  int64_t row = page_row + rows.front();
  auto index = static_cast<uint32_t>(nulls_.ValuesBefore(row) - decoded_first_);
  size_t count = 0;
  for (size_t i = 0; i < rows.size(); ++i, ++row) {
    for (int64_t gap = page_row + rows[i] - row; gap > 0; gap -= 56) {
      const int64_t some = std::min<int64_t>(gap, 56);
      const uint64_t word = LoadAs<uint64_t>(bits + row / 8) >> (row % 8);
      index += std::popcount(word & ((uint64_t{1} << some) - 1));
      row += some;
    }
    const bool valid = arrow::bit_util::GetBit(bits, row);
    is_valid[i] = valid;
    valid_rows[count] = rows[i];
    indices[count] = index;
    count += valid;
    index += valid;
  }
  picked->is_valid = is_valid;
  picked->valid_rows = {valid_rows, count};
}

Result<Picked> FlatColumn::Pick(int64_t base, Selection rows) {
  STK_TRY(Cover({base + rows.front(), base + rows.back() + 1}));
  const bool coded = pages_.header().uses_dictionary();
  Picked picked{.valid_rows = rows, .row_count = rows.size()};
  if (coded) picked.dictionary = &dictionary_;

  // A row's place in `decoded_` is `places[i] + shift`, which may wrap around.
  uint32_t* indices = state_->indices.at;
  Selection places = rows;
  auto shift = static_cast<uint32_t>(base - loaded_page_ - decoded_first_);
  if (nulls_.any()) {
    PickAmongNulls(base - loaded_page_, rows, &picked);
    places = {indices, picked.value_count()};
    shift = 0;
  }
  if (places.empty()) return picked;

  picked.values = coded ? dictionary_.values() : decoded_;
  const auto* codes = reinterpret_cast<const uint32_t*>(decoded_.bytes.data);
  if (IsConsecutive(places)) {
    const uint32_t first = places.front() + shift;
    if (coded) {
      picked.indices = codes + first;
    } else {
      picked.values = decoded_.Slice(first, places.size(), leaf_.stored_width);
    }
    return picked;
  }
  if (coded) {
#pragma GCC unroll 4
    for (size_t i = 0; i < places.size(); ++i) indices[i] = codes[places[i] + shift];
  } else {
    for (size_t i = 0; i < places.size(); ++i) indices[i] = places[i] + shift;
  }
  picked.indices = indices;
  return picked;
}

Result<size_t> FlatColumn::Fit(int64_t base, Selection rows, int64_t budget) {
  if (leaf_.width > 0) return rows.size();
  const PageHeader& header = pages_.header();
  if (!builder_->Takes(header.uses_dictionary())) return 0;
  STK_TRY(LoadPage());
  const int64_t most = header.uses_dictionary() ? dictionary_.longest() * std::ssize(rows)
                       : header.encoding == Encoding::kDeltaByteArray ? INT64_MAX
                                                                      : page_bytes_;
  if (most <= budget) return rows.size();
  STK_ASSIGN(const Picked picked, Pick(base, rows));
  size_t value = 0;
  for (size_t row = 0; row < rows.size(); ++row) {
    if (picked.has_nulls() && picked.is_valid[row] == 0) continue;
    budget -= picked.values.extents[picked.IndexOf(value++)].length;
    if (budget < 0) return std::max<size_t>(row, 1);
  }
  return rows.size();
}

Status FlatColumn::Append(int64_t base, Selection rows, int64_t expected_rows) {
  STK_ASSIGN(const Picked picked, Pick(base, rows));
  return builder_->Append(picked, expected_rows);
}

int FlatColumn::fixed_bytes() const {
  if (leaf_.width > 0) return leaf_.width;
  return state_->settings.strings == StringLayout::kView ? 16 : 4;
}

Result<ArrayPtr> FlatColumn::Finish() {
  STK_ASSIGN(const auto array, builder_->Finish());
  return arrow::MakeArray(array);
}

}  // namespace scantoken::pq
