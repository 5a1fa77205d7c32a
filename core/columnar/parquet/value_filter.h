#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/columnar/parquet/array_builder.h"
#include "core/filter/evaluate.h"

namespace scantoken::pq {

/// Runs a predicate over the stored values of a flat column: once over each dictionary and then
/// over its codes, and over plain integers without converting them.
class ValueFilter {
 public:
  /// `leaf` must outlive the filter.
  static Result<std::unique_ptr<ValueFilter>> Make(const Predicate& predicate, const Leaf& leaf,
                                                   arrow::MemoryPool* pool);

  /// Whether any entry passes.
  Result<bool> AnyPasses(const Dictionary& dictionary);
  /// Writes those of `picked.valid_rows` that pass to `out`, which may be the same memory, and
  /// gives their count.
  Result<size_t> Keep(const Picked& picked, uint32_t* out);

 private:
  /// The numbers from `least` to `least + spread`, which may wrap around.
  struct Range {
    uint64_t least = 0;
    uint64_t spread = 0;
  };

  explicit ValueFilter(const Leaf& leaf) : leaf_(leaf) {}
  static std::optional<Range> RangeOf(const Predicate& predicate, const Leaf& leaf);
  Status Learn(const Dictionary& dictionary);
  Result<size_t> KeepValues(const Picked& picked, uint32_t* out);
  [[nodiscard]] size_t KeepIntegers(const Picked& picked, uint32_t* out) const;

  const Leaf& leaf_;
  /// If the predicate is one range of stored integers. Else values are converted and matched.
  std::optional<Range> range_;
  std::unique_ptr<ArrayBuilder> builder_;
  std::unique_ptr<Matcher> matcher_;
  std::vector<uint8_t> passes_;

  /// Of the latest dictionary. Codes that pass are told by their range if they make one.
  int64_t serial_ = 0;
  std::vector<uint32_t> passing_codes_;
  bool codes_are_range_ = false;
  std::vector<uint8_t> code_passes_;
};

}  // namespace scantoken::pq
