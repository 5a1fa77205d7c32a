#pragma once

#include <memory>

#include "core/columnar/file_mapping.h"
#include "core/columnar/orc/orc_decoder.h"

namespace scantoken {

/// The top-level columns of the file that the result and the filter need, ascending.
std::vector<int> OrcColumnsToRead(const FileMapping& mapping, const arrow::Schema& file_schema);

Result<std::unique_ptr<FileReader>> MakeOrcReader(const Context& context,
                                                  std::shared_ptr<const OrcFooter> footer,
                                                  std::shared_ptr<InputFile> input,
                                                  FileRequest request, Counters* counters);

}  // namespace scantoken
