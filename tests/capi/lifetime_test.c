/* Handles can be freed in any order, shared by threads, cancelled, and left behind by a fork. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <errno.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/capi/support.h"

enum { kHandleCount = 6 };

typedef struct {
  stk_client* client;
  stk_table* table;
  stk_scan* scan;
  stk_token* token;
  stk_cancel* cancel;
  stk_scanner* scanner;
} chain;

static chain open_chain(const fixture* f, const char* client_options, const char* scan_options,
                        const char* filter) {
  chain c = {0};
  stk_options* options = make_options(client_options);
  OK(stk_client_new(options, &c.client, &failure));
  stk_options_free(options);
  OK(stk_cancel_new(&c.cancel, &failure));
  OK(stk_table_open(c.client, TEXT(f->files), NULL, NULL, c.cancel, &c.table, &failure));
  c.scan = plan(c.table, scan_options, filter);
  OK(stk_scan_token(c.scan, 0, &c.token, &failure));
  OK(stk_scanner_open(c.client, c.token, c.cancel, &c.scanner, &failure));
  return c;
}

static void free_handle(const chain* c, int which) {
  if (which == 0) stk_client_free(c->client);
  if (which == 1) stk_table_free(c->table);
  if (which == 2) stk_scan_free(c->scan);
  if (which == 3) stk_token_free(c->token);
  if (which == 4) stk_cancel_free(c->cancel);
  if (which == 5) stk_scanner_free(c->scanner);
}

static void free_chain(const chain* c) {
  for (int i = 0; i < kHandleCount; ++i) free_handle(c, i);
}

static void every_order_of_freeing_leaves_the_stream_and_its_batches_whole(void** state) {
  for (int permutation = 0; permutation < 720; ++permutation) {
    const chain c = open_chain(*state, "memory_limit=64MiB;threads=1", "batch_rows=10", "id < 70");
    struct ArrowArrayStream stream;
    OK(stk_scanner_arrow_stream(c.scanner, &stream, &failure));

    int left[kHandleCount] = {0, 1, 2, 3, 4, 5};
    struct ArrowArray batches[kHandleCount + 1];
    assert_int_equal(stream.get_next(&stream, &batches[0]), 0);
    for (int count = kHandleCount, digits = permutation; count > 0; digits /= count--) {
      free_handle(&c, left[digits % count]);
      left[digits % count] = left[count - 1];
      assert_int_equal(stream.get_next(&stream, &batches[count]), 0);
    }
    stream.release(&stream);
    assert_null(stream.release);

    totals sum = {0};
    for (int i = 0; i <= kHandleCount; ++i) add_batch(&sum, &batches[i]);
    assert_ids(sum, 0, 70);
  }
}

static void a_cancelled_scanner_keeps_failing_and_still_gives_a_checkpoint(void** state) {
  const chain c = open_chain(*state, "", "", NULL);
  struct ArrowArray batch;
  totals sum = {0};
  OK(stk_scanner_next(c.scanner, 123, &batch, &failure));
  add_batch(&sum, &batch);
  stk_cancel_request(c.cancel);
  for (int i = 0; i < 3; ++i)
    FAILS(stk_scanner_next(c.scanner, 0, &batch, &failure), STK_CANCELLED, "cancelled");

  struct ArrowArrayStream stream;
  OK(stk_scanner_arrow_stream(c.scanner, &stream, &failure));
  assert_int_equal(stream.get_next(&stream, &batch), ECANCELED);
  assert_memory_equal(stream.get_last_error(&stream), "CANCELLED: ", 11);
  stream.release(&stream);

  stk_token* rest = NULL;
  OK(stk_scanner_checkpoint(c.scanner, &rest, &failure));
  add_token(&sum, c.client, rest);
  assert_ids(sum, 0, kSampleRows);
  stk_token_free(rest);

  stk_scan* scan = NULL;
  stk_scanner* scanner = NULL;
  FAILS(stk_scan_new(c.table, NULL, NULL, c.cancel, &scan, &failure), STK_CANCELLED, "");
  FAILS(stk_scanner_open(c.client, c.token, c.cancel, &scanner, &failure), STK_CANCELLED, "");
  free_chain(&c);
}

static void* request_cancel(void* cancel) {
  stk_cancel_request(cancel);
  return NULL;
}

static void a_cancel_from_another_thread_never_passes_for_the_end(void** state) {
  const chain c = open_chain(*state, "", "batch_rows=1", NULL);
  pthread_t thread;
  assert_int_equal(pthread_create(&thread, NULL, request_cancel, c.cancel), 0);
  struct ArrowArray batch;
  totals sum = {0};
  while (sum.rows < kSampleRows - 1 && stk_scanner_next(c.scanner, 0, &batch, NULL) == STK_OK) {
    assert_non_null(batch.release);
    add_batch(&sum, &batch);
  }
  pthread_join(thread, NULL);
  FAILS(stk_scanner_next(c.scanner, 0, &batch, &failure), STK_CANCELLED, "");
  assert_ids(sum, 0, sum.rows);
  free_chain(&c);
}

/* Plans and counts without asserting, since cmocka's assertions belong to the main thread. */
static void* count_rows(void* shared) {
  const fixture* f = shared;
  stk_scan* scan = NULL;
  stk_token* token = NULL;
  stk_scanner* scanner = NULL;
  stk_scan_new(f->table, NULL, NULL, NULL, &scan, NULL);
  stk_scan_token(scan, 0, &token, NULL);
  stk_scanner_open(f->client, token, NULL, &scanner, NULL);
  int64_t rows = 0;
  for (struct ArrowArray batch;
       stk_scanner_next(scanner, 0, &batch, NULL) == STK_OK && batch.release != NULL;
       batch.release(&batch)) {
    rows += batch.length;
  }
  stk_scanner_free(scanner);
  stk_token_free(token);
  stk_scan_free(scan);
  return rows == kSampleRows ? shared : NULL;
}

