// A file opened while its client has another of its shape open has its footer skimmed, not parsed.

#include <arrow/record_batch.h>

#include <cstring>

#include "tests/core/columnar/parquet/samples.h"
#include "tests/support/naive_filter.h"

namespace scantoken::test {
namespace {

using Surveys = std::vector<RowGroupSurvey>;

void ExpectSameVerdicts(const Surveys& skimmed, const Surveys& parsed) {
  ASSERT_EQ(skimmed.size(), parsed.size());
  for (size_t i = 0; i < parsed.size(); ++i) {
    EXPECT_EQ(skimmed[i].rows.end, parsed[i].rows.end);
    EXPECT_EQ(skimmed[i].verdict, parsed[i].verdict);
  }
}

TEST(Skimming, PrunesJustWhatParsingDoes) {
  int pruned_unparsed = 0;
  for (int seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const BatchPtr rows = RandomRows(random, 3, 60);
    const std::string bytes = WriteRandomly(random, rows->Slice(0, 1 + seed % 12));
    const Sample parsed = Ok(Sample::Open(bytes));
    const Sample skimmed = Ok(Sample::Open(bytes));
    EXPECT_EQ(skimmed.file().footer_hash(), parsed.file().footer_hash());
    EXPECT_EQ(skimmed.file().row_count(), parsed.file().row_count());
    for (int round = 0; round < 20; ++round) {
      const std::string filter = NaiveFilter::Make(random, *rows, round % 2).text();
      SCOPED_TRACE("seed " + std::to_string(seed) + ": " + filter);
      const FileRequest request = parsed.Request(filter);
      const Surveys surveys = Ok(skimmed.file().Survey(request));
      ExpectSameVerdicts(surveys, Ok(parsed.file().Survey(request)));
      pruned_unparsed += !request.spec.filter.is_false() && surveys[0].total_stored_bytes == 0;
    }
  }
  EXPECT_GT(pruned_unparsed, 20);
}

TEST(Skimming, NeverPrunesWhatParsingADamagedFooterKeeps) {
  WriterOptions options;
  const auto number = [](int row) { return std::to_string(row); };
  const std::string bytes =
      WriteParquet(Columns({{"n", Generate("int32", 9, number)}}), options, Style::kBare);
  uint32_t footer_size = 0;
  std::memcpy(&footer_size, bytes.data() + bytes.size() - 8, sizeof(footer_size));
  for (size_t bit = (bytes.size() - 8 - footer_size) * 8; bit < (bytes.size() - 8) * 8; ++bit) {
    std::string damaged = bytes;
    damaged[bit / 8] ^= static_cast<char>(1 << bit % 8);
    FileRequest request;
    const auto survey = [&]() -> Result<Surveys> {
      STK_ASSIGN(const Sample sample, Sample::Open(damaged));
      return sample.file().Survey(request);
    };
    request = Ok(Sample::Open(bytes)).Request("n = 5");
    const Result<Surveys> parsed = survey();
    const Sample model = Ok(Sample::Open(bytes));
    const Result<Surveys> skimmed = survey();
    SCOPED_TRACE(bit);
    if (parsed.ok()) ExpectSameVerdicts(Ok(skimmed), *parsed);
  }
}

}  // namespace
}  // namespace scantoken::test
