#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/destination.h"
#include "cli/input/batches.h"
#include "cli/input/input_config.h"
#include "cli/progress.h"

namespace scantoken::cli {

/// Where a row of a data file is.
struct Origin {
  std::string file;
  /// "line" or "row".
  const char* unit;
  int64_t number;

  [[nodiscard]] std::string ToString() const {
    return file + ", " + unit + " " + std::to_string(number);
  }
};

/// One write in the making: takes rows of the table's types from any number of files, and knows
/// where each came from.
class Load {
 public:
  struct Plan {
    /// Is given the rows that are not rejected.
    std::function<void(const arrow::RecordBatch&)> take;
    SchemaPtr schema;
    /// Whether a column that a row leaves out keeps its value, rather than being null.
    bool keeps_omitted;
    /// Null unless bad rows are set aside.
    Destination* rejects;
  };

  Load(Plan plan, const InputConfig& config, Progress& progress);

  [[nodiscard]] const InputConfig& config() const { return config_; }
  [[nodiscard]] const arrow::Schema& schema() const { return *plan_.schema; }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] bool keeps_omitted() const { return plan_.keeps_omitted; }
  [[nodiscard]] int64_t rows() const { return rows_; }
  [[nodiscard]] int64_t rejected() const { return rejected_; }

  /// The table's column for a heading; nothing if it is unknown and that is allowed.
  [[nodiscard]] std::optional<size_t> Match(const std::string& heading,
                                            const std::string& place) const;
  /// Sets a bad row aside, or throws. `column` may be empty.
  void Reject(const Origin& origin, const std::string& column, const std::string& problem,
              std::string_view raw);
  /// Passes on the batch. `numbers` has each row's line or row in the file of `origin`, or 0 for a
  /// row that was rejected.
  void Write(BatchPtr batch, const Origin& origin, const std::vector<int64_t>& numbers);
  /// Where the row that was taken as number `row`, from 1, came from.
  [[nodiscard]] Origin OriginOf(int64_t row) const;
  /// Replaces the row numbers that begin the library's message with where the rows came from.
  [[nodiscard]] Failure Explain(const Failure& failure) const;

 private:
  /// Rows that follow one another in a file.
  struct Run {
    int64_t first_row;
    int64_t first_number;
    size_t file;
  };

  Plan plan_;
  const InputConfig& config_;
  Progress& progress_;
  std::vector<std::string> names_;
  std::vector<Origin> files_;
  std::deque<Run> runs_;
  int64_t rows_ = 0;
  int64_t rejected_ = 0;
};

/// These tell `advance` each further fraction of the file that is done.
void LoadText(const DataFile& file, Load& load, const std::function<void(double)>& advance);
void LoadBatches(const DataFile& file, const Batches& batches, Load& load,
                 const std::function<void(double)>& advance);

}  // namespace scantoken::cli
