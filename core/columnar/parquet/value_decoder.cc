#include "core/columnar/parquet/value_decoder.h"

#include <arrow/util/bit_util.h>
#include <parquet/encoding.h>
#include <parquet/schema.h>

#include <algorithm>

#include "core/columnar/parquet/damage.h"
#include "core/columnar/parquet/delta.h"
#include "core/columnar/parquet/read_state.h"
#include "core/columnar/parquet/runs.h"

namespace scantoken::pq {
namespace {

Status TooFewValues() { return Damaged("a page holds fewer values than it claims"); }

/// A decoder that expands its values into a buffer.
class Expanding : public ValueDecoder {
 public:
  Expanding(int width, arrow::MemoryPool* pool) : width_(width), buffer_(pool) {}

  Result<Values> Decode(size_t count) final {
    constexpr int64_t kFront = 64;
    static_assert(kFront >= kRunsFrontSlack * sizeof(uint32_t));
    const int64_t size = static_cast<int64_t>(count) * width_;
    STK_TRY(buffer_.Renew(kFront + size));
    STK_TRY(Expand(count, buffer_.data() + kFront));
    return Values{{buffer_.data() + kFront, size, &buffer_}, nullptr, count};
  }

 private:
  virtual Status Expand(size_t count, uint8_t* out) = 0;

  int width_;
  ByteBuffer buffer_;
};

class Plain final : public ValueDecoder {
 public:
  explicit Plain(int width) : width_(width) {}

  Status Start(Bytes bytes, int64_t count) override {
    left_ = bytes;
    return count * width_ <= bytes.size ? Status::OK() : TooFewValues();
  }
  Result<Values> Decode(size_t count) override {
    const Values values{left_, nullptr, count};
    STK_TRY(Skip(count));
    return values;
  }
  Status Skip(size_t count) override {
    left_ = left_.After(static_cast<int64_t>(count) * width_);
    return Status::OK();
  }

 private:
  int width_;
  Bytes left_;
};

class Codes final : public Expanding {
 public:
  Codes(const size_t* dictionary_size, arrow::MemoryPool* pool)
      : Expanding(sizeof(uint32_t), pool), dictionary_size_(dictionary_size) {}

  Status Start(Bytes bytes, int64_t /*count*/) override {
    if (bytes.size == 0 || bytes.data[0] > 32 || *dictionary_size_ == 0) return BadCodes();
    cursor_ = {.next = bytes.data + 1, .end = bytes.end(), .width = bytes.data[0]};
    return Status::OK();
  }
  Status Skip(size_t count) override {
    return SkipRuns(&cursor_, count) ? Status::OK() : BadCodes();
  }

 private:
  static Status BadCodes() {
    return Damaged("a page's codes are cut short or not in its dictionary");
  }

  Status Expand(size_t count, uint8_t* out) override {
    const auto most = static_cast<uint32_t>(*dictionary_size_ - 1);
    return DecodeRuns(&cursor_, count, most, reinterpret_cast<uint32_t*>(out)) ? Status::OK()
                                                                               : BadCodes();
  }

  const size_t* dictionary_size_;
  RunCursor cursor_;
};

class PlainBooleans final : public Expanding {
 public:
  explicit PlainBooleans(arrow::MemoryPool* pool) : Expanding(1, pool) {}

  Status Start(Bytes bytes, int64_t count) override {
    bits_ = bytes.data;
    next_ = 0;
    return count <= bytes.size * 8 ? Status::OK() : TooFewValues();
  }
  Status Skip(size_t count) override {
    next_ += count;
    return Status::OK();
  }

 private:
  Status Expand(size_t count, uint8_t* out) override {
    for (size_t i = 0; i < count; ++i) out[i] = arrow::bit_util::GetBit(bits_, next_ + i);
    return Skip(count);
  }

  const uint8_t* bits_ = nullptr;
  uint64_t next_ = 0;
};

class RunBooleans final : public Expanding {
 public:
  explicit RunBooleans(arrow::MemoryPool* pool) : Expanding(1, pool), numbers_(pool) {}

  Status Start(Bytes bytes, int64_t /*count*/) override {
    if (bytes.size < 4 || LoadAs<uint32_t>(bytes.data) > bytes.size - 4) return TooFewValues();
    const uint8_t* runs = bytes.data + 4;
    cursor_ = {.next = runs, .end = runs + LoadAs<uint32_t>(bytes.data), .width = 1};
    return Status::OK();
  }
  Status Skip(size_t count) override {
    return SkipRuns(&cursor_, count) ? Status::OK() : TooFewValues();
  }

 private:
  Status Expand(size_t count, uint8_t* out) override {
    STK_TRY(numbers_.Renew(static_cast<int64_t>((kRunsFrontSlack + count) * sizeof(uint32_t))));
    uint32_t* numbers = numbers_.as<uint32_t>() + kRunsFrontSlack;
    if (!DecodeRuns(&cursor_, count, 1, numbers)) return TooFewValues();
    std::copy_n(numbers, count, out);
    return Status::OK();
  }

