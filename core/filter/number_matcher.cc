#include <arrow/array/data.h>
#include <arrow/type.h>
#include <arrow/util/float16.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/filter/value_matchers.h"

namespace scantoken {
namespace {

/// Up to this many ranges, a vector pass for each beats a lookup for each row.
constexpr size_t kFewRanges = 6;

template <typename Word>
constexpr Word kTopBit = static_cast<Word>(Word{1} << (8 * sizeof(Word) - 1));

/// Reads a row as a word that, less the least such word, sorts as the filter does.
template <typename Word, bool kIsFloat>
[[gnu::always_inline]] inline Word LoadKey(const uint8_t* data, int64_t row) {
  Word bits;
  std::memcpy(&bits, data + row * sizeof(Word), sizeof(Word));
  if constexpr (kIsFloat) {
    using Signed = std::make_signed_t<Word>;
    constexpr auto kNan = static_cast<Signed>(sizeof(Word) == 2   ? 0x7c01
                                              : sizeof(Word) == 4 ? 0x7f80'0001
                                                                  : kOrderedNan);
    const auto magnitude = static_cast<Signed>(bits & ~kTopBit<Word>);
    const auto ordered =
        static_cast<Signed>(static_cast<Signed>(bits) < 0 ? -magnitude : magnitude);
    return magnitude >= kNan ? kNan : ordered;
  }
  return bits;
}

/// Flips passes[i] where the key is from `first` to `first + span`.
template <typename Word, bool kIsFloat>
[[gnu::always_inline]] inline void FlipRange(const uint8_t* __restrict data, int64_t length,
                                             Word first, Word span, uint8_t* __restrict passes) {
  // At -O2, GCC vectorizes only a loop that leaves no remainder.
  const int64_t whole = length & ~int64_t{31};
  for (int64_t row = 0; row < whole; ++row) {
    passes[row] ^= static_cast<Word>(LoadKey<Word, kIsFloat>(data, row) - first) <= span;
  }
  for (int64_t row = whole; row < length; ++row) {
    passes[row] ^= static_cast<Word>(LoadKey<Word, kIsFloat>(data, row) - first) <= span;
  }
}

template <typename Word, bool kIsFloat>
class NumberMatcher final : public Matcher {
 public:
  NumberMatcher(const ValueSet& values, const arrow::DataType& type)
      : starts_inside_(values.starts_inside()),
        least_(Domain(type).least() < 0 ? kTopBit<Word> : 0) {
    for (const Int128 edge : std::get<std::vector<Int128>>(values.edges())) {
      edges_.push_back(RankOf(edge));
    }
    if (edges_.size() <= 2 * kFewRanges) return;
    const Word span = edges_.back() - edges_.front();
    if (span / 256 < std::max<size_t>(edges_.size() / 2, 256)) {
      BuildBitmap(span);
    } else if (const auto listed = ListedValues(values, type)) {
      BuildTable(*listed);
    }
  }

  void Match(const arrow::ArrayData& array, uint8_t* passes) const override {
    const uint8_t* data = array.buffers[1]->data() + array.offset * sizeof(Word);
    const auto each = [&, length = array.length, least = least_, flip = starts_inside_](auto test) {
      for (int64_t row = 0; row < length; ++row) {
        passes[row] = test(static_cast<Word>(LoadKey<Word, kIsFloat>(data, row) - least)) != flip;
      }
    };
    if (edges_.size() <= 2 * kFewRanges) {
      MatchRanges(data, array.length, passes);
    } else if (!bitmap_.empty()) {
      each([first = edges_.front(), last = edges_.back(), bits = bitmap_.data()](Word rank) {
        const auto bit = static_cast<size_t>(std::min(rank, last) - std::min(rank, first));
        return (rank >= first) & ((bits[bit / 64] >> (bit % 64) & 1) != 0);
      });
    } else if (!table_.empty()) {
      each([this](Word rank) { return table_[FindSlot(rank)] != 0; });
    } else {
      each([this](Word rank) { return CountEdges(rank) % 2 == 1; });
    }
  }

 private:
  /// A value's place among all words, from 0.
  [[nodiscard]] Word RankOf(Int128 value) const {
    auto key = static_cast<Word>(value);
    if constexpr (kIsFloat && sizeof(Word) < 8) {
      const double number = OrderedToFloat(static_cast<int64_t>(value));
      const uint32_t bits = sizeof(Word) == 2 ? arrow::util::Float16::FromDouble(number).bits()
                                              : std::bit_cast<uint32_t>(static_cast<float>(number));
      key = LoadKey<Word, true>(reinterpret_cast<const uint8_t*>(&bits), 0);
    }
    return static_cast<Word>(key - least_);
  }

