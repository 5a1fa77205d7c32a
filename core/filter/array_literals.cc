#include <arrow/array/array_dict.h>
#include <arrow/extension_type.h>

#include "core/base/limits.h"
#include "core/filter/domain.h"
#include "core/filter/expression_node.h"

namespace scantoken {
namespace {

Literal LiteralOf(Value value, const arrow::DataType& type, const Domain& domain) {
  switch (domain.family()) {
    case Family::kBool:
      return {std::get<Int128>(value) != 0};
    case Family::kInteger:
      return {std::get<Int128>(value)};
    case Family::kDecimal:
      return {Literal::Number{ValueText(value, type)}};
    case Family::kFloat:
      return {OrderedToFloat(static_cast<int64_t>(std::get<Int128>(value)))};
    case Family::kText:
      return {Literal::Text{std::get<std::string>(std::move(value))}};
    case Family::kBinary:
      return {Literal::Binary{std::get<std::string>(std::move(value))}};
    case Family::kDate:
      return {Literal::Date{static_cast<int64_t>(std::get<Int128>(value))}};
    case Family::kTimestamp:
      return {Literal::Timestamp{std::get<Int128>(value) * domain.tick()}};
    default:
      // As text, a time or duration keeps its meaning against a column of any unit.
      return {Literal::Text{ValueText(value, type)}};
  }
}

}  // namespace

Status AppendLiterals(const arrow::Array& array, std::vector<Literal>* literals) {
  if (array.type_id() == arrow::Type::EXTENSION) {
    return AppendLiterals(*static_cast<const arrow::ExtensionArray&>(array).storage(), literals);
  }
  STK_TRY(kInListLimit.Check(std::ssize(*literals) + array.length()));
  const auto* coded = array.type_id() == arrow::Type::DICTIONARY
                          ? static_cast<const arrow::DictionaryArray*>(&array)
                          : nullptr;
  const arrow::Array& values = coded ? *coded->dictionary() : array;
  const Domain domain(*values.type());
  if (domain.family() == Family::kUnordered && values.type_id() != arrow::Type::NA) {
    return Error(Code::kInvalidArgument, "values of type ", TypeName(*values.type()),
                 " cannot be used in a filter");
  }
  // A dictionary or views can repeat a large value far more often than memory could.
  int64_t text_bytes = 0;
  for (int64_t row = 0; row < array.length(); ++row) {
    const bool is_valid = array.IsValid(row);
    const int64_t at = coded && is_valid ? coded->GetValueIndex(row) : row;
    literals->push_back(is_valid && values.IsValid(at)
                            ? LiteralOf(ValueAt(*values.data(), at), *values.type(), domain)
                            : Literal());
    text_bytes += TextBytesOf(literals->back());
    STK_TRY(kFilterTextLimit.Check(text_bytes));
  }
  return Status::OK();
}

}  // namespace scantoken
