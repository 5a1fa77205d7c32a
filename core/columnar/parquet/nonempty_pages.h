#pragma once

#include <memory>

namespace parquet {
class ParquetFileReader;
}

namespace scantoken::pq {

/// `file` without its data pages that hold no value. Arrow's reader takes such a page for the end
/// of the row that it is in, or of the whole column. The result cannot pre-buffer.
std::unique_ptr<parquet::ParquetFileReader> WithoutEmptyPages(
    std::unique_ptr<parquet::ParquetFileReader> file);

}  // namespace scantoken::pq
