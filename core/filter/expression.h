#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/base/status.h"
#include "core/filter/value.h"

namespace scantoken {

/// A constant as the caller wrote it, before it meets a column's type.
struct Literal {
  struct Null {};
  /// Exact decimal text such as "-1.5e3".
  struct Number {
    std::string text;
  };
  struct Text {
    std::string utf8;
  };
  struct Binary {
    std::string bytes;
  };
  struct Date {
    int64_t days;
  };
  /// Since 1970-01-01 00:00 UTC.
  struct Timestamp {
    Int128 nanoseconds;
  };

  std::variant<Null, bool, Int128, double, Number, Text, Binary, Date, Timestamp> value;

  /// Fails unless `text` is a decimal number.
  static Result<Literal> ParseNumber(std::string_view text);
};

/// One literal for each row of `array`, added to `literals`.
Status AppendLiterals(const arrow::Array& array, std::vector<Literal>* literals);

/// The numbers are those of the C ABI.
enum class Operator : int32_t {
  kEqual = 1,
  kNotEqual = 2,
  kLess = 3,
  kLessEqual = 4,
  kGreater = 5,
  kGreaterEqual = 6,
  kNullSafeEqual = 7,
  kIn = 8,
  kBetween = 9,
  kIsNull = 10,
  kLike = 11,
  kStartsWith = 12,
};

/// A filter as written, not yet bound to a schema. Immutable and cheap to copy.
class Expression {
 public:
  /// TRUE.
  Expression() = default;
  /// An error shows the position.
  static Result<Expression> Parse(std::string_view text);
  /// `column` is written as for ResolveColumn. Checks the operator and its operand count.
  static Result<Expression> Test(std::string column, Operator op, std::vector<Literal> operands);
  /// Chains of one connective are flattened. Of nothing, And is TRUE and Or is FALSE.
  static Result<Expression> And(std::vector<Expression> children);
  static Result<Expression> Or(std::vector<Expression> children);
  static Result<Expression> Not(const Expression& child);

  struct Node;
  /// Null for TRUE.
  [[nodiscard]] const Node* node() const { return node_.get(); }

 private:
  std::shared_ptr<const Node> node_;
};

}  // namespace scantoken
