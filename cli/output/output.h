#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "cli/destination.h"
#include "cli/output/sink.h"
#include "cli/settings.h"

namespace scantoken::cli {

/// What the output flags ask for.
struct OutputConfig {
  std::string format;
  std::string path = "-";
  bool stats = false;
  bool escape_formulas = false;
  int threads = 1;

  static OutputConfig Take(Settings& settings);
  [[nodiscard]] bool needs_values() const { return format != "count" && format != "none"; }
};

/// A result being written: a format and where it goes.
class Output {
 public:
  /// `schema` is null if there is no token to tell it.
  Output(OutputConfig config, SchemaPtr schema);

  [[nodiscard]] const OutputConfig& config() const { return config_; }
  [[nodiscard]] int64_t rows() const { return rows_; }
  [[nodiscard]] bool prints_on_terminal() const;
  /// Whether Flush delivers the rows so far. Otherwise nothing counts before Finish.
  [[nodiscard]] bool delivers_as_it_goes() const;

  /// Takes over a scanner's batch. Threads may call this at once.
  Chunk Prepare(ArrowArray* batch) const;
  /// Writes at most `most_rows` of the chunk.
  void Write(Chunk chunk, int64_t most_rows = INT64_MAX);
  /// Hands over the rows so far, durably if they go to a file.
  void Flush();
  void Finish();

 private:
  OutputConfig config_;
  SchemaPtr schema_;
  Destination destination_;
  std::unique_ptr<Sink> sink_;
  int64_t rows_ = 0;
};

}  // namespace scantoken::cli
