#include <nlohmann/json.hpp>

#include "capi/arrow_bridge.h"
#include "capi/handles.h"

using namespace scantoken;
using namespace scantoken::capi;

namespace {

static_assert(kBatchRead == STK_CAN_SCAN && kStreamRead == STK_CAN_STREAM &&
              kWrite == STK_CAN_WRITE && kDelete == STK_CAN_DELETE &&
              kTimeTravel == STK_CAN_TIME_TRAVEL);

Status PublishTable(const stk_client& client, const Result<std::shared_ptr<Table>>& table,
                    stk_table** out) {
  STK_TRY(table.status());
  *out = new stk_table{client, *table, std::string((*table)->format())};
  return Status::OK();
}

}  // namespace

stk_status stk_table_open(const stk_client* client, const char* uri, size_t uri_size,
                          const stk_options* options, ArrowSchema* schema, const stk_cancel* cancel,
                          stk_table** out, stk_error** error) {
  const Releaser release_schema(schema);
  return Guard(out, error, [&] {
    STK_REQUIRE(client);
    STK_ASSIGN(const auto place, Borrow(uri, uri_size, "uri"));
    STK_ASSIGN(const Context context, client->Enter(cancel));
    SchemaPtr columns;
    if (schema != nullptr) {
      STK_ASSIGN(columns, ImportSchema(schema));
    }
    return PublishTable(*client, OpenTable(context, place, OptionsOf(options), columns), out);
  });
}

stk_status stk_table_create(const stk_client* client, const char* uri, size_t uri_size,
                            const char* spec, size_t spec_size, const stk_options* options,
                            const stk_cancel* cancel, stk_table** out, stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(client);
    STK_ASSIGN(const auto place, Borrow(uri, uri_size, "uri"));
    STK_ASSIGN(const auto json, Borrow(spec, spec_size, "spec"));
    STK_ASSIGN(const Context context, client->Enter(cancel));
    return PublishTable(*client, CreateTable(context, place, json, OptionsOf(options)), out);
  });
}

void stk_table_free(stk_table* table) { delete table; }

const char* stk_table_format(const stk_table* table) {
  return table == nullptr ? "" : table->format.c_str();
}

uint32_t stk_table_capabilities(const stk_table* table) {
  return table == nullptr ? 0 : table->value->capabilities();
}

stk_status stk_table_schema(const stk_table* table, const stk_options* options,
                            const stk_cancel* cancel, ArrowSchema* out, stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(table);
    STK_ASSIGN(const Context context, table->client.Enter(cancel));
    OptionReader reader(OptionsOf(options), "schema");
    ReadSpec spec;
    spec.settings = ReadSettings::ReadOutputTypes(reader);
    STK_TRY(reader.Finish());
    STK_ASSIGN(spec.projection, table->value->Schema(context));
    return ExportOutputSchema(spec, out);
  });
}

stk_status stk_table_describe(const stk_table* table, const stk_cancel* cancel, stk_bytes** out,
                              stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(table);
    STK_ASSIGN(const Context context, table->client.Enter(cancel));
    return PublishJson(table->value->Describe(context), out);
  });
}

stk_status stk_table_check_filter(const stk_table* table, const stk_filter* filter,
                                  const stk_cancel* cancel, stk_error** error) {
  return Guard(error, [&] {
    STK_REQUIRE(table);
    STK_ASSIGN(const Context context, table->client.Enter(cancel));
    return table->value->CheckFilter(context, FilterOf(filter));
  });
}
