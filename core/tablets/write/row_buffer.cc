#include "core/tablets/write/row_buffer.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/concatenate.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>
#include <arrow/util/endian.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "core/source/conform.h"
#include "core/tablets/write/unique_keys.h"

namespace scantoken::tablets {
namespace {

/// What a row costs beyond its values and key, and an array beyond its buffers.
constexpr int64_t kRowOverhead = 40;
constexpr int64_t kArrayOverhead = 512;
constexpr size_t kSortedBatchRows = 16 << 10;

/// A row with enough of its key that most comparisons need not look the key up.
struct SortEntry {
  std::array<uint64_t, 2> prefix;
  uint32_t row;
};

SortEntry MakeEntry(std::string_view key, uint32_t row) {
  SortEntry entry{{}, row};
  std::memcpy(entry.prefix.data(), key.data(), std::min(key.size(), sizeof(entry.prefix)));
  for (uint64_t& word : entry.prefix) word = arrow::bit_util::FromBigEndian(word);
  return entry;
}

}  // namespace

class RowBuffer::Reader final : public KeyedSource {
 public:
  Reader(const RowBuffer& buffer, std::span<const uint32_t> rows, int64_t batch_bytes)
      : buffer_(buffer), rows_(rows), batch_bytes_(batch_bytes) {
    for (const ArrayPtr& column : buffer.batch_->columns()) {
      if (arrow::is_binary_like(column->type_id())) {
        text_offsets_.push_back(column->data()->GetValues<int32_t>(1));
      }
    }
  }

  Result<KeyedBatch> Next(int64_t /*wanted*/) override {
    KeyedBatch batch;
    if (rows_.empty()) return batch;
    const std::span<const uint32_t> taken = rows_.first(RowsThatFit());
    rows_ = rows_.subspan(taken.size());
    batch.keys.offsets.reserve(taken.size() + 1);
    bool is_slice = true;
    for (size_t i = 0; i < taken.size(); ++i) {
      batch.keys.Add(buffer_.keys_[taken[i]]);
      is_slice &= taken[i] == taken[0] + i;
    }
    if (is_slice) {
      batch.rows = buffer_.batch_->Slice(taken[0], std::ssize(taken));
    } else {
      STK_ASSIGN(batch.rows, TakeRows(buffer_.batch_, taken, buffer_.context_.pool()));
    }
    return batch;
  }

 private:
  /// By the mean row, and then by their text, which may be far larger in some rows than in most.
  [[nodiscard]] size_t RowsThatFit() const {
    const auto by_mean = static_cast<size_t>(batch_bytes_ * buffer_.rows() / buffer_.bytes());
    size_t count = std::min({std::max<size_t>(by_mean, 1), kSortedBatchRows, rows_.size()});
    const auto text_bytes = [&] {
      int64_t bytes = 0;
      for (const int32_t* offsets : text_offsets_) {
        for (const uint32_t row : rows_.first(count)) bytes += offsets[row + 1] - offsets[row];
      }
      return bytes;
    };
    while (count > 1 && text_bytes() > 2 * batch_bytes_) count /= 2;
    return count;
  }

