#include "core/source/stream.h"

namespace scantoken {

Result<StreamConfig> StreamConfig::Parse(const Options& options, Expression filter) {
  OptionReader reader(options, "stream");
  StreamConfig config;
  config.scan = ScanConfig::Read(reader, std::move(filter));
  if (config.scan.snapshot) reader.Refuse("snapshot", "a stream takes 'start' instead");
  if (config.scan.settings.limit) {
    reader.Refuse("limit", "a stream would lose rows to it; limit each step with 'max_rows'");
  }
  config.start = SnapshotChoice::Read(reader, "start");
  config.resume = reader.Text("resume");
  config.hold_name = reader.Text("hold").value_or("");
  config.hold_lifetime = reader.Duration("hold_lifetime").value_or(config.hold_lifetime);
  if (const auto directory = reader.Text("state_dir")) {
    STK_ASSIGN(config.state_directory, Uri::Parse(*directory));
  }
  STK_TRY(reader.Finish());
  return config;
}

Result<StepLimits> StepLimits::Parse(const Options& options) {
  OptionReader reader(options, "offset");
  StepLimits limits{.rows = reader.Integer("max_rows", 1),
                    .bytes = reader.ByteSize("max_bytes"),
                    .files = reader.Integer("max_files", 1),
                    .ceiling = reader.Text("ceiling")};
  STK_TRY(reader.Finish());
  return limits;
}

}  // namespace scantoken
