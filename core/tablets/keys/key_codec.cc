#include "core/tablets/keys/key_codec.h"

#include <arrow/array/array_base.h>
#include <arrow/array/data.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/endian.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "core/base/text.h"

namespace scantoken::tablets {
namespace {

__extension__ using UInt128 = unsigned __int128;

constexpr std::string_view kTerminator("\0\0", 2);

int WidthOf(const arrow::DataType& type) {
  if (type.id() != arrow::Type::DECIMAL128) return std::max(type.byte_width(), 0);
  const int precision = static_cast<const arrow::Decimal128Type&>(type).precision();
  if (precision <= 9) return 4;
  return precision <= 18 ? 8 : 16;
}

UInt128 SignBit(int width) { return UInt128{1} << (width * 8 - 1); }

/// Bytes that are missing count as zeros.
Int128 DecodeInteger(std::string_view bytes, int width) {
  UInt128 bits = 0;
  for (int i = 0; i < width; ++i) {
    bits = bits << 8 | (std::cmp_less(i, bytes.size()) ? static_cast<uint8_t>(bytes[i]) : 0);
  }
  return static_cast<Int128>(bits - SignBit(width));
}

char* WriteEscaped(std::string_view text, char* out) {
  for (const char c : text) {
    *out++ = c;
    if (c == '\0') *out++ = '\1';
  }
  return out;
}

/// Moves escaped text from the front of `bytes` to `text`, up to a zero that is no escape.
void ReadEscaped(std::string_view* bytes, std::string* text) {
  while (!bytes->empty()) {
    const char c = bytes->front();
    if (c == '\0' && (bytes->size() < 2 || (*bytes)[1] != '\1')) return;
    text->push_back(c);
    bytes->remove_prefix(c == '\0' ? 2 : 1);
  }
}

class TextColumn {
 public:
  TextColumn(const arrow::ArrayData& data, bool last)
      : offsets_(data.GetValues<int32_t>(1)), last_(last) {
    const char* bytes = data.GetValues<char>(2, 0);
    bytes_ = bytes == nullptr ? "" : bytes;
    has_zeros_ = !last && std::memchr(bytes_ + offsets_[0], 0,
                                      offsets_[data.length] - offsets_[0]) != nullptr;
  }

  [[nodiscard]] size_t EncodedSize(size_t row) const {
    const std::string_view text = At(row);
    const size_t escapes = has_zeros_ ? std::count(text.begin(), text.end(), '\0') : 0;
    return text.size() + escapes + (last_ ? 0 : kTerminator.size());
  }

  /// Leaves the terminator alone, as `out` is zeroed.
  char* Write(size_t row, char* out) const {
    const std::string_view text = At(row);
    out = has_zeros_ ? WriteEscaped(text, out) : std::copy(text.begin(), text.end(), out);
    return last_ ? out : out + kTerminator.size();
  }

 private:
  [[nodiscard]] std::string_view At(size_t row) const {
    return {bytes_ + offsets_[row], static_cast<size_t>(offsets_[row + 1] - offsets_[row])};
  }

