#include <algorithm>
#include <cstring>
#include <string>

#include "core/columnar/parquet/damage.h"
#include "core/columnar/parquet/delta.h"
#include "core/columnar/parquet/read_state.h"
#include "core/columnar/parquet/value_decoder.h"

namespace scantoken::pq {
namespace {

Status BadLengths() { return Damaged("a page's lengths do not fit its values"); }

int64_t BytesFor(size_t count, size_t each) { return static_cast<int64_t>(count * each); }

class PlainByteArrays final : public ValueDecoder {
 public:
  explicit PlainByteArrays(arrow::MemoryPool* pool) : extents_(pool) {}

  Status Start(Bytes bytes, int64_t /*count*/) override {
    bytes_ = bytes;
    position_ = 0;
    return Status::OK();
  }
  Result<Values> Decode(size_t count) override {
    STK_TRY(extents_.Renew(BytesFor(count, sizeof(Extent))));
    STK_TRY(FindPlainByteArrays(bytes_, &position_, count, extents_.as<Extent>()));
    return Values{bytes_, extents_.as<Extent>(), count};
  }

 private:
  Bytes bytes_;
  int64_t position_ = 0;
  ByteBuffer extents_;
};

/// All lengths, then all bytes.
class LengthsFirst final : public ValueDecoder {
 public:
  explicit LengthsFirst(arrow::MemoryPool* pool) : lengths_(pool), extents_(pool) {}

  Status Start(Bytes bytes, int64_t count) override {
    STK_TRY(reader_.Start(bytes, count));
    STK_ASSIGN(bytes_, reader_.Rest());
    position_ = 0;
    return Status::OK();
  }
  Result<Values> Decode(size_t count) override {
    STK_TRY(lengths_.Renew(BytesFor(count, sizeof(uint32_t))));
    STK_TRY(extents_.Renew(BytesFor(count, sizeof(Extent))));
    auto* lengths = lengths_.as<uint32_t>();
    auto* extents = extents_.as<Extent>();
    STK_TRY(reader_.Read(count, lengths));
    int64_t position = position_;
    for (size_t i = 0; i < count; ++i) {
      extents[i] = {static_cast<uint32_t>(position), lengths[i]};
      position += lengths[i];
    }
    if (position > bytes_.size) return BadLengths();
    position_ = position;
    return Values{bytes_, extents, count, /*adjoining=*/true};
  }

 private:
  DeltaReader reader_;
  Bytes bytes_;
  int64_t position_ = 0;
  ByteBuffer lengths_;
  ByteBuffer extents_;
};

/// Each value as a prefix of the one before and a suffix of its own.
class SharedPrefixes final : public ValueDecoder {
 public:
  SharedPrefixes(int fixed_width, arrow::MemoryPool* pool)
      : fixed_width_(fixed_width), suffixes_(pool), prefixes_(pool), extents_(pool), bytes_(pool) {}

  Status Start(Bytes bytes, int64_t count) override {
    STK_TRY(reader_.Start(bytes, count));
    STK_ASSIGN(const Bytes rest, reader_.Rest());
    STK_TRY(suffixes_.Start(rest, count));
    previous_.clear();

    // Suffixes take no more room than in the page, so only prefixes need a bound.
    constexpr int64_t kMostPrefixBytes = 4 << 20;
    STK_TRY(prefixes_.Renew(BytesFor(kStepRows, sizeof(uint32_t))));
    auto* prefixes = prefixes_.as<uint32_t>();
    DeltaReader scout = reader_;
    uint32_t longest = 1;
    for (int64_t done = 0; done < count; done += kStepRows) {
      const auto some = static_cast<size_t>(std::min<int64_t>(kStepRows, count - done));
      STK_TRY(scout.Read(some, prefixes));
      longest = std::max(longest, *std::max_element(prefixes, prefixes + some));
    }
    most_at_once_ = std::max<int64_t>(1, kMostPrefixBytes / longest);
    return Status::OK();
  }

  Result<Values> Decode(size_t count) override {
    auto* prefixes = prefixes_.as<uint32_t>();
    STK_TRY(reader_.Read(count, prefixes));
    STK_ASSIGN(const Values suffixes, suffixes_.Decode(count));
    STK_ASSIGN(const int64_t size, Lay(prefixes, suffixes));
    STK_TRY(bytes_.Renew(size));
    const Extent* extents = extents_.as<Extent>();
    const auto* previous = reinterpret_cast<const uint8_t*>(previous_.data());
    for (size_t i = 0; i < count; ++i) {
      uint8_t* out = bytes_.data() + extents[i].start;
      const Extent suffix = suffixes.extents[i];
      std::memcpy(out, previous, prefixes[i]);
      std::memcpy(out + prefixes[i], suffixes.bytes.data + suffix.start, suffix.length);
      previous = out;
    }
    previous_.assign(reinterpret_cast<const char*>(previous), extents[count - 1].length);
    return Values{{bytes_.data(), size, &bytes_},
                  fixed_width_ > 0 ? nullptr : extents,
                  count,
                  /*adjoining=*/true};
  }

  [[nodiscard]] int64_t most_at_once() const override { return most_at_once_; }

 private:
  /// Fills `extents_` and gives their total length.
  Result<int64_t> Lay(const uint32_t* prefixes, const Values& suffixes) {
    STK_TRY(extents_.Renew(BytesFor(suffixes.count, sizeof(Extent))));
    int64_t size = 0;
    int64_t length = std::ssize(previous_);
    for (size_t i = 0; i < suffixes.count; ++i) {
      if (prefixes[i] > length) return BadLengths();
      length = int64_t{prefixes[i]} + suffixes.extents[i].length;
      if (fixed_width_ > 0 && length != fixed_width_) return BadLengths();
      extents_.as<Extent>()[i] = {static_cast<uint32_t>(size), static_cast<uint32_t>(length)};
      size += length;
    }
    if (size > INT32_MAX) return BadLengths();
    return size;
  }

  int fixed_width_;
  DeltaReader reader_;
  LengthsFirst suffixes_;
  ByteBuffer prefixes_;
  ByteBuffer extents_;
  ByteBuffer bytes_;
  std::string previous_;
  int64_t most_at_once_ = 1;
};

}  // namespace

std::unique_ptr<ValueDecoder> MakeByteArrayDecoder(const Leaf& leaf, Encoding encoding,
                                                   arrow::MemoryPool* pool) {
  switch (encoding) {
    case Encoding::kPlain:
      return std::make_unique<PlainByteArrays>(pool);
    case Encoding::kDeltaLengthByteArray:
      return std::make_unique<LengthsFirst>(pool);
    case Encoding::kDeltaByteArray:
      return std::make_unique<SharedPrefixes>(leaf.stored_width, pool);
    default:
      return nullptr;
  }
}

}  // namespace scantoken::pq
