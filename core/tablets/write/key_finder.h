#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "core/tablets/write/shelf.h"

namespace scantoken::tablets {

/// The keys of a list that are live in one file, in order.
struct Hits {
  /// An index into the files searched.
  size_t file = 0;
  /// Indexes into the list, and the rows that hold them.
  std::vector<uint32_t> keys;
  std::vector<uint32_t> rows;
};

/// Finds keys among a tablet's files, decoding only the key columns of the rows between the samples
/// that bracket them.
class KeyFinder {
 public:
  /// Both must outlive it, unchanged.
  KeyFinder(const Shelf& shelf, std::span<const DataFile> files) : shelf_(shelf), files_(files) {}

  /// `keys` strictly ascend. Files without a hit are left out.
  Result<std::vector<Hits>> Find(const KeyList& keys);
  /// The given columns of the rows that were hit, in order.
  Result<std::vector<BatchPtr>> Fetch(const Hits& hits, std::span<const uint32_t> columns) const;

 private:
  struct Index {
    KeySamples samples;
    RowSet deleted;
  };
  Result<const Index*> IndexOf(size_t file);
  /// Searches one file for the keys from `begin` up to `end`.
  Result<Hits> Search(size_t file, const KeyList& keys, size_t begin, size_t end);

  const Shelf& shelf_;
  std::span<const DataFile> files_;
  std::map<size_t, Index> indexes_;
};

}  // namespace scantoken::tablets
