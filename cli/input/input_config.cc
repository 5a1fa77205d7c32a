#include "cli/input/input_config.h"

#include <algorithm>
#include <clocale>
#include <cwctype>

#include "cli/failure.h"
#include "cli/text.h"

namespace scantoken::cli {

InputConfig InputConfig::Take(Settings& settings) {
  InputConfig config;
  config.format =
      settings.TakeChoice("input_format", {"csv", "jsonl", "json", "parquet", "orc", "arrow"});
  if (config.format == "json") config.format = "jsonl";
  config.encoding = settings.TakeText("encoding");
  if (auto text = settings.TakeText("delimiter")) {
    if (text == "tab" || text == "\\t") text = "\t";
    if (text->size() != 1 || text->find_first_of("\"\r\n") == 0 || !IsUtf8(*text)) {
      throw UsageError("--delimiter takes one character, or `tab`");
    }
    config.delimiter = text->front();
  }
  config.skip_lines = settings.TakeInteger("skip_lines", 0);
  config.header = settings.TakeList("header");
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

std::u32string NormalName(std::string_view name) {
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  std::u32string normal;
  for (name = Trimmed(name); !name.empty();) {
    char32_t code = 0;
    const size_t size = DecodeUtf8(name, &code);
    if (size == 0) code = static_cast<unsigned char>(name.front());
    name.remove_prefix(std::max<size_t>(size, 1));
    if (std::u32string_view(U" -_\t\n\r\u00A0").find(code) == std::u32string_view::npos) {
      // By way of the capital, since Greek has two small sigmas.
      normal +=
          static_cast<char32_t>(unicode != nullptr ? towlower_l(towupper_l(code, unicode), unicode)
                                                   : std::towlower(code));
    } else if (!normal.ends_with(U'_')) {
      normal += U'_';
    }
  }
  return normal;
}

std::optional<size_t> MatchName(std::string_view heading, const std::vector<std::string>& names) {
  for (const std::string_view exact : {heading, Trimmed(heading)}) {
    const auto found = std::find(names.begin(), names.end(), exact);
    if (found != names.end()) return found - names.begin();
  }
  const std::u32string normal = NormalName(heading);
  std::optional<size_t> match;
  for (size_t i = 0; i < names.size(); ++i) {
    if (NormalName(names[i]) != normal) continue;
    if (match) return std::nullopt;
    match = i;
  }
  return match;
}

}  // namespace scantoken::cli
