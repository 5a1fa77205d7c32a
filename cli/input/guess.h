#pragma once

#include <string>
#include <vector>

#include "cli/input/text_rows.h"

namespace scantoken::cli {

struct GuessedColumn {
  std::string name;
  /// As a spec names it.
  std::string type;
};

/// For each column of a text file, the narrowest kind of type that keeps all its values. It reads
/// the whole file. Columns of the `key` get a type that a key may have.
std::vector<GuessedColumn> GuessColumns(const TextFile& text, const InputConfig& config,
                                        const std::vector<std::string>& key);

}  // namespace scantoken::cli
