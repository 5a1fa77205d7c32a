#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/base/type_name.h"
#include "tests/support/random_data.h"

namespace scantoken::test {

/// A random filter that can judge rows by itself, one at a time and in three-valued logic. It
/// shares no code with core/filter, and so is an oracle for every scan.
class NaiveFilter {
 public:
  /// Tests the columns and struct fields of `sample`, mostly against constants near its values.
  /// `depth` bounds the nesting of AND, OR and NOT; 0 gives one test.
  static NaiveFilter Make(Random& random, const arrow::RecordBatch& sample, int depth = 3);

  [[nodiscard]] const std::string& text() const;
  /// The rows that pass, ascending. `batch` holds the sample's columns by name.
  [[nodiscard]] std::vector<uint32_t> Select(const arrow::RecordBatch& batch) const;
  /// Those rows themselves.
  [[nodiscard]] BatchPtr Apply(const BatchPtr& batch) const;

  struct Node;

 private:
  std::shared_ptr<const Node> root_;
};

/// SQL's LIKE by dynamic programming, over code points if `is_text` and else over bytes.
bool NaiveLike(const std::string& value, const std::string& pattern, bool is_text);

}  // namespace scantoken::test
