#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/tablets/write/file_writer.h"

namespace scantoken::tablets {

/// Writes the rows with which an input begins straight to data files, for as long as they belong to
/// one tablet and come in key order. A sorted load then needs no buffer and no spill.
class SortedLead {
 public:
  /// Null unless these first rows are many and in order. `tablets` has the index of each row's.
  static std::unique_ptr<SortedLead> Begin(Shelf shelf, const std::vector<uint32_t>& columns,
                                           const KeyList& keys,
                                           const std::vector<uint32_t>& tablets);

  [[nodiscard]] uint32_t tablet() const { return tablet_; }
  /// Whether these rows can follow those appended so far.
  [[nodiscard]] bool Continues(const KeyList& keys, const std::vector<uint32_t>& tablets) const;
  Status Append(const std::vector<ArrayPtr>& columns, const KeyList& keys);
  Result<Run> Finish() { return writer_.Finish(); }

 private:
  SortedLead(Shelf shelf, const std::vector<uint32_t>& columns, uint32_t tablet);

  const Shelf shelf_;
  const SchemaPtr schema_;
  const uint32_t tablet_;
  RunWriter writer_;
  /// No later key may be below this.
  std::string least_next_;
};

}  // namespace scantoken::tablets
