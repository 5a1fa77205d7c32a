#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "core/client/scanner.h"
#include "core/source/format.h"
#include "core/token/token.h"

namespace scantoken {

/// Opens a table in the format that the option `format` names, or else that it is detected to have.
Result<std::shared_ptr<Table>> OpenTable(const Context& context, std::string_view uri,
                                         const Options& options, SchemaPtr schema = nullptr);
Result<std::shared_ptr<Table>> CreateTable(const Context& context, std::string_view uri,
                                           std::string_view spec, const Options& options = {});

Result<std::shared_ptr<const Scan>> PlanScan(const Context& context, Table& table,
                                             const Options& options, Expression filter = {});
Result<Token> TokenOf(const Scan& scan, size_t index);
Result<Json> ExplainScan(const Scan& scan);

/// Token::Parse, and then the format's own checks.
Result<Token> ParseToken(std::string_view bytes);
Result<Token> ParseTokenText(std::string_view text);

/// These take a token from TokenOf, ParseToken, each other or a Scanner.
Result<Json> InspectToken(const Token& token);
bool CanResume(const Token& token);
/// By the option `parts` or `size`.
Result<std::vector<Token>> SplitToken(const Context& context, const Token& token,
                                      const Options& options);
Result<std::optional<Token>> NarrowToken(const Context& context, const Token& token,
                                         const Expression& filter);

}  // namespace scantoken