  void MatchRanges(const uint8_t* data, int64_t length, uint8_t* passes) const {
    std::memset(passes, starts_inside_, length);
    for (size_t i = 0; i < edges_.size(); i += 2) {
      const Word end = i + 1 < edges_.size() ? edges_[i + 1] : 0;
      const auto first = static_cast<Word>(edges_[i] + least_);
      const auto span = static_cast<Word>(end - edges_[i] - 1);
#if defined(__x86_64__)
      if (sizeof(Word) <= 8 && __builtin_cpu_supports("avx2")) {
        FlipWithAvx2(data, length, first, span, passes);
        continue;
      }
#endif
      FlipRange<Word, kIsFloat>(data, length, first, span, passes);
    }
  }

#if defined(__x86_64__)
  [[gnu::target("avx2")]] static void FlipWithAvx2(const uint8_t* __restrict data, int64_t length,
                                                   Word first, Word span,
                                                   uint8_t* __restrict passes) {
    FlipRange<Word, kIsFloat>(data, length, first, span, passes);
  }
#endif

  /// One bit for each rank from the first edge to the last, which stands for all above it too.
  void BuildBitmap(Word span) {
    const auto count = static_cast<size_t>(span) + 1;
    bitmap_.resize(count / 64 + 1);
    for (size_t i = 0; i < edges_.size(); i += 2) {
      const size_t end = i + 1 < edges_.size() ? edges_[i + 1] - edges_.front() : count;
      for (size_t bit = edges_[i] - edges_.front(); bit < end; ++bit) {
        bitmap_[bit / 64] |= uint64_t{1} << (bit % 64);
      }
    }
  }

  /// Open addressing. A listed value is at or above an edge, so its rank is never the empty 0.
  void BuildTable(const std::vector<Value>& listed) {
    // A sparse table makes a miss predictable, but only pays while it stays in cache.
    table_.resize(std::bit_ceil(listed.size() * (listed.size() < 4096 ? 16 : 3)));
    shift_ = 64 - std::countr_zero(table_.size());
    for (const Value& value : listed) {
      const Word rank = RankOf(std::get<Int128>(value));
      table_[FindSlot(rank)] = rank;
    }
  }

  [[nodiscard]] size_t FindSlot(Word rank) const {
    constexpr uint64_t kOdd = 0x9e37'79b9'7f4a'7c15;
    auto hash = static_cast<uint64_t>(rank) * kOdd;
    if constexpr (sizeof(Word) > 8) hash += static_cast<uint64_t>(rank >> 64);
    size_t slot = (hash ^ hash >> 32) * kOdd >> shift_;
    while (table_[slot] != 0 && table_[slot] != rank) slot = (slot + 1) & (table_.size() - 1);
    return slot;
  }

  /// A binary search without branches to mispredict.
  [[nodiscard]] size_t CountEdges(Word rank) const {
    const Word* base = edges_.data();
    for (size_t count = edges_.size(); count > 1; count -= count / 2) {
      base += base[count / 2] <= rank ? count / 2 : 0;
    }
    return base - edges_.data() + (*base <= rank ? 1 : 0);
  }

  bool starts_inside_;
  Word least_;
  /// As ranks.
  std::vector<Word> edges_;
  std::vector<uint64_t> bitmap_;
  std::vector<Word> table_;
  int shift_ = 0;
};

}  // namespace

std::unique_ptr<Matcher> MakeNumberMatcher(const ValueSet& values, const arrow::DataType& type) {
  switch (type.id()) {
    case arrow::Type::HALF_FLOAT:
      return std::make_unique<NumberMatcher<uint16_t, true>>(values, type);
    case arrow::Type::FLOAT:
      return std::make_unique<NumberMatcher<uint32_t, true>>(values, type);
    case arrow::Type::DOUBLE:
      return std::make_unique<NumberMatcher<uint64_t, true>>(values, type);
    default:
      break;
  }
  switch (type.byte_width()) {
    case 1:
      return std::make_unique<NumberMatcher<uint8_t, false>>(values, type);
    case 2:
      return std::make_unique<NumberMatcher<uint16_t, false>>(values, type);
    case 4:
      return std::make_unique<NumberMatcher<uint32_t, false>>(values, type);
    case 8:
      return std::make_unique<NumberMatcher<uint64_t, false>>(values, type);
    default:
      return std::make_unique<NumberMatcher<UInt128, false>>(values, type);
  }
}

}  // namespace scantoken
