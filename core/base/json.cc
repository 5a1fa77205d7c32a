#include "core/base/json.h"

#include <nlohmann/json.hpp>

#include "core/base/limits.h"
#include "core/base/text.h"

namespace scantoken {
namespace {

// Copying and printing a value recurse, although parsing does not.
Status CheckNesting(std::string_view text) {
  constexpr Limit kJsonDepthLimit{"JSON nesting", 256};
  int64_t depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') {
      in_string = !in_string;
    } else if (in_string) {
      i += c == '\\' ? 1 : 0;
    } else if (c == '[' || c == '{') {
      STK_TRY(kJsonDepthLimit.Check(++depth));
    } else if (c == ']' || c == '}') {
      --depth;
    }
  }
  return Status::OK();
}

}  // namespace

Result<Json> ParseJson(std::string_view text, std::string_view subject) {
  STK_TRY(Annotate(CheckNesting(text), subject));
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    // Drops the library's "[json.exception.parse_error.101] ".
    const std::string_view what = error.what();
    return Error(Code::kInvalidArgument, subject,
                 " is not valid JSON: ", Printable(what.substr(what.find(' ') + 1, 300)));
  }
}

std::string DumpJson(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace scantoken
