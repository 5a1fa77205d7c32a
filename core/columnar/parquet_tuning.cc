#include "core/columnar/parquet_tuning.h"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>
#include <arrow/util/compression.h>
#include <parquet/properties.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <optional>
#include <string>

#include "core/base/checksum.h"

namespace scantoken {
namespace {

using arrow::Compression;
using Builder = parquet::WriterProperties::Builder;

// A lookup decodes one page of each column, and its dictionary.
constexpr int64_t kPageRows = 8192;
constexpr int64_t kPageBytes = 64 << 10;
constexpr int64_t kDictionaryBytes = 256 << 10;
// A page that compression shrinks by less is stored as it is.
constexpr double kLeastSaving = 0.3;
// How much larger a file may be than with plain, compressed values, for being quicker to read.
constexpr double kMostGrowth = 0.35;
constexpr double kMostDistinctShare = 0.6;
constexpr double kMostOverCodes = 1.25;
constexpr int64_t kSmallDictionary = 64;
constexpr size_t kCompressionTrialBytes = 32 << 10;

struct ColumnSample {
  std::string name;
  bool is_text = false;
  int64_t values = 0;
  int64_t distinct = 0;
  double plain_bytes = 0;
  double compressed_bytes = 0;
  /// As bit-packed differences, if the column is stored as integers.
  std::optional<double> delta_bytes;

