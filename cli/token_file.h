#pragma once

#include <string>
#include <vector>

#include "cli/library.h"

namespace scantoken::cli {

struct TokenLine {
  Owned<stk_token> token;
  /// "tokens.txt, line 3".
  std::string place;
};

/// All tokens of the file that the request names, or of standard input. A bad one throws before
/// any is used.
std::vector<TokenLine> ReadTokens(const Request& request);

/// The token's text and a newline.
std::string TokenText(const stk_token* token);

}  // namespace scantoken::cli
