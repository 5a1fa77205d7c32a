#pragma once

#include <cstdint>
#include <string>

#include "core/columnar/columnar_file.h"

namespace scantoken::test {

/// Reads `bytes` as a file: all of it, and then some of it as `choice` says, with a filter, ranges,
/// deleted rows and other settings. Gives whether the file could be read. A Parquet file that
/// Arrow's own reader accepts must give the same rows there.
///
/// With `has_hints`, the file may have statistics or indexes, which are believed. Without, a
/// filter must give just the rows that pass.
bool CheckDataFile(const FileKind& kind, const std::string& bytes, uint32_t choice, bool has_hints);

/// `pages`, `footer`, and what ends a Parquet file.
std::string ParquetBytes(std::string_view pages, std::string_view footer);

}  // namespace scantoken::test
