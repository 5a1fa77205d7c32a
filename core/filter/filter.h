#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/filter/column_path.h"
#include "core/filter/value_set.h"

namespace scantoken {

/// A test of one column: it passes a null if `matches_null`, and a value that is in `values` and,
/// if there is a pattern, fits it.
struct Predicate {
  struct Like {
    std::string pattern;
    bool negated = false;
    bool operator==(const Like& other) const = default;
  };

  Column column;
  bool matches_null = false;
  ValueSet values;
  /// Only for what `values` cannot say: a bare prefix is a range.
  std::optional<Like> like;
};

/// A filter bound to a schema. Negations are pushed into the predicates, so "unknown" needs no
/// value of its own: a row passes or it does not. Immutable and cheap to copy.
class Filter {
 public:
  enum class Kind : uint8_t { kTrue, kFalse, kPredicate, kAnd, kOr };

  /// Passes every row.
  Filter() = default;
  static Filter False();
  /// These fold constants, flatten, and merge the predicates of one column that have no pattern.
  /// In a filter, every edge of a set is a value of the column's type other than its least.
  static Filter Of(Predicate predicate);
  static Filter And(std::vector<Filter> children);
  static Filter Or(std::vector<Filter> children);

  [[nodiscard]] Kind kind() const;
  [[nodiscard]] bool is_true() const { return kind() == Kind::kTrue; }
  [[nodiscard]] bool is_false() const { return kind() == Kind::kFalse; }
  /// Of a kPredicate.
  [[nodiscard]] const Predicate& predicate() const;
  /// Of a kAnd or kOr; else empty.
  [[nodiscard]] const std::vector<Filter>& children() const;

  /// Each column that is tested, once, in order of first use.
  [[nodiscard]] std::vector<Column> Columns() const;
  /// This filter with each kPredicate node replaced by what `replace` gives for it.
  [[nodiscard]] Filter Rewrite(const std::function<Filter(const Filter&)>& replace) const;
  /// Text that parses and binds to the same filter.
  [[nodiscard]] std::string ToString() const;

  /// Whether both have the same shape and predicates.
  bool operator==(const Filter& other) const;

 private:
  struct Node;
  static Filter Connect(Kind kind, std::vector<Filter> children);

  std::shared_ptr<const Node> node_;
};

}  // namespace scantoken
