#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/tablets/store/draft.h"

namespace scantoken::tablets {

/// Chooses the nodes of tablets.
class Placement {
 public:
  /// `nodes` must outlive it.
  Placement(const std::vector<NodeEntry>& nodes, uint32_t replicas);

  /// `nodes` without the removed ones, filled up from the locations that it uses least. Successive
  /// tablet ids begin at successive nodes, which spreads both leaders and followers.
  [[nodiscard]] NodeList Fill(NodeList nodes, uint64_t tablet_id) const;

 private:
  const std::vector<NodeEntry>& nodes_;
  uint32_t replicas_;
  /// The nodes in use, with neighbours in different locations where possible.
  NodeList ring_;
};

/// Adds `ranges`, and empty tablets for them, to `draft`.
Status AddRanges(std::span<const Range> ranges, const Placement& placement, Draft& draft);

/// Makes the folder of each node from number `first` on, which shows that it can be written.
Status MakeNodeFolders(const Context& context, const Uri& table, std::string_view table_id,
                       const std::vector<NodeEntry>& nodes, uint32_t first);

}  // namespace scantoken::tablets
