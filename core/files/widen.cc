#include "core/files/widen.h"

#include <arrow/type.h>
#include <arrow/type_traits.h>

#include <algorithm>

namespace scantoken::files {
namespace {

using arrow::Type;

template <typename T>
const T& As(const TypePtr& type) {
  return static_cast<const T&>(*type);
}

/// Digits before and after the point.
struct Digits {
  int whole;
  int scale;
};

Digits DigitsOf(const TypePtr& type) {
  if (arrow::is_decimal(type->id())) {
    const auto& decimal = As<arrow::DecimalType>(type);
    return {decimal.precision() - decimal.scale(), decimal.scale()};
  }
  switch (type->bit_width()) {
    case 8:
      return {3, 0};
    case 16:
      return {5, 0};
    case 32:
      return {10, 0};
    default:
      return {type->id() == Type::INT64 ? 19 : 20, 0};
  }
}

TypePtr WidenToDecimal(const TypePtr& a, const TypePtr& b) {
  const int scale = std::max(DigitsOf(a).scale, DigitsOf(b).scale);
  const int precision = std::max(DigitsOf(a).whole, DigitsOf(b).whole) + scale;
  if (precision > arrow::Decimal256Type::kMaxPrecision) return nullptr;
  const bool is_wide = a->id() == Type::DECIMAL256 || b->id() == Type::DECIMAL256 ||
                       precision > arrow::Decimal128Type::kMaxPrecision;
  return is_wide ? arrow::decimal256(precision, scale) : arrow::decimal128(precision, scale);
}

TypePtr WidenIntegers(const TypePtr& a, const TypePtr& b) {
  const bool a_is_signed = arrow::is_signed_integer(a->id());
  if (a_is_signed == arrow::is_signed_integer(b->id())) {
    return a->bit_width() > b->bit_width() ? a : b;
  }
  const int bits =
      std::max((a_is_signed ? a : b)->bit_width(), 2 * (a_is_signed ? b : a)->bit_width());
  if (bits > 64) return WidenToDecimal(a, b);
  return bits == 16 ? arrow::int16() : bits == 32 ? arrow::int32() : arrow::int64();
}

TypePtr WidenFloat(const TypePtr& floating, const TypePtr& other) {
  if (arrow::is_floating(other->id())) {
    return floating->bit_width() > other->bit_width() ? floating : other;
  }
  if (!arrow::is_integer(other->id()) || other->bit_width() > 32) return nullptr;
  const bool needs_double = other->bit_width() == 32 || floating->id() == Type::DOUBLE;
  return needs_double ? arrow::float64() : arrow::float32();
}

TypePtr WidenTimestamps(const arrow::TimestampType& a, const arrow::TimestampType& b) {
  // Zones only present the same instants differently, but a wall-clock time is not an instant.
  if (a.timezone().empty() != b.timezone().empty()) return nullptr;
  return arrow::timestamp(std::max(a.unit(), b.unit()),
                          a.timezone() == b.timezone() ? a.timezone() : "UTC");
}

template <typename T>
TypePtr FinerOf(const TypePtr& a, const TypePtr& b) {
  return As<T>(a).unit() > As<T>(b).unit() ? a : b;
}

bool IsExactNumber(Type::type id) { return arrow::is_integer(id) || arrow::is_decimal(id); }

bool FieldsWidenTo(const TypePtr& stored, const TypePtr& wanted) {
  return std::all_of(wanted->fields().begin(), wanted->fields().end(), [&](const auto& field) {
    const auto found = As<arrow::StructType>(stored).GetFieldByName(field->name());
    return !found || WidensTo(found->type(), field->type());
  });
}

}  // namespace

TypePtr Widen(const TypePtr& a, const TypePtr& b) {
  const Type::type x = a->id();
  const Type::type y = b->id();
  if (y == Type::NA || a->Equals(*b)) return a;
  if (x == Type::NA) return b;
  if (arrow::is_integer(x) && arrow::is_integer(y)) return WidenIntegers(a, b);
  if (IsExactNumber(x) && IsExactNumber(y)) return WidenToDecimal(a, b);
  if (arrow::is_floating(x)) return WidenFloat(a, b);
  if (arrow::is_floating(y)) return WidenFloat(b, a);
  if (arrow::is_time(x) && arrow::is_time(y)) return FinerOf<arrow::TimeType>(a, b);
  if (x == Type::DURATION && y == x) return FinerOf<arrow::DurationType>(a, b);
  if (x == Type::TIMESTAMP && y == x) {
    return WidenTimestamps(As<arrow::TimestampType>(a), As<arrow::TimestampType>(b));
  }
  return nullptr;
}

bool WidensTo(const TypePtr& stored, const TypePtr& wanted) {
  if (stored->id() == wanted->id()) {
    if (wanted->id() == Type::STRUCT) return FieldsWidenTo(stored, wanted);
    if (wanted->id() == Type::LIST || wanted->id() == Type::MAP) {
      return WidensTo(stored->field(0)->type(), wanted->field(0)->type());
    }
  }
  const TypePtr wider = Widen(wanted, stored);
  if (wider && wider->id() == Type::TIMESTAMP && wanted->id() == Type::TIMESTAMP) {
    return As<arrow::TimestampType>(wider).unit() == As<arrow::TimestampType>(wanted).unit();
  }
  return wider && wider->Equals(*wanted);
}

}  // namespace scantoken::files
