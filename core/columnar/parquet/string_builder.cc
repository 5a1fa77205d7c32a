#include <arrow/array/data.h>
#include <arrow/type.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/columnar/parquet/array_builder.h"

namespace scantoken::pq {
namespace {

Status CheckText(const Leaf& leaf, const Picked& picked) {
  if (!leaf.is_text || picked.dictionary != nullptr) return Status::OK();
  return CheckUtf8(picked.values, picked.indices, picked.value_count());
}

/// Calls `visit(i, extent)` for each picked value.
template <typename Visit>
void ForEachExtent(const Picked& picked, const Visit& visit) {
  const Extent* __restrict extents = picked.values.extents;
  const uint32_t* __restrict indices = picked.indices;
  const size_t count = picked.value_count();
  if (indices != nullptr) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) visit(i, extents[indices[i]]);
  } else {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) visit(i, extents[i]);
  }
}

/// At least the total length of the picked values, and not far above it.
int64_t RoomFor(const Picked& picked) {
  const auto count = static_cast<int64_t>(picked.value_count());
  if (count == 0) return 0;
  if (picked.dictionary != nullptr && picked.dictionary->longest() <= 32) {
    return count * picked.dictionary->longest();
  }
  if (picked.indices == nullptr) {
    const Extent last = picked.values.extents[count - 1];
    return int64_t{last.start} + last.length - picked.values.extents[0].start;
  }
  int64_t total = 0;
  ForEachExtent(picked, [&](size_t, Extent extent) { total += extent.length; });
  return total;
}

/// Copies the picked values to `out + size`, notes where each ends, and gives the new size. A copy
/// of fixed size is far quicker than an exact one, and the next value overwrites its excess.
template <size_t kUsual, bool kAlways>
uint32_t CopyValues(const Picked& picked, uint8_t* __restrict out, uint32_t size,
                    uint32_t* __restrict ends) {
  static_assert(kUsual <= kSlack);
  const uint8_t* __restrict bytes = picked.values.bytes.data;
  ForEachExtent(picked, [&](size_t i, Extent extent) {
    if (kAlways || extent.length <= kUsual) [[likely]] {
      std::memcpy(out + size, bytes + extent.start, kUsual);
    } else {
      std::memcpy(out + size, bytes + extent.start, extent.length);
    }
    ends[i] = size += extent.length;
  });
  return size;
}

uint32_t CopyAdjoining(const Picked& picked, uint8_t* out, uint32_t size,
                       uint32_t* __restrict ends) {
  const uint32_t begin = picked.values.extents[0].start;
  ForEachExtent(picked, [=](size_t i, Extent extent) {
    ends[i] = extent.start + extent.length + (size - begin);
  });
  const uint32_t end = ends[picked.value_count() - 1];
  std::memcpy(out + size, picked.values.bytes.data + begin, end - size);
  return end;
}

uint32_t Copy(const Picked& picked, uint8_t* out, uint32_t size, uint32_t* ends) {
  if (picked.values.adjoining && picked.indices == nullptr)
    return CopyAdjoining(picked, out, size, ends);
  const uint32_t longest = picked.dictionary ? picked.dictionary->longest() : UINT32_MAX;
  if (longest <= 1) return CopyValues<1, true>(picked, out, size, ends);
  if (longest <= 8) return CopyValues<8, true>(picked, out, size, ends);
  if (longest <= 16) return CopyValues<16, true>(picked, out, size, ends);
  if (longest <= 32) return CopyValues<32, true>(picked, out, size, ends);
  if (longest <= 48) return CopyValues<48, true>(picked, out, size, ends);
  return CopyValues<64, false>(picked, out, size, ends);
}

/// The offsets and bytes of the plain layout.
class PlainSlots {
 public:
  explicit PlainSlots(arrow::MemoryPool* pool) : offsets_(pool), bytes_(pool) {}

  [[nodiscard]] int64_t size() const { return size_; }

