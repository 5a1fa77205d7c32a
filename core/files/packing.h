#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/files/work.h"

namespace scantoken::files {

/// The files and hints of one token.
struct Pack {
  std::vector<FileWork> files;
  std::vector<ReplicaHint> hints;
};

struct PackingRules {
  Uri table;
  int64_t split_bytes = 0;
  /// Whether a row group that is too large may be cut.
  bool seeks = true;
  /// What a token has room for, as MostEncodedBytes counts.
  int64_t encoded_bytes = 0;
  /// Distinct hosts; there may be none.
  std::vector<std::string> workers;
};

inline constexpr size_t kMostHints = 3;

/// Fills packs up to the split size, keeping a file whole if it fits into one, and else its row
/// groups. With workers, the files of a pack all prefer the same host. A pack exceeds
/// `encoded_bytes` only if it has a single slice.
std::vector<Pack> PackFiles(std::vector<FileWork> files, const PackingRules& rules);

/// Joins neighbours, so that a file of very many row groups does not make a large token.
void Coarsen(std::vector<Slice>* slices);

/// The `encoded_bytes` that a pack of one slice of `file` needs.
int64_t LeastPackBytes(const Uri& table, const DataFile& file);

}  // namespace scantoken::files
