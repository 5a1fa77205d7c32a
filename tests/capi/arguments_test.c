/* NULL and bad arguments give errors, clear the outputs and never crash. */
#include "tests/capi/support.h"

#define REFUSES_NULL(call) FAILS(call, STK_INVALID_ARGUMENT, "is NULL")

/* `out` starts as garbage and must come back NULL. */
#define CLEARS(type, call)                   \
  do {                                       \
    __typeof__(type*) out = (void*)&failure; \
    REFUSES_NULL(call);                      \
    assert_null(out);                        \
  } while (0)

#define CLEARS_STRUCT(type, call)    \
  do {                               \
    struct type out;                 \
    memset(&out, 0xFF, sizeof(out)); \
    REFUSES_NULL(call);              \
    assert_null(out.release);        \
  } while (0)

static void status_numbers_and_names_are_fixed(void** state) {
  (void)state;
#define NAMED(name) {STK_##name, #name}
  const struct {
    stk_status status;
    const char* name;
  } statuses[] = {NAMED(OK),
                  NAMED(INVALID_ARGUMENT),
                  NAMED(NOT_FOUND),
                  NAMED(ALREADY_EXISTS),
                  NAMED(UNSUPPORTED),
                  NAMED(LIMIT_EXCEEDED),
                  NAMED(PERMISSION_DENIED),
                  NAMED(INVALID_TOKEN),
                  NAMED(CORRUPT),
                  NAMED(NEEDS_UPGRADE),
                  NAMED(STALE),
                  NAMED(EXPIRED),
                  NAMED(IO),
                  NAMED(CONFLICT),
                  NAMED(OUT_OF_MEMORY),
                  NAMED(OUTCOME_UNKNOWN),
                  NAMED(CANCELLED),
                  NAMED(INTERNAL)};
  for (stk_status i = 0; i < 18; ++i) {
    assert_int_equal(statuses[i].status, i);
    assert_string_equal(stk_status_name(i), statuses[i].name);
  }
  assert_string_equal(stk_status_name(18), "UNKNOWN");
  assert_string_equal(stk_status_name(-1), "UNKNOWN");
  assert_int_equal(stk_version_number(), STK_VERSION_NUMBER);
}

static void a_null_handle_is_refused_and_the_output_cleared(void** state) {
  (void)state;
  CLEARS(stk_filter, stk_filter_parse(NULL, 1, &out, &failure));
  CLEARS(stk_filter, stk_filter_predicate(NULL, 1, STK_OP_IS_NULL, NULL, &out, &failure));
  CLEARS(stk_filter, stk_filter_and(NULL, 1, &out, &failure));
  CLEARS(stk_filter, stk_filter_or((const stk_filter*[]){NULL}, 1, &out, &failure));
  CLEARS(stk_filter, stk_filter_not(NULL, &out, &failure));
  CLEARS(stk_table, stk_table_open(NULL, TEXT("t"), NULL, NULL, NULL, &out, &failure));
  CLEARS(stk_table, stk_table_create(NULL, TEXT("t"), TEXT("{}"), NULL, NULL, &out, &failure));
  CLEARS(stk_bytes, stk_table_describe(NULL, NULL, &out, &failure));
  CLEARS(stk_scan, stk_scan_new(NULL, NULL, NULL, NULL, &out, &failure));
  CLEARS(stk_token, stk_scan_token(NULL, 0, &out, &failure));
  CLEARS(stk_bytes, stk_scan_explain(NULL, &out, &failure));
  CLEARS(stk_token, stk_token_parse(NULL, 1, &out, &failure));
  CLEARS(stk_token, stk_token_parse_text(NULL, 1, &out, &failure));
  CLEARS(stk_bytes, stk_token_text(NULL, &out, &failure));
  CLEARS(stk_bytes, stk_token_inspect(NULL, &out, &failure));
  CLEARS(stk_token, stk_token_list_get(NULL, 0, &out, &failure));
  CLEARS(stk_token_list, stk_token_split(NULL, NULL, NULL, NULL, &out, &failure));
  CLEARS(stk_token, stk_token_narrow(NULL, NULL, NULL, NULL, &out, &failure));
  CLEARS(stk_scanner, stk_scanner_open(NULL, NULL, NULL, &out, &failure));
  CLEARS(stk_token, stk_scanner_checkpoint(NULL, &out, &failure));
  CLEARS(stk_stream, stk_stream_new(NULL, NULL, NULL, NULL, &out, &failure));
  CLEARS(stk_bytes, stk_stream_initial_offset(NULL, NULL, &out, &failure));
  CLEARS(stk_bytes, stk_stream_next_offset(NULL, NULL, 0, NULL, NULL, &out, &failure));
  CLEARS(stk_scan, stk_stream_scan(NULL, NULL, 0, NULL, 0, NULL, &out, &failure));
  CLEARS(stk_writer, stk_writer_new(NULL, NULL, NULL, &out, &failure));
  CLEARS(stk_bytes, stk_writer_stage(NULL, &out, &failure));
  CLEARS(stk_commit, stk_table_commit(NULL, NULL, NULL, NULL, &out, &failure));
  CLEARS(stk_commit, stk_table_delete(NULL, NULL, NULL, NULL, &out, &failure));
  CLEARS(stk_commit, stk_table_alter(NULL, NULL, 0, NULL, &out, &failure));
  CLEARS(stk_bytes, stk_table_history(NULL, NULL, &out, &failure));
  CLEARS(stk_bytes, stk_table_hold(NULL, NULL, 0, NULL, NULL, &out, &failure));
  CLEARS(stk_bytes, stk_table_compact(NULL, NULL, NULL, &out, &failure));
  CLEARS(stk_bytes, stk_table_repair(NULL, NULL, NULL, &out, &failure));
  CLEARS(stk_bytes, stk_table_expire(NULL, NULL, NULL, &out, &failure));
  CLEARS_STRUCT(ArrowSchema, stk_table_schema(NULL, NULL, NULL, &out, &failure));
  CLEARS_STRUCT(ArrowSchema, stk_scan_schema(NULL, &out, &failure));
  CLEARS_STRUCT(ArrowSchema, stk_token_schema(NULL, &out, &failure));
  CLEARS_STRUCT(ArrowSchema, stk_scanner_schema(NULL, &out, &failure));
  CLEARS_STRUCT(ArrowSchema, stk_stream_schema(NULL, &out, &failure));
  CLEARS_STRUCT(ArrowArray, stk_scanner_next(NULL, 0, &out, &failure));
  CLEARS_STRUCT(ArrowArrayStream, stk_scanner_arrow_stream(NULL, &out, &failure));
}