  Status Append(const Picked& picked, int64_t length, int64_t capacity) {
    const int64_t needed = size_ + RoomFor(picked);
    if (needed > INT32_MAX) {
      return Error(Code::kLimitExceeded, "a batch of one column's text is limited to 2 GiB");
    }
    STK_TRY(offsets_.Reserve((capacity + 1) * 4));
    // The rest of the batch will be like this, unless the values are so large that bytes end it.
    const int64_t largest_guess = std::max<int64_t>(1 << 20, last_size_ + last_size_ / 8);
    const int64_t rows = length + static_cast<int64_t>(picked.row_count);
    const int64_t guess = length == 0 ? needed * capacity / std::max<int64_t>(rows, 1) : 0;
    STK_TRY(bytes_.Reserve(std::max(needed, std::min(guess + guess / 16, largest_guess))));

    uint32_t* ends = offsets_.as<uint32_t>() + length + 1;
    ends[-1] = size_;
    if (picked.value_count() > 0) size_ = Copy(picked, bytes_.data(), size_, ends);
    // A null ends where the value before it does.
    auto value = static_cast<int64_t>(picked.value_count());
    for (auto row = static_cast<int64_t>(picked.row_count); row > value;) {
      --row;
      ends[row] = ends[value - 1];
      value -= picked.is_valid[row];
    }
    return Status::OK();
  }

  Status Finish(arrow::ArrayData* array) {
    STK_ASSIGN(array->buffers.emplace_back(), offsets_.Release((array->length + 1) * 4));
    last_size_ = std::exchange(size_, 0);
    STK_ASSIGN(array->buffers.emplace_back(), bytes_.Release(last_size_));
    return Status::OK();
  }

 private:
  ByteBuffer offsets_;
  ByteBuffer bytes_;
  uint32_t size_ = 0;
  int64_t last_size_ = 0;
};

class PlainBuilder final : public ArrayBuilder {
 public:
  PlainBuilder(const Leaf& leaf, arrow::MemoryPool* pool)
      : ArrayBuilder(leaf, pool), slots_(pool) {}
  [[nodiscard]] int64_t variable_bytes() const override { return slots_.size(); }

 private:
  Status AppendSlots(const Picked& picked, int64_t capacity) override {
    STK_TRY(CheckText(leaf_, picked));
    return slots_.Append(picked, length_, capacity);
  }
  Status FinishSlots(arrow::ArrayData* array) override { return slots_.Finish(array); }

  PlainSlots slots_;
};

/// Hands on the file's own codes and dictionary. An array that begins with other values is plain.
class CodeBuilder final : public ArrayBuilder {
 public:
  CodeBuilder(const Leaf& leaf, arrow::MemoryPool* pool)
      : ArrayBuilder(leaf, pool),
        type_(arrow::dictionary(arrow::int32(), leaf.type)),
        codes_(pool),
        plain_(pool) {}
  [[nodiscard]] int64_t variable_bytes() const override { return plain_.size(); }

 private:
  Status AppendSlots(const Picked& picked, int64_t capacity) override {
    if (length_ == 0) dictionary_ = picked.dictionary;
    if (dictionary_ == nullptr) {
      STK_TRY(CheckText(leaf_, picked));
      return plain_.Append(picked, length_, capacity);
    }
    STK_TRY(codes_.Reserve(capacity * 4));
    uint8_t* out = codes_.data() + length_ * 4;
    if (picked.value_count() > 0) std::memcpy(out, picked.indices, picked.value_count() * 4);
    SpreadOverNulls(picked, 4, out);
    return Status::OK();
  }

  [[nodiscard]] bool Takes(bool coded) const override {
    return length_ == 0 || coded || dictionary_ == nullptr;
  }

