#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <string>

#include "tests/support/random_data.h"

namespace scantoken::test {

/// A cell or constant for the naive filter, in a form that is plain to compare.
struct NaiveValue {
  bool is_null = false;
  /// A float; or for an exact number, 1 or -1 if it is beyond what `key` can hold.
  long double real = 0;
  /// Text or binary as it is; an exact number in digits of fixed width.
  std::string key;
};

/// Below, at or above zero.
int Compare(const NaiveValue& a, const NaiveValue& b);

/// For a nested value, only whether it is null.
NaiveValue NaiveValueOf(const arrow::Scalar& scalar);

/// A constant as filter text, and what it should mean to one column.
struct NaiveLiteral {
  std::string text;
  NaiveValue value;
};

/// A literal at, near or far from `sample`, a valid scalar of an ordered type.
NaiveLiteral LiteralNear(Random& random, const arrow::Scalar& sample);
NaiveLiteral StringLiteral(Random& random, const std::string& bytes, bool is_utf8);

}  // namespace scantoken::test
