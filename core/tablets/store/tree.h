#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/tablets/keys/key_codec.h"
#include "core/tablets/store/segment.h"

namespace scantoken::tablets {

/// A leaf's entry has a value; any other has a child whose first key is `key`.
struct TreeEntry {
  std::string key;
  std::string value;
  Blob child;
};

struct TreeNode {
  /// 0 for a leaf.
  int height = 0;
  /// At least one, in key order.
  std::vector<TreeEntry> entries;
};

/// Null unless `bytes` are a well-formed node.
std::shared_ptr<const TreeNode> DecodeTreeNode(std::string_view bytes);

/// New values by key. An absent value removes its key.
using TreeEdits = std::map<std::string, std::optional<std::string>>;

/// A copy-on-write B+ tree from bytes to bytes. Versions of it share all nodes that an edit did not
/// reach. An empty top is an empty tree.
class Tree {
 public:
  /// Gets an entry and the leaf that holds it.
  using Visitor = std::function<Status(const TreeEntry&, const Blob&)>;

  Tree(const Context& context, BlobReader& blobs, Blob top)
      : context_(context), blobs_(blobs), top_(std::move(top)) {}

  /// Visits in order the entries within `keys`, and before them the last one below `keys.lower`
  /// unless that key is there: where keys begin intervals, those are all that can overlap.
  Status Scan(const KeyRange& keys, const Visitor& visit) const;
  /// Visits every entry, except below a node for which `enter` gives false.
  Status Walk(const std::function<bool(const Blob&)>& enter, const Visitor& visit) const;
  Result<std::optional<std::string>> Find(const std::string& key) const;
  /// The top of the edited tree, whose new nodes go to `segment`.
  Result<Blob> Edit(TreeEdits edits, SegmentWriter& segment) const;

 private:
  using NodePtr = std::shared_ptr<const TreeNode>;
  using Enter = std::function<bool(const Blob&)>;
  using EditIterator = TreeEdits::iterator;

  Result<NodePtr> Child(const TreeNode& parent, size_t index) const;
  Status Descend(const TreeNode& node, const Blob& blob, const KeyRange& keys, const Enter& enter,
                 const Visitor& visit) const;
  Result<std::vector<TreeEntry>> Apply(const TreeNode& node, EditIterator edit, EditIterator end,
                                       SegmentWriter& segment) const;

  const Context& context_;
  BlobReader& blobs_;
  Blob top_;
};

}  // namespace scantoken::tablets
