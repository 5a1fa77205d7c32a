#include "core/tablets/store/tree.h"

#include <algorithm>
#include <span>

#include "core/tablets/store/records.h"

namespace scantoken::tablets {
namespace {

constexpr size_t kNodeBytes = 8 << 10;
constexpr int kMostHeight = 32;

size_t StoredSize(const TreeEntry& entry) {
  constexpr size_t kOverhead = 32;
  return kOverhead + entry.key.size() + entry.value.size() + (2 * entry.child.segment.size());
}

std::string EncodeNode(int height, std::span<const TreeEntry> entries) {
  FlatBuilder builder(kNodeBytes);
  std::vector<flatbuffers::Offset<manifest::TreeEntry>> offsets;
  for (const TreeEntry& entry : entries) {
    const auto key = PutBytes(builder, entry.key);
    const auto value = PutNested(builder, entry.value);
    offsets.push_back(
        manifest::CreateTreeEntry(builder, key, value, PutBlob(builder, entry.child)));
  }
  return FinishFlat(builder, manifest::CreateTreeNode(builder, static_cast<uint8_t>(height),
                                                      builder.CreateVector(offsets)));
}

/// Stores `entries` as nodes of even size, and adds an entry for each node to `parents`.
void StoreNodes(int height, std::span<const TreeEntry> entries, SegmentWriter& segment,
                std::vector<TreeEntry>* parents) {
  size_t total = 0;
  for (const TreeEntry& entry : entries) total += StoredSize(entry);
  const size_t share = total / ((total / kNodeBytes) + 1);
  // With two entries in each inner node, a level is smaller than the one below however long the
  // keys.
  const size_t least = height == 0 ? 1 : 2;
  while (!entries.empty()) {
    size_t count = 0;
    for (size_t size = 0; count < entries.size() && (count < least || size < share); ++count) {
      size += StoredSize(entries[count]);
    }
    parents->push_back({entries[0].key, {}, segment.Add(EncodeNode(height, entries.first(count)))});
    entries = entries.subspan(count);
  }
}

/// The last entry whose key is not above `key`, or else the first.
size_t Floor(const TreeNode& node, std::string_view key) {
  const auto above =
      std::upper_bound(node.entries.begin() + 1, node.entries.end(), key,
                       [](std::string_view a, const TreeEntry& b) { return a < b.key; });
  return static_cast<size_t>(above - node.entries.begin()) - 1;
}

std::vector<TreeEntry> EditLeaf(const TreeNode& leaf, TreeEdits::iterator edit,
                                TreeEdits::iterator end) {
  std::vector<TreeEntry> entries;
  auto old = leaf.entries.begin();
  for (; edit != end; ++edit) {
    for (; old != leaf.entries.end() && old->key <= edit->first; ++old) {
      if (old->key != edit->first) entries.push_back(*old);
    }
    if (edit->second) entries.push_back({edit->first, *std::move(edit->second)});
  }
  entries.insert(entries.end(), old, leaf.entries.end());
  return entries;
}

}  // namespace

std::shared_ptr<const TreeNode> DecodeTreeNode(std::string_view bytes) {
  const auto* stored = VerifyFlat<manifest::TreeNode>(bytes);
  if (stored == nullptr || SizeOf(stored->entries()) == 0 || stored->height() > kMostHeight) {
    return nullptr;
  }
  auto node = std::make_shared<TreeNode>();
  node->height = stored->height();
  node->entries.reserve(stored->entries()->size());
  size_t copied = 0;
  for (const manifest::TreeEntry* entry : *stored->entries()) {
    const std::string_view key = View(entry->key());
    const std::string_view value = View(entry->value());
    copied += key.size() + value.size();
    if (copied > bytes.size() || (!node->entries.empty() && key <= node->entries.back().key)) {
      return nullptr;
    }
    node->entries.push_back({std::string(key), std::string(value), GetBlob(entry->child())});
  }
  return node;
}

Result<Tree::NodePtr> Tree::Child(const TreeNode& parent, size_t index) const {
  const TreeEntry& entry = parent.entries[index];
  STK_ASSIGN(NodePtr child, blobs_.ReadNode(context_, entry.child));
  const bool is_last = index + 1 == parent.entries.size();
  if (child->height != parent.height - 1 || child->entries.front().key != entry.key ||
      (!is_last && child->entries.back().key >= parent.entries[index + 1].key)) {
    return blobs_.Malformed(entry.child);
  }
  return child;
}

Status Tree::Descend(const TreeNode& node, const Blob& blob, const KeyRange& keys,
                     const Enter& enter, const Visitor& visit) const {
  for (size_t i = Floor(node, keys.lower); i < node.entries.size(); ++i) {
    const TreeEntry& entry = node.entries[i];
    if (!keys.upper.empty() && entry.key >= keys.upper) break;
    if (node.height == 0) {
      STK_TRY(visit(entry, blob));
    } else if (!enter || enter(entry.child)) {
      STK_ASSIGN(const NodePtr child, Child(node, i));
      STK_TRY(Descend(*child, entry.child, keys, enter, visit));
    }
  }
  return Status::OK();
}

Status Tree::Scan(const KeyRange& keys, const Visitor& visit) const {
  if (top_.empty() || keys.is_empty()) return Status::OK();
  STK_ASSIGN(const NodePtr top, blobs_.ReadNode(context_, top_));
  return Descend(*top, top_, keys, nullptr, visit);
}

Status Tree::Walk(const Enter& enter, const Visitor& visit) const {
  if (top_.empty() || !enter(top_)) return Status::OK();
  STK_ASSIGN(const NodePtr top, blobs_.ReadNode(context_, top_));
  return Descend(*top, top_, {}, enter, visit);
}

Result<std::optional<std::string>> Tree::Find(const std::string& key) const {
  std::optional<std::string> value;
  STK_TRY(Scan(KeyRange::Closed(key, key), [&](const TreeEntry& entry, const Blob&) {
    if (entry.key == key) value = entry.value;
    return Status::OK();
  }));
  return value;
}

Result<std::vector<TreeEntry>> Tree::Apply(const TreeNode& node, EditIterator edit,
                                           EditIterator end, SegmentWriter& segment) const {
  if (node.height == 0) return EditLeaf(node, edit, end);
  std::vector<TreeEntry> entries;
  for (size_t i = 0; i < node.entries.size(); ++i) {
    const bool is_last = i + 1 == node.entries.size();
    const EditIterator first = edit;
    while (edit != end && (is_last || edit->first < node.entries[i + 1].key)) ++edit;
    if (first == edit) {
      entries.push_back(node.entries[i]);
      continue;
    }
    STK_ASSIGN(const NodePtr child, Child(node, i));
    STK_ASSIGN(const std::vector<TreeEntry> below, Apply(*child, first, edit, segment));
    StoreNodes(child->height, below, segment, &entries);
  }
  return entries;
}

Result<Blob> Tree::Edit(TreeEdits edits, SegmentWriter& segment) const {
  if (edits.empty()) return top_;
  NodePtr top = std::make_shared<const TreeNode>();
  if (!top_.empty()) {
    STK_ASSIGN(top, blobs_.ReadNode(context_, top_));
  }
  STK_ASSIGN(std::vector<TreeEntry> entries, Apply(*top, edits.begin(), edits.end(), segment));
  if (entries.empty()) return Blob();
  for (int height = top->height; height == 0 || entries.size() > 1; ++height) {
    std::vector<TreeEntry> parents;
    StoreNodes(height, entries, segment, &parents);
    entries = std::move(parents);
  }
  return entries[0].child;
}

}  // namespace scantoken::tablets
