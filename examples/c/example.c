/* example plan TABLE FILTER   prints one token a line
 * example count               reads tokens from standard input and prints their row count
 *
 * Build: cc example.c $(pkg-config --cflags --libs scantoken) -o example
 */
#include <inttypes.h>
#include <scantoken/scantoken.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static stk_error* error;

static void check(stk_status status) {
  if (status == STK_OK) return;
  fprintf(stderr, "example: %s: %s\n", stk_status_name(status), stk_error_message(error));
  exit(1);
}

static void plan(const stk_client* client, const char* uri, const char* where) {
  stk_table* table;
  stk_filter* filter;
  stk_scan* scan;
  check(stk_table_open(client, uri, strlen(uri), NULL, NULL, NULL, &table, &error));
  check(stk_filter_parse(where, strlen(where), &filter, &error));
  check(stk_scan_new(table, NULL, filter, NULL, &scan, &error));

  for (size_t i = 0; i < stk_scan_token_count(scan); i++) {
    stk_token* token;
    stk_bytes* text;
    check(stk_scan_token(scan, i, &token, &error));
    check(stk_token_text(token, &text, &error));
    puts(stk_bytes_data(text));
    stk_bytes_free(text);
    stk_token_free(token);
  }
  stk_scan_free(scan);
  stk_filter_free(filter);
  stk_table_free(table);
}

static int64_t count_rows(const stk_client* client, const char* text, size_t size) {
  stk_token* token;
  stk_scanner* scanner;
  check(stk_token_parse_text(text, size, &token, &error));
  check(stk_scanner_open(client, token, NULL, &scanner, &error));

  int64_t rows = 0;
  for (;;) {
    struct ArrowArray batch;
    check(stk_scanner_next(scanner, 0, &batch, &error));
    if (batch.release == NULL) break;
    rows += batch.length;
    batch.release(&batch);
  }
  stk_scanner_free(scanner);
  stk_token_free(token);
  return rows;
}

static void count(const stk_client* client) {
  int64_t rows = 0;
  char* line = NULL;
  size_t capacity = 0;
  while (getline(&line, &capacity, stdin) > 0) {
    size_t size = strcspn(line, "\r\n");
    if (size > 0) rows += count_rows(client, line, size);
  }
  free(line);
  printf("%" PRId64 "\n", rows);
}

int main(int argc, char** argv) {
  int planning = argc == 4 && strcmp(argv[1], "plan") == 0;
  if (!planning && !(argc == 2 && strcmp(argv[1], "count") == 0)) {
    fputs("usage: example plan TABLE FILTER | example count\n", stderr);
    return 2;
  }
  stk_client* client;
  check(stk_client_new(NULL, &client, &error));
  if (planning) {
    plan(client, argv[2], argv[3]);
  } else {
    count(client);
  }
  stk_client_free(client);
  return fflush(stdout) != 0 || ferror(stdout) || ferror(stdin);
}
