#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <vector>

#include "core/tablets/store/tablet.h"

namespace scantoken::tablets {

/// Gathers what a manifest says of a data file's rows, as they are written.
class FileSummarizer {
 public:
  /// The ids of the batches' columns, ascending.
  explicit FileSummarizer(const std::vector<uint32_t>& column_ids);

  /// `keys[first]` is the key of the batch's first row.
  Status Add(const arrow::RecordBatch& batch, const KeyList& keys, size_t first);
  [[nodiscard]] int64_t rows() const { return file_.rows; }
  /// All but the name, size and block sums.
  DataFile Finish() &&;

 private:
  void Sample(const KeyList& keys, size_t first, int64_t count);

  DataFile file_;
  KeySamples samples_;
};

}  // namespace scantoken::tablets
