#include "cli/token_file.h"

#include <unistd.h>

#include <algorithm>

#include "cli/files.h"
#include "cli/text.h"

namespace scantoken::cli {

std::vector<TokenLine> ReadTokens(const Request& request) {
  if (request.operands.empty() && isatty(STDIN_FILENO) != 0) {
    throw UsageError("name a file of tokens, or pipe in what `scantoken plan` prints");
  }
  const std::string path = request.operands.empty() ? "-" : request.operands.front();
  if (IsFolder(path)) {
    throw Failure(
        STK_INVALID_ARGUMENT,
        Quoted(path) + " is a folder, not a file of tokens; `scantoken scan` reads tables");
  }
  std::vector<TokenLine> tokens;
  int64_t number = 0;
  std::string all = ReadTextFile(path);
  if (all.find('\n') == all.npos) std::replace(all.begin(), all.end(), '\r', '\n');
  for (const std::string& line : SplitAt(all, '\n')) {
    const std::string place = InputName(path) + ", line " + std::to_string(++number);
    const std::string_view text = Trimmed(line);
    if (text.empty()) continue;
    try {
      tokens.push_back({Make<stk_token>(stk_token_parse_text, text.data(), text.size()), place});
    } catch (const Failure& failure) {
      throw failure.At(place);
    }
  }
  return tokens;
}

std::string TokenText(const stk_token* token) { return MakeText(stk_token_text, token) + "\n"; }

}  // namespace scantoken::cli
