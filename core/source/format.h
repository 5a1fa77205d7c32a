#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "core/source/counters.h"
#include "core/source/source.h"
#include "core/source/table.h"

namespace scantoken {

/// A kind of storage. Stateless: the registry holds one of each for the life of the process.
class Format {
 public:
  virtual ~Format() = default;
  [[nodiscard]] virtual std::string_view name() const = 0;

  /// Whether the table at `uri` looks like one of these, judged by as little I/O as will do.
  virtual Result<bool> Detect(const Context& context, const Uri& uri) const = 0;
  /// Reads the options it knows; the caller finishes them. `schema` is the caller's own, or null.
  virtual Result<std::shared_ptr<Table>> Open(const Context& context, const Uri& uri,
                                              OptionReader& options, SchemaPtr schema) const = 0;
  /// Makes an empty table from a JSON spec. UNSUPPORTED unless overridden.
  virtual Result<std::shared_ptr<Table>> Create(const Context& context, const Uri& uri,
                                                std::string_view spec) const;

  /// Verifies `part.work` and its agreement with the rest, without I/O. Failures are
  /// INVALID_TOKEN. Every other function here is given only parts that passed.
  virtual Status Validate(const Part& part) const = 0;
  /// "snapshot" (null if none) and the range covered, as "files" or "bounds". Does no I/O.
  [[nodiscard]] virtual Json Inspect(const Part& part) const = 0;
  /// Whether Source::Remainder works for it. Does no I/O.
  [[nodiscard]] virtual bool CanResume(const Part& part) const = 0;

  /// `counters` outlives the source.
  virtual Result<std::unique_ptr<Source>> Read(const Context& context, const Part& part,
                                               Counters* counters) const = 0;
  /// The stored bytes that reading `part` goes through, in the sense of a scan's split size.
  virtual Result<int64_t> StoredBytes(const Context& context, const Part& part) const = 0;
  /// At least one and at most `count` disjoint parts of near-equal size, in order, that together
  /// equal `part`, which has no limit. `count` is at least 2.
  virtual Result<std::vector<Part>> Split(const Context& context, const Part& part,
                                          int64_t count) const = 0;
  /// `part` with one more filter, on any column of its table; nothing if no row can match.
  virtual Result<std::optional<Part>> Narrow(const Context& context, const Part& part,
                                             const Expression& filter) const = 0;
};

}  // namespace scantoken