static void a_null_handle_is_refused_where_there_is_no_output(void** state) {
  (void)state;
  REFUSES_NULL(stk_options_add(NULL, TEXT("k"), TEXT("v"), &failure));
  REFUSES_NULL(stk_values_add_null(NULL, &failure));
  REFUSES_NULL(stk_values_add_bool(NULL, 1, &failure));
  REFUSES_NULL(stk_values_add_int64(NULL, 1, &failure));
  REFUSES_NULL(stk_values_add_double(NULL, 1, &failure));
  REFUSES_NULL(stk_values_add_decimal(NULL, TEXT("1"), &failure));
  REFUSES_NULL(stk_values_add_text(NULL, TEXT("a"), &failure));
  REFUSES_NULL(stk_values_add_binary(NULL, NULL, 0, &failure));
  REFUSES_NULL(stk_values_add_date(NULL, 1, &failure));
  REFUSES_NULL(stk_values_add_timestamp(NULL, 1, 1, &failure));
  REFUSES_NULL(stk_values_add_array(NULL, NULL, NULL, &failure));
  REFUSES_NULL(stk_table_check_filter(NULL, NULL, NULL, &failure));
  REFUSES_NULL(stk_stream_commit(NULL, NULL, 0, NULL, &failure));
  REFUSES_NULL(stk_writer_write(NULL, NULL, NULL, &failure));
  REFUSES_NULL(stk_stages_add(NULL, NULL, 0, &failure));
  REFUSES_NULL(stk_table_abort(NULL, NULL, NULL, &failure));
  REFUSES_NULL(stk_table_release_hold(NULL, NULL, 0, NULL, &failure));
  REFUSES_NULL(stk_table_drop(NULL, NULL, &failure));
}

static void a_null_output_or_second_handle_is_refused(void** state) {
  const fixture* f = *state;
  REFUSES_NULL(stk_cancel_new(NULL, &failure));
  REFUSES_NULL(stk_options_new(NULL, &failure));
  REFUSES_NULL(stk_values_new(NULL, &failure));
  REFUSES_NULL(stk_stages_new(NULL, &failure));
  REFUSES_NULL(stk_client_new(NULL, NULL, &failure));
  REFUSES_NULL(stk_scan_new(f->table, NULL, NULL, NULL, NULL, &failure));
  CLEARS(stk_table, stk_table_open(f->client, NULL, 3, NULL, NULL, NULL, &out, &failure));
  CLEARS(stk_scanner, stk_scanner_open(f->client, NULL, NULL, &out, &failure));
  CLEARS(stk_token_list, stk_token_split(f->client, NULL, NULL, NULL, &out, &failure));
  CLEARS(stk_token, stk_token_narrow(f->client, NULL, NULL, NULL, &out, &failure));
}

