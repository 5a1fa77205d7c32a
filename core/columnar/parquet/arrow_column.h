#pragma once

#include <memory>
#include <vector>

#include "core/columnar/parquet/column_reader.h"

namespace scantoken::pq {

/// Makes readers of the columns that the flat decoders do not know, over Arrow's own reader. That
/// cannot pass over pages, so reaching a row decodes the rows before it in its row group.
class ArrowColumns {
 public:
  explicit ArrowColumns(ReadState* state);
  ~ArrowColumns();

  /// Reads `leaves`, which belong to one top-level column. The result must not outlive this.
  std::unique_ptr<ColumnReader> Make(std::vector<int> leaves);

  struct Shared;

 private:
  std::unique_ptr<Shared> shared_;
};

}  // namespace scantoken::pq
