#include "core/base/text.h"

#include <arrow/util/base64.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>

namespace scantoken {
namespace {

constexpr std::string_view kBase64Digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

struct CodePoint {
  char32_t value = 0;
  /// 0 if the text does not begin with valid UTF-8.
  size_t size = 0;
};

CodePoint FirstCodePoint(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text.front());
  if (lead < 0x80) return {lead, 1};
  const size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < size) return {};
  char32_t value = lead & (0x7FU >> size);
  for (size_t i = 1; i < size; ++i) {
    const auto next = static_cast<uint8_t>(text[i]);
    if ((next & 0xC0) != 0x80) return {};
    value = (value << 6) | (next & 0x3FU);
  }
  constexpr std::array<char32_t, 5> kLeastOfSize = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = value >= 0xD800 && value <= 0xDFFF;
  if (value < kLeastOfSize[size] || value > 0x10FFFF || surrogate) return {};
  return {value, size};
}

char32_t FoldCase(char32_t c) {
  const auto within = [c](char32_t first, char32_t last) { return c >= first && c <= last; };
  if (within('A', 'Z') || (within(0xC0, 0xDE) && c != 0xD7) || within(0x391, 0x3AB) ||
      within(0x410, 0x42F)) {
    return c + 0x20;
  }
  if (within(0x400, 0x40F)) return c + 0x50;
  // Latin Extended-A alternates capital and small, starting even in some runs and odd in others.
  if (within(0x100, 0x12F) || within(0x132, 0x137) || within(0x14A, 0x177)) return c | 1;
  if (within(0x139, 0x148) || within(0x179, 0x17E)) return c + (c & 1);
  return c;
}

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t best = std::min({row[j] + 1, row[j + 1] + 1, diagonal + (letter != b[j])});
      diagonal = std::exchange(row[j + 1], best);
    }
  }
  return row.back();
}

using Units = std::initializer_list<std::pair<std::string_view, int64_t>>;

/// A number that is not negative, times the factor of the unit that follows it.
std::optional<int64_t> ParseQuantity(std::string_view text, Units units) {
  const size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::string unit = ToLower(Trim(text.substr(digits)));
  const auto* found = std::find_if(units.begin(), units.end(),
                                   [&](const auto& entry) { return entry.first == unit; });
  if (found == units.end()) return std::nullopt;
  if (const auto whole = ParseInteger(text.substr(0, digits))) {
    int64_t product = 0;
    if (__builtin_mul_overflow(*whole, found->second, &product)) return std::nullopt;
    return product;
  }
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + digits, number);
  const double product = number * static_cast<double>(found->second);
  if (error != std::errc() || end != text.data() + digits || found->second == 1 ||
      product >= 9e18) {
    return std::nullopt;
  }
  return std::llround(product);
}

}  // namespace

std::string ToHex(std::string_view bytes) {
  std::string hex;
  hex.reserve(bytes.size() * 2);
  for (const char byte : bytes) {
    hex += "0123456789abcdef"[static_cast<uint8_t>(byte) >> 4];
    hex += "0123456789abcdef"[byte & 15];
  }
  return hex;
}

