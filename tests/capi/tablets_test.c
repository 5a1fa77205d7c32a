/* Writing, upkeep and streams, over a tablets table that is loaded from the sample files. */
#include "tests/capi/support.h"

static const char kSpec[] =
    "{\"columns\": [{\"name\": \"id\", \"type\": \"int64\", \"nullable\": false},"
    "               {\"name\": \"name\", \"type\": \"string\"}],"
    " \"primary_key\": [\"id\"], \"range\": {\"columns\": [\"id\"], \"splits\": [[20000]]}}";

static stk_table* create(const fixture* f) {
  char path[kPathSize];
  join_path(path, f->folder, "tablets");
  stk_table* table = NULL;
  OK(stk_table_create(f->client, TEXT(path), TEXT(kSpec), NULL, NULL, &table, &failure));
  return table;
}

/* Stages the sample rows that pass `filter`, and adds the stage to `stages`. */
static void stage(const fixture* f, const stk_table* table, const char* filter,
                  stk_stages* stages) {
  stk_token* token = plan_one(f->table, "strings=dictionary", filter);
  stk_scanner* scanner = NULL;
  stk_writer* writer = NULL;
  OK(stk_scanner_open(f->client, token, NULL, &scanner, &failure));
  OK(stk_writer_new(table, NULL, NULL, &writer, &failure));
  for (;;) {
    struct ArrowSchema schema;
    struct ArrowArray batch;
    OK(stk_scanner_next(scanner, 0, &batch, &failure));
    if (batch.release == NULL) break;
    OK(stk_scanner_schema(scanner, &schema, &failure));
    OK(stk_writer_write(writer, &schema, &batch, &failure));
    assert_true(schema.release == NULL && batch.release == NULL);
  }
  stk_bytes* bytes = NULL;
  OK(stk_writer_stage(writer, &bytes, &failure));
  OK(stk_stages_add(stages, (const uint8_t*)stk_bytes_data(bytes), stk_bytes_size(bytes),
                    &failure));
  stk_bytes_free(bytes);
  stk_writer_free(writer);
  stk_scanner_free(scanner);
  stk_token_free(token);
}

static void insert(const fixture* f, const stk_table* table, const char* filter) {
  stk_stages* stages = NULL;
  stk_commit* commit = NULL;
  OK(stk_stages_new(&stages, &failure));
  stage(f, table, filter, stages);
  OK(stk_table_commit(table, stages, NULL, NULL, &commit, &failure));
  stk_commit_free(commit);
  stk_stages_free(stages);
}

static void assert_holds(const fixture* f, const stk_table* table, const char* options,
                         int64_t first, int64_t end) {
  stk_scan* scan = plan(table, options, NULL);
  assert_ids(read_scan(f->client, scan), first, end);
  stk_scan_free(scan);
}

static void stages_appear_together_and_a_repeated_commit_changes_nothing(void** state) {
  const fixture* f = *state;
  stk_table* table = create(f);
  stk_stages* stages = NULL;
  OK(stk_stages_new(&stages, &failure));
  stage(f, table, "id < 12000", stages);
  stage(f, table, "id >= 12000", stages);
  assert_holds(f, table, "", 0, 0);

  stk_options* options = make_options("writer_id=job;epoch=1");
  stk_commit* commits[2];
  for (int i = 0; i < 2; ++i) {
    OK(stk_table_commit(table, stages, options, NULL, &commits[i], &failure));
    assert_int_equal(stk_commit_was_repeated(commits[i]), i);
    assert_int_equal(stk_commit_rows_inserted(commits[i]), i == 0 ? kSampleRows : 0);
  }
  assert_int_equal(stk_commit_version(commits[0]), stk_commit_version(commits[1]));
  OK(stk_table_abort(table, stages, NULL, &failure));
  assert_holds(f, table, "", 0, kSampleRows);
  stk_commit_free(commits[0]);
  stk_commit_free(commits[1]);
  stk_options_free(options);
  stk_stages_free(stages);
  stk_table_free(table);
}

static void a_writer_that_lost_a_batch_cannot_stage(void** state) {
  stk_table* table = create(*state);
  stk_writer* writer = NULL;
  OK(stk_writer_new(table, NULL, NULL, &writer, &failure));
  stk_table_free(table);
  struct ArrowSchema released_schema = {0};
  struct ArrowArray released_batch = {0};
  stk_bytes* bytes = NULL;
  FAILS(stk_writer_write(writer, &released_schema, &released_batch, &failure), STK_INVALID_ARGUMENT,
        "bad Arrow data");
  FAILS(stk_writer_stage(writer, &bytes, &failure), STK_INVALID_ARGUMENT, "bad Arrow data");
  stk_writer_free(writer);
}

static void only_a_fault_tolerant_token_gives_a_checkpoint(void** state) {
  const fixture* f = *state;
  stk_table* table = create(f);
  insert(f, table, "id < 100");
  stk_token* unordered = plan_one(table, "", "id < 50");
  stk_token* ordered = plan_one(table, "fault_tolerant=true", "id < 50");
  assert_false(stk_token_can_resume(unordered));
  assert_true(stk_token_can_resume(ordered));
  stk_scanner* scanner = NULL;
  stk_token* rest = NULL;
  OK(stk_scanner_open(f->client, unordered, NULL, &scanner, &failure));
  FAILS(stk_scanner_checkpoint(scanner, &rest, &failure), STK_INVALID_ARGUMENT, "fault-tolerant");
  stk_scanner_free(scanner);
  stk_token_free(ordered);
  stk_token_free(unordered);
  stk_table_free(table);
}

