#include "core/columnar/parquet/snappy.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/columnar/parquet/byte_buffer.h"
#include "core/columnar/parquet/varint.h"

namespace scantoken::pq {
namespace {

enum TagKind : uint8_t { kLiteral, kCopy1, kCopy2, kCopy4 };

/// A short element is one move of this many bytes.
constexpr size_t kShortBytes = 16;
/// A short element takes at least two bytes of input.
constexpr int64_t kMostShortGrowth = kShortBytes / 2;
/// A literal's tag holds its length up to this.
constexpr int64_t kLongestInTag = 60;
/// How much input is sized at a time.
constexpr int64_t kStretch = 1024;

using Vector = uint8_t __attribute__((vector_size(kShortBytes)));

struct TagTables {
  uint64_t length[256];
  /// Of the bytes after the tag, those that are the low part of the offset. A literal's is zero.
  uint32_t offset_mask[256];
  uint32_t offset_high[256];
  /// An element is short if its offset is at least this.
  uint32_t least_offset[256];
};

constexpr TagTables kTags = [] {
  TagTables tags{};
  for (uint32_t tag = 0; tag < 256; ++tag) {
    const uint32_t kind = tag & 3;
    const uint32_t length = kind == kCopy1 ? 4 + (tag >> 2 & 7) : 1 + (tag >> 2);
    tags.length[tag] = length;
    tags.offset_mask[tag] = kind == kCopy1 ? 0xFF : kind == kCopy2 ? 0xFFFF : 0;
    tags.offset_high[tag] = kind == kCopy1 ? tag >> 5 << 8 : 0;
    tags.least_offset[tag] = kind == kCopy4 || length > kShortBytes ? UINT32_MAX
                             : kind == kLiteral                     ? 0
                                                                    : length;
  }
  return tags;
}();

void MoveVector(uint8_t* to, const uint8_t* from) { std::memmove(to, from, kShortBytes); }

/// Sizes every byte as if it were the tag of a short element. Finding the next tag is then one
/// load, where working it out from the tag would be the slowest chain in the loop.
void SizeElements(const uint8_t* input, int64_t count, uint8_t* sizes) {
  for (int64_t i = 0; i < count; i += sizeof(Vector)) {
    const auto tags = LoadAs<Vector>(input + i);
    const Vector kinds = tags & 3;
    const Vector each = 1 + kinds + ((1 + (tags >> 2)) & reinterpret_cast<Vector>(kinds == 0));
    std::memcpy(sizes + i, &each, sizeof(each));
  }
}

/// Copies from `offset` back, where the source may run into the copy itself.
void Repeat(uint8_t* out, int64_t offset, int64_t length) {
  const uint8_t* from = out - offset;
  const uint8_t* const end = out + length;
  // Each move doubles the length of the pattern.
  for (; out < end && out < from + kShortBytes; out += out - from) MoveVector(out, from);
  for (; out < end; out += kShortBytes, from += kShortBytes) MoveVector(out, from);
}

class SnappyDecoder {
 public:
  SnappyDecoder(const uint8_t* input, const uint8_t* input_end, uint8_t* output, int64_t size)
      : input_(input), input_end_(input_end), output_(output), size_(size) {}

  bool Expand();

 private:
  /// Expands elements that begin in the next `count` bytes, and stops at one that is not short.
  /// `sizes` is what SizeElements gives for those bytes.
  void ExpandShort(const uint8_t* sizes, size_t count);
  bool ExpandOne();

  const uint8_t* input_;
  const uint8_t* input_end_;
  uint8_t* output_;
  int64_t size_;
  int64_t done_ = 0;
};

bool SnappyDecoder::ExpandOne() {
  const uint8_t tag = *input_++;
  const size_t kind = tag & 3;
  auto length = static_cast<int64_t>(kTags.length[tag]);
  const auto take_number = [&](size_t bytes) {
    const uint64_t number = LoadAs<uint32_t>(input_) & ((uint64_t{1} << (8 * bytes)) - 1);
    input_ += bytes;
    return static_cast<int64_t>(number);
  };
  if (kind == kLiteral) {
    if (length > kLongestInTag) length = 1 + take_number(length - kLongestInTag);
    if (length > std::min(input_end_ - input_, size_ - done_)) return false;
    std::memcpy(output_ + done_, input_, length);
    input_ += length;
  } else {
    const int64_t offset = take_number(kind == kCopy4 ? 4 : kind) | kTags.offset_high[tag];
    if (offset == 0 || offset > done_) return false;
    Repeat(output_ + done_, offset, length);
  }
  done_ += length;
  return true;
}

void SnappyDecoder::ExpandShort(const uint8_t* sizes, size_t count) {
  const uint8_t* const in = input_;
  uint8_t* const output = output_;
  auto done = static_cast<size_t>(done_);
  size_t at = 0;
  for (; at < count; at += sizes[at]) {
    const size_t tag = in[at];
    const uint32_t offset =
        (LoadAs<uint32_t>(in + at + 1) & kTags.offset_mask[tag]) | kTags.offset_high[tag];
    if (offset < kTags.least_offset[tag] || offset > done) [[unlikely]] {
      break;
    }
    // Whether a literal or a copy comes next cannot be predicted, so this must not be a branch.
    const uint8_t* const literal = in + at + 1;
    const uint8_t* const copied = output + done - offset;
    MoveVector(output + done,
               __builtin_expect_with_probability(offset == 0, 1, 0.5) ? literal : copied);
    done += kTags.length[tag];
  }
  input_ = in + at;
  done_ = static_cast<int64_t>(done);
}

bool SnappyDecoder::Expand() {
  std::array<uint8_t, kStretch> sizes;
  // The last element may overrun either end by less than the slack, which the last line finds.
  while (done_ < size_ && input_ < input_end_) {
    const uint8_t* const begin = input_;
    const uint8_t* const end = begin + std::min(kStretch, input_end_ - begin);
    SizeElements(begin, end - begin, sizes.data());
    while (done_ < size_ && input_ < end) {
      const uint8_t* const stop =
          input_ + std::min(end - input_, (size_ - done_) / kMostShortGrowth);
      ExpandShort(sizes.data() + (input_ - begin), stop - input_);
      if (done_ < size_ && input_ < end && !ExpandOne()) return false;
    }
  }
  return done_ == size_ && input_ == input_end_;
}

}  // namespace

bool ExpandSnappy(const uint8_t* input, int64_t input_size, uint8_t* output, int64_t size) {
  const uint8_t* const end = input + input_size;
  uint64_t claimed = 0;
  return ReadVarint(&input, end, &claimed) && claimed == static_cast<uint64_t>(size) &&
         SnappyDecoder(input, end, output, size).Expand();
}

}  // namespace scantoken::pq
