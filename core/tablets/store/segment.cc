#include "core/tablets/store/segment.h"

#include <algorithm>

#include "core/base/checksum.h"
#include "core/tablets/store/layout.h"
#include "core/tablets/store/tree.h"

namespace scantoken::tablets {
namespace {

constexpr size_t kMostBytesInPlace = 96;
constexpr int64_t kNodeCacheBytes = 16 << 20;
constexpr uint64_t kWindowBytes = 256 << 10;

}  // namespace

Result<std::string> BlobReader::Read(const Context& context, const Blob& blob) {
  if (blob.segment.empty()) return blob.bytes;
  STK_TRY(context.cancel.Check());
  STK_ASSIGN(std::string bytes, Fetch(context, blob));
  if (Checksum(bytes) != blob.checksum) return Malformed(blob);
  return bytes;
}

Result<std::string> BlobReader::Fetch(const Context& context, const Blob& blob) {
  {
    const std::lock_guard lock(mutex_);
    if (window_ && window_->segment == blob.segment && blob.offset >= window_->offset &&
        blob.size <= window_->bytes.size() &&
        blob.offset - window_->offset <= window_->bytes.size() - blob.size) {
      return window_->bytes.substr(blob.offset - window_->offset, blob.size);
    }
  }
  if (!IsPlainName(blob.segment)) return Damaged(Layout{table_}.metadata());
  STK_ASSIGN(const auto file, context.fs().Open(Layout{table_}.segments().Child(blob.segment)));
  const auto size = static_cast<uint64_t>(file->info().size);
  if (blob.offset > size || blob.size > size - blob.offset) return Malformed(blob);

  uint64_t begin = blob.offset;
  uint64_t end = blob.offset + blob.size;
  if (file->is_remote()) {
    begin -= begin % kWindowBytes;
    end = std::min(size, std::max(end, begin + kWindowBytes));
  }
  std::string bytes(end - begin, '\0');
  STK_TRY(file->ReadAt(static_cast<int64_t>(begin),
                       {reinterpret_cast<uint8_t*>(bytes.data()), bytes.size()}));
  if (!file->is_remote()) return bytes;
  const std::lock_guard lock(mutex_);
  window_ = std::make_shared<const Window>(Window{blob.segment, begin, std::move(bytes)});
  return window_->bytes.substr(blob.offset - begin, blob.size);
}

Result<std::shared_ptr<const TreeNode>> BlobReader::ReadNode(const Context& context,
                                                             const Blob& blob) {
  if (blob.segment.empty()) return Malformed(blob);
  const std::pair place(blob.segment, blob.offset);
  {
    const std::lock_guard lock(mutex_);
    if (const auto found = nodes_.find(place); found != nodes_.end()) return found->second;
  }
  STK_ASSIGN(const std::string bytes, Read(context, blob));
  std::shared_ptr<const TreeNode> node = DecodeTreeNode(bytes);
  if (node == nullptr) return Malformed(blob);
  const std::lock_guard lock(mutex_);
  if (node_bytes_ > kNodeCacheBytes) {
    nodes_.clear();
    node_bytes_ = 0;
  }
  node_bytes_ += blob.size;
  nodes_.emplace(place, node);
  return node;
}

Status BlobReader::Malformed(const Blob& blob) const {
  const Layout layout{table_};
  return Damaged(IsPlainName(blob.segment) ? layout.segments().Child(blob.segment)
                                           : layout.metadata());
}

Blob SegmentWriter::Add(std::string_view bytes) {
  Blob blob{name_, bytes_.size(), static_cast<uint32_t>(bytes.size()), Checksum(bytes)};
  const auto [earlier, is_new] = offset_by_checksum_.try_emplace(blob.checksum, blob.offset);
  if (!is_new && std::string_view(bytes_).substr(earlier->second, bytes.size()) == bytes) {
    blob.offset = earlier->second;
  } else {
    bytes_ += bytes;
  }
  return blob;
}

Blob SegmentWriter::Place(const Blob& blob) {
  return blob.bytes.size() > kMostBytesInPlace ? Add(blob.bytes) : blob;
}

}  // namespace scantoken::tablets
