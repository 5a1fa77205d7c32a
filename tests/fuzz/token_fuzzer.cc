// A token's body, which gets a true checksum, and one byte that says what to do with the token.
// Whatever a token says, its parts and its checkpoints must add up to its own rows.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/checksum.h"
#include "core/base/text.h"
#include "core/client/registry.h"
#include "core/token/flat.h"
#include "schema/token_generated.h"
#include "tests/fuzz/reading.h"
#include "tests/fuzz/tables.h"
#include "tests/fuzz/target.h"

namespace scantoken::test {
namespace {

std::string Sealed(std::string_view body) {
  FlatBuilder builder;
  const auto nested = PutNested(builder, body);
  return FinishFlat(builder, fb::CreateToken(builder, nested, Checksum(body)),
                    fb::TokenIdentifier());
}

/// The tables are sound, so none of this is CORRUPT. A token may give a column a type that its
/// values do not fit, as a caller's own schema may.
bool Ran(const Status& status) {
  return Succeeded(status, {Code::kInvalidToken, Code::kStale, Code::kNotFound, Code::kUnsupported,
                            Code::kPermissionDenied, Code::kLimitExceeded, Code::kInvalidArgument});
}

bool CheckResuming(const Context& context, const Token& token, const Rows& all, int64_t count) {
  if (!CanResume(token)) return true;
  const auto scanner = Ok(Scanner::Open(context, token));
  Rows rows = Ok(ReadValid(*scanner, count));
  const auto rest = scanner->Checkpoint();
  if (!Succeeded(rest.status(), {Code::kLimitExceeded})) return false;
  if (*rest) Append(&rows, Ok(ReadValid(context, {**rest})));
  Require(rows == all, "a checkpoint holds just the rows that are left");
  return true;
}

bool CheckSplitting(const Context& context, const Token& token, const Rows* all, int64_t count) {
  const Options by_count = {{"parts", std::to_string(2 + count)}};
  // A token may claim any size, and a fixed share of that could rightly give a million parts.
  const int64_t stored = Ok(FormatOf(token.part()))->StoredBytes(context, token.part()).ValueOr(0);
  const Options by_size = {{"size", std::to_string(std::max<int64_t>(2048, stored / 64))}};
  const auto parts = SplitToken(context, token, count > 0 ? by_count : by_size);
  if (!Ran(parts.status())) return false;
  const Result<Rows> rows = ReadValid(context, *parts);
  if (all == nullptr) return Ran(rows.status());
  Require(Sorted(Ok(rows)) == Sorted(*all), "the parts of a token hold just its rows");
  return true;
}

bool CheckNarrowing(const Context& context, const Token& token, const Rows* all, int64_t count) {
  constexpr const char* kFilters[] = {"id >= 7", "host IN ('h1', 'h2')", "load < 4 OR id = 21"};
  const std::string filter = kFilters[count % std::ssize(kFilters)];
  Rows rows;
  // Between them these pass each row once.
  for (const std::string text : {"id < 9 OR id IS NULL", "id >= 9", filter.c_str()}) {
    const auto narrowed = NarrowToken(context, token, Where(text));
    if (!Ran(narrowed.status())) return false;
    if (!*narrowed) continue;
    const Result<Rows> more = ReadValid(context, {**narrowed});
    if (!Ran(more.status())) return false;
    if (text != filter) Append(&rows, *more);
  }
  Require(all == nullptr || token.part().spec.settings.limit || Sorted(rows) == Sorted(*all),
          "narrowing by a filter and by its opposite gives each row once");
  return true;
}

bool Check(const Tables& tables, std::string_view input) {
  const uint32_t choice = TakeChoice(&input);
  const Result<Token> token = ParseToken(Sealed(input));
  if (!Succeeded(token.status(),
                 {Code::kInvalidToken, Code::kNeedsUpgrade, Code::kLimitExceeded})) {
    return false;
  }
  Require(!DumpJson(Ok(InspectToken(*token))).empty(), "a token can be inspected");
  const Result<Token> again = Token::Encode(token->part());
  if (Succeeded(again.status(), {Code::kLimitExceeded})) {
    const Token parsed = Ok(ParseTokenText(ToBase64(again->bytes())));
    Require(Ok(Token::Encode(parsed.part())).bytes() == again->bytes(), "a token round-trips");
  }

  const Context& context = tables.context();
  const Result<Rows> rows = ReadValid(context, {*token});
  const Rows* all = Ran(rows.status()) ? &*rows : nullptr;
  const int64_t count = choice / 3 % 8;
  switch (choice % 3) {
    case 0:
      return all != nullptr && CheckResuming(context, *token, *all, count);
    case 1:
      return CheckSplitting(context, *token, all, count);
    default:
      return CheckNarrowing(context, *token, all, count);
  }
}

Tokens PlannedTokens(const Tables& tables) {
  Tokens tokens;
  const auto add_ends = [&](const Tokens& planned) {
    tokens.push_back(planned.front());
    if (planned.size() > 1) tokens.push_back(planned.back());
  };
  const Options every_setting = {
      {"columns", "place.x,host,id"}, {"fault_tolerant", "true"}, {"batch_rows", "3"},
      {"batch_bytes", "200"},         {"strings", "dictionary"},  {"portable_types", "true"},
      {"max_token_size", "8KiB"},     {"query_id", "q"}};
  for (const std::string path : kTablePaths) {
    const bool has_files = path == "/parquet" || path == "/orc";
    add_ends(Ok(tables.Plan(path)));
    add_ends(Ok(tables.Plan(path, every_setting,
                            "(id BETWEEN 2 AND 22 OR place.y LIKE '%1') AND price <> 1.5")));
    add_ends(Ok(tables.Plan(path, {{"columns", ""}, {"limit", "5"}}, "host IN ('h0', 'h1')")));
    add_ends(Ok(has_files ? tables.Plan(path, {{"workers", "w1,w2"}, {"strings", "view"}},
                                        "month = 2 OR day < '2026-01-05' AND load > 1")
                          : tables.Plan(path, {{"snapshot", "latest"}, {"fault_tolerant", "true"}},
                                        "time >= '1970-01-01 00:00:06' AND tags IS NOT NULL")));
    if (has_files) continue;
    for (const Options& start : {Options(), Options{{"start", "1"}}}) {
      const auto stream = Ok(tables.OpenStream(path, start, "load IS NULL OR load < 9"));
      std::string offset = Ok(stream->InitialOffset(tables.context()));
      for (const StepLimits& limits : {StepLimits{.rows = 5}, StepLimits()}) {
        const std::string end = Ok(stream->NextOffset(tables.context(), offset, limits));
        add_ends(Ok(TokensOf(*Ok(stream->Plan(tables.context(), offset, end)))));
        offset = end;
      }
    }
  }
  return tokens;
}

std::vector<std::string> Seeds(const Tables& tables) {
  std::vector<std::string> seeds;
  const auto add = [&](const Token& token) {
    const std::string bytes(token.bytes());
    seeds.push_back(std::string(View(fb::GetToken(bytes.data())->body())) +
                    ChoiceBytes(seeds.size() % 24));
  };
  for (size_t i = 0; const Token& token : PlannedTokens(tables)) {
    add(token);
    if (++i % 2 == 0) {
      add(Ok(SplitToken(tables.context(), token, {{"parts", "2"}})).front());
    } else if (CanResume(token)) {
      const auto scanner = Ok(Scanner::Open(tables.context(), token));
      Ok(scanner->Next(1));
      if (const auto rest = Ok(scanner->Checkpoint())) add(*rest);
    }
  }
  return seeds;
}

}  // namespace

Target MakeTarget() {
  static const Tables tables;
  return {.seeds = Seeds(tables),
          .run = [](std::string_view input) { return Check(tables, input); }};
}

}  // namespace scantoken::test
