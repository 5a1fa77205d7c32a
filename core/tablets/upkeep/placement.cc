#include "core/tablets/upkeep/placement.h"

#include <algorithm>
#include <map>

#include "core/base/text.h"
#include "core/io/durable.h"
#include "core/tablets/store/layout.h"

namespace scantoken::tablets {

Placement::Placement(const std::vector<NodeEntry>& nodes, uint32_t replicas)
    : nodes_(nodes), replicas_(replicas) {
  std::map<std::string_view, uint32_t> seen_in_location;
  std::multimap<uint32_t, uint32_t> by_round;
  for (uint32_t number = 0; number < nodes.size(); ++number) {
    if (nodes[number].removed_in != 0) continue;
    by_round.emplace(seen_in_location[nodes[number].node.location]++, number);
  }
  for (const auto& [round, number] : by_round) ring_.push_back(number);
}

NodeList Placement::Fill(NodeList nodes, uint64_t tablet_id) const {
  std::erase_if(nodes, [&](uint32_t number) { return nodes_[number].removed_in != 0; });
  while (nodes.size() < std::min<size_t>(replicas_, ring_.size())) {
    uint32_t best = 0;
    ptrdiff_t fewest = PTRDIFF_MAX;
    for (size_t step = 0; step < ring_.size() && fewest > 0; ++step) {
      const uint32_t candidate = ring_[(tablet_id + step) % ring_.size()];
      if (std::find(nodes.begin(), nodes.end(), candidate) != nodes.end()) continue;
      const ptrdiff_t neighbours = std::count_if(nodes.begin(), nodes.end(), [&](uint32_t number) {
        return nodes_[number].node.location == nodes_[candidate].node.location;
      });
      if (neighbours < fewest) std::tie(best, fewest) = std::pair(candidate, neighbours);
    }
    nodes.push_back(best);
  }
  return nodes;
}

Status AddRanges(std::span<const Range> ranges, const Placement& placement, Draft& draft) {
  int64_t count = draft.root().tablet_count;
  for (const Range& range : ranges) {
    STK_TRY(kTabletLimit.Check(BucketCombinations(range.hash)));
    count += BucketCombinations(range.hash);
    draft.AddRange(range);
  }
  STK_TRY(kTabletLimit.Check(count));
  for (Partition& partition : MakePartitions(ranges)) {
    const uint64_t id = draft.root().next_tablet_id++;
    draft.AddTablet({id, std::move(partition), placement.Fill({}, id)});
  }
  return Status::OK();
}

Status MakeNodeFolders(const Context& context, const Uri& table, std::string_view table_id,
                       const std::vector<NodeEntry>& nodes, uint32_t first) {
  for (uint32_t number = first; number < nodes.size(); ++number) {
    const Node& node = nodes[number].node;
    const std::string subject = "node " + Quote(node.host);
    if (!node.uri.is_local()) {
      return Error(Code::kUnsupported, subject, " needs a folder that can be written, not ",
                   node.uri.Display());
    }
    const Layout layout{table};
    if (layout.metadata().Contains(node.uri) || layout.data().Contains(node.uri)) {
      return Error(Code::kInvalidArgument, subject, " cannot lie in ", node.uri.Display(),
                   ", which the table itself uses");
    }
    const Uri folder = LocateReplicas(table, table_id, nodes, {number})[0].folder;
    STK_TRY(Annotate(MakeDirectories(context.fs(), folder), subject));
  }
  return Status::OK();
}

}  // namespace scantoken::tablets