static void threads_share_a_client_and_a_table(void** state) {
  pthread_t threads[8];
  for (int i = 0; i < 8; ++i)
    assert_int_equal(pthread_create(&threads[i], NULL, count_rows, *state), 0);
  for (int i = 0; i < 8; ++i) {
    void* result = NULL;
    pthread_join(threads[i], &result);
    assert_non_null(result);
  }
}

static void handles_fail_in_a_forked_child_and_new_ones_work(void** state) {
  const chain c = open_chain(*state, "", "", NULL);
  const pid_t child = fork();
  if (child == 0) {
    struct ArrowArray batch;
    fixture fresh = *(const fixture*)*state;
    const int refused = stk_scanner_next(c.scanner, 0, &batch, NULL) == STK_INVALID_ARGUMENT &&
                        count_rows(&fresh) == NULL;
    stk_client_new(NULL, &fresh.client, NULL);
    stk_table_open(fresh.client, TEXT(fresh.files), NULL, NULL, NULL, &fresh.table, NULL);
    _exit(refused && count_rows(&fresh) != NULL ? 0 : 1);
  }
  int status = -1;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, 0);
  free_chain(&c);
}

static void the_memory_limit_fails_a_scan_that_another_client_can_finish(void** state) {
  const fixture* f = *state;
  const chain c = open_chain(f, "memory_limit=256KiB", "batch_rows=500", NULL);
  struct ArrowArray held[kSampleRows / 500];
  size_t count = 0;
  while (stk_scanner_next(c.scanner, 0, &held[count], NULL) == STK_OK)
    assert_in_range(++count, 1, kSampleRows / 500 - 1);
  FAILS(stk_scanner_next(c.scanner, 0, &held[count], &failure), STK_OUT_OF_MEMORY, "memory_limit");
  stk_token* rest = NULL;
  OK(stk_scanner_checkpoint(c.scanner, &rest, &failure));
  free_chain(&c);

  totals sum = {0};
  while (count > 0) add_batch(&sum, &held[--count]);
  add_token(&sum, f->client, rest);
  assert_ids(sum, 0, kSampleRows);
  stk_token_free(rest);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(every_order_of_freeing_leaves_the_stream_and_its_batches_whole),
      FIXTURE_TEST(a_cancelled_scanner_keeps_failing_and_still_gives_a_checkpoint),
      FIXTURE_TEST(a_cancel_from_another_thread_never_passes_for_the_end),
      FIXTURE_TEST(threads_share_a_client_and_a_table),
      FIXTURE_TEST(handles_fail_in_a_forked_child_and_new_ones_work),
      FIXTURE_TEST(the_memory_limit_fails_a_scan_that_another_client_can_finish),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
