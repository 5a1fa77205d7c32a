#include "tests/support/query.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>

#include "core/base/text.h"

namespace scantoken::test {

Rows IdRows(int64_t begin, int64_t end) {
  Rows rows;
  for (int64_t id = begin; id < end; ++id) rows.push_back(std::to_string(id));
  return rows;
}

BatchPtr Ids(int64_t begin, int64_t end) {
  const ArrayPtr ids = MakeArray("int64", "[" + Join(IdRows(begin, end), ",") + "]");
  return arrow::RecordBatch::Make(MakeSchema("id:int64"), end - begin, {ids});
}

Context NewContext(const Options& options) { return {Ok(Environment::Make(options)), {}}; }

Context ContextOver(std::shared_ptr<FileSystem> fs) {
  Environment environment = *NewContext().environment;
  environment.fs = std::move(fs);
  return {std::make_shared<const Environment>(std::move(environment)), {}};
}

Result<std::shared_ptr<Table>> Query::Open() const {
  return OpenTable(context, path, table, schema);
}

Result<Tokens> Query::Plan() const {
  STK_ASSIGN(const auto opened, Open());
  STK_ASSIGN(const auto planned, PlanScan(context, *opened, scan, Where(filter)));
  return TokensOf(*planned);
}

Result<Rows> Query::Read() const {
  STK_ASSIGN(const Tokens tokens, Plan());
  return ReadTokens(tokens, context);
}

Result<std::string> Query::Columns() const {
  STK_ASSIGN(const auto opened, Open());
  STK_ASSIGN(const SchemaPtr columns, opened->Schema(context));
  Rows texts;
  for (const auto& field : columns->fields()) {
    texts.push_back(field->name() + ":" + TypeName(*field->type()));
  }
  return Join(texts, ",");
}

Expression Where(const std::string& filter) {
  return filter.empty() ? Expression() : Ok(Expression::Parse(filter));
}

Token Reparse(const Token& token) { return Ok(ParseToken(token.bytes())); }

Result<Tokens> TokensOf(const Scan& scan) {
  Tokens tokens;
  for (size_t i = 0; i < scan.part_count(); ++i) {
    STK_ASSIGN(const Token token, TokenOf(scan, i));
    tokens.push_back(Reparse(token));
  }
  return tokens;
}

Result<Rows> ReadTokens(const Tokens& tokens, const Context& context) {
  Rows rows;
  for (const Token& token : tokens) {
    STK_ASSIGN(const auto scanner, Scanner::Open(context, token));
    STK_ASSIGN(const Rows more, ReadSome(*scanner));
    Append(&rows, more);
  }
  return rows;
}

Result<Rows> ReadSome(Scanner& scanner, int64_t most) {
  std::vector<BatchPtr> batches;
  while (most > 0) {
    STK_ASSIGN(const BatchPtr batch, scanner.Next(most));
    if (!batch) break;
    STK_TRY(batch->ValidateFull());
    most -= batch->num_rows();
    batches.push_back(batch);
  }
  return RowTexts(batches);
}

Tokens SplitInto(const Token& token, int64_t parts) {
  Tokens tokens = Ok(SplitToken(NewContext(), token, {{"parts", std::to_string(parts)}}));
  for (Token& part : tokens) part = Reparse(part);
  return tokens;
}

Rows Sorted(Rows rows) {
  std::sort(rows.begin(), rows.end());
  return rows;
}

void Append(Rows* rows, const Rows& more) { rows->insert(rows->end(), more.begin(), more.end()); }

}  // namespace scantoken::test
