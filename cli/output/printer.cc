#include "cli/output/printer.h"

#include <arrow/array/data.h>
#include <arrow/extension_type.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/binary_view_util.h>
#include <arrow/util/decimal.h>
#include <arrow/util/float16.h>

#include <charconv>
#include <cmath>

#include "cli/calendar.h"
#include "cli/failure.h"
#include "cli/output/quoting.h"
#include "cli/output/scalar_text.h"
#include "cli/text.h"

namespace scantoken::cli {
namespace {

using arrow::ArrayData;
using arrow::Type;

/// Makes the printers of one column and of all that is nested in it.
class PrinterMaker {
 public:
  PrinterMaker(std::string column, const TextStyle& style)
      : column_(std::move(column)), style_(style) {}

  [[nodiscard]] Printer Make(const ArrayData& data) const {
    const std::string_view null = is_json()                           ? "null"
                                  : style_.syntax == TextStyle::kCell ? "NULL"
                                                                      : "";
    if (data.type->id() == Type::NA) return [null](int64_t, TextBuffer& out) { out.Append(null); };
    Printer present = Present(data, *data.type);
    if (!data.MayHaveNulls()) return present;
    return [present = std::move(present), null, valid = data.buffers[0]->data(),
            offset = data.offset](int64_t row, TextBuffer& out) {
      arrow::bit_util::GetBit(valid, offset + row) ? present(row, out) : out.Append(null);
    };
  }

 private:
  [[nodiscard]] bool is_json() const { return style_.syntax == TextStyle::kJson; }

  /// Prints the values that are not null.
  [[nodiscard]] Printer Present(const ArrayData& data, const arrow::DataType& type) const {
    if (type.id() == Type::EXTENSION) {
      return Present(data, *static_cast<const arrow::ExtensionType&>(type).storage_type());
    }
    if (type.id() == Type::DICTIONARY) return Dictionary(data, type);
    Printer printer = Number(data, type);
    if (!printer) printer = Temporal(data, type);
    if (!printer) printer = Bytes(data, type);
    if (!printer) printer = Nested(data, type);
    if (printer) return printer;
    throw Failure(STK_UNSUPPORTED, "column " + Quoted(column_) + " holds " + type.ToString() +
                                       ", which has no text form; use --output arrow");
  }

  template <typename T, typename Print>
  static Printer Scalar(const ArrayData& data, bool quoted, Print print) {
    return [values = data.GetValues<T>(1), quoted, print](int64_t row, TextBuffer& out) {
      char* end = out.Reserve(kScalarTextBytes + 3);
      if (quoted) *end++ = '"';
      end = print(values[row], end);
      if (quoted) *end++ = '"';
      out.Advance(end);
    };
  }

  template <typename T>
  static Printer Integer(const ArrayData& data) {
    return Scalar<T>(data, false,
                     [](T value, char* out) { return std::to_chars(out, out + 24, value).ptr; });
  }

  template <typename T, typename Widen = std::identity>
  [[nodiscard]] Printer Float(const ArrayData& data, Widen widen = {}) const {
    return Scalar<T>(data, false, [json = is_json(), widen](T stored, char* out) {
      const auto value = widen(stored);
      if (!json || std::isfinite(value)) return PrintFloat(value, out);
      *out++ = '"';
      out = PrintFloat(value, out);
      *out++ = '"';
      return out;
    });
  }

  static std::string LongDecimal(const uint8_t* bytes, int width, int scale) {
    std::array<uint8_t, 32> wide{};
    wide.fill(bytes[width - 1] >= 0x80 ? 0xFF : 0);
    std::copy_n(bytes, width, wide.begin());
    std::string text = arrow::Decimal256(wide.data()).ToIntegerString();
    if (scale <= 0) return text == "0" ? text : text.append(-scale, '0');
    const size_t sign = text[0] == '-' ? 1 : 0;
    const size_t least = sign + scale + 1;
    if (text.size() < least) text.insert(sign, least - text.size(), '0');
    return text.insert(text.size() - scale, ".");
  }

  static Printer Decimal(const ArrayData& data, const arrow::DecimalType& type) {
    const int width = type.byte_width();
    return [values = data.GetValues<uint8_t>(1, data.offset * width), width, scale = type.scale()](
               int64_t row, TextBuffer& out) {
      const uint8_t* bytes = values + row * width;
      std::array<int64_t, 2> words{};
      if (width == sizeof words) std::memcpy(words.data(), bytes, sizeof words);
      if (width == sizeof words && words[1] == words[0] >> 63 && scale >= 0 && scale <= 38) {
        out.Advance(PrintDecimal(words[0], scale, out.Reserve(kScalarTextBytes)));
      } else {
        out.Append(LongDecimal(bytes, width, scale));
      }
    };
  }

