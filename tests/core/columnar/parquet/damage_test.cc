#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

#include <cstdlib>
#include <cstring>

#include "tests/core/columnar/parquet/samples.h"
#include "tests/support/fixtures.h"
#include "tests/support/naive_filter.h"

namespace scantoken::test {
namespace {

constexpr std::string_view kName = "/sample.parquet";

Result<Outcome> ReadAll(std::string bytes, StringLayout layout = StringLayout::kPlain) {
  STK_ASSIGN(const Sample sample, Sample::Open(std::move(bytes)));
  FileRequest request{.spec = {.projection = sample.file().schema()}};
  request.spec.settings.strings = layout;
  STK_TRY(sample.file().Survey(request).status());
  return sample.Read(request);
}

size_t FooterOffset(const std::string& bytes) {
  uint32_t length = 0;
  std::memcpy(&length, &bytes[bytes.size() - 8], sizeof(length));
  return bytes.size() - 8 - length;
}

std::string Mutated(Random& random, std::string bytes, size_t begin, size_t end) {
  const size_t at = begin + random.Below(static_cast<int64_t>(end - begin));
  const size_t length = random.OneIn(4) ? std::min<size_t>(end - at, 1 + random.Below(8)) : 1;
  for (char& byte : std::span(bytes).subspan(at, length)) {
    byte = static_cast<char>(random.OneIn(2) ? byte ^ (1 << random.Below(8))
                                             : random.Pick(std::vector{0, 1, 0x7F, 0x80, 0xFF}));
  }
  return bytes;
}

/// A footer may come to describe another valid file, or one with a feature that we lack.
bool IsRefusal(const Status& status, bool in_footer) {
  const Code code = CodeOf(status);
  return status.message().find(kName) != std::string::npos &&
         (code == Code::kCorrupt || (in_footer && code == Code::kUnsupported));
}

TEST(ParquetDamage, MutationsFailByNameOrKeepEveryRowValid) {
  const char* factor = std::getenv("SCANTOKEN_SEEDS");
  int failures = 0;
  for (int seed = 0; seed < 60 * (factor ? std::atoi(factor) : 1) && !HasFailure(); ++seed) {
    Random random(seed);
    const BatchPtr rows = RandomRows(random, 3, 200);
    const std::string bytes = WriteRandomly(random, rows);
    const Sample intact = Ok(Sample::Open(bytes));
    const BatchPtr stored = Ok(intact.Read(intact.Request())).Joined(intact.file().schema());
    for (int trial = 0; trial < 40; ++trial) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", trial " + std::to_string(trial));
      const bool in_footer = random.OneIn(3);
      const size_t footer = FooterOffset(bytes);
      const std::string damaged = in_footer ? Mutated(random, bytes, footer, bytes.size())
                                            : Mutated(random, bytes, 4, footer);
      const Result<Outcome> outcome = ReadAll(damaged, StringLayout(trial % 3));
      failures += outcome.ok() ? 0 : 1;
      ASSERT_TRUE(outcome.ok() || IsRefusal(outcome.status(), in_footer)) << outcome.status();
      const Result<Sample> sample = Sample::Open(damaged);
      if (outcome.ok()) {
        ASSERT_EQ(outcome->Joined(sample->file().schema())->num_rows(), 200);
      }
      if (!sample.ok() || !sample->file().schema()->Equals(*stored->schema())) continue;
      const Status filtered =
          sample->Read(sample->Request(NaiveFilter::Make(random, *stored, 1).text())).status();
      ASSERT_TRUE(filtered.ok() || IsRefusal(filtered, in_footer)) << filtered;
    }
  }
  EXPECT_GT(failures, 500);
}

TEST(ParquetDamage, AFileCutAnywhereIsCorrupt) {
  WriterOptions options;
  const std::string bytes = WriteParquet(MakeBatch("n:int32", "[[1], [2]]"), options);
  for (size_t size = 0; size < bytes.size(); ++size) {
    ASSERT_TRUE(Fails(ReadAll(bytes.substr(0, size)), Code::kCorrupt, kName)) << size;
  }
}

TEST(ParquetDamage, AChecksumCatchesAChangedValue) {
  for (const std::string_view type : {"string", "list<string>"}) {
    for (const bool dictionary : {true, false}) {
      WriterOptions options;
      options.enable_page_checksum()->disable_statistics();
      if (!dictionary) options.disable_dictionary();
      const ArrayPtr text = MakeArray(type, type == "string" ? R"(["marker"])" : R"([["marker"]])");
      std::string bytes = WriteParquet(Columns({{"v", text}}), options);
      bytes[bytes.find("marker")] = 'p';
      EXPECT_TRUE(Fails(ReadAll(bytes), Code::kCorrupt, "checksum"));
      EXPECT_TRUE(Fails(ReadAll(bytes), Code::kCorrupt, "column 'v'"));
    }
  }
}

TEST(ParquetDamage, TextThatIsNotUtf8IsCorruptInEveryLayout) {
  for (const std::string_view type : {"string", "list<string>"}) {
    for (const bool dictionary : {true, false}) {
      WriterOptions options;
      options.disable_statistics();
      if (!dictionary)
        options.disable_dictionary()->encoding(parquet::Encoding::DELTA_LENGTH_BYTE_ARRAY);
      const ArrayPtr text =
          MakeArray(type, type == "string" ? R"(["start", "end"])" : R"([["start", "end"]])");
      std::string bytes = WriteParquet(Columns({{"v", text}}), options);
      // Together the two values would be valid.
      bytes[bytes.find("start") + 4] = '\xC3';
      bytes[bytes.find("end")] = '\xA9';
      for (const auto layout :
           {StringLayout::kPlain, StringLayout::kView, StringLayout::kDictionary}) {
        EXPECT_TRUE(Fails(ReadAll(bytes, layout), Code::kCorrupt, "UTF"));
      }
    }
  }
}

TEST(ParquetDamage, BoundsThatContradictThemselvesProveNothing) {
  WriterOptions options;
  options.disable_dictionary();
  std::string bytes = WriteParquet(MakeBatch("s:string", R"([["bbbb"], ["yyyy"]])"), options);
  // Every copy of the least value after the page's own is a bound.
  for (size_t at = bytes.find("bbbb", bytes.find("yyyy")); at != std::string::npos;
       at = bytes.find("bbbb", at)) {
    bytes.replace(at, 4, "zzzz");
  }
  const Sample sample = Ok(Sample::Open(bytes));
  EXPECT_EQ(Ok(sample.Read(sample.Request("s = 'bbbb'"))).row_numbers, std::vector<int64_t>{0});
}

}  // namespace
}  // namespace scantoken::test
