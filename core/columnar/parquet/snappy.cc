#include "core/columnar/parquet/snappy.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/columnar/parquet/varint.h"

namespace scantoken::pq {
namespace {

enum TagKind : uint8_t { kLiteral, kCopy1, kCopy2, kCopy4 };

/// The most that an element on the quick path produces.
constexpr size_t kQuickBytes = 32;
/// A literal's tag holds its length up to this.
constexpr size_t kLongestInTag = 60;

constexpr size_t LengthOf(uint8_t tag) {
  return (tag & 3) == kCopy1 ? 4 + (tag >> 2 & 7) : 1 + (tag >> 2);
}

struct TagInfo {
  /// Of the bytes after the tag, those that are the low part of an offset.
  uint16_t offset_mask;
  uint16_t offset_high;
  uint16_t length;
  /// An element is quick if its offset is at least this. A literal's offset is zero.
  uint16_t least_offset;
};

constexpr auto kTags = [] {
  std::array<TagInfo, 256> tags{};
  for (int tag = 0; tag < 256; ++tag) {
    const int kind = tag & 3;
    const auto length = static_cast<uint16_t>(LengthOf(tag));
    if (kind == kCopy4 || length > kQuickBytes) {
      tags[tag] = {0, 0, length, 1};
    } else if (kind == kLiteral) {
      tags[tag] = {0, 0, length, 0};
    } else if (kind == kCopy1) {
      tags[tag] = {0xFF, static_cast<uint16_t>(tag >> 5 << 8), length, length};
    } else {
      tags[tag] = {0xFFFF, 0, length, length};
    }
  }
  return tags;
}();

template <size_t kBytes>
void Move(uint8_t* to, const uint8_t* from) {
  std::array<uint8_t, kBytes> bytes;
  std::memcpy(bytes.data(), from, kBytes);
  std::memcpy(to, bytes.data(), kBytes);
}

/// Copies up to 64 bytes from `offset` back, where the source may run into the copy itself.
void Repeat(uint8_t* out, size_t offset, size_t length) {
  const uint8_t* from = out - offset;
  const uint8_t* const end = out + length;
  // Each move doubles the length of the pattern.
  for (; out - from < 16 && out < end; out += out - from) Move<16>(out, from);
  for (; out < end; out += 16, from += 16) Move<16>(out, from);
}

}  // namespace

bool SnappyDecoder::Start(const uint8_t* input, int64_t input_size, uint8_t* output, int64_t size) {
  input_ = input;
  input_end_ = input + input_size;
  output_ = output;
  size_ = size;
  done_ = 0;
  uint64_t claimed = 0;
  return ReadVarint(&input_, input_end_, &claimed) && claimed == static_cast<uint64_t>(size);
}

bool SnappyDecoder::ExpandTo(int64_t size) {
  const uint8_t* in = input_;
  const uint8_t* const in_end = input_end_;
  uint8_t* const base = output_;
  const auto goal = static_cast<size_t>(std::min(size, size_));
  auto done = static_cast<size_t>(done_);
  // An element may overrun either end by less than the slack, which the last lines then find.
  while (done < goal && in < in_end) {
    const size_t tag = *in;
    const TagInfo info = kTags[tag];
    const size_t kind = tag & 3;
    size_t offset = (LoadAs<uint16_t>(in + 1) & info.offset_mask) | info.offset_high;
    size_t length = info.length;
    if (offset >= info.least_offset && offset <= done) [[likely]] {
      // Whether a literal or a copy comes next cannot be predicted, so neither takes a branch.
      const size_t is_literal = 0 - size_t{kind == kLiteral};
      const auto copied = reinterpret_cast<uintptr_t>(base + done - offset);
      const auto literal = reinterpret_cast<uintptr_t>(in + 1);
      Move<kQuickBytes>(base + done, reinterpret_cast<const uint8_t*>((copied & ~is_literal) |
                                                                      (literal & is_literal)));
      in += 1 + kind + ((1 + (tag >> 2)) & is_literal);
    } else if (kind == kLiteral) {
      const size_t extra = length > kLongestInTag ? length - kLongestInTag : 0;
      if (extra > 0) length = 1 + (LoadAs<uint32_t>(in + 1) & ((uint64_t{1} << (8 * extra)) - 1));
      in += 1 + extra;
      if (static_cast<int64_t>(length) > std::min<int64_t>(in_end - in, size_ - done)) return false;
      std::memcpy(base + done, in, length);
      in += length;
    } else {
      offset = kind == kCopy4   ? LoadAs<uint32_t>(in + 1)
               : kind == kCopy2 ? LoadAs<uint16_t>(in + 1)
                                : offset;
      if (offset == 0 || offset > done) return false;
      Repeat(base + done, offset, length);
      in += kind == kCopy4 ? 5 : 1 + kind;
    }
    done += length;
  }
  input_ = in;
  done_ = static_cast<int64_t>(done);
  return done >= goal && in <= in_end && (done_ < size_ || (done_ == size_ && in == in_end));
}

}  // namespace scantoken::pq
