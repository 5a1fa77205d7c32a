#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <memory>
#include <vector>

#include "core/filter/filter.h"

namespace scantoken {

/// A predicate made ready to run over many arrays of its column's type. Text and binary may also
/// come as views, and any type with a dictionary. Threads may share it.
class Matcher {
 public:
  static Result<std::unique_ptr<Matcher>> Make(const Predicate& predicate);
  virtual ~Matcher() = default;
  /// Sets passes[i] to 1 or 0 for each row of `array`.
  virtual void Match(const arrow::ArrayData& array, uint8_t* passes) const = 0;
};

/// A filter made ready to run over many batches, which hold its columns by name.
class Evaluator {
 public:
  static Result<std::unique_ptr<Evaluator>> Make(const Filter& filter);
  virtual ~Evaluator() = default;
  /// The rows that pass, ascending. A field of a null struct is null.
  virtual Result<std::vector<uint32_t>> Select(const arrow::RecordBatch& batch) const = 0;
};

}  // namespace scantoken
