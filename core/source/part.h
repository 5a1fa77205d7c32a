#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/io/uri.h"
#include "core/source/scan_config.h"

namespace scantoken {

/// A host that holds a part's data, or is likely to have it cached.
struct ReplicaHint {
  /// The numbers are stored in tokens.
  enum class Role : uint8_t { kLeader = 0, kFollower = 1, kCache = 2 };
  std::string host;
  std::string location;
  Role role = Role::kLeader;
};

/// Rows and decoded bytes after pruning. Rows are an upper bound unless the table moves on.
struct Estimate {
  int64_t rows = 0;
  int64_t bytes = 0;
};

/// One independently readable piece of a scan: what a token says, once decoded.
struct Part {
  std::string format;
  Uri table;
  /// Tells a table from one made later at the same place. Empty if the format has none.
  std::string table_id;
  ReadSpec spec;
  Estimate estimate;
  /// Best first.
  std::vector<ReplicaHint> replicas;
  /// What a reader must know beyond the first release: see core/token/features.h.
  std::vector<uint32_t> required_features;
  /// The id of the planned token that this descends from. Empty in a planned token; formats
  /// leave it alone.
  std::string root_id;
  /// The format's own FlatBuffer, untrusted until the format has verified it.
  std::string work;
};

}  // namespace scantoken
