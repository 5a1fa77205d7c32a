#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/filter/domain.h"
#include "core/filter/exact_number.h"
#include "core/filter/expression.h"

namespace scantoken {

/// Where a constant falls among the values of a type. Every comparison follows from it.
struct Position {
  /// The least value that is not below the constant; none if all are below it.
  std::optional<Value> ceiling;
  /// Whether the ceiling equals the constant.
  bool exact = false;
};

/// Nothing if `literal` is null, or of a kind that does not compare with the domain's values.
std::optional<Position> Locate(const Literal& literal, const Domain& domain);
/// Nothing unless `text` spells a value of the domain's family.
std::optional<Position> LocateText(std::string_view text, const Domain& domain);

/// For a domain of numbers, or of dates or times counted in their own unit. Floats round.
Position LocateNumber(ExactNumber number, const Domain& domain);
Position LocateDouble(double number, const Domain& domain);
Position LocateNanoseconds(Int128 nanoseconds, const Domain& domain);

/// An example of the text that LocateText takes, for messages.
std::string_view ExpectedText(const Domain& domain);

}  // namespace scantoken