  [[nodiscard]] bool suits_dictionary() const {
    return distinct <= kSmallDictionary ||
           static_cast<double>(distinct) <= kMostDistinctShare * static_cast<double>(values);
  }
  [[nodiscard]] double code_bytes() const {
    const auto bits = std::bit_width(static_cast<uint64_t>(std::max<int64_t>(distinct - 1, 0)));
    return std::min(compressed_bytes, static_cast<double>(values) * static_cast<double>(bits) / 8);
  }
  [[nodiscard]] bool suits_deltas() const {
    return delta_bytes && *delta_bytes <= (1 - kLeastSaving) * plain_bytes;
  }
  [[nodiscard]] double uncompressed_bytes() const {
    return suits_deltas() ? *delta_bytes : plain_bytes;
  }
  [[nodiscard]] double saving() const { return uncompressed_bytes() - compressed_bytes; }
};

bool IsText(const arrow::DataType& type) { return arrow::is_binary_like(type.id()); }

bool HasByteValues(const arrow::DataType& type) { return IsText(type) || type.byte_width() > 0; }

// A decimal that is stored as an integer keeps only its low bytes.
size_t StoredWidth(const arrow::DataType& type) {
  if (!arrow::is_decimal(type.id())) return type.byte_width();
  const int precision = static_cast<const arrow::DecimalType&>(type).precision();
  return precision <= 9 ? 4 : precision <= 18 ? 8 : type.byte_width();
}

bool IsStoredAsInteger(const arrow::DataType& type) {
  if (arrow::is_decimal(type.id())) return StoredWidth(type) <= 8;
  return arrow::is_integer(type.id()) || arrow::is_temporal(type.id()) ||
         type.id() == arrow::Type::DURATION;
}

// Each block of differences takes the bits that its spread needs.
double DeltaBytes(const std::vector<uint64_t>& numbers, size_t width) {
  constexpr size_t kBlock = 64;
  const size_t unused = 64 - 8 * width;
  double bytes = 0;
  for (size_t begin = 1; begin < numbers.size(); begin += kBlock) {
    const size_t end = std::min(begin + kBlock, numbers.size());
    int64_t least = INT64_MAX;
    int64_t most = INT64_MIN;
    for (size_t i = begin; i < end; ++i) {
      const int64_t delta = static_cast<int64_t>((numbers[i] - numbers[i - 1]) << unused) >> unused;
      least = std::min(least, delta);
      most = std::max(most, delta);
    }
    const auto bits = std::bit_width(static_cast<uint64_t>(most) - static_cast<uint64_t>(least));
    bytes += static_cast<double>((end - begin) * bits) / 8;
  }
  return bytes;
}

template <typename Visit>
void ForEachValue(const arrow::Array& array, const Visit& visit) {
  const bool is_text = IsText(*array.type());
  const int64_t stride = array.type()->byte_width();
  const size_t width = is_text ? 0 : StoredWidth(*array.type());
  const char* values = array.data()->GetValues<char>(1, 0);
  for (int64_t row = 0; row < array.length(); ++row) {
    if (array.IsNull(row)) continue;
    visit(is_text ? static_cast<const arrow::BinaryArray&>(array).GetView(row)
                  : std::string_view(values + (array.offset() + row) * stride, width));
  }
}

Result<double> CompressedShare(const std::string& bytes) {
  if (bytes.empty()) return 1.0;
  STK_ASSIGN(const auto codec, arrow::util::Codec::Create(Compression::LZ4));
  const auto* input = reinterpret_cast<const uint8_t*>(bytes.data());
  std::vector<uint8_t> output(codec->MaxCompressedLen(std::ssize(bytes), input));
  STK_ASSIGN(const int64_t size,
             codec->Compress(std::ssize(bytes), input, std::ssize(output), output.data()));
  return std::min(1.0, static_cast<double>(size) / static_cast<double>(bytes.size()));
}

Result<ColumnSample> SampleColumn(const arrow::Field& field, int index,
                                  const std::vector<BatchPtr>& sample) {
  ColumnSample column{.name = field.name(), .is_text = IsText(*field.type())};
  // So large beside the sample that few distinct values share a bit.
  std::vector<bool> seen(1 << 18);
  std::string trial;
  const bool is_integer = IsStoredAsInteger(*field.type());
  std::vector<uint64_t> numbers;
  for (const BatchPtr& batch : sample) {
    ForEachValue(*batch->column(index), [&](std::string_view value) {
      const size_t bit = Checksum(value) & (seen.size() - 1);
      column.distinct += seen[bit] ? 0 : 1;
      seen[bit] = true;
      ++column.values;
      column.plain_bytes += static_cast<double>(value.size());
      trial += value.substr(0, kCompressionTrialBytes - trial.size());
      if (is_integer) std::memcpy(&numbers.emplace_back(), value.data(), value.size());
    });
  }
  if (is_integer) column.delta_bytes = DeltaBytes(numbers, StoredWidth(*field.type()));
  STK_ASSIGN(const double share, CompressedShare(trial));
  column.compressed_bytes = share * column.plain_bytes;
  return column;
}

// Decompressing is most of the work of a scan, so columns stay uncompressed while the allowance
// lasts, beginning with those that lose least by it.
Status ChooseEncodings(const arrow::Schema& schema, const std::vector<BatchPtr>& sample,
                       int first_sorted, Builder& builder) {
  std::multimap<double, ColumnSample> by_saving;
  double allowance = 0;
  for (int index = 0; index < schema.num_fields(); ++index) {
    if (!HasByteValues(*schema.field(index)->type())) continue;
    STK_ASSIGN(ColumnSample column, SampleColumn(*schema.field(index), index, sample));
    // A sorted column keeps meeting new values.
    const bool outgrows = index == first_sorted && column.distinct > kSmallDictionary;
    // A large dictionary must be read for even one row, and differences take little more room.
    const bool has_rival = column.distinct > kSmallDictionary && column.suits_deltas() &&
                           *column.delta_bytes <= kMostOverCodes * column.code_bytes();
    if (column.suits_dictionary() && !outgrows && !has_rival) {
      allowance += kMostGrowth * column.code_bytes();
      continue;
    }
    allowance += kMostGrowth * column.compressed_bytes;
    builder.disable_dictionary(column.name);
    if (column.is_text) builder.encoding(column.name, parquet::Encoding::DELTA_LENGTH_BYTE_ARRAY);
    by_saving.emplace(column.saving(), std::move(column));
  }
  for (const auto& [saving, column] : by_saving) {
    allowance -= saving;
    if (allowance < 0) break;
    builder.compression(column.name, Compression::UNCOMPRESSED);
    if (column.suits_deltas())
      builder.encoding(column.name, parquet::Encoding::DELTA_BINARY_PACKED);
  }
  return Status::OK();
}

int CountLeaves(const arrow::DataType& type) {
  int leaves = type.num_fields() == 0 ? 1 : 0;
  for (const auto& field : type.fields()) leaves += CountLeaves(*field->type());
  return leaves;
}

// Parquet numbers leaves, not top-level columns.
std::vector<parquet::SortingColumn> SortingColumns(const arrow::Schema& schema,
                                                   const std::vector<int>& sorted_by) {
  std::vector<parquet::SortingColumn> columns;
  for (const int index : sorted_by) {
    if (schema.field(index)->type()->num_fields() > 0) break;
    int leaf = 0;
    for (int before = 0; before < index; ++before)
      leaf += CountLeaves(*schema.field(before)->type());
    columns.push_back({.column_idx = leaf, .descending = false, .nulls_first = true});
  }
  return columns;
}

}  // namespace

Result<std::shared_ptr<parquet::WriterProperties>> TuneParquet(const arrow::Schema& schema,
                                                               const std::vector<BatchPtr>& sample,
                                                               const ParquetWriteOptions& options,
                                                               arrow::MemoryPool* pool) {
  Builder builder;
  // Only version 2 pages can each choose whether to be compressed. Arrow's LZ4 is Parquet's
  // LZ4_RAW.
  builder.memory_pool(pool)
      ->data_page_version(parquet::ParquetDataPageVersion::V2)
      ->compression(Compression::LZ4)
      ->min_compression_savings(kLeastSaving)
      ->max_rows_per_page(kPageRows)
      ->data_pagesize(kPageBytes)
      ->dictionary_pagesize_limit(kDictionaryBytes)
      ->enable_page_checksum()
      ->enable_store_decimal_as_integer()
      ->set_size_statistics_level(parquet::SizeStatisticsLevel::ColumnChunk)
      ->set_sorting_columns(SortingColumns(schema, options.sorted_by));
  if (options.temporary) {
    return builder.disable_dictionary()->disable_statistics()->disable_write_page_index()->build();
  }
  const int first_sorted = options.sorted_by.empty() ? -1 : options.sorted_by.front();
  STK_TRY(ChooseEncodings(schema, sample, first_sorted, builder));
  for (const int index : options.lookup_columns) {
    const arrow::Field& field = *schema.field(index);
    if (index == first_sorted || !HasByteValues(*field.type())) continue;
    builder.enable_bloom_filter(field.name(), {.ndv = kParquetRowGroupRows, .fpp = 0.02});
  }
  return builder.enable_write_page_index()->build();
}

}  // namespace scantoken
