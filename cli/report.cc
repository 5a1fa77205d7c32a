#include "cli/report.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/destination.h"
#include "cli/failure.h"
#include "cli/output/grid.h"
#include "cli/output/quoting.h"
#include "cli/text.h"

namespace scantoken::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string Label(const std::string& key) { return Printable(Joined(SplitAt(key, '_'), " ")); }

std::string Cell(const std::string& key, const Json& value) {
  if (value.empty()) return "";
  if (value.is_string()) return Printable(value.get_ref<const std::string&>());
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.is_number_integer() && key.find("bytes") != key.npos) return ByteSize(value);
  if (value.is_number_integer() && key.find("rows") != key.npos) return Grouped(value);
  if (value.is_object() && value.contains("host")) return Cell(key, value["host"]);
  if (!value.is_array()) return Printable(value.dump());
  std::vector<std::string> items;
  for (const Json& item : value) items.push_back(Cell(key, item));
  return Joined(items, ", ");
}

std::string Table(const Json& objects) {
  std::vector<std::string> keys;
  Grid::Row headings;
  std::vector<bool> numeric;
  for (const Json& object : objects) {
    for (const auto& [key, value] : object.items()) {
      if (std::find(keys.begin(), keys.end(), key) != keys.end()) continue;
      if (Cell(key, value).empty()) continue;
      keys.push_back(key);
      headings.push_back(Label(key));
      numeric.push_back(value.is_number());
    }
  }
  Grid grid(headings, numeric);
  for (const Json& object : objects) {
    Grid::Row row;
    for (const std::string& key : keys) {
      row.push_back(object.contains(key) ? Cell(key, object[key]) : "");
    }
    grid.Add(std::move(row));
  }
  return grid.Take();
}

}  // namespace

std::string JsonLine(std::string_view json) {
  std::string line;
  while (!json.empty()) {
    char32_t code = 0;
    const size_t size = std::max<size_t>(DecodeUtf8(json, &code), 1);
    if (!IsControl(code)) {
      line += json.substr(0, size);
    } else if (code >= ' ') {
      // Valid JSON has the lower ones only as white space, and these only within strings.
      const std::string escaped = JsonString(json.substr(0, size));
      line += escaped.substr(1, escaped.size() - 2);
    }
    json.remove_prefix(size);
  }
  return line + "\n";
}

std::string CheckedJson(std::string text) {
  try {
    std::ignore = Json::parse(text, [](int, Json::parse_event_t, Json&) { return false; });
  } catch (const Json::exception& error) {
    const std::string why = error.what();
    throw Failure(STK_INVALID_ARGUMENT,
                  Quoted(text) + " is not JSON: " + why.substr(why.find(' ') + 1));
  }
  return text;
}

std::string ReadableReport(std::string_view json, std::string_view counted) {
  const Json report = Json::parse(json);
  std::string lines;
  std::string tables;
  for (const auto& [key, value] : report.items()) {
    if (key == counted && value.is_array()) {
      lines += Label(key) + ": " + Grouped(std::ssize(value)) + "\n";
    } else if (value.is_array() && !value.empty() && value.front().is_object()) {
      if (value.size() > 1 || !value.front().empty())
        tables += "\n" + Label(key) + ":\n" + Table(value);
    } else if (const std::string cell = Cell(key, value); !cell.empty()) {
      lines += Label(key) + ": " + cell + "\n";
    }
  }
  return lines.empty() && !tables.empty() ? tables.substr(1) : lines + tables;
}

std::vector<std::string> PrimaryKeyOf(std::string_view description) {
  return Json::parse(description).value("primary_key", std::vector<std::string>());
}

void PrintReport(std::string_view json, bool as_json) {
  Print(as_json ? JsonLine(json) : ReadableReport(json));
}

std::string CommitReport(const stk_commit* commit, const std::string& more) {
  return "{\"version\":" + std::to_string(stk_commit_version(commit)) +
         ",\"repeated\":" + (stk_commit_was_repeated(commit) != 0 ? "true" : "false") +
         ",\"rows_inserted\":" + std::to_string(stk_commit_rows_inserted(commit)) +
         ",\"rows_updated\":" + std::to_string(stk_commit_rows_updated(commit)) +
         ",\"rows_deleted\":" + std::to_string(stk_commit_rows_deleted(commit)) + more + "}";
}

}  // namespace scantoken::cli
