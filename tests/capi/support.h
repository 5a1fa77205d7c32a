/* What the tests of the C ABI share. */
#pragma once

/* cmocka.h needs these first. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <scantoken/scantoken.h>
#include <string.h>

/* A pointer and a size, as the ABI takes text. */
#define TEXT(text) (text), strlen(text)

/* Where the calls in OK and FAILS leave their error: pass &failure last. */
extern stk_error* failure;

#define OK(call) check_status((call), STK_OK, "", __FILE__, __LINE__)
/* The call fails with `status`, and `text` is in its message. */
#define FAILS(call, status, text) check_status((call), (status), (text), __FILE__, __LINE__)
void check_status(stk_status actual, stk_status expected, const char* text, const char* file,
                  int line);

enum { kSampleRows = 30000, kPathSize = 512 };

/* A scratch folder that holds `files`, a Parquet table of sample rows with ids from 0. */
typedef struct {
  char folder[kPathSize];
  char files[kPathSize];
  stk_client* client;
  stk_table* table;
} fixture;

int set_up(void** state);
int tear_down(void** state);
#define FIXTURE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

void join_path(char out[kPathSize], const char* folder, const char* name);

/* From "key=value;key=value". */
stk_options* make_options(const char* pairs);
/* `filter` may be NULL. */
stk_scan* plan(const stk_table* table, const char* options, const char* filter);
/* The token of a scan that has just one. */
stk_token* plan_one(const stk_table* table, const char* options, const char* filter);

/* Of batches whose first column is the int64 `id`. */
typedef struct {
  int64_t rows;
  int64_t id_sum;
} totals;

/* Adds a batch and releases it. */
void add_batch(totals* sum, struct ArrowArray* batch);
void add_token(totals* sum, const stk_client* client, const stk_token* token);
totals read_scan(const stk_client* client, const stk_scan* scan);
/* The ids read were those from `first` up to but not including `end`. */
void assert_ids(totals sum, int64_t first, int64_t end);
