#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "cli/input/column_builder.h"
#include "cli/input/load.h"
#include "cli/text.h"

namespace scantoken::cli {
namespace {

constexpr size_t kNoSource = SIZE_MAX;

class TextLoader {
 public:
  TextLoader(const DataFile& file, Load& load)
      : load_(load),
        text_(OpenText(file, load.config(), load.names())),
        rows_(text_.open()),
        conventions_(load.config(), text_,
                     [&load](const std::string& heading) {
                       const auto index = MatchName(heading, load.names());
                       return index ? ContentOf(*load.schema().field(*index)->type())
                                    : Content::kIgnored;
                     }),
        sources_(load.names().size(), kNoSource) {
    for (const auto& field : load.schema().fields()) builders_.emplace_back(field);
  }

  void Run(const std::function<void(double)>& advance) {
    constexpr size_t kBatchRows = 16'384;
    constexpr size_t kBatchBytes = 16 << 20;
    MatchNewHeadings(text_.file.name());
    if (text_.file.kind() == DataFile::Kind::kCsv)
      FindSources(std::vector<Cell>(targets_.size(), {Cell::kBare}));
    double done = 0;
    int64_t total_line = 0;
    for (TextRow row; rows_->Next(row);) {
      if (row.problem.empty() && text_.file.kind() == DataFile::Kind::kJson) Reshape(row);
      if (!row.problem.empty()) {
        load_.Reject(OriginOf(row.line), "", row.problem, row.raw);
        continue;
      }
      Append(row);
      total_line = LooksLikeTotal(row) ? lines_.back() : 0;
      if (lines_.size() < kBatchRows && bytes_ < kBatchBytes) continue;
      Flush();
      advance(rows_->fraction_read() - done);
      done = rows_->fraction_read();
    }
    Flush();
    advance(1 - done);
    if (total_line != 0) {
      Note(PlaceOf(text_.file, total_line) + " looks like a total, but is written as a row");
    }
  }

 private:
  [[nodiscard]] Origin OriginOf(int64_t line) const { return {text_.file.name(), "line", line}; }

  void MatchNewHeadings(const std::string& place) {
    while (targets_.size() < rows_->names().size()) {
      targets_.push_back(load_.Match(rows_->names()[targets_.size()], place));
    }
  }

  /// Gives a problem, which for CSV is thrown since it is the header's.
  std::string FindSources(const std::vector<Cell>& cells) {
    std::fill(sources_.begin(), sources_.end(), kNoSource);
    for (size_t i = 0; i < cells.size(); ++i) {
      if (cells[i].kind == Cell::kAbsent || !targets_[i]) continue;
      const size_t other = std::exchange(sources_[*targets_[i]], i);
      if (other == kNoSource) continue;
      const std::string problem = Quoted(rows_->names()[other]) + " and " +
                                  Quoted(rows_->names()[i]) + " are the same column; remove one";
      if (!cells[i].is_csv()) return problem;
      throw Failure(STK_INVALID_ARGUMENT, problem).At(text_.file.name());
    }
    const bool only_given = load_.keeps_omitted() || text_.file.kind() == DataFile::Kind::kCsv;
    wanted_.clear();
    for (size_t i = 0; i < sources_.size(); ++i) {
      if (sources_[i] != kNoSource || !only_given) wanted_.push_back(i);
    }
    if (wanted_.empty()) return "the row has none of the table's columns";
    if (wanted_ != columns_) Flush();
    columns_ = wanted_;
    return "";
  }

  /// Each JSON row has columns of its own.
  void Reshape(TextRow& row) {
    if (targets_.size() < row.cells.size()) MatchNewHeadings(PlaceOf(text_.file, row.line));
    row.problem = FindSources(row.cells);
  }

  void Append(const TextRow& row) {
    std::string problem;
    size_t culprit = 0;
    for (const size_t column : columns_) {
      const size_t source = sources_[column];
      if (problem.empty()) culprit = column;
      try {
        // A row that is already bad need raise no further question.
        const bool skip = source == kNoSource || !problem.empty();
        builders_[column].Append(skip ? Cell() : row.cells[source], conventions_, source, &problem);
      } catch (const Ambiguity& ambiguity) {
        throw ambiguity.At(PlaceOf(text_.file, row.line) + ", column " +
                           Quoted(load_.names()[column]));
      }
    }
    if (!problem.empty())
      load_.Reject(OriginOf(row.line), load_.names()[culprit], problem, row.raw);
    lines_.push_back(problem.empty() ? row.line : 0);
    bytes_ += row.raw.size();
  }

  void Flush() {
    if (lines_.empty()) return;
    arrow::FieldVector fields;
    arrow::ArrayVector arrays;
    for (const size_t column : columns_) {
      fields.push_back(load_.schema().field(static_cast<int>(column)));
      arrays.push_back(builders_[column].Finish());
    }
    load_.Write(arrow::RecordBatch::Make(arrow::schema(fields), std::ssize(lines_), arrays),
                OriginOf(0), lines_);
    lines_.clear();
    bytes_ = 0;
  }

  Load& load_;
  const TextFile text_;
  std::unique_ptr<TextRows> rows_;
  Conventions conventions_;
  /// For each heading its column of the table, and the reverse for the current row.
  std::vector<std::optional<size_t>> targets_;
  std::vector<size_t> sources_;
  std::vector<ColumnBuilder> builders_;
  /// The table's columns that the batch has, and those that the current row needs.
  std::vector<size_t> columns_;
  std::vector<size_t> wanted_;
  std::vector<int64_t> lines_;
  size_t bytes_ = 0;
};

}  // namespace

void LoadText(const DataFile& file, Load& load, const std::function<void(double)>& advance) {
  TextLoader(file, load).Run(advance);
}

}  // namespace scantoken::cli
