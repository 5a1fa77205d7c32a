#include "core/tablets/upkeep/census.h"

#include "core/tablets/store/records.h"
#include "core/tablets/store/tree.h"

namespace scantoken::tablets {
namespace {

class CensusTaker {
 public:
  CensusTaker(const Context& context, const Snapshot& head) : context_(context), head_(head) {}

  Status Add(const Root& root) {
    // An unknown feature may name files in a way that this library does not see.
    STK_TRY(CheckFeatures(root.write_features, kLastWriteFeature,
                          "upkeep of version " + std::to_string(root.version)));
    census_.segments.insert(root.definition.segment);
    for (const Blob* top : {&root.ranges, &root.writers, &root.stages}) {
      STK_TRY(Walk(*top, [](const TreeEntry&, const Blob&) { return Status::OK(); }));
    }
    STK_TRY(Walk(root.tablets, [&](const TreeEntry& entry, const Blob& leaf) {
      const std::optional<Tablet> tablet = DecodeTablet(entry.value);
      if (!tablet || !head_.Fits(*tablet)) return head_.blobs().Malformed(leaf);
      AddFiles(tablet->nodes, tablet->files);
      return Status::OK();
    }));
    return Walk(root.changes, [&](const TreeEntry& entry, const Blob& leaf) {
      const std::optional<TabletChange> change = DecodeChange(entry.value);
      if (!change || !head_.Fits(*change)) return head_.blobs().Malformed(leaf);
      AddFiles(change->nodes, change->added);
      AddFiles(change->nodes, change->removed);
      return Status::OK();
    });
  }

  Census Finish() && { return std::move(census_); }

 private:
  Status Walk(const Blob& top, const Tree::Visitor& visit) {
    const auto is_new = [&](const Blob& node) {
      census_.segments.insert(node.segment);
      return walked_.emplace(node.segment, node.offset).second;
    };
    return Tree(context_, head_.blobs(), top).Walk(is_new, visit);
  }

  void AddFiles(const NodeList& nodes, const std::vector<DataFile>& files) {
    for (const DataFile& file : files) {
      for (const Blob* blob : {&file.deletions, &file.samples, &file.block_sums}) {
        census_.segments.insert(blob->segment);
      }
      Census::File& entry = census_.files[file.name];
      entry.size = file.size;
      entry.block_sums = file.block_sums;
      entry.nodes.insert(nodes.begin(), nodes.end());
      if (nodes.empty()) entry.nodes.insert(Census::kOwnFolder);
    }
  }

  const Context& context_;
  const Snapshot& head_;
  std::set<std::pair<std::string, uint64_t>> walked_;
  Census census_;
};

}  // namespace

Result<Census> Census::Take(const Context& context, const Snapshot& head, int64_t oldest) {
  CensusTaker taker(context, head);
  for (int64_t version = oldest; version <= head.version(); ++version) {
    STK_ASSIGN(const Root root, ReadRoot(context, head.table(), version));
    STK_TRY(head.Explain(context, taker.Add(root)));
  }
  return std::move(taker).Finish();
}

}  // namespace scantoken::tablets
