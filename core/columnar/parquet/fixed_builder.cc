#include <arrow/array/data.h>
#include <parquet/types.h>

#include <cstring>

#include "core/columnar/parquet/array_builder.h"
#include "core/columnar/parquet/damage.h"
#include "core/columnar/parquet/kernels.h"

namespace scantoken::pq {
namespace {

/// Moves as one vector, where an Int128 moves as two words.
using Sixteen = uint8_t __attribute__((vector_size(16)));

/// Writes `convert` of each picked value, which takes `stride` bytes, to `out`.
template <typename Stride, typename Convert>
void Gather(const Picked& picked, Stride stride, uint8_t* __restrict out, const Convert& convert) {
  const uint8_t* __restrict values = picked.values.bytes.data;
  const uint32_t* __restrict indices = picked.indices;
  const size_t count = picked.value_count();
  const auto put = [&](size_t slot, size_t index) {
    const auto converted = convert(values + index * stride);
    std::memcpy(out + slot * sizeof(converted), &converted, sizeof(converted));
  };
  if (indices != nullptr) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) put(i, indices[i]);
  } else {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) put(i, i);
  }
}

template <typename From, typename To = From>
void GatherAs(const Picked& picked, uint8_t* out) {
  Gather(picked, std::integral_constant<size_t, sizeof(From)>(), out,
         [](const uint8_t* value) { return static_cast<To>(LoadAs<From>(value)); });
}

void Copy(const Picked& picked, size_t width, uint8_t* out) {
  const uint8_t* values = picked.values.bytes.data;
  if (picked.indices == nullptr) {
    std::memcpy(out, values, picked.value_count() * width);
  } else if (width == 1) {
    GatherAs<uint8_t>(picked, out);
  } else if (width == 2) {
    GatherAs<uint16_t>(picked, out);
  } else if (width == 4) {
    GatherAs<uint32_t>(picked, out);
  } else if (width == 8) {
    GatherAs<uint64_t>(picked, out);
  } else if (width == 16) {
    GatherAs<Sixteen>(picked, out);
  } else {
    for (size_t i = 0; i < picked.value_count(); ++i) {
      std::memcpy(out + i * width, values + picked.indices[i] * width, width);
    }
  }
}

void IntegersToDecimals(const Picked& picked, size_t width, uint8_t* out) {
  if (width == 4) return GatherAs<int32_t, Int128>(picked, out);
  if (picked.indices != nullptr) return GatherAs<int64_t, Int128>(picked, out);
  Widen(picked.values.bytes.data, picked.value_count(), out);
}

void FixedBytesToDecimals(const Picked& picked, size_t width, uint8_t* out) {
  const auto word = [](const uint8_t* bytes) { return __builtin_bswap64(LoadAs<uint64_t>(bytes)); };
  if (width <= 8) {
    Gather(picked, width, out, [&word, unused = 64 - 8 * width](const uint8_t* value) {
      return Int128{static_cast<int64_t>(word(value)) >> unused};
    });
  } else {
    Gather(picked, width, out, [&word, unused = 128 - 8 * width](const uint8_t* value) {
      return ((Int128{static_cast<int64_t>(word(value))} << 64) | word(value + 8)) >> unused;
    });
  }
}

Status ByteArraysToDecimals(const Picked& picked, uint8_t* out) {
  for (size_t i = 0; i < picked.value_count(); ++i) {
    const Extent extent = picked.values.extents[picked.IndexOf(i)];
    if (extent.length == 0 || extent.length > sizeof(Int128)) {
      return Damaged("a decimal takes ", extent.length, " bytes");
    }
    const Int128 value =
        FromBigEndian(picked.values.bytes.data + extent.start, static_cast<int>(extent.length));
    std::memcpy(out + i * sizeof(value), &value, sizeof(value));
  }
  return Status::OK();
}

Status Convert(const Leaf& leaf, const Picked& picked, uint8_t* out) {
  switch (leaf.conversion) {
    case Conversion::kNarrow:
      leaf.width == 1 ? GatherAs<uint32_t, uint8_t>(picked, out)
                      : GatherAs<uint32_t, uint16_t>(picked, out);
      break;
    case Conversion::kIntegerToDecimal:
      IntegersToDecimals(picked, leaf.stored_width, out);
      break;
    case Conversion::kFixedBytesToDecimal:
      FixedBytesToDecimals(picked, leaf.stored_width, out);
      break;
    case Conversion::kByteArrayToDecimal:
      return ByteArraysToDecimals(picked, out);
    case Conversion::kInt96ToMicroseconds:
      Gather(picked, sizeof(parquet::Int96), out, [](const uint8_t* value) {
        return parquet::Int96GetMicroSeconds(LoadAs<parquet::Int96>(value));
      });
      break;
    default:
      Copy(picked, leaf.width, out);
  }
  return Status::OK();
}

class FixedBuilder final : public ArrayBuilder {
 public:
  FixedBuilder(const Leaf& leaf, arrow::MemoryPool* pool)
      : ArrayBuilder(leaf, pool), slots_(pool), entries_(pool) {}

 private:
  Status AppendSlots(const Picked& picked, int64_t capacity) override {
    STK_TRY(slots_.Reserve(capacity * leaf_.width));
    uint8_t* out = slots_.data() + length_ * leaf_.width;
    if (picked.value_count() > 0) STK_TRY(Fill(picked, out));
    SpreadOverNulls(picked, leaf_.width, out);
    return Status::OK();
  }

  /// Converts a small dictionary once, instead of each value that is taken from it.
  Status Fill(Picked picked, uint8_t* out) {
    if (picked.dictionary == nullptr || leaf_.conversion == Conversion::kCopy) {
      return Convert(leaf_, picked, out);
    }
    if (serial_ != picked.dictionary->serial()) {
      if (picked.values.count > picked.value_count()) return Convert(leaf_, picked, out);
      STK_TRY(entries_.Renew(static_cast<int64_t>(picked.values.count) * leaf_.width));
      STK_TRY(Convert(leaf_, Picked::All(picked.values), entries_.data()));
      serial_ = picked.dictionary->serial();
    }
    picked.values.bytes.data = entries_.data();
    Copy(picked, leaf_.width, out);
    return Status::OK();
  }

  Status FinishSlots(arrow::ArrayData* array) override {
    STK_ASSIGN(array->buffers.emplace_back(), leaf_.conversion == Conversion::kBoolean
                                                  ? PackFlags(slots_.data(), length_, pool_)
                                                  : slots_.Release(length_ * leaf_.width));
    return Status::OK();
  }

  ByteBuffer slots_;
  ByteBuffer entries_;
  int64_t serial_ = 0;
};

}  // namespace

std::unique_ptr<ArrayBuilder> MakeFixedBuilder(const Leaf& leaf, arrow::MemoryPool* pool) {
  return std::make_unique<FixedBuilder>(leaf, pool);
}

}  // namespace scantoken::pq
