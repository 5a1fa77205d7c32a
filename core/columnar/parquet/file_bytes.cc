#include "core/columnar/parquet/file_bytes.h"

#include <algorithm>
#include <cstring>

namespace scantoken::pq {
namespace {

struct Coalescing {
  /// A larger range is read page by page.
  int64_t small_range;
  int64_t widest_gap;
  int64_t most_bytes;
};
constexpr Coalescing kLocal{16 << 10, 2 << 10, 1 << 20};
constexpr Coalescing kRemote{256 << 10, 64 << 10, 16 << 20};

int64_t EndOf(ByteRange range) { return range.offset + range.length; }

bool Holds(ByteRange outer, ByteRange inner) {
  return outer.offset <= inner.offset && EndOf(inner) <= EndOf(outer);
}

Status ReadInto(const InputFile& input, ByteRange range, Counters* counters, uint8_t* out) {
  if (counters != nullptr) {
    counters->bytes_read += range.length;
    ++counters->read_requests;
  }
  return input.ReadAt(range.offset, {out, static_cast<size_t>(range.length)});
}

}  // namespace

Status ReadCounted(const InputFile& input, ByteRange range, Counters* counters,
                   ByteBuffer* buffer) {
  STK_TRY(buffer->Renew(range.length));
  return ReadInto(input, range, counters, buffer->data());
}

void FileBytes::Expect(std::vector<ByteRange> ranges) {
  const Coalescing& policy = input_->is_remote() ? kRemote : kLocal;
  std::erase_if(ranges, [&](ByteRange range) { return range.length > policy.small_range; });
  std::sort(ranges.begin(), ranges.end(),
            [](ByteRange a, ByteRange b) { return a.offset < b.offset; });
  blocks_.clear();
  int64_t total = 0;
  for (const ByteRange range : ranges) {
    if (total > policy.most_bytes) break;
    if (blocks_.empty() || range.offset > EndOf(blocks_.back().range) + policy.widest_gap) {
      blocks_.push_back({{range.offset, 0}, ByteBuffer(pool_)});
    }
    ByteRange& block = blocks_.back().range;
    const int64_t added = std::max<int64_t>(0, EndOf(range) - EndOf(block));
    block.length += added;
    total += added;
  }
}

Result<const FileBytes::Block*> FileBytes::Fetch(ByteRange range) {
  const auto block = std::partition_point(blocks_.begin(), blocks_.end(), [&](const Block& each) {
    return EndOf(each.range) <= range.offset;
  });
  if (block == blocks_.end() || !Holds(block->range, range)) return nullptr;
  if (!block->fetched) {
    STK_TRY(ReadCounted(*input_, block->range, counters_, &block->buffer));
    block->fetched = true;
  }
  return &*block;
}

Result<Bytes> Window::Get(ByteRange range, int64_t ahead) {
  if (held_.length == 0 || !Holds(held_, range)) {
    STK_ASSIGN(const FileBytes::Block* block, file_->Fetch(range));
    if (block != nullptr) {
      const Bytes all{block->buffer.data(), block->range.length, &block->buffer};
      return all.After(range.offset - block->range.offset);
    }
    const ByteRange next{range.offset, std::max(range.length, ahead - range.offset)};
    const bool overlaps = Has(range.offset) && !buffer_.is_shared();
    const int64_t kept = overlaps ? EndOf(held_) - range.offset : 0;
    if (kept > 0) std::memmove(buffer_.data(), buffer_.data() + held_.length - kept, kept);
    held_ = {};
    STK_TRY(kept > 0 ? buffer_.Reserve(next.length) : buffer_.Renew(next.length));
    STK_TRY(ReadInto(*file_->input_, {next.offset + kept, next.length - kept}, file_->counters_,
                     buffer_.data() + kept));
    held_ = next;
  }
  return Bytes{buffer_.data(), held_.length, &buffer_}.After(range.offset - held_.offset);
}

}  // namespace scantoken::pq
