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
using TypePtr = std::shared_ptr<arrow::DataType>;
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

TypePtr FaithfulType(const TypePtr& from, const arrow::DataType& to);

/// FaithfulType for each child that has a counterpart in `to`.
arrow::FieldVector FaithfulFields(const arrow::DataType& from, const arrow::DataType& to,
                                  bool by_name) {
  std::vector<std::string> names;
  for (const auto& field : to.fields()) names.push_back(field->name());
  arrow::FieldVector fields = from.fields();
  for (size_t i = 0; i < fields.size(); ++i) {
    const std::optional<size_t> target = by_name ? MatchName(fields[i]->name(), names) : i;
    if (!target) continue;
    fields[i] = fields[i]->WithType(FaithfulType(fields[i]->type(), *to.fields()[*target]->type()));
  }
  return fields;
}

/// A type for the values of `from` whose text means the same when it is parsed as `to`. The text
/// of binary is hex, which would pass for text or a number, and a float's has too few digits for a
/// double. Gives `from` itself if that will do.
TypePtr FaithfulType(const TypePtr& from, const arrow::DataType& to) {
  const Type::type id = from->id();
  TypePtr type = from;
  if (id == Type::DICTIONARY) {
    const TypePtr& values = static_cast<const arrow::DictionaryType&>(*from).value_type();
    if (TypePtr plain = FaithfulType(values, to); plain != values) return plain;
  } else if (IsBytes(id)) {
    const bool is_text = arrow::is_string(id) || id == Type::STRING_VIEW;
    if (is_text == (to.id() == Type::BINARY)) type = is_text ? arrow::binary() : arrow::utf8();
  } else if (arrow::is_floating(id) && to.id() == Type::DOUBLE) {
    type = arrow::float64();
  } else if (id == Type::STRUCT && to.id() == id) {
    type = arrow::struct_(FaithfulFields(*from, to, true));
  } else if (id == Type::MAP && to.id() == id) {
    const auto pair = FaithfulFields(*from->field(0)->type(), *to.field(0)->type(), false);
    type = std::make_shared<arrow::MapType>(pair[0], pair[1]);
  } else if (arrow::is_list(id) && to.id() == Type::LIST) {
    const auto item = FaithfulFields(*from, to, false)[0];
    if (item->type() != from->field(0)->type()) type = arrow::list(item);
  }
  return type->Equals(*from) ? from : type;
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
    }
    auto options = arrow::compute::CastOptions::Safe();
    options.allow_invalid_utf8 = true;  // Reparse names those rows.
    const TypePtr type = FaithfulType(given->type(), *field->type());
    const ArrayPtr values = type == given->type()
                                ? given
                                : Check(arrow::compute::Cast(*given, type, options),
                                        origin_.file + ", column " + Quoted(field->name()));
    return Reparse(*arrow::RecordBatch::Make(arrow::schema({arrow::field(field->name(), type)}),
                                             values->length(), {values}),
                   field);
  }

  /// False if the value holds text that JSON cannot.
  static bool Print(const Printer& printer, int64_t row, TextBuffer& text) {
    try {
      printer(row, text);
      return true;
    } catch (const Failure& failure) {
      if (failure.status() != STK_UNSUPPORTED) throw;
      return false;
    }
  }

  /// By way of each value's exact text, which also finds the rows that do not fit.
  ArrayPtr Reparse(const arrow::RecordBatch& column, const std::shared_ptr<arrow::Field>& field) {
    const Printer printer = MakePrinters(column, {TextStyle::kJson}).front();
    ColumnBuilder builder(field);
    TextBuffer text;
    JsonValue value;
    for (int64_t row = 0; row < column.num_rows(); ++row) {
      text.Clear();
      std::string problem = Print(printer, row, text) ? ParseJson(text.view(), &value)
                                                      : "it holds text that is not valid UTF-8";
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
