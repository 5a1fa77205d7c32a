#include "tests/fuzz/data_files.h"

#include <arrow/array/array_base.h>
#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <parquet/column_page.h>
#include <parquet/column_reader.h>
#include <parquet/file_reader.h>

#include <algorithm>
#include <stdexcept>

#include "core/source/conform.h"
#include "tests/core/columnar/parquet/samples.h"
#include "tests/fuzz/reading.h"
#include "tests/fuzz/target.h"
#include "tests/support/filter_fixtures.h"
#include "tests/support/memory_file.h"

namespace scantoken::test {
namespace {

/// A few bytes can rightly stand for any number of rows, so no more than these are read.
constexpr int64_t kMostRows = 3000;

const Context& CappedContext() {
  static const Context context = NewContext({{"memory_limit", "64MiB"}});
  return context;
}

/// A few bytes can rightly expand beyond the cap on memory, too.
bool WasRead(const Status& status) {
  return Succeeded(status,
                   {Code::kCorrupt, Code::kUnsupported, Code::kLimitExceeded, Code::kOutOfMemory});
}

Result<Outcome> Read(const ColumnarFile& file, const std::shared_ptr<InputFile>& input,
                     const FileRequest& request) {
  STK_TRY(file.Survey(request));
  Outcome outcome;
  STK_ASSIGN(const auto reader, file.Read(CappedContext(), input, request, &outcome.counters));
  while (true) {
    const int64_t before = reader->position();
    STK_ASSIGN(const FileBatch batch, reader->Next(INT64_MAX));
    if (!batch.rows) return outcome;
    RequireValid(*batch.rows);
    for (int64_t i = 0; i < batch.rows->num_rows(); ++i) {
      outcome.row_numbers.push_back(batch.RowNumber(i));
    }
    Require(batch.rows->num_rows() > 0 && before <= batch.RowNumber(0) &&
                outcome.row_numbers.back() < reader->position(),
            "a reader moves forward");
    outcome.batches.push_back(batch.rows);
  }
}

void RequireSame(const BatchPtr& actual, const BatchPtr& expected, const std::string& promise) {
  const testing::AssertionResult same = SameRows(actual, expected);
  Require(same, promise + ": " + same.message());
}

/// Arrow reads an INT96 whose Julian day is 0 as 1970, taking it for the slot of a null.
bool MayHaveDayZero(const ArrayPtr& column) {
  if (column->type_id() != arrow::Type::TIMESTAMP) return false;
  constexpr Int128 kDayZero = Int128{-2'440'588} * 86'400'000'000;
  for (int64_t row = 0; row < column->length(); ++row) {
    if (column->IsNull(row)) continue;
    const Int128 since = std::get<Int128>(ValueAt(*column->data(), row)) - kDayZero;
    if (since >= 0 && since <= UINT64_MAX / 1000) return true;
  }
  return false;
}

bool HasEmptyDataPage(const std::string& bytes) try {
  const auto file = parquet::ParquetFileReader::Open(
      std::make_shared<arrow::io::BufferReader>(arrow::Buffer::FromString(bytes)));
  for (int group = 0; group < file->metadata()->num_row_groups(); ++group) {
    for (int column = 0; column < file->metadata()->num_columns(); ++column) {
      const auto pages = file->RowGroup(group)->GetColumnPageReader(column);
      while (const auto page = pages->NextPage()) {
        const auto* data = dynamic_cast<const parquet::DataPage*>(page.get());
        if (data != nullptr && data->num_values() == 0) return true;
      }
    }
  }
  return false;
} catch (const parquet::ParquetException&) {
  return false;
}

/// Arrow ends a column at an empty page. And it opens the pages of a column of the null type, which
/// we do not, and drops the rows that they lack.
bool ArrowMayLoseRows(const std::string& bytes, const arrow::RecordBatch& ours) {
  const auto is_null = [](const ArrayPtr& column) { return column->type_id() == arrow::Type::NA; };
  return std::ranges::any_of(ours.columns(), is_null) || HasEmptyDataPage(bytes);
}

void CompareWithArrow(const std::string& bytes, const BatchPtr& ours) {
  if (std::ranges::any_of(ours->columns(), MayHaveDayZero)) return;
  BatchPtr theirs;
  try {
    theirs = ReadByArrow(bytes, ours->schema());
  } catch (const std::runtime_error&) {
    return;
  }
  if (theirs->num_rows() < ours->num_rows() && ArrowMayLoseRows(bytes, *ours)) return;
  RequireSame(ours, theirs, "Arrow reads the same rows");
}

/// Sets all but the filter.
void Vary(Random& random, int64_t rows, FileRequest* request) {
  ReadSettings& settings = request->spec.settings;
  settings.strings = static_cast<StringLayout>(random.Below(3));
  if (random.OneIn(2)) settings.batch_rows = 1 + rows / 8 + random.Below(rows);
  if (random.OneIn(4)) settings.batch_bytes = 100 + rows + random.Below(1000);
  if (random.OneIn(2)) request->rows = {{random.Below(rows), rows}};
  if (!random.OneIn(3)) return;
  request->deleted_rows = [step = 2 + random.Below(9)](RowRange range, std::vector<int64_t>* out) {
    for (int64_t row = range.begin; row < range.end; ++row) {
      if (row % step == 0) out->push_back(row);
    }
  };
}

std::vector<int64_t> ExpectedRows(const FileRequest& request, const arrow::RecordBatch& all) {
  std::vector<int64_t> deleted;
  if (request.deleted_rows) request.deleted_rows({0, all.num_rows()}, &deleted);
  std::vector<int64_t> rows;
  for (const int64_t row : SelectRows(request.spec.filter, all)) {
    if (row < request.rows->front().begin || std::ranges::binary_search(deleted, row)) continue;
    rows.push_back(row);
  }
  return rows;
}

/// A test of one column against one of its own values, so that pruning has something to decide.
Filter FilterOn(Random& random, const arrow::RecordBatch& rows) {
  if (rows.num_columns() == 0 || random.OneIn(8)) return {};
  const int index = static_cast<int>(random.Below(rows.num_columns()));
  const ArrayPtr column = rows.column(index);
  const int64_t row = random.Below(rows.num_rows());
  constexpr const char* kOperators[] = {" = ", " = ", " <> ", " < ", " >= "};
  std::string test = random.OneIn(2) ? " IS NULL" : " IS NOT NULL";
  if (IsOrdered(*column->type()) && column->IsValid(row)) {
    test = random.Pick(kOperators) + ValueLiteral(ValueAt(*column->data(), row), *column->type());
    if (column->type_id() == arrow::Type::STRING && random.OneIn(4)) test = " LIKE '%a_'";
  }
  const std::string name = ColumnPathText({rows.column_name(index)});
  const std::string more = random.OneIn(4) ? " OR " + name + " IS NULL" : "";
  return BindText(name + test + more, *rows.schema()).ValueOr(Filter());
}

}  // namespace

bool CheckDataFile(const FileKind& kind, const std::string& bytes, uint32_t choice,
                   bool has_hints) {
  Random random(choice);
  const auto input = std::make_shared<MemoryFile>(bytes, /*remote=*/random.OneIn(4));
  const auto opened = kind.open(CappedContext(), input, nullptr);
  if (!WasRead(opened.status())) return false;
  // While the first is open, the footer of a second like it is only skimmed.
  const auto file = Ok(kind.open(CappedContext(), input, nullptr));
  Require(file->row_count() == (*opened)->row_count(), "a skimmed footer has the same rows");
  const int64_t rows = std::min(file->row_count(), kMostRows);
  if (rows == 0) return true;

  const SchemaPtr& schema = file->schema();
  FileRequest request{.spec = {.projection = schema}, .rows = {{{0, rows}}}};
  const Result<Outcome> whole = Read(**opened, input, request);
  Vary(random, rows, &request);
  if (!WasRead(whole.status())) {
    // Skipping rows may lead past the damage, or into it by another way.
    WasRead(Read(*file, input, request).status());
    return false;
  }
  Require(std::ssize(whole->row_numbers) == rows, "a file gives as many rows as it claims");
  const BatchPtr all = whole->Joined(schema);
  if (&kind == &ParquetKind() && rows == file->row_count()) CompareWithArrow(bytes, all);

  request.spec.filter = FilterOn(random, *all);
  const auto parsed = (*opened)->Survey(request);
  const auto skimmed = file->Survey(request);
  if (WasRead(parsed.status()) && WasRead(skimmed.status())) {
    Require(std::ranges::equal(*parsed, *skimmed, {}, &RowGroupSurvey::verdict,
                               &RowGroupSurvey::verdict),
            "a skimmed footer prunes the same row groups");
  }
  const Result<Outcome> some = Read(*file, input, request);
  if (!WasRead(some.status()) || has_hints) return some.ok();
  Require(some->row_numbers == ExpectedRows(request, *all), "just the rows that pass are read");
  const std::vector<uint32_t> taken(some->row_numbers.begin(), some->row_numbers.end());
  RequireSame(some->Joined(schema), Ok(TakeRows(all, taken, arrow::default_memory_pool())),
              "a row is the same however it is reached");
  return true;
}

std::string ParquetBytes(std::string_view pages, std::string_view footer) {
  return "PAR1" + std::string(pages) + std::string(footer) + ChoiceBytes(footer.size(), 4) + "PAR1";
}

}  // namespace scantoken::test