  Status FinishSlots(arrow::ArrayData* array) override {
    if (dictionary_ == nullptr) return plain_.Finish(array);
    if (serial_ != dictionary_->serial()) {
      const Values& values = dictionary_->values();
      const auto count = static_cast<int64_t>(values.count);
      entries_ = std::make_shared<arrow::ArrayData>(leaf_.type, count, 0);
      entries_->buffers.emplace_back();
      STK_TRY(plain_.Append(Picked::All(values.Slice(0, 0, 0)), 0, count));
      for (size_t done = 0; done < values.count; done += kStepRows) {
        const Values some = values.Slice(done, std::min<size_t>(kStepRows, values.count - done), 0);
        STK_TRY(plain_.Append(Picked::All(some), static_cast<int64_t>(done), count));
      }
      STK_TRY(plain_.Finish(entries_.get()));
      serial_ = dictionary_->serial();
    }
    array->type = type_;
    array->dictionary = entries_;
    STK_ASSIGN(array->buffers.emplace_back(), codes_.Release(length_ * 4));
    return Status::OK();
  }

  TypePtr type_;
  ByteBuffer codes_;
  PlainSlots plain_;
  const Dictionary* dictionary_ = nullptr;
  std::shared_ptr<arrow::ArrayData> entries_;
  int64_t serial_ = 0;
};

/// Arrow's view: a length, then up to 12 bytes in place, or else 4 bytes, a buffer and an offset.
struct View {
  uint64_t low;
  uint64_t high;
};
constexpr uint32_t kLongestInline = 12;

View MakeView(const uint8_t* value, uint32_t length, uint32_t buffer, uint32_t offset) {
  static constexpr uint8_t kMasks[2 * kLongestInline] = {255, 255, 255, 255, 255, 255,
                                                         255, 255, 255, 255, 255, 255};
  const uint8_t* mask = kMasks + kLongestInline - std::min(length, kLongestInline);
  const uint64_t prefix = LoadAs<uint32_t>(value) & LoadAs<uint32_t>(mask);
  const uint64_t inlined = LoadAs<uint64_t>(value + 4) & LoadAs<uint64_t>(mask + 4);
  const uint64_t is_inline = 0 - uint64_t{length <= kLongestInline};
  return {length | (prefix << 32),
          (inlined & is_inline) | ((buffer | (uint64_t{offset} << 32)) & ~is_inline)};
}

/// Views into the pages themselves, or into copies where few of a page's values are wanted.
class ViewBuilder final : public ArrayBuilder {
 public:
  ViewBuilder(const Leaf& leaf, arrow::MemoryPool* pool)
      : ArrayBuilder(leaf, pool), views_(pool), entry_views_(pool), copies_(pool) {}
  [[nodiscard]] int64_t variable_bytes() const override { return held_bytes_ + copied_bytes_; }

 private:
  /// The dictionary and the copies come first, so that views into them need no patching.
  static constexpr uint32_t kDictionaryBuffer = 0;
  static constexpr uint32_t kCopiesBuffer = 1;
  static constexpr uint32_t kFirstPageBuffer = 2;

  Status AppendSlots(const Picked& picked, int64_t capacity) override {
    STK_TRY(CheckText(leaf_, picked));
    STK_TRY(views_.Reserve(capacity * static_cast<int64_t>(sizeof(View))));
    View* out = views_.as<View>() + length_;
    if (picked.value_count() > 0) {
      STK_TRY(picked.dictionary ? ViewEntries(picked, out)
              : picked.indices  ? ViewCopies(picked, out)
                                : ViewPage(picked, out));
    }
    SpreadOverNulls(picked, sizeof(View), reinterpret_cast<uint8_t*>(out));
    return Status::OK();
  }

