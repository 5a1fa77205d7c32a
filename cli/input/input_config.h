#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/settings.h"

namespace scantoken::cli {

enum class DateOrder : uint8_t { kDayFirst, kMonthFirst, kYearFirst };

/// What the user has said about data files. Whatever is absent is detected.
struct InputConfig {
  std::optional<std::string> format;
  std::optional<std::string> encoding;
  std::optional<char> delimiter;
  std::optional<int64_t> skip_lines;
  /// The columns of a CSV file that has no header.
  std::vector<std::string> header;
  std::optional<char> decimal_mark;
  std::optional<DateOrder> date_order;
  /// The first of the hundred years that a two-digit year can mean.
  std::optional<int64_t> first_year;
  std::vector<std::string> null_words;
  bool trim = false;
  bool ignore_unknown = false;

  static InputConfig Take(Settings& settings);
};

/// The index of the name that a file's heading means: itself, or else the only one that differs
/// from it just in case, padding, or spaces and hyphens for underscores.
std::optional<size_t> MatchName(std::string_view heading, const std::vector<std::string>& names);
/// Equal for the headings that MatchName takes to be alike.
std::u32string NormalName(std::string_view name);

}  // namespace scantoken::cli
