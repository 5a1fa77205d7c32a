#include <arrow/array/array_base.h>
#include <arrow/compute/cast.h>
#include <arrow/record_batch.h>
#include <arrow/type_traits.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "cli/input/column_builder.h"
#include "cli/input/load.h"
#include "cli/output/printer.h"
#include "cli/text.h"

namespace scantoken::cli {
namespace {

using ArrayPtr = std::shared_ptr<arrow::Array>;
using arrow::Type;

bool IsBytes(Type::type id) {
  return arrow::is_base_binary_like(id) || arrow::is_binary_view_like(id) ||
         id == Type::FIXED_SIZE_BINARY;
}

/// Whether Arrow's checked cast either keeps every value or fails.
bool CastsExactly(const arrow::DataType& from, const arrow::DataType& to) {
  const Type::type a = from.id();
  const Type::type b = to.id();
  if (a == Type::DICTIONARY) {
    return CastsExactly(*static_cast<const arrow::DictionaryType&>(from).value_type(), to);
  }
  if (arrow::is_list(a) && b == Type::LIST) {
    return CastsExactly(*from.field(0)->type(), *to.field(0)->type());
  }
  if (a == Type::TIMESTAMP && b == Type::TIMESTAMP) {
    return static_cast<const arrow::TimestampType&>(from).timezone().empty() ==
           static_cast<const arrow::TimestampType&>(to).timezone().empty();
  }
  return from.Equals(to) || (IsBytes(a) && IsBytes(b)) ||
         (arrow::is_integer(a) && arrow::is_integer(b)) ||
         (arrow::is_decimal(a) && arrow::is_decimal(b)) ||
         (arrow::is_floating(a) && arrow::is_floating(b) && from.bit_width() <= to.bit_width());
}

class BatchLoader {
 public:
  BatchLoader(const DataFile& file, const arrow::Schema& schema, Load& load)
      : load_(load), origin_{file.name(), "row", 0}, conventions_(load.config()) {
    for (int i = 0; i < schema.num_fields(); ++i) {
      const auto target = load.Match(schema.field(i)->name(), file.name());
      if (!target) continue;
      const auto& field = load.schema().field(static_cast<int>(*target));
      if (std::find(fields_.begin(), fields_.end(), field) != fields_.end()) {
        throw Failure(STK_INVALID_ARGUMENT, "column " + Quoted(field->name()) + " is there twice")
            .At(file.name());
      }
      sources_.push_back(i);
      fields_.push_back(field);
    }
  }

  void Add(const arrow::RecordBatch& batch) {
    problems_.clear();
    arrow::ArrayVector arrays;
    for (size_t i = 0; i < sources_.size(); ++i) arrays.push_back(Convert(batch, i));
    std::vector<int64_t> numbers(batch.num_rows());
    std::iota(numbers.begin(), numbers.end(), rows_ + 1);
    for (const auto& [row, problem] : problems_) {
      origin_.number = std::exchange(numbers[row], 0);
      load_.Reject(origin_, problem.column, problem.text, RowText(batch, row));
    }
    rows_ += batch.num_rows();
    load_.Write(arrow::RecordBatch::Make(arrow::schema(fields_), batch.num_rows(), arrays), origin_,
                numbers);
  }

 private:
  struct Problem {
    std::string column;
    std::string text;
  };

  static std::string RowText(const arrow::RecordBatch& batch, int64_t row) {
    TextBuffer text;
    for (const Printer& printer : MakePrinters(batch, {})) {
      printer(row, text);
      text.Append(',');
    }
    return std::string(text.view().substr(0, text.view().size() - 1));
  }

  ArrayPtr Convert(const arrow::RecordBatch& batch, size_t index) {
    const auto& field = fields_[index];
    const ArrayPtr given = batch.column(sources_[index]);
    const bool is_bytes = IsBytes(given->type_id()) && !arrow::is_string(given->type_id());
    if (CastsExactly(*given->type(), *field->type())) {
      auto cast = given->type()->Equals(field->type())
                      ? given
                      : arrow::compute::Cast(*given, field->type());
      if (cast.ok()) {
        for (int64_t row = 0;
             !field->nullable() && (*cast)->null_count() > 0 && row < given->length(); ++row) {
          if ((*cast)->IsNull(row)) problems_.insert({row, {field->name(), "a value is required"}});
        }
        return *cast;
      }
      // Their text is hex, which a text column would take without complaint.
      if (is_bytes) Check(cast.status(), origin_.file + ", column " + Quoted(field->name()));
    }
    return Reparse(*Check(batch.SelectColumns({sources_[index]}), "cannot take a column"), field);
  }

  /// By way of each value's exact text, which also finds the rows that do not fit.
  ArrayPtr Reparse(const arrow::RecordBatch& column, const std::shared_ptr<arrow::Field>& field) {
    const Printer printer = MakePrinters(column, {TextStyle::kJson}).front();
    ColumnBuilder builder(field);
    TextBuffer text;
    JsonValue value;
    for (int64_t row = 0; row < column.num_rows(); ++row) {
      text.Clear();
      printer(row, text);
      std::string problem = ParseJson(text.view(), &value);
      try {
        builder.Append(problem.empty() ? Cell::Of(value) : Cell(), conventions_, 0, &problem);
      } catch (const Ambiguity& ambiguity) {
        origin_.number = rows_ + row + 1;
        throw ambiguity.At(origin_.ToString() + ", column " + Quoted(field->name()));
      }
      if (!problem.empty()) problems_.insert({row, {field->name(), problem}});
    }
    return builder.Finish();
  }

  Load& load_;
  Origin origin_;
  Conventions conventions_;
  std::vector<int> sources_;
  arrow::FieldVector fields_;
  int64_t rows_ = 0;
  /// The first of each row of the batch.
  std::map<int64_t, Problem> problems_;
};

}  // namespace

void LoadBatches(const DataFile& file, const Batches& batches, Load& load,
                 const std::function<void(double)>& advance) {
  BatchLoader loader(file, *batches.schema, load);
  while (const BatchPtr batch = batches.next()) {
    loader.Add(*batch);
    if (batches.rows > 0) {
      advance(static_cast<double>(batch->num_rows()) / static_cast<double>(batches.rows));
    }
  }
}

}  // namespace scantoken::cli
