#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/columnar/parquet/read_state.h"

namespace scantoken::pq {

/// A predicate joined to the reader of its column.
class ColumnTest {
 public:
  virtual ~ColumnTest() = default;
  /// Whether the chunk's dictionary proves that no value passes. Only before the first Seek.
  virtual Result<bool> DictionaryRulesOut() = 0;
  /// Writes those of `rows` that pass to `out`, which may be the same memory, and gives their
  /// count. `step` lies within the column's reach, and `rows` count from its beginning.
  virtual Result<size_t> Keep(RowRange step, Selection rows, uint32_t* out) = 0;
};

/// Reads one column, forward only, a row group at a time. Its functions may throw.
class ColumnReader {
 public:
  virtual ~ColumnReader() = default;

  /// Does no I/O, but adds the bytes that it may read to `ranges`. `plan` lasts until Close.
  virtual Status Open(const GroupPlan& plan, std::vector<ByteRange>* ranges) = 0;
  virtual void Close() = 0;
  /// Says that nearly every candidate row of the open group will be read.
  virtual void ExpectDenseReads() {}
  /// About how much work a row of the open group is to test.
  [[nodiscard]] virtual double cost() const = 0;

  /// Moves to `row` and gives its reach: the rows up to there can be read in any order.
  virtual Result<int64_t> Seek(int64_t row) = 0;
  virtual Result<std::unique_ptr<ColumnTest>> MakeTest(const Predicate& predicate) = 0;

  /// How many of `rows`, which count from `base` and are within reach, add at most `budget` to
  /// variable_bytes(). At least one, unless the array so far must be finished first.
  virtual Result<size_t> Fit(int64_t base, Selection rows, int64_t budget) = 0;
  /// Adds `rows` to the array being built, which may come to have `expected_rows`.
  virtual Status Append(int64_t base, Selection rows, int64_t expected_rows) = 0;
  /// Each row of the array takes this much, and all of them variable_bytes() more.
  [[nodiscard]] virtual int fixed_bytes() const = 0;
  [[nodiscard]] virtual int64_t variable_bytes() const = 0;
  virtual Result<ArrayPtr> Finish() = 0;
};

}  // namespace scantoken::pq
