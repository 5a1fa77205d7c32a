#include "core/client/client.h"

#include <arrow/type.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/client/registry.h"

namespace scantoken {
namespace {

/// All parts of a split are held at once, and each repeats all of its parent but the work.
int64_t MostParts(const Token& token) {
  constexpr int64_t kMostParts = 1'000'000;
  constexpr int64_t kMostRepeatedBytes = int64_t{1} << 30;
  const int64_t repeated = std::ssize(token.bytes()) - std::ssize(token.part().work);
  return std::min(kMostParts, kMostRepeatedBytes / repeated);
}

/// The format that the option names, or null if it is absent.
Result<const Format*> ChosenFormat(OptionReader& options) {
  const auto name = options.Text("format");
  if (!name) return nullptr;
  if (const Format* format = FindFormat(ToLower(*name))) return format;
  return Error(Code::kInvalidArgument, "unknown format ", Quote(*name),
               Suggest(*name, FormatNames()));
}

Result<const Format*> DetectFormat(const Context& context, const Uri& uri) {
  for (const Format* format : Formats()) {
    STK_ASSIGN(const bool matches, format->Detect(context, uri));
    if (matches) return format;
  }
  // The last is the most common, and opening it says what is wrong: no files, or a damaged one.
  return Formats().back();
}

Result<Token> Validated(Result<Token> token) {
  STK_TRY(token);
  STK_ASSIGN(const Format* format, FormatOf(token->part()));
  STK_TRY(format->Validate(token->part()));
  return token;
}

Result<int64_t> PartCount(const Context& context, const Format& format, const Part& part,
                          const Options& options) {
  OptionReader reader(options, "split");
  const auto parts = reader.Integer("parts", 1);
  const auto size = reader.ByteSize("size");
  STK_TRY(reader.Finish());
  if (parts.has_value() == size.has_value()) {
    return Error(Code::kInvalidArgument, "a split takes one of the options 'parts' and 'size'");
  }
  // Each part would apply the whole limit.
  if (part.spec.settings.limit) return 1;
  if (parts) return *parts;
  STK_ASSIGN(const int64_t stored, format.StoredBytes(context, part));
  return stored <= 0 ? 1 : (stored - 1) / *size + 1;
}

}  // namespace

Result<std::shared_ptr<Table>> OpenTable(const Context& context, std::string_view uri,
                                         const Options& options, SchemaPtr schema) {
  STK_TRY(context.cancel.Check());
  STK_ASSIGN(const Uri place, Uri::Parse(uri));
  OptionReader reader(options, "table");
  STK_ASSIGN(const Format* format, ChosenFormat(reader));
  if (format == nullptr) {
    STK_ASSIGN(format, DetectFormat(context, place));
  }
  STK_ASSIGN(auto table, format->Open(context, place, reader, std::move(schema)));
  STK_TRY(reader.Finish());
  return table;
}

Result<std::shared_ptr<Table>> CreateTable(const Context& context, std::string_view uri,
                                           std::string_view spec, const Options& options) {
  STK_TRY(context.cancel.Check());
  STK_ASSIGN(const Uri place, Uri::Parse(uri));
  OptionReader reader(options, "table");
  STK_ASSIGN(const Format* format, ChosenFormat(reader));
  STK_TRY(reader.Finish());
  return (format != nullptr ? format : Formats().front())->Create(context, place, spec);
}

Result<std::shared_ptr<const Scan>> PlanScan(const Context& context, Table& table,
                                             const Options& options, Expression filter) {
  STK_TRY(context.cancel.Check());
  OptionReader reader(options, "scan");
  const ScanConfig config = ScanConfig::Read(reader, std::move(filter));
  STK_TRY(reader.Finish());
  return table.Plan(context, config);
}

Result<Token> TokenOf(const Scan& scan, size_t index) {
  if (index >= scan.part_count()) {
    return Error(Code::kInvalidArgument, "there is no token ", index, ": the scan has ",
                 scan.part_count());
  }
  STK_ASSIGN(Part part, scan.MakePart(index));
  return Token::Encode(std::move(part));
}

Result<Token> ParseToken(std::string_view bytes) { return Validated(Token::Parse(bytes)); }

Result<Token> ParseTokenText(std::string_view text) { return Validated(Token::ParseText(text)); }

bool CanResume(const Token& token) {
  return FindFormat(token.part().format)->CanResume(token.part());
}

Result<std::vector<Token>> SplitToken(const Context& context, const Token& token,
                                      const Options& options) {
  STK_TRY(context.cancel.Check());
  STK_ASSIGN(const Format* format, FormatOf(token.part()));
  STK_ASSIGN(const int64_t count, PartCount(context, *format, token.part(), options));
  if (count == 1) return std::vector{token};
  STK_ASSIGN(std::vector<Part> parts,
             format->Split(context, token.part(), std::min(count, MostParts(token))));
  if (parts.size() == 1) return std::vector{token};
  std::vector<Token> tokens;
  for (Part& part : parts) {
    STK_TRY(context.cancel.Check());
    STK_ASSIGN(Token derived, token.Derive(std::move(part)));
    tokens.push_back(std::move(derived));
  }
  return tokens;
}

Result<std::optional<Token>> NarrowToken(const Context& context, const Token& token,
                                         const Expression& filter) {
  STK_TRY(context.cancel.Check());
  STK_ASSIGN(const Format* format, FormatOf(token.part()));
  STK_ASSIGN(std::optional<Part> part, format->Narrow(context, token.part(), filter));
  if (!part) return std::nullopt;
  return token.Derive(std::move(*part));
}

}  // namespace scantoken
