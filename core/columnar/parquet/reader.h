#pragma once

#include <memory>

#include "core/columnar/parquet/footer.h"

namespace scantoken::pq {

/// As ColumnarFile::Read.
Result<std::unique_ptr<FileReader>> MakeReader(const Context& context,
                                               std::shared_ptr<const Footer> footer,
                                               std::shared_ptr<InputFile> input,
                                               FileRequest request, Counters* counters);

}  // namespace scantoken::pq