  const RowBuffer& buffer_;
  std::span<const uint32_t> rows_;
  int64_t batch_bytes_;
  std::vector<const int32_t*> text_offsets_;
};

RowBuffer::RowBuffer(Context context, SchemaPtr schema)
    : context_(std::move(context)), schema_(std::move(schema)), pieces_(schema_->num_fields()) {}

Status RowBuffer::Add(const std::vector<ArrayPtr>& columns, const KeyList& keys,
                      const std::vector<uint32_t>& tablets) {
  for (size_t i = 0; i < columns.size(); ++i) {
    STK_ASSIGN(const int64_t bytes, arrow::util::ReferencedBufferSize(*columns[i]));
    bytes_ += bytes + kArrayOverhead;
    pieces_[i].push_back(columns[i]);
  }
  const size_t shift = keys_.bytes.size();
  keys_.bytes += keys.bytes;
  for (size_t i = 1; i <= keys.size(); ++i) keys_.offsets.push_back(keys.offsets[i] + shift);
  tablet_of_row_.insert(tablet_of_row_.end(), tablets.begin(), tablets.end());
  bytes_ += std::ssize(keys.bytes) + (kRowOverhead * std::ssize(tablets));
  return Status::OK();
}

Status RowBuffer::SortRows(std::span<uint32_t> rows) const {
  if (std::is_sorted(rows.begin(), rows.end(),
                     [&](uint32_t a, uint32_t b) { return keys_[a] < keys_[b]; })) {
    return Status::OK();
  }
  std::string_view common = keys_[rows[0]];
  for (const uint32_t row : rows) {
    const std::string_view key = keys_[row];
    if (key.starts_with(common)) continue;
    const auto end = std::mismatch(common.begin(), common.end(), key.begin(), key.end()).first;
    common = common.substr(0, end - common.begin());
  }
  std::vector<SortEntry> entries;
  entries.reserve(rows.size());
  for (const uint32_t row : rows)
    entries.push_back(MakeEntry(keys_[row].substr(common.size()), row));
  const auto before = [&](const SortEntry& a, const SortEntry& b) {
    if (a.prefix[0] != b.prefix[0]) return a.prefix[0] < b.prefix[0];
    if (a.prefix[1] != b.prefix[1]) return a.prefix[1] < b.prefix[1];
    const int order = keys_[a.row].compare(keys_[b.row]);
    return order != 0 ? order < 0 : a.row < b.row;
  };
  // Sorted in parts, so that cancellation is heeded between them.
  constexpr ptrdiff_t kPartRows = 128 << 10;
  std::vector<std::span<SortEntry>> parts{entries};
  while (!parts.empty()) {
    STK_TRY(context_.cancel.Check());
    const std::span<SortEntry> part = parts.back();
    parts.pop_back();
    if (std::ssize(part) <= kPartRows) {
      std::sort(part.begin(), part.end(), before);
      continue;
    }
    std::nth_element(part.begin(), part.begin() + (std::ssize(part) / 2), part.end(), before);
    parts.push_back(part.first(part.size() / 2));
    parts.push_back(part.subspan(part.size() / 2));
  }
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = entries[i].row;
  return Status::OK();
}

Status RowBuffer::Sort(WriteMode mode, const KeyCodec& codec, int64_t first_row) {
  std::vector<uint32_t> ends(*std::max_element(tablet_of_row_.begin(), tablet_of_row_.end()) + 1);
  for (const uint32_t tablet : tablet_of_row_) ++ends[tablet];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
  order_.resize(keys_.size());
  for (uint32_t row = 0; row < order_.size(); ++row) order_[ends[tablet_of_row_[row]]++] = row;

  for (uint32_t tablet = 0, begin = 0; tablet < ends.size(); begin = ends[tablet++]) {
    const std::span<uint32_t> rows = std::span(order_).subspan(begin, ends[tablet] - begin);
    if (rows.empty()) continue;
    STK_TRY(SortRows(rows));
    size_t kept = 0;
    for (size_t i = 0; i < rows.size(); ++i) {
      if (i + 1 == rows.size() || keys_[rows[i]] != keys_[rows[i + 1]]) {
        rows[kept++] = rows[i];
      } else if (mode == WriteMode::kInsert) {
        return Annotate(KeyGivenTwice(codec, keys_[rows[i]]),
                        "rows " + std::to_string(first_row + rows[i]) + " and " +
                            std::to_string(first_row + rows[i + 1]));
      }
    }
    rows_of_tablet_.emplace(tablet, rows.first(kept));
  }

  std::vector<ArrayPtr> columns;
  for (std::vector<ArrayPtr>& pieces : pieces_) {
    STK_TRY(context_.cancel.Check());
    STK_ASSIGN(columns.emplace_back(),
               pieces.size() == 1 ? pieces[0] : arrow::Concatenate(pieces, context_.pool()));
    pieces = {};
  }
  batch_ = arrow::RecordBatch::Make(schema_, this->rows(), std::move(columns));
  return Status::OK();
}

std::vector<uint32_t> RowBuffer::Tablets() const {
  std::vector<uint32_t> tablets;
  for (const auto& [tablet, rows] : rows_of_tablet_) tablets.push_back(tablet);
  return tablets;
}

std::unique_ptr<KeyedSource> RowBuffer::Read(uint32_t tablet, int64_t batch_bytes) const {
  const auto found = rows_of_tablet_.find(tablet);
  return std::make_unique<Reader>(
      *this, found == rows_of_tablet_.end() ? std::span<const uint32_t>() : found->second,
      batch_bytes);
}

}  // namespace scantoken::tablets
