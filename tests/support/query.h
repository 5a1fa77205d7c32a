#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/client/client.h"
#include "tests/support/check.h"
#include "tests/support/fixtures.h"

namespace scantoken::test {

using Rows = std::vector<std::string>;
using Tokens = std::vector<Token>;

/// The column id:int64, from `begin` up to but not including `end`.
BatchPtr Ids(int64_t begin, int64_t end);
Rows IdRows(int64_t begin, int64_t end);

Context NewContext(const Options& options = {});
Context ContextOver(std::shared_ptr<FileSystem> fs);

/// A scan of one table, from opening it to its rows. Tokens always pass through their bytes.
struct Query {
  std::string path;
  std::string filter;
  Options scan;
  Options table;
  SchemaPtr schema;
  Context context = NewContext();

  Result<std::shared_ptr<Table>> Open() const;
  Result<Tokens> Plan() const;
  Result<Rows> Read() const;
  /// "id:int64,k:string".
  Result<std::string> Columns() const;
};

Expression Where(const std::string& filter);
Token Reparse(const Token& token);
Result<Tokens> TokensOf(const Scan& scan);
Result<Rows> ReadTokens(const Tokens& tokens, const Context& context = NewContext());
/// Up to `most` more rows.
Result<Rows> ReadSome(Scanner& scanner, int64_t most = INT64_MAX);
Tokens SplitInto(const Token& token, int64_t parts);
Rows Sorted(Rows rows);
void Append(Rows* rows, const Rows& more);

}  // namespace scantoken::test
