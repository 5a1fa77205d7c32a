#include <arrow/array/data.h>
#include <arrow/type.h>
#include <arrow/util/bit_util.h>

#include <cstring>

#include "core/filter/value_matchers.h"

namespace scantoken {
namespace {

/// Sets passes[i] to `answer` where bit `offset + i` of `bitmap` is clear.
void AnswerWhereClear(const uint8_t* bitmap, int64_t offset, int64_t length, bool answer,
                      uint8_t* passes) {
  constexpr uint64_t kOnes = 0x0101'0101'0101'0101;
  int64_t row = 0;
  for (const int shift = static_cast<int>(offset % 8); row + 16 <= length; row += 8) {
    const uint8_t* at = bitmap + (offset + row) / 8;
    const uint64_t bits = (at[0] | at[1] << 8) >> shift & 0xff;
    // Spreads eight bits over eight bytes.
    const uint64_t set = ((bits * kOnes & 0x8040'2010'0804'0201) + 0x7f * kOnes) >> 7 & kOnes;
    uint64_t eight;
    std::memcpy(&eight, passes + row, 8);
    eight = answer ? eight | (set ^ kOnes) : eight & set;
    std::memcpy(passes + row, &eight, 8);
  }
  for (; row < length; ++row) {
    if (!arrow::bit_util::GetBit(bitmap, offset + row)) passes[row] = answer;
  }
}

/// For a set that has no edges, or a boolean column.
class TrivialMatcher final : public Matcher {
 public:
  explicit TrivialMatcher(const ValueSet& values)
      : if_false_(values.starts_inside()), if_true_(values.Contains(Int128{1})) {}

  void Match(const arrow::ArrayData& array, uint8_t* passes) const override {
    std::memset(passes, if_true_, array.length);
    if (if_false_ == if_true_) return;
    AnswerWhereClear(array.buffers[1]->data(), array.offset, array.length, if_false_, passes);
  }

 private:
  bool if_false_;
  bool if_true_;
};

class NullAwareMatcher final : public Matcher {
 public:
  NullAwareMatcher(std::unique_ptr<Matcher> values, bool matches_null)
      : values_(std::move(values)), matches_null_(matches_null) {}

  void Match(const arrow::ArrayData& array, uint8_t* passes) const override {
    if (array.length == 0) return;
    if (array.type->id() == arrow::Type::NA) {
      std::memset(passes, matches_null_, array.length);
      return;
    }
    if (array.type->id() == arrow::Type::DICTIONARY) {
      MatchCodes(array, passes);
    } else {
      values_->Match(array, passes);
    }
    AnswerNulls(array, array.offset, array.length, matches_null_, passes);
  }

 private:
  void MatchCodes(const arrow::ArrayData& array, uint8_t* passes) const {
    std::vector<uint8_t> entries(array.dictionary->length);
    Match(*array.dictionary, entries.data());
    const int width = static_cast<const arrow::DictionaryType&>(*array.type).bit_width() / 8;
    const uint8_t* codes = array.buffers[1]->data() + array.offset * width;
    for (int64_t row = 0; row < array.length; ++row) {
      uint64_t code = 0;
      std::memcpy(&code, codes + row * width, width);
      // The code in a null row may be anything.
      passes[row] = code < entries.size() ? entries[code] : 0;
    }
  }

  std::unique_ptr<Matcher> values_;
  bool matches_null_;
};

Result<std::unique_ptr<Matcher>> MakeValueMatcher(const Predicate& predicate) {
  const Domain domain(*predicate.column.type);
  ValueSet snapped;
  const bool is_canonical = domain.IsCanonical(predicate.values);
  if (!is_canonical) snapped = domain.Canonical(predicate.values);
  const ValueSet& values = is_canonical ? predicate.values : snapped;
  if (predicate.like) return MakeBytesMatcher(values, predicate);
  if (values.is_all() || values.is_empty() || domain.family() == Family::kBool) {
    return std::make_unique<TrivialMatcher>(values);
  }
  if (domain.holds_bytes()) return MakeBytesMatcher(values, predicate);
  return MakeNumberMatcher(values, *predicate.column.type);
}

}  // namespace

void AnswerNulls(const arrow::ArrayData& array, int64_t offset, int64_t length, bool answer,
                 uint8_t* passes) {
  if (!array.MayHaveNulls()) return;
  AnswerWhereClear(array.buffers[0]->data(), offset, length, answer, passes);
}

std::optional<std::vector<Value>> ListedValues(const ValueSet& values,
                                               const arrow::DataType& type) {
  const size_t most = 4 * values.range_count();
  return values.starts_inside() ? values.Complement().Enumerate(type, most)
                                : values.Enumerate(type, most);
}

Result<std::unique_ptr<Matcher>> Matcher::Make(const Predicate& predicate) {
  STK_ASSIGN(std::unique_ptr<Matcher> values, MakeValueMatcher(predicate));
  return std::make_unique<NullAwareMatcher>(std::move(values), predicate.matches_null);
}

}  // namespace scantoken
