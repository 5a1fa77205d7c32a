#include "core/filter/evaluate.h"

#include <arrow/array/data.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "core/base/text.h"
#include "core/filter/value_matchers.h"

namespace scantoken {
namespace {

using Kind = Filter::Kind;
using DataPtr = std::shared_ptr<arrow::ArrayData>;
/// One byte a row, 0 or 1, eight to a word. The bytes after the last row are 0.
using Mask = std::vector<uint64_t>;

uint8_t* MaskBytes(Mask& mask) { return reinterpret_cast<uint8_t*>(mask.data()); }

/// Whether a matcher for `expected` can read arrays of `actual`.
bool CanRead(const arrow::DataType& actual, const arrow::DataType& expected) {
  if (actual.id() == arrow::Type::NA) return true;
  if (actual.id() == arrow::Type::DICTIONARY) {
    return CanRead(*static_cast<const arrow::DictionaryType&>(actual).value_type(), expected);
  }
  const Domain has(actual);
  const Domain wants(expected);
  if (wants.family() == Family::kUnordered) return true;
  if (wants.is_text_or_binary()) return has.is_text_or_binary();
  return has.family() == wants.family() && has.width() == wants.width() &&
         has.scale() == wants.scale() && has.tick() == wants.tick() &&
         (has.least() < 0) == (wants.least() < 0);
}

/// The structs that lead to `column`, then the column itself, each cut to the batch's rows.
Result<std::vector<DataPtr>> FindColumn(const arrow::RecordBatch& batch, const Column& column) {
  std::vector<DataPtr> chain;
  for (const std::string& name : column.path) {
    const DataPtr parent = chain.empty() ? nullptr : chain.back();
    if (parent && parent->type->id() == arrow::Type::NA) return chain;
    int index = parent ? -1 : batch.schema()->GetFieldIndex(name);
    if (parent && parent->type->id() == arrow::Type::STRUCT) {
      index = static_cast<const arrow::StructType&>(*parent->type).GetFieldIndex(name);
    }
    if (index < 0) {
      return Error(Code::kInvalidArgument, "the filter tests column ",
                   Quote(ColumnPathText(column.path)), ", which the rows do not have");
    }
    const DataPtr data = parent ? parent->child_data[index] : batch.column_data(index);
    chain.push_back(data->Slice(parent ? parent->offset : 0, batch.num_rows()));
  }
  if (CanRead(*chain.back()->type, *column.type)) return chain;
  return Error(Code::kInvalidArgument, "the filter takes column ",
               Quote(ColumnPathText(column.path)), " for ", TypeName(*column.type), ", but it is ",
               TypeName(*chain.back()->type));
}

std::vector<uint32_t> RowsOf(const Mask& mask) {
  constexpr uint64_t kOnes = 0x0101'0101'0101'0101;
  size_t count = 0;
  for (const uint64_t word : mask) count += word * kOnes >> 56;
  // One spare, so that a row can be written before it is known to count.
  std::vector<uint32_t> rows(count + 1);
  uint32_t* next = rows.data();
  for (size_t index = 0; index < mask.size(); ++index) {
    uint64_t word = mask[index];
    if (word == 0) continue;
#pragma GCC unroll 8
    for (uint32_t byte = 0; byte < 8; ++byte, word >>= 8) {
      *next = static_cast<uint32_t>(8 * index + byte);
      next += word & 1;
    }
  }
  rows.pop_back();
  return rows;
}

class MaskEvaluator final : public Evaluator {
 public:
  Status Prepare(const Filter& filter) {
    ColumnNumbers numbers;
    return Prepare(filter, &numbers, &root_);
  }

  Result<std::vector<uint32_t>> Select(const arrow::RecordBatch& batch) const override {
    if (batch.num_rows() > UINT32_MAX) {
      return Error(Code::kLimitExceeded, "a batch to filter is limited to ", UINT32_MAX, " rows");
    }
    Rows rows{.count = batch.num_rows()};
    for (const Column& column : columns_) {
      STK_ASSIGN(rows.columns.emplace_back(), FindColumn(batch, column));
    }
    if (rows.count == 0) return std::vector<uint32_t>();
    Mask mask((rows.count + 7) / 8);
    Run(root_, rows, mask);
    return RowsOf(mask);
  }

 private:
  struct Step {
    Kind kind = Kind::kTrue;
    std::unique_ptr<Matcher> matcher;
    bool matches_null = false;
    size_t column = 0;
    std::vector<Step> children;
  };
  struct Rows {
    int64_t count = 0;
    std::vector<std::vector<DataPtr>> columns;
  };
  using ColumnNumbers = std::map<ColumnPath, size_t>;

  Status Prepare(const Filter& filter, ColumnNumbers* numbers, Step* step) {
    step->kind = filter.kind();
    for (const Filter& child : filter.children()) {
      STK_TRY(Prepare(child, numbers, &step->children.emplace_back()));
    }
    if (step->kind != Kind::kPredicate) return Status::OK();
    const Predicate& predicate = filter.predicate();
    step->matches_null = predicate.matches_null;
    step->column = numbers->try_emplace(predicate.column.path, columns_.size()).first->second;
    if (step->column == columns_.size() ||
        !columns_[step->column].type->Equals(*predicate.column.type)) {
      step->column = columns_.size();
      columns_.push_back(predicate.column);
    }
    return Matcher::Make(predicate).Value(&step->matcher);
  }

  static void Run(const Step& step, const Rows& rows, Mask& mask) {
    if (step.kind == Kind::kPredicate) {
      const std::vector<DataPtr>& chain = rows.columns[step.column];
      step.matcher->Match(*chain.back(), MaskBytes(mask));
      for (size_t i = 0; i + 1 < chain.size(); ++i) {
        AnswerNulls(*chain[i], chain[i]->offset, rows.count, step.matches_null, MaskBytes(mask));
      }
    } else if (step.children.empty()) {
      std::memset(mask.data(), step.kind == Kind::kTrue, rows.count);
    } else {
      RunChain(step, rows, mask);
    }
  }

  static void RunChain(const Step& chain, const Rows& rows, Mask& mask) {
    const bool unite = chain.kind == Kind::kOr;
    Run(chain.children.front(), rows, mask);
    Mask term(mask.size());
    for (size_t index = 1; index < chain.children.size(); ++index) {
      // Stops once no row is left to decide.
      if (std::memchr(mask.data(), unite ? 0 : 1, rows.count) == nullptr) return;
      Run(chain.children[index], rows, term);
      for (size_t i = 0; i < mask.size(); ++i) {
        mask[i] = unite ? mask[i] | term[i] : mask[i] & term[i];
      }
    }
  }

  std::vector<Column> columns_;
  Step root_;
};

}  // namespace

Result<std::unique_ptr<Evaluator>> Evaluator::Make(const Filter& filter) {
  auto evaluator = std::make_unique<MaskEvaluator>();
  STK_TRY(evaluator->Prepare(filter));
  return evaluator;
}

}  // namespace scantoken
