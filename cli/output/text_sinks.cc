#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>

#include "cli/output/grid.h"
#include "cli/output/quoting.h"
#include "cli/output/sink.h"
#include "cli/text.h"

namespace scantoken::cli {
namespace {

/// A line for each row: a label before each value, and an ending.
class LineSink : public Sink {
 public:
  LineSink(std::vector<std::string> labels, std::string ending, const TextStyle& style,
           Destination& out)
      : labels_(std::move(labels)), ending_(std::move(ending)), style_(style), out_(out) {}

  void Prepare(Chunk& chunk) const override {
    constexpr int64_t kSampleRows = 64;
    const std::vector<Printer> printers = MakePrinters(*chunk.batch, style_);
    TextBuffer& text = chunk.text;
    text.Clear();
    for (int64_t row = 0; row < chunk.rows; ++row) {
      if (row == kSampleRows) text.Reserve(text.view().size() / kSampleRows * chunk.rows * 9 / 8);
      for (size_t i = 0; i < printers.size(); ++i) {
        labels_[i].size() == 1 ? text.Append(labels_[i][0]) : text.Append(labels_[i]);
        printers[i](row, text);
      }
      text.Append(ending_);
    }
  }

  void Write(const Chunk& chunk) override { out_.Write(chunk.text.view()); }

 private:
  std::vector<std::string> labels_;
  std::string ending_;
  TextStyle style_;
  Destination& out_;
};

Grid GridOf(const arrow::Schema& schema) {
  Grid::Row headings;
  std::vector<bool> numeric;
  for (const auto& field : schema.fields()) {
    headings.push_back(Printable(field->name()));
    numeric.push_back(arrow::is_numeric(field->type()->id()) ||
                      arrow::is_decimal(field->type()->id()));
  }
  return {std::move(headings), std::move(numeric)};
}

class TableSink : public Sink {
 public:
  TableSink(const arrow::Schema& schema, Destination& out) : grid_(GridOf(schema)), out_(out) {}

  void Write(const Chunk& chunk) override {
    constexpr size_t kRowsThatSetWidths = 1000;
    constexpr size_t kWidestCell = 80;
    const std::vector<Printer> printers = MakePrinters(*chunk.batch, {TextStyle::kCell, true});
    TextBuffer cell;
    for (int64_t row = 0; row < chunk.rows; ++row) {
      Grid::Row cells;
      for (const Printer& printer : printers) {
        cell.Clear();
        printer(row, cell);
        cells.push_back(Shortened(cell.view(), kWidestCell));
      }
      grid_.Add(std::move(cells));
      if (grid_.waiting_rows() == kRowsThatSetWidths) Flush();
    }
    rows_ += chunk.rows;
  }

  void Flush() override {
    if (grid_.waiting_rows() != 0) out_.Write(grid_.Take());
  }

  void Finish() override { out_.Write(grid_.Take() + "(" + Counted(rows_, "row") + ")\n"); }

 private:
  Grid grid_;
  Destination& out_;
  int64_t rows_ = 0;
};

}  // namespace

std::unique_ptr<Sink> MakeCsvSink(const SchemaPtr& schema, const TextStyle& style,
                                  Destination& out) {
  std::vector<std::string> labels;
  TextBuffer header;
  for (const auto& field : schema->fields()) {
    labels.emplace_back(labels.empty() ? "" : ",");
    header.Append(labels.back());
    AppendText(field->name(), style, header);
  }
  header.Append('\n');
  out.Write(header.view());
  return std::make_unique<LineSink>(std::move(labels), "\n", style, out);
}

std::unique_ptr<Sink> MakeJsonLinesSink(const SchemaPtr& schema, Destination& out) {
  std::vector<std::string> labels;
  for (const auto& field : schema->fields()) {
    labels.push_back((labels.empty() ? "{" : ",") + JsonString(field->name()) + ":");
  }
  const char* ending = labels.empty() ? "{}\n" : "}\n";
  return std::make_unique<LineSink>(std::move(labels), ending, TextStyle{TextStyle::kJson}, out);
}

std::unique_ptr<Sink> MakeTableSink(const SchemaPtr& schema, Destination& out) {
  return std::make_unique<TableSink>(*schema, out);
}

}  // namespace scantoken::cli