  Status ViewEntries(const Picked& picked, View* __restrict out) {
    const Values& entries = picked.values;
    // A few rows should not hold, or pay for, a large dictionary.
    if (serial_ != picked.dictionary->serial()) {
      if (entries.count > 64 * picked.value_count()) return ViewCopies(picked, out);
      STK_TRY(entry_views_.Renew(static_cast<int64_t>(entries.count * sizeof(View))));
      for (size_t i = 0; i < entries.count; ++i) {
        const Extent entry = entries.extents[i];
        entry_views_.as<View>()[i] = MakeView(entries.bytes.data + entry.start, entry.length,
                                              kDictionaryBuffer, entry.start);
      }
      serial_ = picked.dictionary->serial();
    }
    if (!dictionary_ && picked.dictionary->longest() > kLongestInline) {
      dictionary_ = entries.bytes.owner->Share(entries.bytes.data, entries.bytes.size);
    }
    const View* __restrict views = entry_views_.as<View>();
    const uint32_t* __restrict codes = picked.indices;
    const size_t count = picked.value_count();
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) out[i] = views[codes[i]];
    return Status::OK();
  }

  Status ViewCopies(const Picked& picked, View* out) {
    STK_TRY(copies_.Reserve(copied_bytes_ + RoomFor(picked)));
    ForEachExtent(picked, [&](size_t i, Extent extent) {
      const uint8_t* value = picked.values.bytes.data + extent.start;
      out[i] = MakeView(value, extent.length, kCopiesBuffer, static_cast<uint32_t>(copied_bytes_));
      if (extent.length <= kLongestInline) return;
      std::memcpy(copies_.data() + copied_bytes_, value, extent.length);
      copied_bytes_ += extent.length;
    });
    return Status::OK();
  }

  Status ViewPage(const Picked& picked, View* __restrict out) {
    if (picked.value_count() < 64) return ViewCopies(picked, out);
    const Bytes bytes = picked.values.bytes;
    const uint32_t begin = picked.values.extents[0].start;
    const auto buffer = static_cast<uint32_t>(kFirstPageBuffer + pages_.size());
    ForEachExtent(picked, [&](size_t i, Extent extent) {
      out[i] = MakeView(bytes.data + extent.start, extent.length, buffer, extent.start - begin);
    });
    pages_.push_back(bytes.owner->Share(bytes.data + begin, RoomFor(picked)));
    held_bytes_ += pages_.back()->size();
    return Status::OK();
  }

  Status FinishSlots(arrow::ArrayData* array) override {
    array->type = leaf_.is_text ? arrow::utf8_view() : arrow::binary_view();
    arrow::BufferVector& buffers = array->buffers;
    STK_ASSIGN(buffers.emplace_back(),
               views_.Release(length_ * static_cast<int64_t>(sizeof(View))));
    if (dictionary_ || copied_bytes_ > 0 || !pages_.empty()) {
      STK_ASSIGN(const auto copies, copies_.Release(copied_bytes_));
      buffers.push_back(dictionary_ ? dictionary_ : arrow::SliceBuffer(copies, 0, 0));
      buffers.push_back(copies);
      buffers.insert(buffers.end(), pages_.begin(), pages_.end());
    }
    dictionary_.reset();
    pages_.clear();
    held_bytes_ = copied_bytes_ = 0;
    return Status::OK();
  }

  ByteBuffer views_;
  ByteBuffer entry_views_;
  int64_t serial_ = 0;
  std::shared_ptr<arrow::Buffer> dictionary_;
  ByteBuffer copies_;
  int64_t copied_bytes_ = 0;
  arrow::BufferVector pages_;
  int64_t held_bytes_ = 0;
};

}  // namespace

std::unique_ptr<ArrayBuilder> MakeStringBuilder(const Leaf& leaf, StringLayout layout,
                                                arrow::MemoryPool* pool) {
  switch (layout) {
    case StringLayout::kView:
      return std::make_unique<ViewBuilder>(leaf, pool);
    case StringLayout::kDictionary:
      return std::make_unique<CodeBuilder>(leaf, pool);
    default:
      return std::make_unique<PlainBuilder>(leaf, pool);
  }
}

}  // namespace scantoken::pq
