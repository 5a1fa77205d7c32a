#include "core/tablets/write/summary.h"

#include <arrow/array/data.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/tablets/store/records.h"

namespace scantoken::tablets {
namespace {

using arrow::Type;

constexpr size_t kMostSummaries = 256;
constexpr size_t kMostBoundBytes = 64;
constexpr size_t kSampleCount = 256;
constexpr int64_t kWidestStep = 1024;
constexpr size_t kMostSampleBytes = 256 << 10;

/// The rows with the least and greatest values, NaN left out; -1 if there is none.
struct Extremes {
  int64_t least = -1;
  int64_t greatest = -1;
  bool has_nan = false;
};

template <typename At>
Extremes FindExtremes(const arrow::ArrayData& array, At at) {
  using T = decltype(at(0));
  const uint8_t* validity = array.GetNullCount() == 0 ? nullptr : array.buffers[0]->data();
  Extremes found;
  T least{};
  T greatest{};
  for (int64_t row = 0; row < array.length; ++row) {
    if (validity != nullptr && !arrow::bit_util::GetBit(validity, array.offset + row)) continue;
    const T value = at(row);
    if constexpr (std::is_floating_point_v<T>) {
      if (std::isnan(value)) {
        found.has_nan = true;
        continue;
      }
    }
    if (found.least < 0) {
      least = greatest = value;
      found.least = found.greatest = row;
    } else if (value < least) {
      least = value;
      found.least = row;
    } else if (value > greatest) {
      greatest = value;
      found.greatest = row;
    }
  }
  return found;
}

template <typename T>
Extremes FixedExtremes(const arrow::ArrayData& array) {
  const uint8_t* values = array.buffers[1]->data() + (array.offset * sizeof(T));
  return FindExtremes(array, [values](int64_t row) {
    T value;
    std::memcpy(&value, values + (row * sizeof(T)), sizeof(T));
    return value;
  });
}

Extremes BytesExtremes(const arrow::ArrayData& array) {
  const auto* offsets = array.GetValues<int32_t>(1);
  const char* bytes = array.GetValues<char>(2, 0);
  return FindExtremes(array, [=](int64_t row) {
    return std::string_view(bytes + offsets[row], offsets[row + 1] - offsets[row]);
  });
}

Extremes ExtremesOf(const arrow::ArrayData& array) {
  switch (array.type->id()) {
    case Type::BOOL:
      return FindExtremes(array, [&](int64_t row) {
        return arrow::bit_util::GetBit(array.buffers[1]->data(), array.offset + row);
      });
    case Type::INT8:
      return FixedExtremes<int8_t>(array);
    case Type::INT16:
      return FixedExtremes<int16_t>(array);
    case Type::INT32:
    case Type::DATE32:
      return FixedExtremes<int32_t>(array);
    case Type::INT64:
    case Type::TIMESTAMP:
      return FixedExtremes<int64_t>(array);
    case Type::DECIMAL128:
      return FixedExtremes<Int128>(array);
    case Type::FLOAT:
      return FixedExtremes<float>(array);
    case Type::DOUBLE:
      return FixedExtremes<double>(array);
    case Type::STRING:
    case Type::BINARY:
      return BytesExtremes(array);
    default:
      return {};
  }
}

void Widen(const arrow::ArrayData& array, Bounds* bounds) {
  const int64_t nulls = array.GetNullCount();
  bounds->may_have_nulls |= nulls > 0;
  if (nulls == array.length) return;
  bounds->may_have_values = true;
  const Extremes found = ExtremesOf(array);
  bounds->may_have_nan |= found.has_nan;
  if (found.least < 0) return;
  Value least = ValueAt(array, found.least);
  Value greatest = ValueAt(array, found.greatest);
  if (!bounds->min || least < *bounds->min) bounds->min = std::move(least);
  if (!bounds->max || greatest > *bounds->max) bounds->max = std::move(greatest);
}

/// Loosens the bounds of long text, so that they stay short.
void Shorten(Bounds* bounds) {
  if (!bounds->min || !std::holds_alternative<std::string>(*bounds->min)) return;
  auto& min = std::get<std::string>(*bounds->min);
  auto& max = std::get<std::string>(*bounds->max);
  if (min.size() > kMostBoundBytes) min.resize(kMostBoundBytes);
  if (max.size() <= kMostBoundBytes) return;
  const size_t last = max.find_last_not_of('\xff', kMostBoundBytes - 1);
  if (last == std::string::npos) {
    bounds->max.reset();
    return;
  }
  max.resize(last + 1);
  max.back() = static_cast<char>(static_cast<uint8_t>(max.back()) + 1);
}

}  // namespace

FileSummarizer::FileSummarizer(const std::vector<uint32_t>& column_ids) {
  file_.last_column_id = column_ids.back();
  for (size_t i = 0; i < std::min(column_ids.size(), kMostSummaries); ++i) {
    file_.columns.push_back(
        {column_ids[i],
         {.may_have_nulls = false, .may_have_values = false, .may_have_nan = false}});
  }
}

Status FileSummarizer::Add(const arrow::RecordBatch& batch, const KeyList& keys, size_t first) {
  for (size_t i = 0; const auto& array : batch.column_data()) {
    STK_ASSIGN(const int64_t bytes, arrow::util::ReferencedBufferSize(*array));
    file_.decoded_bytes += bytes;
    if (i == file_.columns.size()) continue;
    file_.columns[i].decoded_bytes += bytes;
    Widen(*array, &file_.columns[i++].bounds);
  }
  if (file_.rows == 0) file_.min_key = keys[first];
  file_.max_key = keys[first + batch.num_rows() - 1];
  Sample(keys, first, batch.num_rows());
  file_.rows += batch.num_rows();
  return Status::OK();
}

void FileSummarizer::Sample(const KeyList& keys, size_t first, int64_t count) {
  KeyList& taken = samples_.keys;
  while (true) {
    const int64_t next = (static_cast<int64_t>(taken.size()) * samples_.step) - file_.rows;
    if (next >= count) return;
    taken.Add(keys[first + next]);
    if (taken.size() <= kSampleCount ||
        (samples_.step >= kWidestStep && taken.bytes.size() <= kMostSampleBytes)) {
      continue;
    }
    KeyList half;
    for (size_t i = 0; i < taken.size(); i += 2) half.Add(taken[i]);
    taken = std::move(half);
    samples_.step *= 2;
  }
}

DataFile FileSummarizer::Finish() && {
  for (ColumnSummary& column : file_.columns) Shorten(&column.bounds);
  file_.samples.bytes = EncodeSamples(samples_);
  return std::move(file_);
}

}  // namespace scantoken::tablets