  [[nodiscard]] Printer Number(const ArrayData& data, const arrow::DataType& type) const {
    if (arrow::is_decimal(type.id())) {
      return Decimal(data, static_cast<const arrow::DecimalType&>(type));
    }
    switch (type.id()) {
      case Type::BOOL:
        return [bits = data.GetValues<uint8_t>(1, 0), offset = data.offset](int64_t row,
                                                                            TextBuffer& out) {
          out.Append(arrow::bit_util::GetBit(bits, offset + row) ? "true" : "false");
        };
      case Type::INT8:
        return Integer<int8_t>(data);
      case Type::INT16:
        return Integer<int16_t>(data);
      case Type::INT32:
        return Integer<int32_t>(data);
      case Type::INT64:
      case Type::DURATION:
        return Integer<int64_t>(data);
      case Type::UINT8:
        return Integer<uint8_t>(data);
      case Type::UINT16:
        return Integer<uint16_t>(data);
      case Type::UINT32:
        return Integer<uint32_t>(data);
      case Type::UINT64:
        return Integer<uint64_t>(data);
      case Type::HALF_FLOAT:
        return Float<uint16_t>(
            data, [](uint16_t bits) { return arrow::util::Float16::FromBits(bits).ToFloat(); });
      case Type::FLOAT:
        return Float<float>(data);
      case Type::DOUBLE:
        return Float<double>(data);
      default:
        return nullptr;
    }
  }

  [[nodiscard]] Printer Temporal(const ArrayData& data, const arrow::DataType& type) const {
    if (type.id() == Type::DATE32) return Scalar<int32_t>(data, is_json(), PrintDate);
    if (type.id() == Type::DATE64) {
      return Scalar<int64_t>(data, is_json(), [](int64_t milliseconds, char* out) {
        return PrintDate(FloorDivide(milliseconds, kSecondsPerDay * 1000).whole, out);
      });
    }
    if (type.id() == Type::TIME32 || type.id() == Type::TIME64) {
      const auto print = [rate = TicksPerSecond(static_cast<const arrow::TimeType&>(type).unit())](
                             int64_t ticks, char* out) { return PrintTime(ticks, rate, out); };
      return type.id() == Type::TIME32 ? Scalar<int32_t>(data, is_json(), print)
                                       : Scalar<int64_t>(data, is_json(), print);
    }
    if (type.id() != Type::TIMESTAMP) return nullptr;
    const auto& timestamp = static_cast<const arrow::TimestampType&>(type);
    return Scalar<int64_t>(data, is_json(),
                           [rate = TicksPerSecond(timestamp.unit()),
                            utc = !timestamp.timezone().empty()](int64_t ticks, char* out) {
                             out = PrintTimestamp(ticks, rate, out);
                             if (utc) *out++ = 'Z';
                             return out;
                           });
  }

  static void AppendHex(std::string_view bytes, bool quoted, TextBuffer& out) {
    char* end = out.Reserve(bytes.size() * 2 + 2);
    if (quoted) *end++ = '"';
    for (const unsigned char byte : bytes) {
      *end++ = "0123456789abcdef"[byte >> 4];
      *end++ = "0123456789abcdef"[byte & 15];
    }
    if (quoted) *end++ = '"';
    out.Advance(end);
  }

  template <typename Get>
  [[nodiscard]] Printer TextOrHex(bool is_text, Get get) const {
    if (!is_text) {
      return [get, syntax = style_.syntax](int64_t row, TextBuffer& out) {
        const std::string_view bytes = get(row);
        const bool unlike_null = bytes.empty() && syntax == TextStyle::kCsv;
        AppendHex(bytes, syntax == TextStyle::kJson || unlike_null, out);
      };
    }
    if (!is_json()) {
      return
          [get, style = style_](int64_t row, TextBuffer& out) { AppendText(get(row), style, out); };
    }
    return [get, *this](int64_t row, TextBuffer& out) {
      if (AppendJsonString(get(row), out) || style_.for_people) return;
      throw Failure(STK_UNSUPPORTED, "column " + Quoted(column_) + " holds " + Quoted(get(row)) +
                                         ", which is not UTF-8 as JSON needs; use --output arrow");
    };
  }

  template <typename Offset>
  [[nodiscard]] Printer Variable(const ArrayData& data, bool is_text) const {
    return TextOrHex(is_text, [offsets = data.GetValues<Offset>(1),
                               bytes = data.GetValues<char>(2, 0)](int64_t row) {
      return std::string_view(bytes + offsets[row], offsets[row + 1] - offsets[row]);
    });
  }

  [[nodiscard]] Printer Bytes(const ArrayData& data, const arrow::DataType& type) const {
    const Type::type id = type.id();
    if (arrow::is_binary_like(id)) return Variable<int32_t>(data, id == Type::STRING);
    if (arrow::is_large_binary_like(id)) return Variable<int64_t>(data, id == Type::LARGE_STRING);
    if (arrow::is_binary_view_like(id)) {
      return TextOrHex(id == Type::STRING_VIEW, [&data](int64_t row) {
        return arrow::util::FromBinaryView(data.GetValues<arrow::BinaryViewType::c_type>(1)[row],
                                           data.buffers.data() + 2);
      });
    }
    if (id != Type::FIXED_SIZE_BINARY) return nullptr;
    const int64_t width = type.byte_width();
    return TextOrHex(false,
                     [bytes = data.GetValues<char>(1, data.offset * width), width](int64_t row) {
                       return std::string_view(bytes + row * width, width);
                     });
  }

