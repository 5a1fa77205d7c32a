#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/file_system.h"

namespace arrow {
struct ArrayData;
}

namespace scantoken {

/// Arrow's adapter aborts the process when it builds a map with a null key, which ORC allows. ORC
/// stores a map as it would a list of the keys, followed by the values. So the same stripes under
/// another footer show the keys of one map as a list, which may hold nulls.
struct OrcKeyView {
  /// The file, followed by that footer.
  std::shared_ptr<InputFile> file;
  /// The top-level column that holds the map, by its real name and by its name in `file`.
  std::string column;
  std::string alias;
  /// How many levels below that column the keys are.
  int depth = 0;

  /// `decoded` holds rows of `alias`.
  [[nodiscard]] bool HasNullKey(const arrow::ArrayData& decoded) const;
};

/// A view for each map within the top-level `columns`. Decoding one may build the maps of those
/// before it, but of none after it. `file_tail` must have passed CheckOrcTypes.
Result<std::vector<OrcKeyView>> MakeOrcKeyViews(const std::shared_ptr<InputFile>& file,
                                                std::string_view file_tail,
                                                const std::vector<std::string>& columns);

}  // namespace scantoken
