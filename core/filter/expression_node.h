#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/base/limits.h"
#include "core/filter/expression.h"

namespace scantoken {

/// An expression may share its parts, so a few calls could otherwise describe an endless one.
inline constexpr Limit kFilterSizeLimit{"the number of terms and values in a filter", 10'000'000};
inline constexpr Limit kFilterTextLimit{"the size in bytes of the names and text in a filter",
                                        256 << 20};

/// What `literal` counts towards kFilterTextLimit.
int64_t TextBytesOf(const Literal& literal);

/// A test of one column, as written.
struct ColumnTest {
  std::string column;
  Operator op = Operator::kIsNull;
  /// As in `NOT IN`, which is no deeper than `IN`.
  bool negated = false;
  std::vector<Literal> operands;
  /// Where it was parsed from, if it was.
  std::shared_ptr<const std::string> source;
  size_t offset = 0;
};

/// A chain built pairwise stays a lopsided tree, so that each step is cheap. It counts as one
/// level, and so must be walked without recursion.
struct Expression::Node {
  /// kUnknown is a bare NULL.
  enum class Kind : uint8_t { kUnknown, kTest, kNot, kAnd, kOr };

  /// Both check the limits.
  static Result<Expression> Make(Kind kind, std::vector<Expression> children);
  static Result<Expression> Make(ColumnTest test);
  ~Node();

  Kind kind = Kind::kUnknown;
  int depth = 0;
  /// Nodes and operands at and below this one, counting a shared one at each use.
  int64_t size = 1;
  /// Of their names and values, likewise.
  int64_t text_bytes = 0;
  ColumnTest test;
  /// Mutable only so that the destructor can take a chain apart.
  mutable std::vector<Expression> children;
};

}  // namespace scantoken