static void functions_that_cannot_fail_answer_null_with_nothing(void** state) {
  (void)state;
  const char* texts[] = {stk_error_message(NULL),
                         stk_bytes_data(NULL),
                         stk_table_format(NULL),
                         stk_token_id(NULL),
                         stk_token_root_id(NULL),
                         stk_token_host(NULL, 0),
                         stk_counter_name(stk_counter_count())};
  for (size_t i = 0; i < sizeof(texts) / sizeof(texts[0]); ++i) assert_string_equal(texts[i], "");
  assert_false(
      stk_bytes_size(NULL) || stk_table_capabilities(NULL) || stk_scan_estimated_rows(NULL) ||
      stk_scan_estimated_bytes(NULL) || stk_scan_token_count(NULL) || stk_token_data(NULL) ||
      stk_token_size(NULL) || stk_token_host_count(NULL) || stk_token_estimated_rows(NULL) ||
      stk_token_estimated_bytes(NULL) || stk_token_can_resume(NULL) || stk_token_list_count(NULL) ||
      stk_scanner_progress(NULL) != 0 || stk_scanner_counter(NULL, 0) || stk_commit_version(NULL) ||
      stk_commit_was_repeated(NULL) || stk_commit_rows_inserted(NULL) ||
      stk_commit_rows_updated(NULL) || stk_commit_rows_deleted(NULL));
  stk_cancel_request(NULL);
  stk_error_free(NULL), stk_bytes_free(NULL), stk_cancel_free(NULL), stk_options_free(NULL);
  stk_values_free(NULL), stk_filter_free(NULL), stk_client_free(NULL), stk_table_free(NULL);
  stk_scan_free(NULL), stk_token_free(NULL), stk_token_list_free(NULL), stk_scanner_free(NULL);
  stk_stream_free(NULL), stk_writer_free(NULL), stk_stages_free(NULL), stk_commit_free(NULL);
}

static void the_error_argument_is_optional_and_never_read(void** state) {
  (void)state;
  stk_filter* filter = NULL;
  assert_int_equal(stk_filter_parse(TEXT("("), &filter, NULL), STK_INVALID_ARGUMENT);
  failure = (void*)&filter;
  OK(stk_filter_parse(TEXT("a = 1"), &filter, &failure));
  stk_filter_free(filter);
}

static void bad_options_are_refused_by_name(void** state) {
  const fixture* f = *state;
  const char* cases[][2] = {{"colums=id", "did you mean 'columns'"},
                            {"columns=nam", "did you mean 'name'"},
                            {"limit=-1", "'limit'"},
                            {"batch_rows=0", "'batch_rows'"},
                            {"split_size=big", "'split_size'"},
                            {"strings=rope", "plain, view, dictionary"},
                            {"snapshot=soon", "'snapshot'"},
                            {"\x1b[2J\xff=1", "\\x1b[2J\\xff"}};
  for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); ++i) {
    stk_options* options = make_options(cases[i][0]);
    stk_scan* scan = NULL;
    FAILS(stk_scan_new(f->table, options, NULL, NULL, &scan, &failure), STK_INVALID_ARGUMENT,
          cases[i][1]);
    stk_options_free(options);
  }
}

static void a_table_of_files_cannot_be_changed(void** state) {
  const fixture* f = *state;
  assert_string_equal(stk_table_format(f->table), "parquet");
  assert_int_equal(stk_table_capabilities(f->table), STK_CAN_SCAN | STK_CAN_STREAM);
  stk_writer* writer = NULL;
  FAILS(stk_writer_new(f->table, NULL, NULL, &writer, &failure), STK_UNSUPPORTED, "read-only");
  FAILS(stk_table_drop(f->table, NULL, &failure), STK_UNSUPPORTED, "read-only");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(status_numbers_and_names_are_fixed),
      cmocka_unit_test(a_null_handle_is_refused_and_the_output_cleared),
      cmocka_unit_test(a_null_handle_is_refused_where_there_is_no_output),
      cmocka_unit_test(functions_that_cannot_fail_answer_null_with_nothing),
      cmocka_unit_test(the_error_argument_is_optional_and_never_read),
      FIXTURE_TEST(a_null_output_or_second_handle_is_refused),
      FIXTURE_TEST(bad_options_are_refused_by_name),
      FIXTURE_TEST(a_table_of_files_cannot_be_changed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
