#include "core/filter/like.h"

#include <cstring>

#include "core/base/text.h"

namespace scantoken {
namespace {

/// Up to this length, trying a segment at each place is bounded well enough.
constexpr size_t kShortSegment = 32;

/// memmem stays linear, but takes longer to set up than a short value takes to search.
size_t Find(std::string_view value, std::string_view part) {
  if (value.size() < 256) return value.find(part);
  const void* found = memmem(value.data(), value.size(), part.data(), part.size());
  return found ? static_cast<const char*>(found) - value.data() : std::string_view::npos;
}

}  // namespace

Result<LikePattern> LikePattern::Make(std::string_view pattern, const Domain& domain) {
  LikePattern like;
  like.is_text_ = domain.family() == Family::kText;
  if (!domain.is_text_or_binary()) {
    return Error(Code::kInvalidArgument, "LIKE needs a text or binary column");
  }
  if (like.is_text_ && !IsUtf8(pattern)) {
    return Error(Code::kInvalidArgument, "the LIKE pattern ", Quote(pattern), " is not UTF-8");
  }
  like.segments_.emplace_back();
  for (size_t i = 0; i < pattern.size(); ++i) {
    Segment& segment = like.segments_.back();
    if (pattern[i] == '%') {
      if (like.segments_.size() == 1 || !segment.bytes.empty()) like.segments_.emplace_back();
      continue;
    }
    const bool wild = pattern[i] == '_';
    if (pattern[i] == '\\' && ++i == pattern.size()) {
      return Error(Code::kInvalidArgument, "the LIKE pattern ", Quote(pattern),
                   " ends in a lone backslash; write two to match one");
    }
    segment.bytes += pattern[i];
    segment.wild += static_cast<char>(wild);
    segment.has_wild |= wild;
  }
  for (size_t i = 1; i + 1 < like.segments_.size(); ++i) like.Tabulate(&like.segments_[i]);
  return like;
}

void LikePattern::Tabulate(Segment* segment) const {
  const size_t size = segment->bytes.size();
  if (!segment->has_wild || size <= kShortSegment) return;
  const size_t words = (size + 63) / 64;
  std::vector<uint64_t>& accepts = segment->accepts;
  accepts.resize(257 * words);
  for (size_t i = 0; i < size; ++i) {
    const size_t row = segment->wild[i] != 0 ? 256 : static_cast<uint8_t>(segment->bytes[i]);
    accepts[row * words + i / 64] |= uint64_t{1} << (i % 64);
  }
  for (size_t byte = 0; byte < 256; ++byte) {
    if (Continues(static_cast<char>(byte))) continue;
    for (size_t w = 0; w < words; ++w) accepts[byte * words + w] |= accepts[256 * words + w];
  }
}

bool LikePattern::TakeFront(const Segment& segment, std::string_view* value) const {
  size_t at = 0;
  for (size_t i = 0; i < segment.bytes.size(); ++i) {
    if (at == value->size()) return false;
    const char byte = (*value)[at++];
    if (segment.wild[i] == 0) {
      if (byte != segment.bytes[i]) return false;
    } else {
      while (at < value->size() && Continues((*value)[at])) ++at;
    }
  }
  value->remove_prefix(at);
  return true;
}

bool LikePattern::TakeBack(const Segment& segment, std::string_view* value) const {
  size_t at = value->size();
  for (size_t i = segment.bytes.size(); i-- > 0;) {
    if (at-- == 0) return false;
    if (segment.wild[i] == 0) {
      if ((*value)[at] != segment.bytes[i]) return false;
    } else {
      while (at > 0 && Continues((*value)[at])) --at;
    }
  }
  *value = value->substr(0, at);
  return true;
}

bool LikePattern::TakeFirst(const Segment& segment, std::string_view* value) const {
  const std::string& bytes = segment.bytes;
  if (value->size() < bytes.size()) return false;
  if (!segment.accepts.empty()) return TakeFirstByTable(segment, value);
  if (segment.has_wild) {
    for (; value->size() >= bytes.size(); value->remove_prefix(1)) {
      if (!Continues(value->front()) && TakeFront(segment, value)) return true;
    }
    return false;
  }
  const size_t found = Find(*value, bytes);
  if (found == std::string_view::npos) return false;
  value->remove_prefix(found + bytes.size());
  return true;
}

// Shift-and: bit i of the state says that the segment's first i + 1 places match what was just
// read. A wild place keeps its bit while its code point continues.
bool LikePattern::TakeFirstByTable(const Segment& segment, std::string_view* value) const {
  const size_t last = segment.bytes.size() - 1;
  const size_t words = last / 64 + 1;
  const uint64_t* wild = &segment.accepts[256 * words];
  std::vector<uint64_t> state(words);
  while (!value->empty()) {
    const char byte = value->front();
    value->remove_prefix(1);
    const uint64_t* accepts = &segment.accepts[static_cast<uint8_t>(byte) * words];
    const uint64_t stay = Continues(byte) ? ~uint64_t{0} : 0;
    uint64_t carry = 1;
    for (size_t w = 0; w < words; ++w) {
      const uint64_t before = state[w];
      state[w] = ((before << 1 | carry) & accepts[w]) | (before & wild[w] & stay);
      carry = before >> 63;
    }
    const bool matched = (state.back() >> (last % 64) & 1) != 0;
    if (matched && (value->empty() || !Continues(value->front()))) return true;
  }
  return false;
}

bool LikePattern::Matches(std::string_view value) const {
  if (!TakeFront(segments_.front(), &value)) return false;
  if (segments_.size() == 1) return value.empty();
  if (!TakeBack(segments_.back(), &value)) return false;
  for (size_t i = 1; i + 1 < segments_.size(); ++i) {
    if (!TakeFirst(segments_[i], &value)) return false;
  }
  return true;
}

ValueSet LikePattern::Candidates() const {
  const Segment& first = segments_.front();
  if (segments_.size() == 1 && !first.has_wild) return ValueSet::Points({first.bytes});
  return PrefixSet(first.bytes.substr(0, first.wild.find('\1')));
}

bool LikePattern::candidates_all_match() const {
  return !segments_.front().has_wild &&
         (segments_.size() == 1 || (segments_.size() == 2 && segments_.back().bytes.empty()));
}

ValueSet PrefixSet(const std::string& prefix) {
  if (prefix.empty()) return ValueSet::All();
  return ValueSet::Range({prefix, PastPrefix(prefix)});
}

}  // namespace scantoken
