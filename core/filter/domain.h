#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <optional>

#include "core/filter/value.h"
#include "core/filter/value_set.h"

namespace scantoken {

__extension__ using UInt128 = unsigned __int128;

inline constexpr Int128 kInt128Max = static_cast<Int128>(~UInt128{0} >> 1);
inline constexpr int64_t kOrderedInfinity = 0x7ff0'0000'0000'0000;
inline constexpr int64_t kOrderedNan = kOrderedInfinity + 1;

/// Types whose values are read, written and compared alike.
enum class Family : uint8_t {
  kUnordered,
  kBool,
  kInteger,
  kDecimal,
  kFloat,
  kText,
  kBinary,
  kDate,
  kTimestamp,
  kTime,
  kDuration,
};

/// The values that one type can hold, as a subset of all Values.
class Domain {
 public:
  explicit Domain(const arrow::DataType& type);

  [[nodiscard]] Family family() const { return family_; }
  [[nodiscard]] bool is_text_or_binary() const {
    return family_ == Family::kText || family_ == Family::kBinary;
  }
  [[nodiscard]] bool is_wide_decimal() const { return family_ == Family::kDecimal && width_ == 32; }
  /// Whether its Values are std::string rather than Int128.
  [[nodiscard]] bool holds_bytes() const { return is_text_or_binary() || is_wide_decimal(); }
  /// Bytes for each value in an array; -1 if that varies.
  [[nodiscard]] int width() const { return width_; }
  /// Of a decimal; else 0.
  [[nodiscard]] int scale() const { return scale_; }
  /// Nanoseconds in one unit of a date, timestamp, time or duration; else 0.
  [[nodiscard]] int64_t tick() const { return tick_; }
  /// The extremes, where Values are Int128.
  [[nodiscard]] Int128 least() const { return least_; }
  [[nodiscard]] Int128 most() const { return most_; }

  [[nodiscard]] Value First() const;
  /// The least member at or above `value`, if there is one.
  [[nodiscard]] std::optional<Value> Ceiling(Value value) const;
  /// The least member above `value`.
  [[nodiscard]] std::optional<Value> Next(const Value& value) const;
  /// The greatest member below a member other than the first. Most strings have none.
  [[nodiscard]] std::optional<Value> Previous(const Value& member) const;

  /// Whether every edge of `values` is a member other than the first.
  [[nodiscard]] bool IsCanonical(const ValueSet& values) const;
  /// The one canonical set that has the same members of this domain as `values`.
  [[nodiscard]] ValueSet Canonical(ValueSet values) const;

  /// Of a float: the power of two between this type's neighbours of a finite `value`.
  [[nodiscard]] int SpacingExponent(double value) const;

 private:
  void SetIntegers(Family family, int width, bool is_signed, int64_t tick = 0);
  void SetDecimal(const arrow::DecimalType& type);
  [[nodiscard]] std::optional<Int128> CeilingOf(Int128 value) const;
  [[nodiscard]] std::optional<std::string> CeilingOf(std::string value) const;
  [[nodiscard]] bool IsFirst(Int128 member) const { return member == least_; }
  [[nodiscard]] bool IsFirst(const std::string& member) const;

  Family family_ = Family::kUnordered;
  int width_ = -1;
  int scale_ = 0;
  int64_t tick_ = 0;
  Int128 least_ = 0;
  Int128 most_ = 0;
  std::string least_wide_;
  std::string most_wide_;
};

/// The least string above all that begin with `prefix`; none if those run to the end.
std::optional<std::string> PastPrefix(std::string prefix);

/// Turns the 32 bytes of a decimal256 in an array into its Value, and back.
std::string WideDecimalValue(const uint8_t* stored);
std::string WideDecimalBytes(std::string value);

}  // namespace scantoken
