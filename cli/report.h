#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scantoken/scantoken.h"

namespace scantoken::cli {

/// The library's JSON on one line, with no character in it that a terminal acts on.
std::string JsonLine(std::string_view json);

/// The text itself if it is one JSON value; otherwise throws, naming the position.
std::string CheckedJson(std::string text);

/// A JSON object for people: a line for each plain member, and a table for each list of objects.
/// Of the list named `counted` it gives only the length.
std::string ReadableReport(std::string_view json, std::string_view counted = "");

/// Prints the object in one of those two forms.
void PrintReport(std::string_view json, bool as_json);

/// What a change to a table did, as a JSON object. `more` is further members, each after a comma.
std::string CommitReport(const stk_commit* commit, const std::string& more = "");

/// The key columns that a report of stk_table_describe names.
std::vector<std::string> PrimaryKeyOf(std::string_view description);

}  // namespace scantoken::cli