  [[nodiscard]] Printer Dictionary(const ArrayData& data, const arrow::DataType& type) const {
    const int width = static_cast<const arrow::DictionaryType&>(type).index_type()->byte_width();
    return
        [values = Make(*data.dictionary), width,
         indices = data.GetValues<uint8_t>(1, data.offset * width)](int64_t row, TextBuffer& out) {
          int64_t index = 0;
          std::memcpy(&index, indices + row * width, width);
          values(index, out);
        };
  }

  [[nodiscard]] Printer Nested(const ArrayData& data, const arrow::DataType& type) const {
    if (!arrow::is_list_like(type.id()) && type.id() != Type::STRUCT) return nullptr;
    if (!is_json()) {
      const PrinterMaker json(column_, {TextStyle::kJson, style_.for_people});
      return [inner = json.Nested(data, type), style = style_,
              scratch = std::make_shared<TextBuffer>()](int64_t row, TextBuffer& out) {
        scratch->Clear();
        inner(row, *scratch);
        AppendText(scratch->view(), style, out);
      };
    }
    const auto bounds = [&data]<typename Offset>(Offset) {
      return [offsets = data.GetValues<Offset>(1)](int64_t row) -> int64_t { return offsets[row]; };
    };
    if (type.id() == Type::STRUCT) return Struct(data, type);
    const ArrayData& items = *data.child_data[0];
    if (type.id() == Type::MAP) return Sequence("{}", MapEntry(items), bounds(int32_t{}));
    if (type.id() == Type::LIST) return Sequence("[]", Make(items), bounds(int32_t{}));
    if (type.id() == Type::LARGE_LIST) return Sequence("[]", Make(items), bounds(int64_t{}));
    const int64_t size = static_cast<const arrow::FixedSizeListType&>(type).list_size();
    return Sequence("[]", Make(items),
                    [size, offset = data.offset](int64_t row) { return (offset + row) * size; });
  }

  static Printer Sequence(const char* brackets, Printer item,
                          std::function<int64_t(int64_t)> start_of) {
    return [brackets, item = std::move(item), start_of = std::move(start_of)](int64_t row,
                                                                              TextBuffer& out) {
      out.Append(brackets[0]);
      for (int64_t first = start_of(row), end = start_of(row + 1), i = first; i < end; ++i) {
        if (i != first) out.Append(',');
        item(i, out);
      }
      out.Append(brackets[1]);
    };
  }

  /// JSON's keys are strings, so any other key is its own JSON, as a string.
  [[nodiscard]] Printer MapEntry(const ArrayData& entries) const {
    return [key = Make(*entries.child_data[0]), value = Make(*entries.child_data[1]),
            offset = entries.offset,
            scratch = std::make_shared<TextBuffer>()](int64_t row, TextBuffer& out) {
      scratch->Clear();
      key(offset + row, *scratch);
      if (scratch->view().starts_with('"')) {
        out.Append(scratch->view());
      } else {
        AppendJsonString(scratch->view(), out);
      }
      out.Append(':');
      value(offset + row, out);
    };
  }

  [[nodiscard]] Printer Struct(const ArrayData& data, const arrow::DataType& type) const {
    std::vector<std::pair<std::string, Printer>> fields;
    for (int i = 0; i < type.num_fields(); ++i) {
      fields.emplace_back((i == 0 ? "" : ",") + JsonString(type.field(i)->name()) + ":",
                          Make(*data.child_data[i]));
    }
    return [fields = std::move(fields), offset = data.offset](int64_t row, TextBuffer& out) {
      out.Append('{');
      for (const auto& [label, value] : fields) {
        out.Append(label);
        value(offset + row, out);
      }
      out.Append('}');
    };
  }

  std::string column_;
  TextStyle style_;
};

}  // namespace

std::vector<Printer> MakePrinters(const arrow::RecordBatch& batch, const TextStyle& style) {
  std::vector<Printer> printers;
  for (int i = 0; i < batch.num_columns(); ++i) {
    printers.push_back(PrinterMaker(batch.column_name(i), style).Make(*batch.column_data(i)));
  }
  return printers;
}

void AppendText(std::string_view text, const TextStyle& style, TextBuffer& out) {
  if (style.syntax == TextStyle::kCell) return out.Append(Printable(text));
  const bool is_formula = style.escape_formulas && LooksLikeFormula(text);
  if (!is_formula && !style.for_people) return AppendCsvField(text, out);
  const std::string shown = style.for_people ? Printable(text) : std::string(text);
  AppendCsvField(is_formula ? "'" + shown : shown, out);
}

}  // namespace scantoken::cli
