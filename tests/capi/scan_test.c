/* Planning, tokens and scanners, over a table of Parquet files. */
#include <errno.h>

#include "tests/capi/support.h"
#include "tests/support/sample_parquet.h"

static int64_t counter(stk_scanner* scanner, const char* name) {
  size_t index = 0;
  while (strcmp(stk_counter_name(index), name) != 0)
    assert_in_range(++index, 0, stk_counter_count() - 1);
  return stk_scanner_counter(scanner, index);
}

static void tokens_return_each_matching_row_once(void** state) {
  const fixture* f = *state;
  stk_scan* scan = plan(f->table, "split_size=8KiB;workers=w1,w2,w3", "id >= 1500 AND id < 20001");
  assert_true(stk_scan_token_count(scan) > 4);
  assert_in_range(stk_scan_estimated_rows(scan), 18501, 20000);
  assert_ids(read_scan(f->client, scan), 1500, 20001);

  stk_token* token = NULL;
  FAILS(stk_scan_token(scan, stk_scan_token_count(scan), &token, &failure), STK_INVALID_ARGUMENT,
        "no token");
  OK(stk_scan_token(scan, 0, &token, &failure));
  assert_int_equal(stk_token_host(token, 0)[0], 'w');
  assert_string_equal(stk_token_host(token, stk_token_host_count(token)), "");
  stk_token_free(token);
  stk_scan_free(scan);
}

static void the_text_form_round_trips_and_damage_is_refused(void** state) {
  const fixture* f = *state;
  stk_token* token = plan_one(f->table, "", NULL);
  stk_bytes* text = NULL;
  stk_token* parsed = NULL;
  OK(stk_token_text(token, &text, &failure));
  FAILS(stk_token_parse_text(stk_bytes_data(text), stk_bytes_size(text) - 9, &parsed, &failure),
        STK_INVALID_TOKEN, "");
  FAILS(stk_token_parse(stk_token_data(token), stk_token_size(token) / 2, &parsed, &failure),
        STK_INVALID_TOKEN, "");
  FAILS(stk_token_parse(NULL, 0, &parsed, &failure), STK_INVALID_TOKEN, "");
  OK(stk_token_parse_text(stk_bytes_data(text), stk_bytes_size(text), &parsed, &failure));
  assert_int_equal(strlen(stk_token_id(parsed)), 32);
  assert_string_equal(stk_token_id(parsed), stk_token_id(token));
  assert_string_equal(stk_token_root_id(parsed), stk_token_id(token));
  stk_token_free(parsed);
  stk_bytes_free(text);
  stk_token_free(token);
}

/* Frees `values`, and gives a new list in their place. */
static stk_filter* test_of(const char* column, stk_operator op, stk_values** values) {
  stk_filter* filter = NULL;
  OK(stk_filter_predicate(TEXT(column), op, *values, &filter, &failure));
  stk_values_free(*values);
  OK(stk_values_new(values, &failure));
  return filter;
}

static void release_schema(struct ArrowSchema* schema) { schema->release = NULL; }
static void release_array(struct ArrowArray* array) { array->release = NULL; }

static void a_typed_filter_plans_the_same_token_as_its_text(void** state) {
  const fixture* f = *state;
  stk_values* values = NULL;
  OK(stk_values_new(&values, &failure));
  const int64_t ids[] = {-1, 5, 9, 25000};
  const void* buffers[] = {NULL, ids};
  struct ArrowSchema schema = {.format = "l", .release = release_schema};
  struct ArrowArray array = {
      .length = 3, .offset = 1, .n_buffers = 2, .buffers = buffers, .release = release_array};
  OK(stk_values_add_array(values, &schema, &array, &failure));
  assert_true(schema.release == NULL && array.release == NULL);
  OK(stk_values_add_double(values, 7, &failure));
  OK(stk_values_add_decimal(values, TEXT("8.0"), &failure));
  FAILS(stk_values_add_decimal(values, TEXT("8,0"), &failure), STK_INVALID_ARGUMENT, "8,0");
  FAILS(stk_values_add_text(values, TEXT("\xff"), &failure), STK_INVALID_ARGUMENT, "UTF-8");
  stk_filter* parts[4] = {test_of("id", STK_OP_IN, &values)};
  OK(stk_values_add_text(values, TEXT("n7"), &failure));
  parts[2] = test_of("name", STK_OP_STARTS_WITH, &values);
  OK(stk_filter_not(parts[2], &parts[1], &failure));
  FAILS(stk_filter_predicate(TEXT("id"), STK_OP_BETWEEN, values, &parts[3], &failure),
        STK_INVALID_ARGUMENT, "");
  FAILS(stk_filter_predicate(TEXT("id"), 99, values, &parts[3], &failure), STK_INVALID_ARGUMENT,
        "");
  OK(stk_filter_and((const stk_filter* const*)parts, 2, &parts[3], &failure));

  stk_scan* scan = NULL;
  stk_token* built = NULL;
  OK(stk_table_check_filter(f->table, parts[3], NULL, &failure));
  OK(stk_scan_new(f->table, NULL, parts[3], NULL, &scan, &failure));
  OK(stk_scan_token(scan, 0, &built, &failure));
  stk_token* parsed = plan_one(f->table, "", "id IN (5, 7, 8, 9, 25000) AND name NOT LIKE 'n7%'");
  assert_string_equal(stk_token_id(built), stk_token_id(parsed));
  assert_int_equal(read_scan(f->client, scan).id_sum, 5 + 8 + 25000);

  for (int i = 0; i < 4; ++i) stk_filter_free(parts[i]);
  stk_values_free(values);
  stk_token_free(built);
  stk_token_free(parsed);
  stk_scan_free(scan);
}

