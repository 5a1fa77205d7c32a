#pragma once

#include <cstddef>

#include "core/base/json.h"
#include "core/source/part.h"

namespace scantoken {

/// One planned read. Immutable, so threads may share it. The same table state and config give the
/// same parts, which without a limit return each matching row exactly once.
class Scan {
 public:
  virtual ~Scan() = default;
  [[nodiscard]] virtual const ReadSpec& spec() const = 0;
  [[nodiscard]] virtual Estimate estimate() const = 0;
  [[nodiscard]] virtual size_t part_count() const = 0;
  /// Built on demand, without I/O. `index` is below part_count().
  virtual Result<Part> MakePart(size_t index) const = 0;
  /// {"steps": [{"step": "partitions", "unit": "files", "before": 9, "after": 2}, ...]}, and any
  /// keys of the format's own, such as "snapshot".
  [[nodiscard]] virtual Json Explain() const = 0;
};

}  // namespace scantoken
