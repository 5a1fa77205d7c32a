#include "core/filter/domain.h"

#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/basic_decimal.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/filter/calendar.h"

namespace scantoken {
namespace {

using arrow::Type;

template <typename TemporalType>
int64_t TickOf(const arrow::DataType& type) {
  constexpr int64_t kTicks[] = {1'000'000'000, 1'000'000, 1'000, 1};
  return kTicks[static_cast<const TemporalType&>(type).unit()];
}

}  // namespace

Domain::Domain(const arrow::DataType& type) {
  const Type::type id = type.id();
  if (id == Type::BOOL) {
    family_ = Family::kBool;
    most_ = 1;
  } else if (arrow::is_integer(id)) {
    SetIntegers(Family::kInteger, type.byte_width(), arrow::is_signed_integer(id));
  } else if (arrow::is_floating(id)) {
    family_ = Family::kFloat;
    width_ = type.byte_width();
    least_ = -kOrderedInfinity;
    most_ = kOrderedNan;
  } else if (arrow::is_decimal(id)) {
    SetDecimal(static_cast<const arrow::DecimalType&>(type));
  } else if (id == Type::STRING || id == Type::LARGE_STRING || id == Type::STRING_VIEW) {
    family_ = Family::kText;
  } else if (id == Type::BINARY || id == Type::LARGE_BINARY || id == Type::BINARY_VIEW) {
    family_ = Family::kBinary;
  } else if (id == Type::FIXED_SIZE_BINARY) {
    family_ = Family::kBinary;
    width_ = type.byte_width();
  } else if (id == Type::DATE32) {
    SetIntegers(Family::kDate, 4, true, kNanosecondsPerDay);
  } else if (id == Type::DATE64) {
    SetIntegers(Family::kTimestamp, 8, true, 1'000'000);
  } else if (id == Type::TIMESTAMP) {
    SetIntegers(Family::kTimestamp, 8, true, TickOf<arrow::TimestampType>(type));
  } else if (id == Type::TIME32 || id == Type::TIME64) {
    SetIntegers(Family::kTime, type.byte_width(), true, TickOf<arrow::TimeType>(type));
  } else if (id == Type::DURATION) {
    SetIntegers(Family::kDuration, 8, true, TickOf<arrow::DurationType>(type));
  }
}

void Domain::SetIntegers(Family family, int width, bool is_signed, int64_t tick) {
  family_ = family;
  width_ = width;
  tick_ = tick;
  most_ = (Int128{1} << (8 * width - (is_signed ? 1 : 0))) - 1;
  least_ = is_signed ? -most_ - 1 : 0;
}

void Domain::SetDecimal(const arrow::DecimalType& type) {
  family_ = Family::kDecimal;
  width_ = type.byte_width();
  scale_ = type.scale();
  if (is_wide_decimal()) {
    arrow::BasicDecimal256 limit = arrow::BasicDecimal256::GetMaxValue(type.precision());
    most_wide_ = WideDecimalValue(limit.native_endian_bytes());
    least_wide_ = WideDecimalValue(limit.Negate().native_endian_bytes());
    return;
  }
  for (int digit = 0; digit < type.precision(); ++digit) most_ = most_ * 10 + 9;
  least_ = -most_;
}

Value Domain::First() const {
  if (!holds_bytes()) return least_;
  return is_wide_decimal() ? least_wide_ : std::string(std::max(width_, 0), '\0');
}

bool Domain::IsFirst(const std::string& member) const {
  if (is_wide_decimal()) return member == least_wide_;
  return width_ < 0 ? member.empty() : member.find_first_not_of('\0') == std::string::npos;
}

int Domain::SpacingExponent(double value) const {
  const int fraction_bits = width_ == 2 ? 10 : width_ == 4 ? 23 : 52;
  const int least_exponent = width_ == 2 ? -14 : width_ == 4 ? -126 : -1022;
  return (value == 0 ? least_exponent : std::max(std::ilogb(value), least_exponent)) -
         fraction_bits;
}

std::optional<Int128> Domain::CeilingOf(Int128 value) const {
  if (value <= least_) return least_;
  if (value > most_) return std::nullopt;
  if (family_ != Family::kFloat || width_ == 8 || value >= kOrderedInfinity) return value;
  const double largest = width_ == 2 ? 65504 : std::numeric_limits<float>::max();
  const double number = std::max(OrderedToFloat(static_cast<int64_t>(value)), -largest);
  if (number > largest) return kOrderedInfinity;
  const int spacing = SpacingExponent(number);
  return FloatToOrdered(std::ldexp(std::ceil(std::ldexp(number, -spacing)), spacing));
}

std::optional<std::string> Domain::CeilingOf(std::string value) const {
  if (width_ < 0) return value;
  const auto width = static_cast<size_t>(width_);
  if (value.size() > width) {
    std::optional<std::string> past = PastPrefix(value.substr(0, width));
    if (!past) return std::nullopt;
    value = std::move(*past);
  }
  value.resize(width, '\0');
  if (!is_wide_decimal()) return value;
  if (value > most_wide_) return std::nullopt;
  return std::max(value, least_wide_);
}

std::optional<Value> Domain::Ceiling(Value value) const {
  if (auto* bytes = std::get_if<std::string>(&value)) return CeilingOf(std::move(*bytes));
  return CeilingOf(std::get<Int128>(value));
}

std::optional<Value> Domain::Next(const Value& value) const { return Ceiling(Successor(value)); }

std::optional<Value> Domain::Previous(const Value& member) const {
  if (const auto* number = std::get_if<Int128>(&member)) {
    if (family_ != Family::kFloat || *number == kOrderedNan) return *number - 1;
    return -*CeilingOf(1 - *number);
  }
  std::string bytes = std::get<std::string>(member);
  if (width_ < 0) {
    if (!bytes.ends_with('\0')) return std::nullopt;
    bytes.pop_back();
    return bytes;
  }
  for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte) {
    *byte = static_cast<char>(static_cast<uint8_t>(*byte) - 1);
    if (*byte != '\xff') break;
  }
  return bytes;
}

