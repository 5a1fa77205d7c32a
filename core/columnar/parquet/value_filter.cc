#include "core/columnar/parquet/value_filter.h"

#include <arrow/array/data.h>

#include <algorithm>

#include "core/columnar/parquet/kernels.h"

namespace scantoken::pq {
namespace {

/// Copies to `out` each of `rows` for whose place `passes` is true, without a branch to mispredict.
template <typename Passes>
size_t KeepWhere(Selection rows, uint32_t* out, const Passes& passes) {
  size_t kept = 0;
  const size_t count = rows.size();
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) {
    out[kept] = rows[i];
    kept += passes(i);
  }
  return kept;
}

template <typename T>
size_t KeepIndexed(const Picked& picked, T least, T spread, uint32_t* out) {
  const uint8_t* values = picked.values.bytes.data;
  const uint32_t* indices = picked.indices;
  return KeepWhere(picked.valid_rows, out, [=](size_t i) {
    return static_cast<T>(LoadAs<T>(values + indices[i] * sizeof(T)) - least) <= spread;
  });
}

}  // namespace

std::optional<ValueFilter::Range> ValueFilter::RangeOf(const Predicate& predicate,
                                                       const Leaf& leaf) {
  if (!leaf.is_integer || predicate.values.range_count() != 1) return std::nullopt;
  const Int128 count = Int128{1} << (8 * leaf.stored_width);
  Int128 lower = leaf.is_unsigned ? 0 : -count / 2;
  Int128 upper = lower + count;
  const ValueRange range = predicate.values.range(0);
  if (range.lower) lower = std::max(lower, std::get<Int128>(*range.lower));
  if (range.upper) upper = std::min(upper, std::get<Int128>(*range.upper));
  if (lower >= upper) return std::nullopt;
  return Range{static_cast<uint64_t>(lower), static_cast<uint64_t>(upper - lower - 1)};
}

Result<std::unique_ptr<ValueFilter>> ValueFilter::Make(const Predicate& predicate, const Leaf& leaf,
                                                       arrow::MemoryPool* pool) {
  std::unique_ptr<ValueFilter> filter(new ValueFilter(leaf));
  filter->range_ = RangeOf(predicate, leaf);
  if (!filter->range_) {
    filter->builder_ = ArrayBuilder::Make(leaf, StringLayout::kPlain, pool);
    STK_ASSIGN(filter->matcher_, Matcher::Make(predicate));
  }
  return filter;
}

size_t ValueFilter::KeepIntegers(const Picked& picked, uint32_t* out) const {
  const Selection rows = picked.valid_rows;
  const uint8_t* values = picked.values.bytes.data;
  const auto [least, spread] = *range_;
  if (leaf_.stored_width == 8) {
    return picked.indices ? KeepIndexed(picked, least, spread, out)
                          : KeepInRange64(values, least, spread, rows.data(), rows.size(), out);
  }
  return picked.indices ? KeepIndexed<uint32_t>(picked, least, spread, out)
                        : KeepInRange32(values, least, spread, rows.data(), rows.size(), out);
}

Result<size_t> ValueFilter::KeepValues(const Picked& picked, uint32_t* out) {
  if (range_) return KeepIntegers(picked, out);
  Picked without_nulls = picked;
  without_nulls.row_count = picked.value_count();
  STK_TRY(builder_->Append(without_nulls, 0));
  STK_ASSIGN(const auto array, builder_->Finish());
  passes_.resize(picked.value_count());
  matcher_->Match(*array, passes_.data());
  return KeepWhere(picked.valid_rows, out,
                   [passes = passes_.data()](size_t i) { return passes[i]; });
}

Status ValueFilter::Learn(const Dictionary& dictionary) {
  if (serial_ == dictionary.serial()) return Status::OK();
  const Values& entries = dictionary.values();
  passing_codes_.clear();
  StepArray kept;
  for (size_t done = 0; done < entries.count; done += kStepRows) {
    const size_t count = std::min<size_t>(kStepRows, entries.count - done);
    STK_ASSIGN(const size_t passing,
               KeepValues(Picked::All(entries.Slice(done, count, leaf_.stored_width)), kept.at));
    for (size_t i = 0; i < passing; ++i) passing_codes_.push_back(done + kept.at[i]);
  }
  codes_are_range_ = !passing_codes_.empty() && IsConsecutive(passing_codes_);
  if (!codes_are_range_ && !passing_codes_.empty()) {
    code_passes_.assign(entries.count, 0);
    for (const uint32_t code : passing_codes_) code_passes_[code] = 1;
  }
  serial_ = dictionary.serial();
  return Status::OK();
}

Result<bool> ValueFilter::AnyPasses(const Dictionary& dictionary) {
  STK_TRY(Learn(dictionary));
  return !passing_codes_.empty();
}

Result<size_t> ValueFilter::Keep(const Picked& picked, uint32_t* out) {
  if (picked.value_count() == 0) return 0;
  if (picked.dictionary == nullptr) return KeepValues(picked, out);
  STK_TRY(Learn(*picked.dictionary));
  if (passing_codes_.empty()) return 0;
  const Selection rows = picked.valid_rows;
  const uint32_t* codes = picked.indices;
  if (codes_are_range_) {
    return KeepInRange32(reinterpret_cast<const uint8_t*>(codes), passing_codes_.front(),
                         passing_codes_.size() - 1, rows.data(), rows.size(), out);
  }
  return KeepWhere(rows, out,
                   [codes, passes = code_passes_.data()](size_t i) { return passes[codes[i]]; });
}

}  // namespace scantoken::pq
