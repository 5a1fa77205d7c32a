#pragma once

#include <cstdint>
#include <iterator>
#include <vector>

#include "core/base/type_name.h"

namespace scantoken::test {

/// The same seed gives the same numbers on every platform.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t Bits();
  /// From 0 to `count` - 1.
  int64_t Below(int64_t count) { return static_cast<int64_t>(Bits() % count); }
  bool OneIn(int64_t count) { return Below(count) == 0; }
  template <typename List>
  auto Pick(const List& list) {
    return list[Below(std::ssize(list))];
  }

 private:
  uint64_t state_;
};

/// Every kind of type that filters can compare, in several widths, scales and units.
std::vector<TypePtr> OrderedTypes();
/// Those, the null type, and some lists, maps and structs.
std::vector<TypePtr> AllTypes();

/// Nullable columns c0, c1, ... of types drawn from `types`.
SchemaPtr RandomSchema(Random& random, int columns, const std::vector<TypePtr>& types = AllTypes());

/// Valid values of a plain type, rich in nulls, NaN, zeros, extremes, duplicates, sorted runs, and
/// empty and long strings. Its offset is zero.
ArrayPtr RandomArray(Random& random, const TypePtr& type, int64_t length, bool nullable = true);
BatchPtr RandomBatch(Random& random, const SchemaPtr& schema, int64_t rows);

}  // namespace scantoken::test
