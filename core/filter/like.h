#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/filter/domain.h"

namespace scantoken {

/// A LIKE pattern. `_` is one code point of text, or one byte of binary. Matching never backtracks
/// over a `%`.
class LikePattern {
 public:
  /// Fails unless the domain is text or binary and the pattern is well formed.
  static Result<LikePattern> Make(std::string_view pattern, const Domain& domain);

  [[nodiscard]] bool Matches(std::string_view value) const;
  /// A set that holds every match, and whether it holds nothing else.
  [[nodiscard]] ValueSet Candidates() const;
  [[nodiscard]] bool candidates_all_match() const;

 private:
  /// What stands between two `%`.
  struct Segment {
    std::string bytes;
    /// Not zero where `bytes` has a `_` that was not escaped.
    std::string wild;
    bool has_wild = false;
    /// For a long segment with `_`: for each byte value, a bitmap of the places that accept it,
    /// and then one of the wild places.
    std::vector<uint64_t> accepts;
  };

  [[nodiscard]] bool Continues(char byte) const { return is_text_ && (byte & 0xc0) == 0x80; }
  void Tabulate(Segment* segment) const;
  /// Each removes a match of `segment` from `value`: at its start, at its end, or the first one
  /// with all before it.
  bool TakeFront(const Segment& segment, std::string_view* value) const;
  bool TakeBack(const Segment& segment, std::string_view* value) const;
  bool TakeFirst(const Segment& segment, std::string_view* value) const;
  bool TakeFirstByTable(const Segment& segment, std::string_view* value) const;

  bool is_text_ = false;
  /// The first and last are anchored and may be empty.
  std::vector<Segment> segments_;
};

/// The strings that begin with `prefix`.
ValueSet PrefixSet(const std::string& prefix);

}  // namespace scantoken
