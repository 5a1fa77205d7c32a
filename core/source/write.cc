#include "core/source/write.h"

namespace scantoken {

Result<WriteConfig> WriteConfig::Parse(const Options& options) {
  OptionReader reader(options, "write");
  WriteConfig config;
  config.mode = static_cast<WriteMode>(
      reader.Choice("mode", {"insert", "upsert", "update", "delete"}).value_or(0));
  config.buffer_bytes = reader.ByteSize("buffer_size").value_or(config.buffer_bytes);
  config.lease = reader.Duration("lease").value_or(config.lease);
  STK_TRY(reader.Finish());
  return config;
}

Result<CommitConfig> CommitConfig::Parse(const Options& options) {
  OptionReader reader(options, "commit");
  const auto writer_id = reader.Text("writer_id");
  const auto epoch = reader.Integer("epoch", 0);
  // A default for either would make a second, different commit look like a repeat.
  if (writer_id && writer_id->empty()) reader.Refuse("writer_id", "it is empty");
  if (writer_id && !epoch) reader.Refuse("writer_id", "it needs an 'epoch'");
  if (epoch && !writer_id) reader.Refuse("epoch", "it needs a 'writer_id'");
  CommitConfig config{.writer_id = writer_id.value_or(""),
                      .epoch = epoch.value_or(0),
                      .overwrite = reader.Flag("overwrite").value_or(false)};
  STK_TRY(reader.Finish());
  return config;
}

}  // namespace scantoken
