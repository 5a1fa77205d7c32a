#include "cli/input/column_builder.h"

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_decimal.h>
#include <arrow/array/builder_nested.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/util/decimal.h>

#include <charconv>
#include <utility>

#include "cli/input/table_type.h"
#include "cli/text.h"

namespace scantoken::cli {
namespace {

using arrow::ArrayBuilder;
using arrow::Type;

void Must(const arrow::Status& status) {
  if (!status.ok()) Check(status, "cannot hold the rows");
}

std::optional<bool> ParseBool(std::string_view text) {
  const std::string word = Lowercase(text);
  for (const char* yes : {"true", "t", "yes", "y", "1"}) {
    if (word == yes) return true;
  }
  for (const char* no : {"false", "f", "no", "n", "0"}) {
    if (word == no) return false;
  }
  return std::nullopt;
}

std::optional<std::string> ParseHex(std::string_view text) {
  if (!Accept(text, "0x")) Accept(text, "\\x");
  if (text.size() % 2 != 0) return std::nullopt;
  std::string bytes;
  for (const char* at = text.data(); at != text.data() + text.size(); at += 2) {
    uint8_t byte = 0;
    if (std::from_chars(at, at + 2, byte, 16).ptr != at + 2) return std::nullopt;
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

/// The common case, quickly: a number that can only have a decimal point. Three digits after the
/// point could be thousands.
template <typename T>
std::optional<T> ParsePlainFloat(std::string_view text) {
  if (text.empty() || !IsDigit(text.back())) return std::nullopt;
  if (text.size() > 4 && text[text.size() - 4] == '.') return std::nullopt;
  T value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value)
                                                                  : std::nullopt;
}

std::string NullAdvice(const Cell& cell, const arrow::Field& field) {
  const std::string_view text = Trimmed(cell.text);
  const bool may_mean_null = cell.is_csv() && field.nullable() && text.size() < 10 &&
                             text.find_first_of("0123456789") == text.npos;
  return may_mean_null ? "; if it means no value, give --null " + Quoted(text) : "";
}

/// Appends one cell and all that is nested in it. Each step either appends, or gives what is wrong.
class Appender {
 public:
  Appender(Conventions& conventions, size_t source, std::string* problem)
      : conventions_(conventions), source_(source), problem_(problem) {}

  void Append(const Cell& cell, const arrow::Field& field, ArrayBuilder& out) {
    const arrow::DataType& type = *field.type();
    if (IsNull(cell, field)) {
      if (field.nullable()) return Must(out.AppendNull());
      Complain("a value is required");
    } else if (const char* why = AppendValue(cell, type, out)) {
      Complain(Quoted(cell.kind == Cell::kNested ? cell.nested->ToJson() : cell.text) +
               " is not a valid " + TableTypeName(type) + why + NullAdvice(cell, field));
    } else {
      return;
    }
    Must(out.AppendEmptyValue());
  }

 private:
  void Complain(std::string problem) {
    if (problem_->empty()) *problem_ = std::move(problem);
  }

  bool IsNull(const Cell& cell, const arrow::Field& field) {
    if (cell.kind == Cell::kAbsent || cell.kind == Cell::kNull) return true;
    if (!cell.is_csv() && cell.kind != Cell::kString) return false;
    const Type::type id = field.type()->id();
    if (id == Type::STRING && cell.is_csv()) {
      return conventions_.IsMissingText(source_, cell, field.nullable());
    }
    if (cell.text.empty() && (id == Type::STRING || id == Type::BINARY)) {
      return cell.kind == Cell::kBare;
    }
    return id != Type::STRING && conventions_.IsMissing(Trimmed(cell.text));
  }

  /// Null if it appended; else the end of the complaint.
  const char* AppendValue(const Cell& cell, const arrow::DataType& type, ArrayBuilder& out) {
    switch (type.id()) {
      case Type::STRING:
        return Text(cell, static_cast<arrow::StringBuilder&>(out));
      case Type::BOOL:
        return Put<arrow::BooleanBuilder>(ParseBool(Trimmed(cell.text)), out,
                                          "; write true or false");
      case Type::INT8:
        return Integer<arrow::Int8Type>(cell, out);
      case Type::INT16:
        return Integer<arrow::Int16Type>(cell, out);
      case Type::INT32:
        return Integer<arrow::Int32Type>(cell, out);
      case Type::INT64:
        return Integer<arrow::Int64Type>(cell, out);
      case Type::FLOAT:
        return Float<arrow::FloatType>(cell, out);
      case Type::DOUBLE:
        return Float<arrow::DoubleType>(cell, out);
      case Type::DECIMAL128:
        return Decimal(cell, static_cast<const arrow::DecimalType&>(type), out);
      case Type::BINARY:
        if (cell.kind == Cell::kNested || cell.kind == Cell::kNumber) return "; write a hex string";
        return Put<arrow::BinaryBuilder>(ParseHex(Trimmed(cell.text)), out, "; write it in hex");
      case Type::DATE32:
        return Date(cell, out);
      case Type::TIMESTAMP:
        return Timestamp(cell, static_cast<const arrow::TimestampType&>(type), out);
      case Type::LIST:
      case Type::MAP:
      case Type::STRUCT:
        return Nested(cell, type, out);
      default:
        throw Failure(STK_UNSUPPORTED, "cannot parse text as " + type.ToString());
    }
  }

  template <typename Builder, typename Value>
  static const char* Put(const std::optional<Value>& value, ArrayBuilder& out, const char* why) {
    if (!value) return why;
    Must(static_cast<Builder&>(out).Append(*value));
    return nullptr;
  }

  static const char* Text(const Cell& cell, arrow::StringBuilder& out) {
    if (cell.kind == Cell::kNested) {
      Must(out.Append(cell.nested->ToJson()));
    } else {
      Must(out.Append(cell.text));
    }
    return nullptr;
  }

  template <typename ArrowType>
  const char* Integer(const Cell& cell, ArrayBuilder& out) {
    using T = typename ArrowType::c_type;
    T value = 0;
    const char* end = cell.text.data() + cell.text.size();
    if (const auto read = std::from_chars(cell.text.data(), end, value);
        read.ec != std::errc() || read.ptr != end) {
      const auto number = conventions_.ReadNumber(source_, cell);
      if (!number) return "";
      if (number->exponent < 0) return ": it is not a whole number";
      if (cell.is_csv() && number->last_place > 0) {
        return ": a spreadsheet may have rounded it; write all its digits";
      }
      const auto wide = number->ToInteger();
      if (!wide || !std::in_range<T>(*wide)) return ": it is out of range";
      value = static_cast<T>(*wide);
    }
    return Put<arrow::NumericBuilder<ArrowType>>(std::optional(value), out, "");
  }

  template <typename ArrowType>
  const char* Float(const Cell& cell, ArrayBuilder& out) {
    using T = typename ArrowType::c_type;
    std::optional<T> value =
        conventions_.allows_point() ? ParsePlainFloat<T>(cell.text) : std::nullopt;
    if (!value) value = ParseNonFinite(Trimmed(cell.text));
    if (!value) {
      const auto number = conventions_.ReadNumber(source_, cell);
      if (!number) return "";
      value = number->template ToFloat<T>();
    }
    return Put<arrow::NumericBuilder<ArrowType>>(value, out, ": it is out of range");
  }

  const char* Decimal(const Cell& cell, const arrow::DecimalType& type, ArrayBuilder& out) {
    const auto number = conventions_.ReadNumber(source_, cell);
    if (!number) return "";
    if (number->exponent < -type.scale()) return ": it has too many decimal places";
    if (number->whole_digits() > type.precision() - type.scale()) return ": it is out of range";
    __int128 unscaled = 0;
    for (const char digit : number->digits) unscaled = unscaled * 10 + (digit - '0');
    for (int64_t i = -type.scale(); i < number->exponent; ++i) unscaled *= 10;
    if (number->negative) unscaled = -unscaled;
    const arrow::Decimal128 value(static_cast<int64_t>(unscaled >> 64),
                                  static_cast<uint64_t>(unscaled));
    return Put<arrow::Decimal128Builder>(std::optional(value), out, "");
  }

  const char* Date(const Cell& cell, ArrayBuilder& out) {
    const auto moment = conventions_.ReadMoment(source_, Trimmed(cell.text));
    if (!moment) return "; write a real date, such as 2026-03-04";
    if (moment->nanoseconds != 0) return ": it has a time of day";
    if (!std::in_range<int32_t>(moment->day)) return ": it is out of range";
    return Put<arrow::Date32Builder>(std::optional<int32_t>(moment->day), out, "");
  }

  const char* Timestamp(const Cell& cell, const arrow::TimestampType& type, ArrayBuilder& out) {
    const auto moment = conventions_.ReadMoment(source_, Trimmed(cell.text));
    if (!moment) return "; write a real date and time, such as 2026-03-04T05:06:07";
    if (moment->nanoseconds % 1000 != 0) return ": it is finer than a microsecond";
    if (type.timezone().empty() && moment->offset.value_or(0) != 0) {
      return ": the column cannot keep its offset from UTC";
    }
    return Put<arrow::TimestampBuilder>(moment->ToMicroseconds(), out, ": it is out of range");
  }

  const char* Nested(const Cell& cell, const arrow::DataType& type, ArrayBuilder& out) {
    JsonValue parsed;
    if (cell.kind != Cell::kNested && !ParseJson(cell.text, &parsed).empty()) {
      return "; write it as JSON";
    }
    const JsonValue& value = cell.kind == Cell::kNested ? *cell.nested : parsed;
    if (type.id() == Type::LIST) {
      if (value.kind != JsonValue::kArray) return "; write a JSON array";
      auto& list = static_cast<arrow::ListBuilder&>(out);
      Must(list.Append());
      for (const JsonValue& item : value.children) {
        Append(Cell::Of(item), *type.field(0), *list.value_builder());
      }
      return nullptr;
    }
    if (value.kind != JsonValue::kObject) return "; write a JSON object";
    if (type.id() == Type::STRUCT) {
      Struct(value, type, static_cast<arrow::StructBuilder&>(out));
    } else {
      Map(value, static_cast<const arrow::MapType&>(type), static_cast<arrow::MapBuilder&>(out));
    }
    return nullptr;
  }

  void Map(const JsonValue& object, const arrow::MapType& type, arrow::MapBuilder& out) {
    const bool numeric_keys = ContentOf(*type.key_type()) == Content::kNumber;
    Must(out.Append());
    for (const JsonValue& member : object.children) {
      Append({numeric_keys ? Cell::kNumber : Cell::kString, member.key}, *type.key_field(),
             *out.key_builder());
      Append(Cell::Of(member), *type.item_field(), *out.item_builder());
    }
  }

  void Struct(const JsonValue& object, const arrow::DataType& type, arrow::StructBuilder& out) {
    std::vector<std::string> names;
    for (const auto& field : type.fields()) names.push_back(field->name());
    std::vector<Cell> cells(names.size());
    for (const JsonValue& member : object.children) {
      const auto index = MatchName(member.key, names);
      if (!index) {
        Complain("the struct has no field " + Quoted(member.key));
      } else if (std::exchange(cells[*index], Cell::Of(member)).kind != Cell::kAbsent) {
        Complain(Quoted(member.key) + " is there twice");
      }
    }
    Must(out.Append());
    for (int i = 0; i < type.num_fields(); ++i) Append(cells[i], *type.field(i), *out.child(i));
  }

  Conventions& conventions_;
  size_t source_;
  std::string* problem_;
};

}  // namespace

ColumnBuilder::ColumnBuilder(std::shared_ptr<arrow::Field> field)
    : field_(std::move(field)),
      builder_(Check(arrow::MakeBuilder(field_->type()), "cannot hold the rows")) {}

ColumnBuilder::ColumnBuilder(ColumnBuilder&&) noexcept = default;

ColumnBuilder::~ColumnBuilder() = default;

void ColumnBuilder::Append(const Cell& cell, Conventions& conventions, size_t source,
                           std::string* problem) {
  Appender(conventions, source, problem).Append(cell, *field_, *builder_);
}

std::shared_ptr<arrow::Array> ColumnBuilder::Finish() {
  return Check(builder_->Finish(), "cannot hold the rows");
}

Content ContentOf(const arrow::DataType& type) {
  const Type::type id = type.id();
  if (id == Type::STRING || id == Type::BINARY) return Content::kText;
  if (id == Type::DATE32 || id == Type::TIMESTAMP) return Content::kMoment;
  return arrow::is_numeric(id) || arrow::is_decimal(id) ? Content::kNumber : Content::kOther;
}

}  // namespace scantoken::cli
