/* C's side of the cross-language tests. conftest.py describes the commands. */
#define _POSIX_C_SOURCE 200809L

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "scantoken/scantoken.h"
#include "tests/interop/ipc_file.h"

static stk_error* error;
static stk_client* client;
static stk_token** tokens;
static size_t token_count;

static void fail(const char* name, const char* message) {
  fprintf(stderr, "%s: %s\n", name, message);
  exit(1);
}

#define CHECK(function, ...)                   \
  if (function(__VA_ARGS__, &error) != STK_OK) \
  fail(stk_status_name(stk_error_status(error)), stk_error_message(error))

static void print_token(const stk_token* token) {
  stk_bytes* text;
  CHECK(stk_token_text, token, &text);
  puts(stk_bytes_data(text));
  stk_bytes_free(text);
}

/* Takes the tokens on one line of standard input. Gives 0 at its end. */
static int take_line(void) {
  char* line = NULL;
  size_t capacity = 0;
  const int found = getline(&line, &capacity, stdin) > 0;
  for (char* text = found ? strtok(line, " \n") : NULL; text != NULL; text = strtok(NULL, " \n")) {
    stk_token** longer = realloc(tokens, (token_count + 1) * sizeof(stk_token*));
    if (longer == NULL) fail("OUT_OF_MEMORY", "too many tokens");
    tokens = longer;
    CHECK(stk_token_parse_text, text, strlen(text), &tokens[token_count++]);
  }
  free(line);
  return found;
}

static void drop_tokens(void) {
  while (token_count > 0) stk_token_free(tokens[--token_count]);
}

static stk_options* parse_options(char** settings) {
  stk_options* options;
  CHECK(stk_options_new, &options);
  for (; *settings != NULL; settings++) {
    const char* equals = strchr(*settings, '=');
    if (equals == NULL) fail("INVALID_ARGUMENT", "a setting is KEY=VALUE");
    CHECK(stk_options_add, options, *settings, (size_t)(equals - *settings), equals + 1,
          strlen(equals + 1));
  }
  return options;
}

static void print_and_free(stk_scan* scan) {
  for (size_t index = 0; index < stk_scan_token_count(scan); index++) {
    stk_token* token;
    CHECK(stk_scan_token, scan, index, &token);
    print_token(token);
    stk_token_free(token);
  }
  stk_scan_free(scan);
}

static stk_table* open_table(const char* uri) {
  stk_table* table;
  CHECK(stk_table_open, client, uri, strlen(uri), NULL, NULL, NULL, &table);
  return table;
}

static void plan(const char* uri, const char* where, char** settings) {
  stk_options* options = parse_options(settings);
  stk_filter* filter = NULL;
  if (*where != '\0') {
    CHECK(stk_filter_parse, where, strlen(where), &filter);
  }
  stk_table* table = open_table(uri);
  stk_scan* scan;
  CHECK(stk_scan_new, table, options, filter, NULL, &scan);
  print_and_free(scan);
  stk_table_free(table);
  stk_filter_free(filter);
  stk_options_free(options);
}

static void plan_step(const char* uri, const char* start, const char* end, char** settings) {
  stk_options* options = parse_options(settings);
  if (*settings == NULL) {
    CHECK(stk_options_add, options, "resume", strlen("resume"), start, strlen(start));
  }
  stk_table* table = open_table(uri);
  stk_stream* stream;
  stk_scan* scan;
  CHECK(stk_stream_new, table, options, NULL, NULL, &stream);
  CHECK(stk_stream_scan, stream, start, strlen(start), end, strlen(end), NULL, &scan);
  print_and_free(scan);
  stk_stream_free(stream);
  stk_table_free(table);
  stk_options_free(options);
}

static void commit_files(const char* uri, char** paths) {
  stk_stages* stages;
  CHECK(stk_stages_new, &stages);
  for (; *paths != NULL; paths++) {
    uint8_t bytes[4096];
    FILE* file = fopen(*paths, "rb");
    if (file == NULL) fail("NOT_FOUND", *paths);
    CHECK(stk_stages_add, stages, bytes, fread(bytes, 1, sizeof bytes, file));
    fclose(file);
  }
  stk_table* table = open_table(uri);
  stk_commit* commit;
  CHECK(stk_table_commit, table, stages, NULL, NULL, &commit);
  printf("%" PRId64 " %" PRId32 "\n", stk_commit_version(commit), stk_commit_was_repeated(commit));
  stk_commit_free(commit);
  stk_table_free(table);
  stk_stages_free(stages);
}

/* Gives the rows read, and prints a checkpoint if `room` ran out. `file` may be NULL. */
static int64_t drain(const stk_token* token, int64_t room, struct ipc_file* file) {
  stk_scanner* scanner;
  CHECK(stk_scanner_open, client, token, NULL, &scanner);
  int64_t rows = 0;
  while (rows < room) {
    struct ArrowArray batch;
    CHECK(stk_scanner_next, scanner, room - rows, &batch);
    if (batch.release == NULL) break;
    rows += batch.length;
    if (file != NULL) {
      ipc_file_write(file, &batch);
    } else {
      batch.release(&batch);
    }
  }
  if (rows == room) {
    stk_token* rest;
    CHECK(stk_scanner_checkpoint, scanner, &rest);
    if (rest != NULL) print_token(rest);
    stk_token_free(rest);
  }
  stk_scanner_free(scanner);
  return rows;
}

static void read_rows(const char* path, int64_t room) {
  while (take_line()) continue;
  if (token_count == 0) fail("INVALID_ARGUMENT", "no tokens on standard input");
  struct ArrowSchema schema;
  CHECK(stk_token_schema, tokens[0], &schema);
  struct ipc_file* file = ipc_file_open(path, &schema);
  for (size_t i = 0; i < token_count; i++) {
    if (room > 0) {
      room -= drain(tokens[i], room, file);
    } else {
      print_token(tokens[i]);
    }
  }
  ipc_file_close(file);
}

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void time_passes(void) {
  for (; take_line(); drop_tokens()) {
    const double start = seconds();
    int64_t rows = 0;
    for (size_t i = 0; i < token_count; i++) rows += drain(tokens[i], INT64_MAX, NULL);
    printf("%" PRId64 " %.6f\n", rows, seconds() - start);
    fflush(stdout);
  }
}

static void make_client(void) {
  const char* remap = getenv("DRIVER_REMAP");
  stk_options* options;
  CHECK(stk_options_new, &options);
  if (remap != NULL) {
    CHECK(stk_options_add, options, "remap", strlen("remap"), remap, strlen(remap));
  }
  CHECK(stk_client_new, options, &client);
  stk_options_free(options);
}

int main(int argc, char** argv) {
  make_client();
  if (argc >= 4 && strcmp(argv[1], "plan") == 0) {
    plan(argv[2], argv[3], argv + 4);
  } else if (argc >= 5 && strcmp(argv[1], "step") == 0) {
    plan_step(argv[2], argv[3], argv[4], argv + 5);
  } else if (argc >= 4 && strcmp(argv[1], "commit") == 0) {
    commit_files(argv[2], argv + 3);
  } else if ((argc == 3 || argc == 4) && strcmp(argv[1], "read") == 0) {
    read_rows(argv[2], argc == 4 ? atoll(argv[3]) : INT64_MAX);
  } else if (argc == 2 && strcmp(argv[1], "time") == 0) {
    time_passes();
  } else {
    fail("usage", "driver plan | step | commit | read | time; see conftest.py");
  }
  drop_tokens();
  free(tokens);
  stk_client_free(client);
  return fflush(stdout) != 0;
}
