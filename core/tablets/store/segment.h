#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>

#include "core/source/environment.h"
#include "core/tablets/store/blob.h"

namespace scantoken::tablets {

struct TreeNode;

/// Reads the blobs of one table, and remembers tree nodes. Threads may share it.
class BlobReader {
 public:
  explicit BlobReader(Uri table) : table_(std::move(table)) {}

  /// CORRUPT if the checksum is wrong, and NOT_FOUND if the segment is gone.
  Result<std::string> Read(const Context& context, const Blob& blob);
  Result<std::shared_ptr<const TreeNode>> ReadNode(const Context& context, const Blob& blob);
  /// CORRUPT, naming where `blob` lies.
  [[nodiscard]] Status Malformed(const Blob& blob) const;

 private:
  /// Part of a remote segment, fetched ahead of need.
  struct Window {
    std::string segment;
    uint64_t offset = 0;
    std::string bytes;
  };
  Result<std::string> Fetch(const Context& context, const Blob& blob);

  const Uri table_;
  std::mutex mutex_;
  std::shared_ptr<const Window> window_;
  std::map<std::pair<std::string, uint64_t>, std::shared_ptr<const TreeNode>> nodes_;
  int64_t node_bytes_ = 0;
};

/// Gathers the new blobs of one commit, so that they cost one file and one sync.
class SegmentWriter {
 public:
  explicit SegmentWriter(std::string name) : name_(std::move(name)) {}

  /// Equal bytes are stored once.
  Blob Add(std::string_view bytes);
  /// `blob`, moved into this segment if it is in place and not small.
  Blob Place(const Blob& blob);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  std::string name_;
  std::string bytes_;
  std::unordered_map<uint64_t, uint64_t> offset_by_checksum_;
};

}  // namespace scantoken::tablets
