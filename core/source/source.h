#pragma once

#include <cstdint>
#include <optional>

#include "core/base/type_name.h"
#include "core/source/part.h"

namespace scantoken {

/// A format's reader of one part. The Scanner wraps it, and adds the limit, exact batch sizes,
/// output types and the rule that a failure repeats.
class Source {
 public:
  virtual ~Source() = default;

  /// The next rows that pass the filter, or null at the end. Batches have the projection's columns
  /// and are near the configured size. A top-level text or binary column may come plain or in the
  /// configured layout. `wanted` is how many more rows the caller can use, as a hint against
  /// decoding far past a limit. Not called again after it has failed or ended.
  virtual Result<BatchPtr> Next(int64_t wanted) = 0;

  /// A part for exactly the last `unsent` rows of the latest batch and all that Next has not yet
  /// given, or nothing if it is known that none is left. Does no I/O, and works after Next has
  /// failed or ended (`unsent` is then 0). Only called for a part that can resume.
  virtual Result<std::optional<Part>> Remainder(int64_t unsent) const = 0;

  /// How much of the part has been gone through, from 0 to 1.
  [[nodiscard]] virtual double progress() const = 0;
};

}  // namespace scantoken