  const int32_t* offsets_;
  const char* bytes_;
  bool last_;
  bool has_zeros_;
};

/// Writes one word, `stride` bytes apart in `values`, at each cursor.
template <typename Word>
void WriteWords(const uint8_t* values, size_t stride, bool invert, std::span<char*> cursors) {
  const auto sign = static_cast<Word>(invert ? Word{1} << (sizeof(Word) * 8 - 1) : 0);
  for (char*& cursor : cursors) {
    Word word;
    std::memcpy(&word, values, sizeof word);
    word = arrow::bit_util::ToBigEndian(static_cast<Word>(word ^ sign));
    std::memcpy(cursor, &word, sizeof word);
    cursor += sizeof word;
    values += stride;
  }
}

void WriteIntegers(const arrow::ArrayData& data, int width, std::span<char*> cursors) {
  const int stride = data.type->byte_width();
  const auto* values = data.GetValues<uint8_t>(1, data.offset * stride);
  switch (width) {
    case 1:
      return WriteWords<uint8_t>(values, stride, true, cursors);
    case 2:
      return WriteWords<uint16_t>(values, stride, true, cursors);
    case 4:
      return WriteWords<uint32_t>(values, stride, true, cursors);
    case 8:
      return WriteWords<uint64_t>(values, stride, true, cursors);
    default:
      WriteWords<uint64_t>(values + 8, stride, true, cursors);
      return WriteWords<uint64_t>(values, stride, false, cursors);
  }
}

/// Adds the least values of the columns from `tuple->size()` on that encode to `bytes` or above.
bool ExtendToCeiling(const KeyCodec& codec, std::string_view bytes, std::vector<Value>* tuple) {
  const size_t column = tuple->size();
  if (column == codec.size()) return bytes.empty();
  const auto attempt = [&](Value value, std::string_view rest) {
    tuple->resize(column);
    tuple->push_back(std::move(value));
    return ExtendToCeiling(codec, rest, tuple);
  };
  if (const int width = codec.width(column); width != 0) {
    const Int128 value = DecodeInteger(bytes, width);
    if (attempt(value, bytes.substr(std::min<size_t>(width, bytes.size())))) return true;
    return value < codec.Greatest(column) && attempt(value + 1, {});
  }
  if (column + 1 == codec.size()) return attempt(std::string(bytes), {});
  std::string text;
  ReadEscaped(&bytes, &text);
  if (bytes.size() < kTerminator.size()) return attempt(text, {});
  if (!bytes.starts_with(kTerminator)) return attempt(text + '\1', {});
  return attempt(text, bytes.substr(kTerminator.size())) || attempt(text + '\0', {});
}

}  // namespace

KeyRange KeyRange::Intersect(const KeyRange& other) const {
  const bool keep_upper = other.upper.empty() || (!upper.empty() && upper < other.upper);
  return {std::max(lower, other.lower), keep_upper ? upper : other.upper};
}

KeyRange KeyRange::Span(const KeyRange& other) const {
  const bool unbounded = upper.empty() || other.upper.empty();
  return {std::min(lower, other.lower), unbounded ? std::string() : std::max(upper, other.upper)};
}

KeyRange KeyRange::Closed(std::string_view least, std::string_view greatest) {
  return {std::string(least), KeyAfter(greatest)};
}

KeyRange KeyRange::None() { return {KeyAfter(""), KeyAfter("")}; }

size_t KeyList::LowerBound(std::string_view key, size_t begin) const {
  size_t end = begin;
  for (size_t step = 1; end < size() && (*this)[end] < key; step *= 2) {
    begin = end + 1;
    end += step;
  }
  end = std::min(end, size());
  while (begin < end) {
    const size_t middle = begin + (end - begin) / 2;
    if ((*this)[middle] < key) {
      begin = middle + 1;
    } else {
      end = middle;
    }
  }
  return begin;
}

bool IsKeyType(const arrow::DataType& type) {
  switch (type.id()) {
    case arrow::Type::INT8:
    case arrow::Type::INT16:
    case arrow::Type::INT32:
    case arrow::Type::INT64:
    case arrow::Type::DECIMAL128:
    case arrow::Type::STRING:
    case arrow::Type::BINARY:
    case arrow::Type::DATE32:
      return true;
    case arrow::Type::TIMESTAMP:
      return static_cast<const arrow::TimestampType&>(type).unit() == arrow::TimeUnit::MICRO;
    default:
      return false;
  }
}

KeyCodec::KeyCodec(std::vector<TypePtr> types) : types_(std::move(types)) {
  for (const TypePtr& type : types_) widths_.push_back(WidthOf(*type));
}

Int128 KeyCodec::Least(size_t column) const { return -Greatest(column) - 1; }

Int128 KeyCodec::Greatest(size_t column) const {
  return static_cast<Int128>(SignBit(widths_[column]) - 1);
}

void KeyCodec::Append(size_t column, const Value& value, std::string* key) const {
  if (const int width = widths_[column]; width != 0) {
    const UInt128 bits = static_cast<UInt128>(std::get<Int128>(value)) ^ SignBit(width);
    for (int i = width - 1; i >= 0; --i) key->push_back(static_cast<char>(bits >> (i * 8)));
    return;
  }
  const auto& text = std::get<std::string>(value);
  if (column + 1 == size()) {
    key->append(text);
    return;
  }
  const size_t start = key->size();
  key->resize(start + text.size() + std::count(text.begin(), text.end(), '\0') +
              kTerminator.size());
  WriteEscaped(text, key->data() + start);
}

std::string KeyCodec::Encode(std::span<const Value> values) const {
  std::string key;
  for (size_t column = 0; column < values.size(); ++column) Append(column, values[column], &key);
  return key;
}

KeyList KeyCodec::EncodeRows(std::span<const ArrayPtr> columns) const {
  KeyList keys;
  const size_t rows = columns.empty() ? 0 : columns[0]->length();
  if (rows == 0) return keys;
  std::vector<std::optional<TextColumn>> texts(size());
  size_t fixed_bytes = 0;
  keys.offsets.resize(rows + 1);
  for (size_t column = 0; column < size(); ++column) {
    fixed_bytes += widths_[column];
    if (widths_[column] != 0) continue;
    const TextColumn& text = texts[column].emplace(*columns[column]->data(), column + 1 == size());
    for (size_t row = 0; row < rows; ++row) keys.offsets[row + 1] += text.EncodedSize(row);
  }
  for (size_t row = 0; row < rows; ++row) keys.offsets[row + 1] += keys.offsets[row] + fixed_bytes;
  keys.bytes.resize(keys.offsets[rows]);

  std::vector<char*> cursors(rows);
  for (size_t row = 0; row < rows; ++row) cursors[row] = keys.bytes.data() + keys.offsets[row];
  for (size_t column = 0; column < size(); ++column) {
    if (const std::optional<TextColumn>& text = texts[column]) {
      for (size_t row = 0; row < rows; ++row) cursors[row] = text->Write(row, cursors[row]);
    } else {
      WriteIntegers(*columns[column]->data(), widths_[column], cursors);
    }
  }
  return keys;
}

Result<std::vector<Value>> KeyCodec::Decode(std::string_view key) const {
  std::vector<Value> values = Ceiling(key);
  std::string encoded;
  for (size_t column = 0; column < values.size(); ++column) {
    const bool takes_no_bytes = column + 1 == size() && widths_[column] == 0;
    if (encoded.size() >= key.size() && !takes_no_bytes) {
      values.resize(column);
      break;
    }
    Append(column, values[column], &encoded);
  }
  if (encoded != key) {
    return Error(Code::kInvalidArgument, "the bytes ", ToHex(key.substr(0, 64)), " are not a key");
  }
  return values;
}

std::vector<Value> KeyCodec::Ceiling(std::string_view bytes) const {
  std::vector<Value> tuple;
  if (!ExtendToCeiling(*this, bytes, &tuple)) tuple.clear();
  return tuple;
}

bool KeyCodec::Cut(std::string_view key, std::span<std::string_view> pieces) const {
  for (size_t column = 0; column < size(); ++column) {
    size_t length = widths_[column];
    if (length == 0 && column + 1 == size()) {
      length = key.size();
    } else if (length == 0) {
      length = std::min(key.find(kTerminator), key.size()) + kTerminator.size();
    }
    if (length > key.size()) return false;
    pieces[column] = key.substr(0, length);
    key.remove_prefix(length);
  }
  return key.empty();
}

Json KeyCodec::ToJson(std::string_view key) const {
  const Result<std::vector<Value>> values = Decode(key);
  if (!values.ok()) return ToHex(key);
  Json list = Json::array();
  for (size_t column = 0; column < values->size(); ++column) {
    const Value& value = (*values)[column];
    const arrow::Type::type id = types_[column]->id();
    if (arrow::is_integer(id)) {
      list.push_back(static_cast<int64_t>(std::get<Int128>(value)));
    } else if (widths_[column] != 0) {
      list.push_back(ValueText(value, *types_[column]));
    } else {
      const auto& bytes = std::get<std::string>(value);
      list.push_back(id == arrow::Type::BINARY ? ToHex(bytes) : bytes);
    }
  }
  return list;
}

std::string KeyCodec::ToText(std::string_view key) const {
  const Result<std::vector<Value>> values = Decode(key);
  if (!values.ok()) return "x'" + ToHex(key) + "'";
  std::vector<std::string> texts;
  for (const Value& value : *values) {
    const arrow::DataType& type = *types_[texts.size()];
    texts.push_back(type.id() == arrow::Type::STRING ? Quote(std::get<std::string>(value))
                                                     : ValueLiteral(value, type));
  }
  return "(" + Join(texts, ", ") + ")";
}

}  // namespace scantoken::tablets
