#pragma once

#include <parquet/properties.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/columnar/columnar_file.h"
#include "tests/support/check.h"
#include "tests/support/random_data.h"

namespace scantoken::test {

/// All but kBare store the Arrow schema too.
enum class Style : uint8_t { kUsual, kInt96, kBare };
using WriterOptions = parquet::WriterProperties::Builder;

/// Random columns, some not nullable, of all types that Parquet can hold.
BatchPtr RandomRows(Random& random, int columns, int64_t rows);
/// A Parquet file as Arrow writes it.
std::string WriteParquet(const BatchPtr& rows, WriterOptions& options, Style style = Style::kUsual);
/// With encodings, page and group sizes, a codec, indexes and so on chosen at random.
std::string WriteRandomly(Random& random, const BatchPtr& rows, bool checksums = false);
/// All of a file as Arrow's own reader gives it, in the types of `schema`.
BatchPtr ReadByArrow(const std::string& bytes, const SchemaPtr& schema);

/// A column of `count` rows, from the JSON of each row's value.
ArrayPtr Generate(std::string_view type, int count, const std::function<std::string(int)>& json);
BatchPtr Columns(const std::vector<std::pair<std::string, ArrayPtr>>& columns);

struct Outcome {
  std::vector<BatchPtr> batches;
  /// The place in the file of each row returned.
  std::vector<int64_t> row_numbers;
  Counters counters;

  /// All batches as one, in plain layout. Each is first checked to be valid Arrow.
  [[nodiscard]] BatchPtr Joined(const SchemaPtr& schema) const;
};

/// A file in memory, named /sample.parquet, as our reader sees it.
class Sample {
 public:
  static Result<Sample> Open(std::string bytes, bool remote = false);

  [[nodiscard]] const ColumnarFile& file() const { return *file_; }
  /// For `columns`, or all of them.
  [[nodiscard]] FileRequest Request(std::string_view filter = "TRUE",
                                    std::optional<std::vector<std::string>> columns = {}) const;
  Result<std::unique_ptr<FileReader>> Reader(FileRequest request, Counters* counters) const;
  Result<Outcome> Read(FileRequest request) const;

  Context context;

 private:
  std::shared_ptr<InputFile> input_;
  std::shared_ptr<const ColumnarFile> file_;
};

/// For EXPECT_TRUE. NaN equals NaN, and the two zeros differ.
testing::AssertionResult SameRows(const BatchPtr& actual, const BatchPtr& expected);

}  // namespace scantoken::test
