// A Parquet file between its first magic number and its footer's length: pages, bloom filters,
// page indexes and footer. The last bytes say where the footer begins, and how the file is read.

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <parquet/statistics.h>

#include "core/columnar/parquet/skimmed_footer.h"
#include "tests/core/columnar/parquet/samples.h"
#include "tests/fuzz/data_files.h"
#include "tests/fuzz/target.h"

namespace scantoken::test {
namespace {

/// The skimmer also meets footers that Arrow's parser would refuse, if their shape is a known one.
void Skim(std::string_view footer) {
  std::string shape;
  const pq::SkimmedFooter skimmed(std::string(footer), &shape);
  for (int leaves = 1; leaves <= 4; ++leaves) {
    if (!skimmed.IsSound(leaves)) continue;
    int64_t rows = 0;
    for (const pq::SkimmedFooter::Group& group : skimmed.groups()) {
      Require(group.rows.begin == rows && group.rows.end > rows, "row groups follow one another");
      rows = group.rows.end;
      for (int type = 0; type < parquet::Type::UNDEFINED; ++type) {
        parquet::EncodedStatistics statistics;
        skimmed.ReadStatistics(group, leaves - 1, type, &statistics);
      }
    }
  }
}

std::string SeedOf(Random& random, int number) {
  const BatchPtr rows = RandomRows(random, 1 + number % 2, 4 + random.Below(20));
  WriterOptions options;
  options.max_row_group_length(random.OneIn(3) ? 12 : 24)->write_batch_size(4);
  options.max_rows_per_page(8);
  if (random.OneIn(2)) options.disable_dictionary();
  if (random.OneIn(2)) options.enable_store_decimal_as_integer();
  if (random.OneIn(2) && rows->column(0)->type_id() != arrow::Type::BOOL) {
    options.enable_bloom_filter("c0", {.ndv = 8, .fpp = 0.1});
  }
  const std::string file =
      WriteParquet(rows, options, number % 8 == 0 ? Style::kUsual : Style::kBare);
  std::string_view body = std::string_view(file).substr(4, file.size() - 8);
  const size_t footer_size = TakeChoice(&body, 4);
  return std::string(body) + ChoiceBytes(body.size() - footer_size, 2) +
         ChoiceBytes(random.Below(1 << 16), 2);
}

}  // namespace

Target MakeTarget() {
  Random random(1);
  std::vector<std::string> seeds;
  for (int number = 0; number < 80; ++number) seeds.push_back(SeedOf(random, number));
  return {.seeds = seeds, .run = [](std::string_view input) {
            const uint32_t choice = TakeChoice(&input, 2);
            const size_t wanted = TakeChoice(&input, 2);
            const std::string_view pages = input.substr(0, wanted);
            const std::string_view footer = input.substr(pages.size());
            Skim(footer);
            return CheckDataFile(ParquetKind(), ParquetBytes(pages, footer), choice,
                                 /*has_hints=*/true);
          }};
}

}  // namespace scantoken::test