bool Domain::IsCanonical(const ValueSet& values) const {
  if (const auto* edges = std::get_if<std::vector<std::string>>(&values.edges())) {
    if (edges->empty()) return true;
    if (!holds_bytes() || IsFirst(edges->front())) return false;
    return width_ < 0 ||
           std::all_of(
               edges->begin(), edges->end(),
               [&](const std::string& edge) {
                 return edge.size() == static_cast<size_t>(width_) && CeilingOf(edge) == edge;
               });
  }
  const auto& edges = std::get<std::vector<Int128>>(values.edges());
  if (edges.empty()) return true;
  if (holds_bytes() || edges.front() <= least_ || edges.back() > most_) return false;
  return family_ != Family::kFloat || std::all_of(edges.begin(), edges.end(), [&](Int128 edge) {
           return CeilingOf(edge) == edge;
         });
}

ValueSet Domain::Canonical(ValueSet values) const {
  if (IsCanonical(values)) return values;
  const auto snap = [&]<typename T>(const std::vector<T>& edges) {
    bool starts_inside = values.starts_inside();
    std::vector<T> snapped;
    for (const T& edge : edges) {
      std::optional<T> member = CeilingOf(edge);
      if (!member) break;
      if (IsFirst(*member)) {
        starts_inside = !starts_inside;
      } else {
        AddEdge(std::move(*member), &snapped);
      }
    }
    return ValueSet::FromEdges(starts_inside, std::move(snapped)).ValueOrDie();
  };
  return std::visit(snap, values.edges());
}

std::optional<std::string> PastPrefix(std::string prefix) {
  while (prefix.ends_with('\xff')) prefix.pop_back();
  if (prefix.empty()) return std::nullopt;
  prefix.back() = static_cast<char>(static_cast<uint8_t>(prefix.back()) + 1);
  return prefix;
}

std::string WideDecimalValue(const uint8_t* stored) {
  std::string value(std::make_reverse_iterator(stored + 32), std::make_reverse_iterator(stored));
  value.front() ^= '\x80';
  return value;
}

std::string WideDecimalBytes(std::string value) {
  value.resize(32);
  value.front() ^= '\x80';
  std::reverse(value.begin(), value.end());
  return value;
}

}  // namespace scantoken
