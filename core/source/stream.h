#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/source/environment.h"
#include "core/source/scan.h"

namespace scantoken {

struct StreamConfig {
  ScanConfig scan;
  /// Absent: begin with all that the table holds. Else only what comes after this state.
  std::optional<SnapshotChoice> start;
  /// An offset of the stream that this one continues, whose columns it takes. A stream of files
  /// has them in its log, and ignores this.
  std::optional<std::string> resume;
  /// Where a stream of files keeps its log. Other formats ignore it.
  std::optional<Uri> state_directory;
  /// The hold that keeps unread history from expiring. Without a name nothing is written.
  std::string hold_name;
  std::chrono::microseconds hold_lifetime = std::chrono::days(7);

  static Result<StreamConfig> Parse(const Options& options, Expression filter);
};

/// Caps on one step of a stream. A step exceeds them only if it could not advance otherwise.
struct StepLimits {
  std::optional<int64_t> rows;
  std::optional<int64_t> bytes;
  std::optional<int64_t> files;
  /// An offset not to go past.
  std::optional<std::string> ceiling;

  static Result<StepLimits> Parse(const Options& options);
};

/// One streaming query. An offset is one line of canonical, versioned JSON that names its table,
/// so equal positions are equal text. Threads may share a stream.
class Stream {
 public:
  virtual ~Stream() = default;
  [[nodiscard]] virtual const ReadSpec& spec() const = 0;
  /// Where the stream begins. The consumer stores it, since asking later may give a later one.
  virtual Result<std::string> InitialOffset(const Context& context) = 0;
  /// As far past `start` as the limits allow; `start` itself if there is nothing new. Without
  /// limits it is the end of all there is, and can serve as the ceiling of later, limited steps.
  virtual Result<std::string> NextOffset(const Context& context, std::string_view start,
                                         const StepLimits& limits) = 0;
  /// The rows in (start, end], the same whenever it is asked.
  virtual Result<std::shared_ptr<const Scan>> Plan(const Context& context, std::string_view start,
                                                   std::string_view end) = 0;
  /// The consumer needs nothing up to `offset` any more.
  virtual Status Commit(const Context& context, std::string_view offset) = 0;
};

}  // namespace scantoken
