/* Tables, scans, tokens, scanners and streams. */
#include "glue.h"

NATIVE(jlong, tableOpen, jlong client, jlong uri, jlong options, jlong schema, jlong cancel) {
  RETURN_HANDLE(stk_table, stk_table_open, ptr(client), SPAN(uri), ptr(options), ptr(schema),
                ptr(cancel));
}

NATIVE(void, tableFree, jlong table) { stk_table_free(ptr(table)); }

NATIVE(jbyteArray, tableFormat, jlong table) {
  return text_to_java(env, stk_table_format(ptr(table)));
}

NATIVE(jint, tableCapabilities, jlong table) { return (jint)stk_table_capabilities(ptr(table)); }

NATIVE(void, tableSchema, jlong table, jlong options, jlong cancel, jlong schema) {
  CHECK(stk_table_schema, ptr(table), ptr(options), ptr(cancel), ptr(schema));
}

NATIVE(jbyteArray, tableDescribe, jlong table, jlong cancel) {
  RETURN_BYTES(stk_table_describe, ptr(table), ptr(cancel));
}

NATIVE(void, tableCheckFilter, jlong table, jlong filter, jlong cancel) {
  CHECK(stk_table_check_filter, ptr(table), ptr(filter), ptr(cancel));
}

NATIVE(jlong, scanNew, jlong table, jlong options, jlong filter, jlong cancel) {
  RETURN_HANDLE(stk_scan, stk_scan_new, ptr(table), ptr(options), ptr(filter), ptr(cancel));
}

NATIVE(void, scanFree, jlong scan) { stk_scan_free(ptr(scan)); }

NATIVE(void, scanSchema, jlong scan, jlong schema) {
  CHECK(stk_scan_schema, ptr(scan), ptr(schema));
}

NATIVE(jlong, scanEstimatedRows, jlong scan) { return stk_scan_estimated_rows(ptr(scan)); }

NATIVE(jlong, scanEstimatedBytes, jlong scan) { return stk_scan_estimated_bytes(ptr(scan)); }

NATIVE(jint, scanTokenCount, jlong scan) { return (jint)stk_scan_token_count(ptr(scan)); }

NATIVE(jlong, scanToken, jlong scan, jint index) {
  RETURN_HANDLE(stk_token, stk_scan_token, ptr(scan), index);
}

NATIVE(jbyteArray, scanExplain, jlong scan) { RETURN_BYTES(stk_scan_explain, ptr(scan)); }

NATIVE(jlong, tokenParse, jlong bytes) { RETURN_HANDLE(stk_token, stk_token_parse, SPAN(bytes)); }

NATIVE(jlong, tokenParseText, jlong text) {
  RETURN_HANDLE(stk_token, stk_token_parse_text, SPAN(text));
}

NATIVE(void, tokenFree, jlong token) { stk_token_free(ptr(token)); }

NATIVE(jbyteArray, tokenId, jlong token) { return text_to_java(env, stk_token_id(ptr(token))); }

NATIVE(jbyteArray, tokenRootId, jlong token) {
  return text_to_java(env, stk_token_root_id(ptr(token)));
}

NATIVE(jint, tokenHostCount, jlong token) { return (jint)stk_token_host_count(ptr(token)); }

NATIVE(jbyteArray, tokenHost, jlong token, jint index) {
  return text_to_java(env, stk_token_host(ptr(token), index));
}

NATIVE(jlong, tokenEstimatedRows, jlong token) { return stk_token_estimated_rows(ptr(token)); }

NATIVE(jlong, tokenEstimatedBytes, jlong token) { return stk_token_estimated_bytes(ptr(token)); }

NATIVE(jboolean, tokenCanResume, jlong token) { return stk_token_can_resume(ptr(token)) != 0; }

NATIVE(jbyteArray, tokenText, jlong token) { RETURN_BYTES(stk_token_text, ptr(token)); }

NATIVE(void, tokenSchema, jlong token, jlong schema) {
  CHECK(stk_token_schema, ptr(token), ptr(schema));
}