static void no_columns_counts_rows_from_metadata(void** state) {
  const fixture* f = *state;
  stk_token* token = plan_one(f->table, "columns=", "id >= 1000");
  stk_scanner* scanner = NULL;
  OK(stk_scanner_open(f->client, token, NULL, &scanner, &failure));
  double progress = stk_scanner_progress(scanner);
  for (struct ArrowArray batch;; batch.release(&batch)) {
    OK(stk_scanner_next(scanner, 0, &batch, &failure));
    assert_true(stk_scanner_progress(scanner) >= progress);
    progress = stk_scanner_progress(scanner);
    if (batch.release == NULL) break;
    assert_int_equal(batch.n_children, 0);
  }
  assert_true(progress == 1);
  assert_int_equal(counter(scanner, "rows_returned"), kSampleRows - 1000);
  assert_int_equal(counter(scanner, "rows_scanned"), 0);
  stk_scanner_free(scanner);
  stk_token_free(token);
}

static void checkpoints_share_out_what_is_left_of_a_limit(void** state) {
  const fixture* f = *state;
  stk_token* token = plan_one(f->table, "limit=2500", "id >= 14000");
  totals sum = {0};
  while (token != NULL) {
    stk_scanner* scanner = NULL;
    struct ArrowArray batch;
    OK(stk_scanner_open(f->client, token, NULL, &scanner, &failure));
    stk_token_free(token);
    OK(stk_scanner_next(scanner, 333, &batch, &failure));
    assert_in_range(batch.length, 1, 333);
    add_batch(&sum, &batch);
    OK(stk_scanner_checkpoint(scanner, &token, &failure));
    stk_scanner_free(scanner);
  }
  assert_ids(sum, 14000, 16500);
}

static void split_parts_narrow_and_keep_the_root_id(void** state) {
  const fixture* f = *state;
  stk_token* token = plan_one(f->table, "", NULL);
  stk_options* none = make_options("parts=0");
  stk_options* seven = make_options("parts=7");
  stk_token_list* list = NULL;
  stk_filter* filter = NULL;
  OK(stk_filter_parse(TEXT("id < 9000"), &filter, &failure));
  FAILS(stk_token_split(f->client, token, none, NULL, &list, &failure), STK_INVALID_ARGUMENT,
        "'parts'");
  OK(stk_token_split(f->client, token, seven, NULL, &list, &failure));
  assert_int_equal(stk_token_list_count(list), 7);

  totals sum = {0};
  int dropped = 0;
  for (size_t i = 0; i < 7; ++i) {
    stk_token* part = NULL;
    stk_token* narrowed = NULL;
    OK(stk_token_list_get(list, i, &part, &failure));
    OK(stk_token_narrow(f->client, part, filter, NULL, &narrowed, &failure));
    dropped += narrowed == NULL;
    if (narrowed != NULL) {
      assert_string_equal(stk_token_root_id(narrowed), stk_token_id(token));
      add_token(&sum, f->client, narrowed);
    }
    stk_token_free(narrowed);
    stk_token_free(part);
  }
  assert_ids(sum, 0, 9000);
  assert_int_equal(dropped, 4);
  stk_filter_free(filter);
  stk_token_list_free(list);
  stk_options_free(seven);
  stk_options_free(none);
  stk_token_free(token);
}

static void a_rewritten_file_fails_the_stream_for_good(void** state) {
  const fixture* f = *state;
  stk_token* token = plan_one(f->table, "", NULL);
  char path[kPathSize];
  join_path(path, f->files, "b.parquet");
  assert_int_equal(write_sample_parquet(path, 0, 10), 0);
  stk_scanner* scanner = NULL;
  struct ArrowArrayStream stream;
  OK(stk_scanner_open(f->client, token, NULL, &scanner, &failure));
  OK(stk_scanner_arrow_stream(scanner, &stream, &failure));
  struct ArrowArray batch;
  totals sum = {0};
  while (stream.get_next(&stream, &batch) == 0) {
    assert_non_null(batch.release);
    add_batch(&sum, &batch);
  }
  assert_ids(sum, 0, kSampleRows / 2);
  assert_int_equal(stream.get_next(&stream, &batch), ESTALE);
  assert_memory_equal(stream.get_last_error(&stream), "STALE: ", 7);
  FAILS(stk_scanner_next(scanner, 0, &batch, &failure), STK_STALE, "b.parquet");
  stream.release(&stream);
  stk_scanner_free(scanner);
  stk_token_free(token);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(tokens_return_each_matching_row_once),
      FIXTURE_TEST(the_text_form_round_trips_and_damage_is_refused),
      FIXTURE_TEST(a_typed_filter_plans_the_same_token_as_its_text),
      FIXTURE_TEST(no_columns_counts_rows_from_metadata),
      FIXTURE_TEST(checkpoints_share_out_what_is_left_of_a_limit),
      FIXTURE_TEST(split_parts_narrow_and_keep_the_root_id),
      FIXTURE_TEST(a_rewritten_file_fails_the_stream_for_good),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
