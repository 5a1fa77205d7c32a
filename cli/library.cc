#include "cli/library.h"

#include <arrow/c/bridge.h>

#include "cli/files.h"
#include "cli/signals.h"

namespace scantoken::cli {

SchemaPtr ImportSchema(ArrowSchema* schema) {
  return Check(arrow::ImportSchema(schema), "cannot take the schema");
}

Owned<stk_options> ToOptions(const Settings& settings) {
  auto options = Make<stk_options>(stk_options_new);
  for (const auto& [key, value] : settings.entries()) {
    Call(stk_options_add, options.get(), key.data(), key.size(), value.data(), value.size());
  }
  return options;
}

Owned<stk_client> OpenClient(Settings& settings) {
  const auto options = ToOptions(
      settings.Take({"host", "location", "allow_root", "remap", "memory_limit", "threads", "s3."}));
  return Make<stk_client>(stk_client_new, options.get());
}

Owned<stk_client> OpenDataClient(Settings settings) {
  settings.Take({"allow_root", "remap"});
  return OpenClient(settings);
}

Owned<stk_table> OpenTable(const stk_client* client, Request& request, Settings more) {
  const Settings own =
      request.settings.Take({"format", "path", "schema", "partition_type", "settle_time"});
  for (const auto& [key, value] : own.entries()) more.Add(key, value);
  const std::string& uri = request.operands.front();
  return Make<stk_table>(stk_table_open, client, uri.data(), uri.size(), ToOptions(more).get(),
                         nullptr, SignalCancel());
}

void CheckEpoch(Settings settings) {
  if (settings.Has("writer_id") != settings.Has("epoch")) {
    throw UsageError("--writer-id and --epoch go together");
  }
  settings.TakeInteger("epoch", INT64_MIN);
}

Owned<stk_filter> TakeFilter(Settings& settings) {
  std::vector<Owned<stk_filter>> filters;
  std::vector<const stk_filter*> operands;
  for (const std::string& argument : settings.TakeAll("where")) {
    const std::string text = TextOrFile(argument);
    filters.push_back(Make<stk_filter>(stk_filter_parse, text.data(), text.size()));
    operands.push_back(filters.back().get());
  }
  if (filters.empty()) return nullptr;
  if (filters.size() == 1) return std::move(filters.front());
  return Make<stk_filter>(stk_filter_and, operands.data(), operands.size());
}

Owned<stk_scan> Plan(const stk_table* table, const Settings& settings, const stk_filter* filter) {
  return Make<stk_scan>(stk_scan_new, table, ToOptions(settings).get(), filter, SignalCancel());
}

std::vector<Owned<stk_token>> Split(const stk_client* client, const stk_token* token,
                                    const Settings& settings, const stk_cancel* cancel) {
  const auto list =
      Make<stk_token_list>(stk_token_split, client, token, ToOptions(settings).get(), cancel);
  std::vector<Owned<stk_token>> parts;
  for (size_t i = 0; i < stk_token_list_count(list.get()); ++i) {
    parts.push_back(Make<stk_token>(stk_token_list_get, list.get(), i));
  }
  return parts;
}

}  // namespace scantoken::cli
