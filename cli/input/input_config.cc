#include "cli/input/input_config.h"

#include <algorithm>

#include "cli/failure.h"
#include "cli/text.h"

namespace scantoken::cli {

InputConfig InputConfig::Take(Settings& settings) {
  InputConfig config;
  config.format = settings.TakeChoice("input_format", {"csv", "jsonl", "parquet", "orc", "arrow"});
  config.encoding = settings.TakeText("encoding");
  if (auto text = settings.TakeText("delimiter")) {
    if (text == "tab" || text == "\\t") text = "\t";
    if (text->size() != 1 || text->find_first_of("\"\r\n") == 0 || !IsUtf8(*text)) {
      throw UsageError("--delimiter takes one character, or `tab`");
    }
    config.delimiter = text->front();
  }
  config.skip_lines = settings.TakeInteger("skip_lines", 0);
  if (const auto names = settings.TakeText("header")) config.header = SplitAt(*names, ',');
  if (const auto mark = settings.TakeChoice("decimal", {"point", "comma", ".", ","})) {
    config.decimal_mark = mark == "point" || mark == "." ? '.' : ',';
  }
  if (const auto order = settings.TakeChoice("date_order", {"dmy", "mdy", "ymd"})) {
    config.date_order = order == "dmy"   ? DateOrder::kDayFirst
                        : order == "mdy" ? DateOrder::kMonthFirst
                                         : DateOrder::kYearFirst;
  }
  config.first_year = settings.TakeInteger("first_year", 0, 9900);
  config.null_words = settings.TakeAll("null");
  config.trim = settings.TakeFlag("trim");
  config.ignore_unknown = settings.TakeFlag("ignore_unknown");
  return config;
}

std::string NormalName(std::string_view name) {
  std::string normal;
  for (const char c : Lowercase(Trimmed(name))) {
    const bool joins = c == ' ' || c == '-' || c == '_' || c == '\n' || c == '\r';
    if (!joins || !normal.ends_with('_')) normal += joins ? '_' : c;
  }
  return normal;
}

std::optional<size_t> MatchName(std::string_view heading, const std::vector<std::string>& names) {
  for (const std::string_view exact : {heading, Trimmed(heading)}) {
    const auto found = std::find(names.begin(), names.end(), exact);
    if (found != names.end()) return found - names.begin();
  }
  const std::string normal = NormalName(heading);
  std::optional<size_t> match;
  for (size_t i = 0; i < names.size(); ++i) {
    if (NormalName(names[i]) != normal) continue;
    if (match) return std::nullopt;
    match = i;
  }
  return match;
}

}  // namespace scantoken::cli
