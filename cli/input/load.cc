#include "cli/input/load.h"

#include <arrow/array/builder_primitive.h>
#include <arrow/compute/api_vector.h>
#include <arrow/datum.h>
#include <arrow/record_batch.h>

#include <algorithm>

#include "cli/output/quoting.h"
#include "cli/signals.h"
#include "cli/text.h"

namespace scantoken::cli {
namespace {

BatchPtr WithoutRejected(const BatchPtr& batch, const std::vector<int64_t>& numbers) {
  const char* doing = "cannot set rows aside";
  arrow::BooleanBuilder keep;
  for (const int64_t number : numbers) Check(keep.Append(number != 0), doing);
  return Check(arrow::compute::Filter(batch, Check(keep.Finish(), doing)), doing).record_batch();
}

}  // namespace

Load::Load(Plan plan, const InputConfig& config, Progress& progress)
    : plan_(std::move(plan)),
      config_(config),
      progress_(progress),
      names_(plan_.schema->field_names()) {
  if (plan_.rejects != nullptr) plan_.rejects->Write("file,line,column,problem,row\n");
}

std::optional<size_t> Load::Match(const std::string& heading, const std::string& place) const {
  const auto index = MatchName(heading, names_);
  if (index || config_.ignore_unknown) return index;
  throw Failure(STK_INVALID_ARGUMENT, "the table has no column " + Quoted(heading) + ", only " +
                                          Shortened(Joined(names_, ", "), 300) +
                                          "; rename it, or give --ignore-unknown to leave it out")
      .At(place);
}

void Load::Reject(const Origin& origin, const std::string& column, const std::string& problem,
                  std::string_view raw) {
  if (plan_.rejects == nullptr) {
    throw Failure(STK_INVALID_ARGUMENT, problem + " (--rejects FILE sets bad rows aside)")
        .At(origin.ToString() + (column.empty() ? "" : ", column " + Quoted(column)));
  }
  ++rejected_;
  TextBuffer line;
  for (const std::string& field : {origin.file, std::to_string(origin.number), column, problem}) {
    if (!field.empty()) AppendCsvField(field, line);
    line.Append(',');
  }
  AppendCsvField(plan_.rejects->is_terminal() ? Printable(raw) : raw, line);
  line.Append('\n');
  plan_.rejects->Write(line.view());
}

void Load::Write(BatchPtr batch, const Origin& origin, const std::vector<int64_t>& numbers) {
  ThrowIfStopped();
  if (files_.empty() || files_.back().file != origin.file) files_.push_back(origin);
  if (std::find(numbers.begin(), numbers.end(), 0) != numbers.end()) {
    batch = WithoutRejected(batch, numbers);
  }
  for (const int64_t number : numbers) {
    if (number == 0) continue;
    const Run run{++rows_, number, files_.size() - 1};
    if (runs_.empty() || runs_.back().file != run.file ||
        runs_.back().first_number - runs_.back().first_row != number - rows_) {
      runs_.push_back(run);
    }
  }
  if (batch->num_rows() == 0) return;
  progress_.AddRows(batch->num_rows());
  try {
    plan_.take(*batch);
  } catch (const Failure& failure) {
    const Failure explained = Explain(failure);
    const bool names_row = std::string_view(explained.what()) != failure.what();
    throw names_row ? explained : failure.At(origin.file);
  }
}

Origin Load::OriginOf(int64_t row) const {
  const Run& run = *std::prev(std::partition_point(
      runs_.begin(), runs_.end(), [&](const Run& run) { return run.first_row <= row; }));
  Origin origin = files_[run.file];
  origin.number = run.first_number + row - run.first_row;
  return origin;
}

Failure Load::Explain(const Failure& failure) const {
  std::string_view rest = failure.what();
  if (!Accept(rest, "row ") && !Accept(rest, "rows ")) return failure;
  std::vector<std::string> places;
  do {
    const std::string_view digits = TakeDigits(rest);
    const int64_t row = digits.size() <= 18 ? DigitsValue(digits) : 0;
    if (row < 1 || row > rows_) return failure;
    places.push_back(OriginOf(row).ToString());
  } while (Accept(rest, " and "));
  return {failure.status(), Joined(places, " and ") + std::string(rest)};
}

}  // namespace scantoken::cli