/* Frees `*report`, once the call that made it has succeeded and `text` is found in it. */
#define REPORTS(call, text)                                \
  do {                                                     \
    stk_bytes* report = NULL;                              \
    OK(call);                                              \
    assert_non_null(strstr(stk_bytes_data(report), text)); \
    stk_bytes_free(report);                                \
  } while (0)

static void a_hold_keeps_a_token_readable_through_all_upkeep(void** state) {
  const fixture* f = *state;
  stk_table* table = create(f);
  insert(f, table, "id < 5000");
  stk_scan* before = plan(table, "", "id < 5000");
  REPORTS(stk_table_hold(table, TEXT("audit"), NULL, NULL, &report, &failure), "audit");

  stk_filter* filter = NULL;
  stk_commit* commit = NULL;
  OK(stk_filter_parse(TEXT("id < 1000"), &filter, &failure));
  OK(stk_table_delete(table, filter, NULL, NULL, &commit, &failure));
  assert_int_equal(stk_commit_rows_deleted(commit), 1000);
  stk_commit_free(commit);
  OK(stk_table_alter(table, TEXT("{\"action\": \"drop-column\", \"name\": \"name\"}"), NULL,
                     &commit, &failure));
  stk_options* now = make_options("older_than=0s");
  REPORTS(stk_table_compact(table, NULL, NULL, &report, &failure), "{");
  REPORTS(stk_table_repair(table, NULL, NULL, &report, &failure), "{");
  REPORTS(stk_table_expire(table, now, NULL, &report, &failure), "{");
  REPORTS(stk_table_history(table, NULL, &report, &failure), "\"rows_deleted\":1000");
  REPORTS(stk_table_describe(table, NULL, &report, &failure), "\"start_key\"");
  assert_ids(read_scan(f->client, before), 0, 5000);

  OK(stk_table_release_hold(table, TEXT("audit"), NULL, &failure));
  REPORTS(stk_table_expire(table, now, NULL, &report, &failure), "{");
  stk_token* token = NULL;
  stk_scanner* scanner = NULL;
  OK(stk_scan_token(before, 0, &token, &failure));
  FAILS(stk_scanner_open(f->client, token, NULL, &scanner, &failure), STK_EXPIRED, "");
  assert_holds(f, table, "", 1000, 5000);
  OK(stk_table_drop(table, NULL, &failure));
  stk_table_free(create(f));

  stk_token_free(token);
  stk_options_free(now);
  stk_commit_free(commit);
  stk_filter_free(filter);
  stk_scan_free(before);
  stk_table_free(table);
}

/* Reads and commits limited steps from `*offset` until nothing is new. */
static totals drain(const fixture* f, const stk_stream* stream, stk_bytes** offset) {
  stk_options* limits = make_options("max_rows=700");
  totals sum = {0};
  for (int moved = 1; moved;) {
    const char* start = stk_bytes_data(*offset);
    stk_bytes* next = NULL;
    stk_scan* scan = NULL;
    OK(stk_stream_next_offset(stream, TEXT(start), limits, NULL, &next, &failure));
    OK(stk_stream_scan(stream, TEXT(start), TEXT(stk_bytes_data(next)), NULL, &scan, &failure));
    const totals step = read_scan(f->client, scan);
    sum.rows += step.rows;
    sum.id_sum += step.id_sum;
    OK(stk_stream_commit(stream, TEXT(stk_bytes_data(next)), NULL, &failure));
    moved = strcmp(start, stk_bytes_data(next)) != 0;
    stk_scan_free(scan);
    stk_bytes_free(*offset);
    *offset = next;
  }
  stk_options_free(limits);
  return sum;
}

static void a_stream_gives_the_snapshot_and_then_each_commit(void** state) {
  const fixture* f = *state;
  stk_table* table = create(f);
  insert(f, table, "id < 2000");
  stk_options* options = make_options("hold=follower");
  stk_stream* stream = NULL;
  stk_bytes* offset = NULL;
  OK(stk_stream_new(table, options, NULL, NULL, &stream, &failure));
  OK(stk_stream_initial_offset(stream, NULL, &offset, &failure));
  struct ArrowSchema schema;
  OK(stk_stream_schema(stream, &schema, &failure));
  assert_string_equal(schema.children[2]->name, "_change");
  schema.release(&schema);

  assert_ids(drain(f, stream, &offset), 0, 2000);
  insert(f, table, "id BETWEEN 19000 AND 20999");
  stk_table_free(table);
  assert_ids(drain(f, stream, &offset), 19000, 21000);
  FAILS(stk_stream_commit(stream, TEXT("{}"), NULL, &failure), STK_INVALID_ARGUMENT, "offset");
  stk_bytes_free(offset);
  stk_stream_free(stream);
  stk_options_free(options);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(stages_appear_together_and_a_repeated_commit_changes_nothing),
      FIXTURE_TEST(a_writer_that_lost_a_batch_cannot_stage),
      FIXTURE_TEST(only_a_fault_tolerant_token_gives_a_checkpoint),
      FIXTURE_TEST(a_hold_keeps_a_token_readable_through_all_upkeep),
      FIXTURE_TEST(a_stream_gives_the_snapshot_and_then_each_commit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
