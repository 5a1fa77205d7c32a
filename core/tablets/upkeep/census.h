#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <unordered_set>

#include "core/tablets/store/snapshot.h"

namespace scantoken::tablets {

/// All that some versions of a table name.
struct Census {
  /// Stands for the table's own folder among the numbers of nodes.
  static constexpr uint32_t kOwnFolder = UINT32_MAX;

  struct File {
    int64_t size = 0;
    Blob block_sums;
    std::set<uint32_t> nodes;
  };

  std::unordered_set<std::string> segments;
  /// By name.
  std::map<std::string, File> files;

  /// Of the versions from `oldest` to `head`, reading what they share once. The caller keeps them
  /// from expiring.
  static Result<Census> Take(const Context& context, const Snapshot& head, int64_t oldest);
};

}  // namespace scantoken::tablets
