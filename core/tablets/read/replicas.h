#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "core/source/counters.h"
#include "core/tablets/store/snapshot.h"

namespace scantoken::tablets {

/// `replicas`, which come leader first, in the order that this process should try them.
std::vector<Replica> OrderReplicas(std::vector<Replica> replicas, const Environment& environment,
                                   ReplicaSelection selection);

/// Where else a file may be. Asked at most once, when every replica has failed.
using FindCopies = std::function<std::vector<Uri>()>;

/// The bytes of `file` as they were written. Every block that is read is checked against its sum,
/// and one that a replica cannot give is taken from the next, so a caller sees no failover. Opens
/// nothing yet. `counters` outlives the file.
std::shared_ptr<InputFile> OpenReplicated(Context context, const std::vector<Replica>& replicas,
                                          const DataFile& file, std::vector<uint64_t> block_sums,
                                          Counters* counters, FindCopies other_copies = nullptr);

}  // namespace scantoken::tablets
