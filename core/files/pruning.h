#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/files/footers.h"
#include "core/files/work.h"

namespace scantoken::files {

/// The indexes of the files whose partition values let a row pass `filter`.
Result<std::vector<size_t>> PruneByPartition(const std::vector<DataFile>& files,
                                             const Partitioning& partitioning,
                                             const Filter& filter);

struct SurveyedFile {
  /// A slice for each row group in which a row may pass.
  FileWork work;
  int64_t row_groups = 0;
};

/// Checks that each file can be read as `spec` asks, and prunes it by its footer's statistics.
Result<std::vector<SurveyedFile>> PruneByStatistics(const Context& context,
                                                    const std::vector<FileFooter>& footers,
                                                    const Partitioning& partitioning,
                                                    const ReadSpec& spec);

}  // namespace scantoken::files