NATIVE(jbyteArray, tokenInspect, jlong token) { RETURN_BYTES(stk_token_inspect, ptr(token)); }

NATIVE(jint, tokenListCount, jlong list) { return (jint)stk_token_list_count(ptr(list)); }

NATIVE(jlong, tokenListGet, jlong list, jint index) {
  RETURN_HANDLE(stk_token, stk_token_list_get, ptr(list), index);
}

NATIVE(void, tokenListFree, jlong list) { stk_token_list_free(ptr(list)); }

NATIVE(jlong, tokenSplit, jlong client, jlong token, jlong options, jlong cancel) {
  RETURN_HANDLE(stk_token_list, stk_token_split, ptr(client), ptr(token), ptr(options),
                ptr(cancel));
}

NATIVE(jlong, tokenNarrow, jlong client, jlong token, jlong filter, jlong cancel) {
  RETURN_HANDLE(stk_token, stk_token_narrow, ptr(client), ptr(token), ptr(filter), ptr(cancel));
}

NATIVE(jlong, scannerOpen, jlong client, jlong token, jlong cancel) {
  RETURN_HANDLE(stk_scanner, stk_scanner_open, ptr(client), ptr(token), ptr(cancel));
}

NATIVE(void, scannerFree, jlong scanner) { stk_scanner_free(ptr(scanner)); }

NATIVE(void, scannerSchema, jlong scanner, jlong schema) {
  CHECK(stk_scanner_schema, ptr(scanner), ptr(schema));
}

NATIVE(void, scannerNext, jlong scanner, jlong rows, jlong array) {
  CHECK(stk_scanner_next, ptr(scanner), rows, ptr(array));
}

NATIVE(void, scannerArrowStream, jlong scanner, jlong stream) {
  CHECK(stk_scanner_arrow_stream, ptr(scanner), ptr(stream));
}

NATIVE(jlong, scannerCheckpoint, jlong scanner) {
  RETURN_HANDLE(stk_token, stk_scanner_checkpoint, ptr(scanner));
}

NATIVE(jdouble, scannerProgress, jlong scanner) { return stk_scanner_progress(ptr(scanner)); }

NATIVE(jint, counterCount) { return (jint)stk_counter_count(); }

NATIVE(jbyteArray, counterName, jint index) { return text_to_java(env, stk_counter_name(index)); }

NATIVE(jlong, scannerCounter, jlong scanner, jint index) {
  return stk_scanner_counter(ptr(scanner), index);
}

NATIVE(jlong, streamNew, jlong table, jlong options, jlong filter, jlong cancel) {
  RETURN_HANDLE(stk_stream, stk_stream_new, ptr(table), ptr(options), ptr(filter), ptr(cancel));
}

NATIVE(void, streamFree, jlong stream) { stk_stream_free(ptr(stream)); }

NATIVE(void, streamSchema, jlong stream, jlong schema) {
  CHECK(stk_stream_schema, ptr(stream), ptr(schema));
}

NATIVE(jbyteArray, streamInitialOffset, jlong stream, jlong cancel) {
  RETURN_BYTES(stk_stream_initial_offset, ptr(stream), ptr(cancel));
}

NATIVE(jbyteArray, streamNextOffset, jlong stream, jlong start, jlong options, jlong cancel) {
  RETURN_BYTES(stk_stream_next_offset, ptr(stream), SPAN(start), ptr(options), ptr(cancel));
}

NATIVE(jlong, streamScan, jlong stream, jlong start, jlong end, jlong cancel) {
  RETURN_HANDLE(stk_scan, stk_stream_scan, ptr(stream), SPAN(start), SPAN(end), ptr(cancel));
}

NATIVE(void, streamCommit, jlong stream, jlong offset, jlong cancel) {
  CHECK(stk_stream_commit, ptr(stream), SPAN(offset), ptr(cancel));
}

NATIVE(jbyteArray, tokenData, jlong token) {
  return to_java(env, stk_token_data(ptr(token)), stk_token_size(ptr(token)));
}