  RunCursor cursor_;
  ByteBuffer numbers_;
};

template <typename T>
class Deltas final : public Expanding {
 public:
  explicit Deltas(arrow::MemoryPool* pool) : Expanding(sizeof(T), pool) {}
  Status Start(Bytes bytes, int64_t count) override { return reader_.Start(bytes, count); }

 private:
  Status Expand(size_t count, uint8_t* out) override {
    return reader_.Read(count, reinterpret_cast<T*>(out));
  }

  DeltaReader reader_;
};

/// For the encodings that Arrow already decodes straight into flat memory.
template <typename Decoder, typename T>
class ByArrow final : public Expanding {
 public:
  ByArrow(const Leaf& leaf, Encoding encoding, arrow::MemoryPool* pool)
      : Expanding(leaf.stored_width, pool),
        owned_(parquet::MakeDecoder(leaf.descriptor->physical_type(),
                                    static_cast<parquet::Encoding::type>(encoding), leaf.descriptor,
                                    pool)),
        decoder_(dynamic_cast<Decoder&>(*owned_)) {}

  Status Start(Bytes bytes, int64_t count) override {
    decoder_.SetData(static_cast<int>(count), bytes.data, static_cast<int>(bytes.size));
    return Status::OK();
  }

 private:
  Status Expand(size_t count, uint8_t* out) override {
    const int wanted = static_cast<int>(count);
    return decoder_.Decode(reinterpret_cast<T*>(out), wanted) == wanted ? Status::OK()
                                                                        : TooFewValues();
  }

  std::unique_ptr<parquet::Decoder> owned_;
  Decoder& decoder_;
};

template <typename Physical>
using NumbersByArrow = ByArrow<parquet::TypedDecoder<Physical>, typename Physical::c_type>;

std::unique_ptr<ValueDecoder> MakeByArrow(const Leaf& leaf, Encoding encoding,
                                          arrow::MemoryPool* pool) {
  switch (leaf.descriptor->physical_type()) {
    case parquet::Type::INT32:
      return std::make_unique<NumbersByArrow<parquet::Int32Type>>(leaf, encoding, pool);
    case parquet::Type::INT64:
      return std::make_unique<NumbersByArrow<parquet::Int64Type>>(leaf, encoding, pool);
    case parquet::Type::FLOAT:
      return std::make_unique<NumbersByArrow<parquet::FloatType>>(leaf, encoding, pool);
    case parquet::Type::DOUBLE:
      return std::make_unique<NumbersByArrow<parquet::DoubleType>>(leaf, encoding, pool);
    case parquet::Type::FIXED_LEN_BYTE_ARRAY:
      return std::make_unique<ByArrow<parquet::FLBADecoder, uint8_t>>(leaf, encoding, pool);
    default:
      return nullptr;
  }
}

std::unique_ptr<ValueDecoder> MakeOrNull(const Leaf& leaf, Encoding encoding,
                                         arrow::MemoryPool* pool) {
  const parquet::Type::type physical = leaf.descriptor->physical_type();
  if (physical == parquet::Type::BYTE_ARRAY) return MakeByteArrayDecoder(leaf, encoding, pool);
  if (physical == parquet::Type::BOOLEAN) {
    if (encoding == Encoding::kPlain) return std::make_unique<PlainBooleans>(pool);
    return encoding == Encoding::kRle ? std::make_unique<RunBooleans>(pool) : nullptr;
  }
  switch (encoding) {
    case Encoding::kPlain:
      return std::make_unique<Plain>(leaf.stored_width);
    case Encoding::kDeltaBinaryPacked:
      if (physical == parquet::Type::INT32) return std::make_unique<Deltas<uint32_t>>(pool);
      return physical == parquet::Type::INT64 ? std::make_unique<Deltas<uint64_t>>(pool) : nullptr;
    case Encoding::kDeltaByteArray:
      if (physical != parquet::Type::FIXED_LEN_BYTE_ARRAY) return nullptr;
      return MakeByteArrayDecoder(leaf, encoding, pool);
    case Encoding::kByteStreamSplit:
    case Encoding::kAlp:
      return MakeByArrow(leaf, encoding, pool);
    default:
      return nullptr;
  }
}

}  // namespace

Result<std::unique_ptr<ValueDecoder>> ValueDecoder::Make(const Leaf& leaf, Encoding encoding,
                                                         arrow::MemoryPool* pool) {
  std::unique_ptr<ValueDecoder> decoder = MakeOrNull(leaf, encoding, pool);
  if (decoder) return decoder;
  return Damaged("a page has encoding ", static_cast<int>(encoding),
                 ", which its type cannot have");
}

std::unique_ptr<ValueDecoder> ValueDecoder::ForCodes(const size_t* dictionary_size,
                                                     arrow::MemoryPool* pool) {
  return std::make_unique<Codes>(dictionary_size, pool);
}

Status ValueDecoder::Skip(size_t count) {
  const auto most = static_cast<size_t>(std::min<int64_t>(kStepRows, most_at_once()));
  for (size_t done = 0; done < count; done += most) {
    STK_TRY(Decode(std::min(most, count - done)).status());
  }
  return Status::OK();
}

}  // namespace scantoken::pq
