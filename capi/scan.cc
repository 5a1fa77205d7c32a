#include <nlohmann/json.hpp>

#include "capi/arrow_bridge.h"
#include "capi/handles.h"

using namespace scantoken;
using namespace scantoken::capi;

stk_status stk_scan_new(const stk_table* table, const stk_options* options,
                        const stk_filter* filter, const stk_cancel* cancel, stk_scan** out,
                        stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(table);
    STK_ASSIGN(const Context context, table->client.Enter(cancel));
    return Publish(PlanScan(context, *table->value, OptionsOf(options), FilterOf(filter)), out);
  });
}

void stk_scan_free(stk_scan* scan) { delete scan; }

stk_status stk_scan_schema(const stk_scan* scan, ArrowSchema* out, stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(scan);
    return ExportOutputSchema(scan->value->spec(), out);
  });
}

int64_t stk_scan_estimated_rows(const stk_scan* scan) {
  return scan == nullptr ? 0 : scan->value->estimate().rows;
}

int64_t stk_scan_estimated_bytes(const stk_scan* scan) {
  return scan == nullptr ? 0 : scan->value->estimate().bytes;
}

size_t stk_scan_token_count(const stk_scan* scan) {
  return scan == nullptr ? 0 : scan->value->part_count();
}

stk_status stk_scan_token(const stk_scan* scan, size_t index, stk_token** out, stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(scan);
    return Publish(TokenOf(*scan->value, index), out);
  });
}

stk_status stk_scan_explain(const stk_scan* scan, stk_bytes** out, stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(scan);
    return PublishJson(ExplainScan(*scan->value), out);
  });
}
