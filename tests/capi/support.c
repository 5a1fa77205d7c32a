#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include "tests/capi/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "tests/support/sample_parquet.h"

stk_error* failure;

void check_status(stk_status actual, stk_status expected, const char* text, const char* file,
                  int line) {
  const int as_expected = actual == expected && stk_error_status(failure) == expected &&
                          (failure == NULL) == (expected == STK_OK) &&
                          strstr(stk_error_message(failure), text) != NULL;
  if (!as_expected) {
    print_error("expected %s with '%s', but got %s: %s\n", stk_status_name(expected), text,
                stk_status_name(actual), stk_error_message(failure));
  }
  stk_error_free(failure);
  failure = NULL;
  if (!as_expected) _fail(file, line);
}

void join_path(char out[kPathSize], const char* folder, const char* name) {
  assert_in_range(snprintf(out, kPathSize, "%s/%s", folder, name), 1, kPathSize - 1);
}

int set_up(void** state) {
  fixture* f = calloc(1, sizeof(fixture));
  *state = f;
  const char* scratch = getenv("TMPDIR");
  join_path(f->folder, scratch != NULL ? scratch : "/tmp", "scantoken-XXXXXX");
  assert_non_null(mkdtemp(f->folder));
  join_path(f->files, f->folder, "files");
  assert_int_equal(mkdir(f->files, 0700), 0);
  char path[kPathSize];
  join_path(path, f->files, "a.parquet");
  assert_int_equal(write_sample_parquet(path, 0, kSampleRows / 2), 0);
  join_path(path, f->files, "b.parquet");
  assert_int_equal(write_sample_parquet(path, kSampleRows / 2, kSampleRows / 2), 0);
  OK(stk_client_new(NULL, &f->client, &failure));
  OK(stk_table_open(f->client, TEXT(f->files), NULL, NULL, NULL, &f->table, &failure));
  return 0;
}

static int remove_entry(const char* path, const struct stat* info, int kind, struct FTW* walk) {
  (void)info, (void)kind, (void)walk;
  return remove(path);
}

int tear_down(void** state) {
  fixture* f = *state;
  stk_table_free(f->table);
  stk_client_free(f->client);
  const int result = nftw(f->folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
  free(f);
  return result;
}

stk_options* make_options(const char* pairs) {
  stk_options* options = NULL;
  OK(stk_options_new(&options, &failure));
  while (*pairs != '\0') {
    const size_t key_size = strcspn(pairs, "=");
    const char* value = pairs + key_size + 1;
    const size_t value_size = strcspn(value, ";");
    OK(stk_options_add(options, pairs, key_size, value, value_size, &failure));
    pairs = value + value_size + (value[value_size] == ';');
  }
  return options;
}

stk_scan* plan(const stk_table* table, const char* options, const char* filter) {
  stk_options* config = make_options(options);
  stk_filter* where = NULL;
  if (filter != NULL) OK(stk_filter_parse(TEXT(filter), &where, &failure));
  stk_scan* scan = NULL;
  OK(stk_scan_new(table, config, where, NULL, &scan, &failure));
  stk_filter_free(where);
  stk_options_free(config);
  return scan;
}

stk_token* plan_one(const stk_table* table, const char* options, const char* filter) {
  stk_scan* scan = plan(table, options, filter);
  assert_int_equal(stk_scan_token_count(scan), 1);
  stk_token* token = NULL;
  OK(stk_scan_token(scan, 0, &token, &failure));
  stk_scan_free(scan);
  return token;
}

void add_batch(totals* sum, struct ArrowArray* batch) {
  assert_true(batch->length > 0);
  assert_int_equal(batch->offset, 0);
  for (int64_t i = 0; i < batch->n_children; ++i) assert_int_equal(batch->children[i]->offset, 0);
  const int64_t* ids = batch->children[0]->buffers[1];
  for (int64_t i = 0; i < batch->length; ++i) sum->id_sum += ids[i];
  sum->rows += batch->length;
  batch->release(batch);
}

void add_token(totals* sum, const stk_client* client, const stk_token* token) {
  stk_scanner* scanner = NULL;
  OK(stk_scanner_open(client, token, NULL, &scanner, &failure));
  for (struct ArrowArray batch;; add_batch(sum, &batch)) {
    OK(stk_scanner_next(scanner, 0, &batch, &failure));
    if (batch.release == NULL) break;
  }
  stk_scanner_free(scanner);
}

totals read_scan(const stk_client* client, const stk_scan* scan) {
  totals sum = {0};
  for (size_t i = 0; i < stk_scan_token_count(scan); ++i) {
    stk_token* planned = NULL;
    stk_token* parsed = NULL;
    OK(stk_scan_token(scan, i, &planned, &failure));
    OK(stk_token_parse(stk_token_data(planned), stk_token_size(planned), &parsed, &failure));
    add_token(&sum, client, parsed);
    stk_token_free(planned);
    stk_token_free(parsed);
  }
  return sum;
}

void assert_ids(totals sum, int64_t first, int64_t end) {
  assert_int_equal(sum.rows, end - first);
  assert_int_equal(sum.id_sum, (first + end - 1) * (end - first) / 2);
}
