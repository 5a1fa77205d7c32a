#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/columnar/columnar_file.h"

namespace arrow::adapters::orc {
class ORCFileReader;
}

namespace scantoken {

struct OrcStripe {
  RowRange rows;
  int64_t bytes = 0;
  /// Its place among all the stripes of the file.
  int64_t index = 0;
};

struct OrcFooter {
  /// In plain types.
  SchemaPtr schema;
  /// Those that have rows.
  std::vector<OrcStripe> stripes;
  int64_t row_count = 0;
  uint64_t hash = 0;
};

/// Arrow's ORC reader over one open file, with its reads counted and its failures given their
/// true cause and the file's name.
class OrcDecoder {
 public:
  static Result<std::unique_ptr<OrcDecoder>> Open(const Context& context,
                                                  std::shared_ptr<InputFile> input,
                                                  Counters* counters);
  ~OrcDecoder();

  Result<OrcFooter> ReadFooter();
  /// Makes Next give at least these top-level `columns` of `stripe`, `batch_rows` rows at a time.
  /// There is no seek within a stripe: the ORC library crashes on a damaged row index.
  Status Start(const OrcStripe& stripe, const std::vector<std::string>& columns,
               int64_t batch_rows);
  /// Valid values, in the adapter's types. CORRUPT unless there are exactly `expected_rows`, and
  /// UNSUPPORTED if a map has a null key.
  Result<BatchPtr> Next(int64_t expected_rows);

 private:
  class Input;
  struct KeyCheck;

  OrcDecoder();
  /// Runs a call into the ORC library, which throws from some places.
  template <typename Call>
  auto Guard(const Call& call) -> decltype(call());
  Status Explain(const Status& failure);
  /// For the maps in the columns of `stripe_`.
  Status StartKeyChecks(const OrcStripe& stripe, int64_t batch_rows);
  /// Looks at the map keys of the batch that `stripe_` would give next.
  Status CheckKeys();

  std::shared_ptr<Input> input_;
  std::unique_ptr<arrow::adapters::orc::ORCFileReader> reader_;
  std::shared_ptr<arrow::RecordBatchReader> stripe_;
  /// The columns that `key_checks_` were made for.
  std::vector<std::string> checked_columns_;
  std::vector<KeyCheck> key_checks_;
};

}  // namespace scantoken
