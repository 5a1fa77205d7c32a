#include <arrow/array/data.h>
#include <arrow/type.h>
#include <arrow/util/bit_util.h>

#include <algorithm>
#include <array>
#include <bit>

#include "core/base/checksum.h"
#include "core/filter/like.h"
#include "core/filter/value_matchers.h"

namespace scantoken {
namespace {

/// Up to this many listed strings, comparing with each beats hashing.
constexpr size_t kFewStrings = 4;

/// Most strings differ in length or in their first byte, which spares a call.
bool Equal(std::string_view a, std::string_view b) {
  return a.size() == b.size() && (a.empty() || (a.front() == b.front() && a == b));
}

bool Less(std::string_view a, std::string_view b) {
  if (a.empty() || b.empty() || a.front() == b.front()) return a < b;
  return static_cast<uint8_t>(a.front()) < static_cast<uint8_t>(b.front());
}

/// Fills `rows` from row `first` on, so that one matching loop serves every layout.
void Gather(const arrow::ArrayData& array, int64_t first, std::span<std::string_view> rows) {
  const arrow::Type::type id = array.type->id();
  if ((id == arrow::Type::STRING || id == arrow::Type::BINARY) && array.buffers[2]) {
    const int32_t* offsets = array.GetValues<int32_t>(1) + first;
    const char* data = array.buffers[2]->data_as<char>();
    for (size_t i = 0; i < rows.size(); ++i) {
      rows[i] = std::string_view(data + offsets[i], offsets[i + 1] - offsets[i]);
    }
    return;
  }
  // The view in a null row may point anywhere.
  const uint8_t* validity = array.buffers[0] ? array.buffers[0]->data() : nullptr;
  for (int64_t row = first; std::string_view & bytes : rows) {
    const bool is_valid = !validity || arrow::bit_util::GetBit(validity, array.offset + row);
    bytes = is_valid ? BytesAt(array, row) : std::string_view();
    ++row;
  }
}

/// ListedValues, but much quicker for the usual list, in which each range is one string. Cancelling
/// a scan does not interrupt this.
std::optional<std::vector<std::string>> ListedStrings(const ValueSet& values,
                                                      const arrow::DataType& type) {
  std::vector<std::string> strings;
  if (const auto* edges = std::get_if<std::vector<std::string>>(&values.edges())) {
    strings.reserve(edges->size() / 2);
    for (size_t i = 0; i + 1 < edges->size(); i += 2) {
      const std::string& lower = (*edges)[i];
      const std::string& upper = (*edges)[i + 1];
      if (upper.size() != lower.size() + 1 || upper.back() != '\0' || !upper.starts_with(lower))
        break;
      strings.push_back(lower);
    }
    if (2 * strings.size() == edges->size()) return strings;
    strings.clear();
  }
  std::optional<std::vector<Value>> listed = ListedValues(values, type);
  if (!listed) return std::nullopt;
  for (Value& value : *listed) strings.push_back(std::get<std::string>(std::move(value)));
  return strings;
}

class BytesMatcher final : public Matcher {
 public:
  BytesMatcher(const ValueSet& values, const arrow::DataType& type,
               std::optional<LikePattern> pattern, bool negated)
      : starts_inside_(values.starts_inside()),
        is_decimal_(type.id() == arrow::Type::DECIMAL256),
        pattern_(std::move(pattern)),
        negated_(negated) {
    if (std::optional<std::vector<std::string>> listed = ListedStrings(values, type)) {
      strings_ = *std::move(listed);
      is_list_ = true;
      if (strings_.size() > kFewStrings) BuildTable();
    } else {
      strings_ = std::get<std::vector<std::string>>(values.edges());
    }
  }

  void Match(const arrow::ArrayData& array, uint8_t* passes) const override {
    std::array<std::string_view, 256> block;
    std::string decimals;
    for (int64_t first = 0; first < array.length; first += std::ssize(block)) {
      const std::span rows(block.data(), std::min(std::ssize(block), array.length - first));
      Gather(array, first, rows);
      if (is_decimal_) MakeSortable(rows, &decimals);
      MatchValues(rows, passes + first);
      if (!pattern_) continue;
      for (size_t i = 0; i < rows.size(); ++i) {
        if (passes[first + i] != 0) passes[first + i] = pattern_->Matches(rows[i]) != negated_;
      }
    }
  }

 private:
  struct Slot {
    uint32_t tag = 0;
    /// One past the index in strings_; 0 if the slot is empty.
    uint32_t number = 0;
  };

  static void MakeSortable(std::span<std::string_view> rows, std::string* storage) {
    storage->clear();
    storage->reserve(32 * rows.size());
    for (std::string_view& row : rows) {
      if (row.empty()) continue;
      *storage += WideDecimalValue(reinterpret_cast<const uint8_t*>(row.data()));
      row = std::string_view(*storage).substr(storage->size() - 32);
    }
  }

  void MatchValues(std::span<const std::string_view> rows, uint8_t* __restrict passes) const {
    std::fill_n(passes, rows.size(), starts_inside_);
    if (!table_.empty()) {
      for (size_t i = 0; i < rows.size(); ++i) {
        passes[i] ^= table_[FindSlot(rows[i], Checksum(rows[i]))].number != 0;
      }
    } else if (is_list_) {
      for (const std::string_view listed : strings_) {
        for (size_t i = 0; i < rows.size(); ++i) passes[i] ^= Equal(rows[i], listed);
      }
    } else {
      for (size_t i = 0; i < rows.size(); ++i) {
        const auto above =
            std::upper_bound(strings_.begin(), strings_.end(), rows[i],
                             [](auto row, const auto& edge) { return Less(row, edge); });
        passes[i] ^= (above - strings_.begin()) % 2;
      }
    }
  }

  void BuildTable() {
    table_.resize(std::bit_ceil(strings_.size() * (strings_.size() < 4096 ? 8 : 2)));
    for (uint32_t number = 0; const std::string& listed : strings_) {
      const uint64_t hash = Checksum(listed);
      table_[FindSlot(listed, hash)] = {static_cast<uint32_t>(hash >> 32), ++number};
    }
  }

  [[nodiscard]] size_t FindSlot(std::string_view bytes, uint64_t hash) const {
    for (size_t probe = hash;; ++probe) {
      const size_t index = probe & (table_.size() - 1);
      const Slot slot = table_[index];
      if (slot.number == 0) return index;
      if (slot.tag == hash >> 32 && strings_[slot.number - 1] == bytes) return index;
    }
  }

  bool starts_inside_;
  bool is_decimal_;
  std::optional<LikePattern> pattern_;
  bool negated_;
  /// The listed values if `is_list_`, else the edges.
  std::vector<std::string> strings_;
  bool is_list_ = false;
  std::vector<Slot> table_;
};

}  // namespace

Result<std::unique_ptr<Matcher>> MakeBytesMatcher(const ValueSet& values,
                                                  const Predicate& predicate) {
  const arrow::DataType& type = *predicate.column.type;
  std::optional<LikePattern> pattern;
  if (predicate.like) {
    STK_ASSIGN(pattern, LikePattern::Make(predicate.like->pattern, Domain(type)));
  }
  return std::make_unique<BytesMatcher>(values, type, std::move(pattern),
                                        predicate.like && predicate.like->negated);
}

}  // namespace scantoken
