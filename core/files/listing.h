#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "core/files/data_file.h"
#include "core/source/environment.h"

namespace scantoken::files {

/// The data files at or below `roots`, each once, folder by folder in order of name. Nothing below
/// `excluded` is listed.
Result<std::vector<DataFile>> ListDataFiles(const Context& context, const std::vector<Uri>& roots,
                                            const std::optional<Uri>& excluded = std::nullopt);

/// Up to `most` data files of the first folder that has any, found with few listings.
Result<std::vector<DataFile>> SampleDataFiles(const Context& context, const Uri& root, size_t most);

/// How many threads to spend on `count` small requests at `place`.
int RequestThreads(const Context& context, const Uri& place, size_t count);

}  // namespace scantoken::files
