#include "core/columnar/parquet/page_nulls.h"

#include <arrow/util/bit_util.h>
#include <arrow/util/bitmap_ops.h>
#include <parquet/column_reader.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "core/columnar/parquet/damage.h"
#include "core/columnar/parquet/runs.h"

namespace scantoken::pq {
namespace {

Status BadLevels() { return Damaged("a page's definition levels are malformed or cut short"); }

/// Writes the low 56 bits of `word` at bit `at`, and clears some bits after them.
void PutBits(uint8_t* bits, int64_t at, uint64_t word) {
  uint8_t* byte = bits + at / 8;
  const uint64_t merged = (*byte & ((1U << (at % 8)) - 1)) | (word << (at % 8));
  std::memcpy(byte, &merged, sizeof(merged));
}

}  // namespace

Status PageNulls::Read(const PageHeader& header, Bytes levels, Bytes* rest) {
  row_count_ = value_count_ = header.value_count;
  known_row_ = known_values_ = 0;
  if (max_level_ == 0) return Status::OK();
  if (max_level_ > 1 || header.level_encoding != Encoding::kRle) {
    return ReadByArrow(header, levels, rest);
  }
  if (header.kind == PageKind::kData) {
    if (rest->size < 4 || LoadAs<uint32_t>(rest->data) > rest->size - 4) return BadLevels();
    levels = rest->After(4).First(LoadAs<uint32_t>(rest->data));
    *rest = rest->After(4 + levels.size);
  }
  return ReadBitRuns(levels);
}

Status PageNulls::ReadBitRuns(Bytes runs) {
  RunCursor cursor{.next = runs.data, .end = runs.end(), .width = 1};
  for (int64_t row = 0; row < row_count_; row += cursor.left) {
    if (!NextRun(&cursor) || (!cursor.packed && cursor.repeated > 1)) return BadLevels();
    const int64_t count = std::min<int64_t>(cursor.left, row_count_ - row);
    if (count == row_count_ && !cursor.packed && cursor.repeated == 1) return Status::OK();
    if (row == 0) STK_TRY(bits_.Renew(arrow::bit_util::BytesForBits(row_count_)));
    for (int64_t done = 0; done < count; done += 56) {
      PutBits(bits_.data(), row + done,
              cursor.packed ? LoadAs<uint64_t>(cursor.packed + done / 8)
                            : 0 - uint64_t{cursor.repeated});
    }
  }
  value_count_ = arrow::internal::CountSetBits(bits_.data(), 0, row_count_);
  return Status::OK();
}

Status PageNulls::ReadByArrow(const PageHeader& header, Bytes levels, Bytes* rest) {
  parquet::LevelDecoder decoder(max_level_);
  if (header.kind == PageKind::kDataV2) {
    decoder.SetDataV2(static_cast<int32_t>(levels.size), max_level_, header.value_count,
                      levels.data);
  } else {
    if (header.level_encoding != Encoding::kRle && header.level_encoding != Encoding::kBitPacked) {
      return BadLevels();
    }
    const int32_t used =
        decoder.SetData(static_cast<parquet::Encoding::type>(header.level_encoding), max_level_,
                        header.value_count, rest->data, static_cast<int32_t>(rest->size));
    if (used < 0 || used > rest->size) return BadLevels();
    *rest = rest->After(used);
  }
  STK_TRY(bits_.Renew(arrow::bit_util::BytesForBits(row_count_)));
  std::array<int16_t, 1024> some{};
  for (int64_t row = 0; row < row_count_; row += std::ssize(some)) {
    const auto count = static_cast<int32_t>(std::min(std::ssize(some), row_count_ - row));
    if (decoder.Decode(count, some.data()) != count) return BadLevels();
    for (int32_t i = 0; i < count; ++i) {
      arrow::bit_util::SetBitTo(bits_.data(), row + i, some[i] == max_level_);
    }
  }
  value_count_ = arrow::internal::CountSetBits(bits_.data(), 0, row_count_);
  return Status::OK();
}

int64_t PageNulls::ValuesBefore(int64_t row) {
  if (!any()) return row;
  const int64_t between = arrow::internal::CountSetBits(bits_.data(), std::min(row, known_row_),
                                                        std::abs(row - known_row_));
  known_values_ += row > known_row_ ? between : -between;
  known_row_ = row;
  return known_values_;
}

}  // namespace scantoken::pq