std::optional<std::string> FromHex(std::string_view hex) {
  if (hex.size() % 2 != 0) return std::nullopt;
  std::string bytes;
  for (size_t i = 0; i < hex.size(); i += 2) {
    uint8_t byte = 0;
    const char* end = hex.data() + i + 2;
    if (std::from_chars(hex.data() + i, end, byte, 16).ptr != end) return std::nullopt;
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

std::string ToBase64(std::string_view bytes) { return arrow::util::base64_encode(bytes); }

// Arrow's decoder is not used: its signature and strictness differ between versions.
std::optional<std::string> FromBase64(std::string_view text) {
  static constexpr auto kValues = [] {
    std::array<uint8_t, 256> values{};
    values.fill(64);
    for (uint8_t i = 0; i < 64; ++i) values[static_cast<uint8_t>(kBase64Digits[i])] = i;
    return values;
  }();
  if (text.size() % 4 != 0) return std::nullopt;
  for (int i = 0; i < 2 && text.ends_with('='); ++i) text.remove_suffix(1);
  std::string bytes;
  bytes.reserve(text.size() / 4 * 3 + 2);
  uint32_t bits = 0;
  int bit_count = 0;
  for (const char digit : text) {
    const uint8_t value = kValues[static_cast<uint8_t>(digit)];
    if (value == 64) return std::nullopt;
    bits = (bits << 6) | value;
    bit_count += 6;
    if (bit_count >= 8) {
      bit_count -= 8;
      bytes += static_cast<char>(bits >> bit_count);
      bits &= (1U << bit_count) - 1;
    }
  }
  if (bits != 0) return std::nullopt;
  return bytes;
}

bool IsUtf8(std::string_view text) {
  while (!text.empty()) {
    const size_t size = FirstCodePoint(text).size;
    if (size == 0) return false;
    text.remove_prefix(size);
  }
  return true;
}

std::string Printable(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const auto [value, size] = FirstCodePoint(bytes);
    const bool escape = size == 0 || value < 0x20 || (value >= 0x7F && value < 0xA0);
    const std::string_view taken = bytes.substr(0, escape ? 1 : size);
    text += escape ? "\\x" + ToHex(taken) : std::string(taken);
    bytes.remove_prefix(taken.size());
  }
  return text;
}

std::string Quote(std::string_view bytes) {
  size_t size = std::min<size_t>(bytes.size(), 120);
  // Cut between characters.
  for (int i = 0; i < 3 && size < bytes.size() && (bytes[size] & 0xC0) == 0x80; ++i) --size;
  return "'" + Printable(bytes.substr(0, size)) + (size < bytes.size() ? "...'" : "'");
}

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n\f\v";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string ToLower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lower;
}

bool EqualsIgnoringCase(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  while (!a.empty()) {
    const CodePoint left = FirstCodePoint(a);
    const CodePoint right = FirstCodePoint(b);
    if (left.size == 0 || left.size != right.size) return a == b;
    if (FoldCase(left.value) != FoldCase(right.value)) return false;
    a.remove_prefix(left.size);
    b.remove_prefix(left.size);
  }
  return true;
}

std::vector<std::string> Split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    parts.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::string Join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) text += separator;
    text += parts[i];
  }
  return text;
}

std::string Suggest(std::string_view name, const std::vector<std::string>& candidates) {
  constexpr size_t kLongestCompared = 64;
  constexpr size_t kMostListed = 12;
  const std::string wanted = ToLower(name.substr(0, kLongestCompared));
  const std::string* nearest = nullptr;
  size_t least = std::max<size_t>(2, wanted.size() / 2) + 1;
  for (const std::string& candidate : candidates) {
    const size_t distance = EditDistance(wanted, ToLower(candidate.substr(0, kLongestCompared)));
    if (distance < least) {
      least = distance;
      nearest = &candidate;
    }
  }
  if (nearest != nullptr) return "; did you mean " + Quote(*nearest) + "?";
  if (candidates.empty()) return "";
  std::string list = "; expected one of ";
  for (size_t i = 0; i < std::min(candidates.size(), kMostListed); ++i) {
    list += (i == 0 ? "" : ", ") + Quote(candidates[i]);
  }
  return candidates.size() > kMostListed ? list + ", ..." : list;
}

std::optional<int64_t> ParseInteger(std::string_view text) {
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<int64_t> ParseByteSize(std::string_view text) {
  return ParseQuantity(text, {{"", 1},
                              {"b", 1},
                              {"kib", int64_t{1} << 10},
                              {"mib", int64_t{1} << 20},
                              {"gib", int64_t{1} << 30},
                              {"tib", int64_t{1} << 40},
                              {"kb", 1'000},
                              {"mb", 1'000'000},
                              {"gb", 1'000'000'000},
                              {"tb", 1'000'000'000'000}});
}

std::optional<std::chrono::microseconds> ParseDuration(std::string_view text) {
  constexpr int64_t kSecond = 1'000'000;
  // A thousand years, so that a duration can be added to a time without overflow.
  constexpr int64_t kLongest = kSecond * 86400 * 365'000;
  const auto count = ParseQuantity(text, {{"ms", 1'000},
                                          {"s", kSecond},
                                          {"m", kSecond * 60},
                                          {"h", kSecond * 3600},
                                          {"d", kSecond * 86400}});
  if (!count || *count > kLongest) return std::nullopt;
  return std::chrono::microseconds(*count);
}

}  // namespace scantoken
