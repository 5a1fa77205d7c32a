/* scantoken: plan a table scan into tokens, and turn a token into Arrow batches anywhere.
 *
 * These rules hold for every function unless it says otherwise.
 *
 * Failure    A function that can fail returns a stk_status and takes `stk_error** error` last.
 *            Anything but STK_OK is a failure, a number you do not know included. `error` may be
 *            NULL; otherwise a failure leaves there an error for you to free.
 * Outputs    Output arguments are only written. They are cleared on entry and set on success.
 * Text       Text is UTF-8, given as a pointer and a size in bytes. It needs no terminator, and
 *            the pointer may be NULL if the size is 0. Text that the library returns ends in NUL.
 * Ownership  Arguments are borrowed for the call. A handle that you receive is yours to pass to
 *            its `_free` function, once; that accepts NULL. Handles keep alive whatever they
 *            need, and batches depend on no handle, so any order of freeing works.
 * NULL       `options`, `filter` and `cancel` may be NULL. Any other NULL is
 *            STK_INVALID_ARGUMENT, or a zero or empty answer from a function that cannot fail.
 * Threads    Threads may share a handle that a function takes as `const`. Any other is used by
 *            one call at a time, from any thread. No handle may be freed during a call on it.
 * Fork       A client, and each table, stream, scanner and writer made from it, fails in a forked
 *            child. Make a new client there; tokens stay valid.
 */
#ifndef SCANTOKEN_SCANTOKEN_H
#define SCANTOKEN_SCANTOKEN_H

#include <stddef.h>
#include <stdint.h>

#include "scantoken/arrow_abi.h"

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define STK_API __attribute__((visibility("default")))
#else
#define STK_API
#endif

/* ---- Version ---- */

/** The version of this header: major * 1000000 + minor * 1000 + patch. */
#define STK_VERSION_NUMBER 1000000

/** The version of the loaded library, as a number and as text such as "1.0.0". */
STK_API uint32_t stk_version_number(void);
STK_API const char* stk_version(void);

/* ---- Statuses and errors ---- */

typedef int32_t stk_status;

#define STK_OK 0
/* The request cannot be served: fix it. */
#define STK_INVALID_ARGUMENT 1
#define STK_NOT_FOUND 2
#define STK_ALREADY_EXISTS 3
#define STK_UNSUPPORTED 4
#define STK_LIMIT_EXCEEDED 5
#define STK_PERMISSION_DENIED 6
/* The token is damaged: set it aside. */
#define STK_INVALID_TOKEN 7
/* The table's data is damaged: repair it. */
#define STK_CORRUPT 8
/* The token or table needs a newer library: upgrade this process. */
#define STK_NEEDS_UPGRADE 9
/* What was planned has changed, or its history is gone: plan again. */
#define STK_STALE 10
#define STK_EXPIRED 11
/* These may pass: retry. */
#define STK_IO 12
#define STK_CONFLICT 13
#define STK_OUT_OF_MEMORY 14
/* A commit may have happened: repeat the same commit, and delete nothing. */
#define STK_OUTCOME_UNKNOWN 15
#define STK_CANCELLED 16
/* A bug in the library. */
#define STK_INTERNAL 17

/** "INVALID_ARGUMENT" and so on, or "UNKNOWN". The text is static. */
STK_API const char* stk_status_name(stk_status status);

typedef struct stk_error stk_error;

STK_API stk_status stk_error_status(const stk_error* error);
/** Valid UTF-8 that lives as long as `error`. */
STK_API const char* stk_error_message(const stk_error* error);
STK_API void stk_error_free(stk_error* error);

/* ---- Bytes: text, JSON or binary data that the library returns ---- */

typedef struct stk_bytes stk_bytes;

/** Lives as long as `bytes`. A NUL follows the data, and is not counted in its size. */
STK_API const char* stk_bytes_data(const stk_bytes* bytes);
STK_API size_t stk_bytes_size(const stk_bytes* bytes);
STK_API void stk_bytes_free(stk_bytes* bytes);

/* ---- Cancellation ---- */

/** Once requested it stays so, and the calls that were given it fail with STK_CANCELLED. */
typedef struct stk_cancel stk_cancel;

STK_API stk_status stk_cancel_new(stk_cancel** out, stk_error** error);
/** Safe from any thread, and from a signal handler. */
STK_API void stk_cancel_request(const stk_cancel* cancel);
STK_API void stk_cancel_free(stk_cancel* cancel);

/* ---- Options ----
 * The function that takes them lists its keys, and refuses an unknown key or a bad value by name.
 * A key marked * collects all its values; for any other the last one counts. A flag is "true" or
 * "false", a size is like "4096" or "64MiB", and a duration is like "90s", "12h" or "7d". */

typedef struct stk_options stk_options;

STK_API stk_status stk_options_new(stk_options** out, stk_error** error);
STK_API stk_status stk_options_add(stk_options* options, const char* key, size_t key_size,
                                   const char* value, size_t value_size, stk_error** error);
STK_API void stk_options_free(stk_options* options);

/* ---- Filters ----
 * A filter that a scan accepts is applied exactly, with SQL's three-valued logic. */

/** A list of constants, to be the operands of a test. */
typedef struct stk_values stk_values;

STK_API stk_status stk_values_new(stk_values** out, stk_error** error);
STK_API stk_status stk_values_add_null(stk_values* values, stk_error** error);
STK_API stk_status stk_values_add_bool(stk_values* values, int32_t value, stk_error** error);
STK_API stk_status stk_values_add_int64(stk_values* values, int64_t value, stk_error** error);
STK_API stk_status stk_values_add_double(stk_values* values, double value, stk_error** error);
/** An exact number of any size, such as "-12.50" or "18446744073709551615". */
STK_API stk_status stk_values_add_decimal(stk_values* values, const char* text, size_t size,
                                          stk_error** error);
STK_API stk_status stk_values_add_text(stk_values* values, const char* text, size_t size,
                                       stk_error** error);
STK_API stk_status stk_values_add_binary(stk_values* values, const uint8_t* bytes, size_t size,
                                         stk_error** error);
/** Days since 1970-01-01. */
STK_API stk_status stk_values_add_date(stk_values* values, int32_t days, stk_error** error);
/** Seconds since 1970-01-01 00:00 UTC, plus 0 to 999,999,999 nanoseconds. */
STK_API stk_status stk_values_add_timestamp(stk_values* values, int64_t seconds,
                                            int32_t nanoseconds, stk_error** error);
/** Every row of an Arrow array. Releases both structs, even on failure. */
STK_API stk_status stk_values_add_array(stk_values* values, struct ArrowSchema* schema,
                                        struct ArrowArray* array, stk_error** error);
STK_API void stk_values_free(stk_values* values);

typedef int32_t stk_operator;

/* One operand. */
#define STK_OP_EQUAL 1
#define STK_OP_NOT_EQUAL 2
#define STK_OP_LESS 3
#define STK_OP_LESS_EQUAL 4
#define STK_OP_GREATER 5
#define STK_OP_GREATER_EQUAL 6
#define STK_OP_NULL_SAFE_EQUAL 7
/* Any number of operands. */
#define STK_OP_IN 8
/* Two operands, both included. */
#define STK_OP_BETWEEN 9
/* No operand. */
#define STK_OP_IS_NULL 10
/* One operand: a pattern with `%`, `_` and backslash escapes; a literal prefix. */
#define STK_OP_LIKE 11
#define STK_OP_STARTS_WITH 12

typedef struct stk_filter stk_filter;

/** From text such as `day >= DATE '2026-01-01' AND (kind IN ('a', 'b') OR total IS NULL)`. */
STK_API stk_status stk_filter_parse(const char* text, size_t size, stk_filter** out,
                                    stk_error** error);
/** Tests one column, named as in filter text: `a.b` is a struct field and `"a.b"` a column.
 * `operands` may be NULL if there are none. */
STK_API stk_status stk_filter_predicate(const char* column, size_t column_size, stk_operator op,
                                        const stk_values* operands, stk_filter** out,
                                        stk_error** error);
/** Of no filters, `and` passes every row and `or` none. */
STK_API stk_status stk_filter_and(const stk_filter* const* filters, size_t count, stk_filter** out,
                                  stk_error** error);
STK_API stk_status stk_filter_or(const stk_filter* const* filters, size_t count, stk_filter** out,
                                 stk_error** error);
/** `operand` must not be NULL. */
STK_API stk_status stk_filter_not(const stk_filter* operand, stk_filter** out, stk_error** error);
STK_API void stk_filter_free(stk_filter* filter);

/* ---- Client: this process's environment, none of which enters a token ---- */

typedef struct stk_client stk_client;

/** Options:
 *   host, location   who and where this process is, for reading the closest replica
 *   allow_root*      a folder or S3 prefix; given any, nothing outside them is opened
 *   remap*           FROM=TO: what a token places under FROM is found under TO here
 *   memory_limit     size: cap on the batches and buffers that are alive at once
 *   threads          for planning, writing and upkeep (default: all cores); never for scanning
 *   s3.endpoint, s3.region, s3.access_key, s3.secret_key, s3.session_token, s3.anonymous,
 *   s3.retries, s3.timeout     without keys, the usual AWS credential chain applies */
STK_API stk_status stk_client_new(const stk_options* options, stk_client** out, stk_error** error);
STK_API void stk_client_free(stk_client* client);

/* ---- Table ---- */

typedef struct stk_table stk_table;

/** Opens the table at a path or URI. A table of files is the files that it has now; a `tablets`
 * table follows later commits. `schema` may be NULL; otherwise it is a struct that gives a table
 * of files its columns, and is released, even on failure. Options:
 *   format            "parquet", "orc" or "tablets" (default: detected)
 *   path*             files: one more file or folder of the table
 *   schema            files: "union" of all (default), the "first" file's, or "a:int64,b:date"
 *   partition_type*   files: NAME=TYPE, in place of the inferred type
 *   settle_time       files: duration for which a stream waits on a half-written file (15m)
 *   snapshot          tablets: the version or time that this handle reads by default */
STK_API stk_status stk_table_open(const stk_client* client, const char* uri, size_t uri_size,
                                  const stk_options* options, struct ArrowSchema* schema,
                                  const stk_cancel* cancel, stk_table** out, stk_error** error);
/** Makes an empty table from a JSON spec. Options: format (default "tablets"). */
STK_API stk_status stk_table_create(const stk_client* client, const char* uri, size_t uri_size,
                                    const char* spec, size_t spec_size, const stk_options* options,
                                    const stk_cancel* cancel, stk_table** out, stk_error** error);
STK_API void stk_table_free(stk_table* table);

/** The format's name, which lives as long as `table`. */
STK_API const char* stk_table_format(const stk_table* table);

#define STK_CAN_SCAN 1u
#define STK_CAN_STREAM 2u
#define STK_CAN_WRITE 4u
#define STK_CAN_DELETE 8u
#define STK_CAN_TIME_TRAVEL 16u

/** STK_CAN_* bits. What a table cannot do fails with STK_UNSUPPORTED. */
STK_API uint32_t stk_table_capabilities(const stk_table* table);
/** All columns, as a struct. Options: strings and portable_types, as for stk_scan_new. */
STK_API stk_status stk_table_schema(const stk_table* table, const stk_options* options,
                                    const stk_cancel* cancel, struct ArrowSchema* out,
                                    stk_error** error);
/** JSON: format, table, columns, snapshot, and the format's layout, such as its tablets. */
STK_API stk_status stk_table_describe(const stk_table* table, const stk_cancel* cancel,
                                      stk_bytes** out, stk_error** error);
/** Succeeds if a scan would accept `filter`, so that an engine can offer its conjuncts singly. */
STK_API stk_status stk_table_check_filter(const stk_table* table, const stk_filter* filter,
                                          const stk_cancel* cancel, stk_error** error);

/* ---- Scan: one planned read ---- */

typedef struct stk_scan stk_scan;
typedef struct stk_token stk_token;

/** Plans a scan. The same table state, options and filter give the same token bytes, and without a
 * limit the tokens return each matching row exactly once. Options:
 *   columns*            names as in a filter, with commas between (default: all). An empty value
 *                       alone asks for batches without columns, which only count rows
 *   lower_key, upper_key   a primary key or a prefix of one, as a JSON array; upper is excluded
 *   snapshot            a version, a time, or "latest" to choose when each token is opened
 *                       (default: pin the newest now)
 *   fault_tolerant      flag: read in key order, so that a scanner can give a checkpoint
 *   limit               rows for each token, after the filter
 *   split_size          size: stored bytes for each token (files: 128MiB; tablets: one each)
 *   max_token_size      size: binds planning, split, narrow and checkpoint
 *   batch_rows, batch_bytes   the most in one batch (8192 and 16MiB); one row may be larger
 *   replica_selection   "closest" (default) or "leader"
 *   workers*            host names, with commas between, to spread files over as hints
 *   strings             top-level text and binary: "plain" (default), "view" or "dictionary"
 *   portable_types      flag: widen unsigned integers (uint64 to decimal(20,0)) and float16, make
 *                       timestamps, times and durations microseconds (rounding down), and
 *                       fixed-size binary plain
 *   query_id            any text, carried in the tokens for tracing */
STK_API stk_status stk_scan_new(const stk_table* table, const stk_options* options,
                                const stk_filter* filter, const stk_cancel* cancel, stk_scan** out,
                                stk_error** error);
STK_API void stk_scan_free(stk_scan* scan);

/** The schema of every batch of every token. */
STK_API stk_status stk_scan_schema(const stk_scan* scan, struct ArrowSchema* out,
                                   stk_error** error);
/** Rows and decoded bytes after pruning. */
STK_API int64_t stk_scan_estimated_rows(const stk_scan* scan);
STK_API int64_t stk_scan_estimated_bytes(const stk_scan* scan);
STK_API size_t stk_scan_token_count(const stk_scan* scan);
/** Serializes one token, without I/O. */
STK_API stk_status stk_scan_token(const stk_scan* scan, size_t index, stk_token** out,
                                  stk_error** error);
/** JSON: columns, filter, tokens, estimates, and steps: [{step, unit, before, after}]. */
STK_API stk_status stk_scan_explain(const stk_scan* scan, stk_bytes** out, stk_error** error);

/* ---- Token: one part of a scan, for any process to read ---- */

/** From untrusted bytes, or their base64 form. Does no I/O. Damage is STK_INVALID_TOKEN. */
STK_API stk_status stk_token_parse(const uint8_t* bytes, size_t size, stk_token** out,
                                   stk_error** error);
STK_API stk_status stk_token_parse_text(const char* text, size_t size, stk_token** out,
                                        stk_error** error);
STK_API void stk_token_free(stk_token* token);

/** The serialized form. This and the text below live as long as `token`. */
STK_API const uint8_t* stk_token_data(const stk_token* token);
STK_API size_t stk_token_size(const stk_token* token);
/** 32 hex digits that follow from the token's contents. */
STK_API const char* stk_token_id(const stk_token* token);
/** The id of the planned token that this one was split, narrowed or resumed from, or its own. */
STK_API const char* stk_token_root_id(const stk_token* token);
/** The hosts to run it on, best first. An index past the end gives "". */
STK_API size_t stk_token_host_count(const stk_token* token);
STK_API const char* stk_token_host(const stk_token* token, size_t index);
STK_API int64_t stk_token_estimated_rows(const stk_token* token);
STK_API int64_t stk_token_estimated_bytes(const stk_token* token);
/** 1 if a scanner of this token can give a checkpoint, else 0. */
STK_API int32_t stk_token_can_resume(const stk_token* token);
/** Base64 on one line. */
STK_API stk_status stk_token_text(const stk_token* token, stk_bytes** out, stk_error** error);
STK_API stk_status stk_token_schema(const stk_token* token, struct ArrowSchema* out,
                                    stk_error** error);
/** JSON: id, root_id, format, table, columns, filter, snapshot, estimated_rows, estimated_bytes,
 * replicas, and the range covered, as bounds or files. Does no I/O. */
STK_API stk_status stk_token_inspect(const stk_token* token, stk_bytes** out, stk_error** error);

typedef struct stk_token_list stk_token_list;

STK_API size_t stk_token_list_count(const stk_token_list* list);
/** A handle of your own to one of the tokens. */
STK_API stk_status stk_token_list_get(const stk_token_list* list, size_t index, stk_token** out,
                                      stk_error** error);
STK_API void stk_token_list_free(stk_token_list* list);

/** Cuts a token into disjoint tokens of near-equal size that together equal it. One that has a
 * limit or is too small gives itself. Options, one of:
 *   parts   how many at most
 *   size    size: stored bytes for each */
STK_API stk_status stk_token_split(const stk_client* client, const stk_token* token,
                                   const stk_options* options, const stk_cancel* cancel,
                                   stk_token_list** out, stk_error** error);
/** The token with one more filter. `*out` is NULL if no row can match. */
STK_API stk_status stk_token_narrow(const stk_client* client, const stk_token* token,
                                    const stk_filter* filter, const stk_cancel* cancel,
                                    stk_token** out, stk_error** error);

/* ---- Scanner: a running token, which decodes on the calling thread ---- */

typedef struct stk_scanner stk_scanner;

/** `cancel` also stops every later read. */
STK_API stk_status stk_scanner_open(const stk_client* client, const stk_token* token,
                                    const stk_cancel* cancel, stk_scanner** out, stk_error** error);
STK_API void stk_scanner_free(stk_scanner* scanner);

STK_API stk_status stk_scanner_schema(stk_scanner* scanner, struct ArrowSchema* out,
                                      stk_error** error);
/** The next batch: a struct array of at least one row and, unless `max_rows` is 0, at most that
 * many. Offsets are zero at every depth. At the end it succeeds with `out->release` NULL. After a
 * failure every call fails in the same way. */
STK_API stk_status stk_scanner_next(stk_scanner* scanner, int64_t max_rows, struct ArrowArray* out,
                                    stk_error** error);
/** An Arrow stream that reads from this scanner and keeps it alive; the two count as one handle
 * for threads. Its error text begins with the status name. */
STK_API stk_status stk_scanner_arrow_stream(stk_scanner* scanner, struct ArrowArrayStream* out,
                                            stk_error** error);
/** A token for exactly the rows not yet handed to you, with what is left of the limit. `*out` is
 * NULL if none is left. Does no I/O, and works after a cancellation or failure too. */
STK_API stk_status stk_scanner_checkpoint(stk_scanner* scanner, stk_token** out, stk_error** error);
/** From 0 to 1. It never goes down. */
STK_API double stk_scanner_progress(stk_scanner* scanner);

/** Counters, such as "rows_returned", "rows_scanned" and "bytes_read", by an index below
 * stk_counter_count(). Names are static. An index past the end gives "" and 0. */
STK_API size_t stk_counter_count(void);
STK_API const char* stk_counter_name(size_t index);
STK_API int64_t stk_scanner_counter(stk_scanner* scanner, size_t index);

/* ---- Stream: a sequence of scans between offsets ----
 * An offset is one line of JSON. Equal positions are equal text; store it as it is. */

typedef struct stk_stream stk_stream;

/** A `tablets` table yields its rows and then each commit's changes, with the further columns
 * `_change` and `_version`. A table of files yields each file once. Options: those of stk_scan_new
 * but for snapshot and limit, and
 *   start           "latest" or, for tablets, a past version or time: only what comes after that
 *   resume          tablets: the stored offset, on a restart, to keep the columns it began with
 *   state_dir       files (required): a folder for the log of files seen
 *   hold            tablets: the name of a hold that keeps unread history from expiring
 *   hold_lifetime   duration: how long the hold lasts after each commit (7d) */
STK_API stk_status stk_stream_new(const stk_table* table, const stk_options* options,
                                  const stk_filter* filter, const stk_cancel* cancel,
                                  stk_stream** out, stk_error** error);
STK_API void stk_stream_free(stk_stream* stream);

STK_API stk_status stk_stream_schema(const stk_stream* stream, struct ArrowSchema* out,
                                     stk_error** error);
/** Where the stream begins. Store it: asking again later may give a later one. */
STK_API stk_status stk_stream_initial_offset(const stk_stream* stream, const stk_cancel* cancel,
                                             stk_bytes** out, stk_error** error);
/** The offset as far past `start` as the options allow; `start` itself if nothing is new. It
 * always advances if it can. Options:
 *   max_rows, max_bytes, max_files
 *   ceiling   an offset not to pass, such as one that this call gave without options */
STK_API stk_status stk_stream_next_offset(const stk_stream* stream, const char* start,
                                          size_t start_size, const stk_options* options,
                                          const stk_cancel* cancel, stk_bytes** out,
                                          stk_error** error);
/** Plans the rows after `start` up to `end`, which are the same whenever they are planned. */
STK_API stk_status stk_stream_scan(const stk_stream* stream, const char* start, size_t start_size,
                                   const char* end, size_t end_size, const stk_cancel* cancel,
                                   stk_scan** out, stk_error** error);
/** Says that nothing up to `offset` is needed any more. */
STK_API stk_status stk_stream_commit(const stk_stream* stream, const char* offset,
                                     size_t offset_size, const stk_cancel* cancel,
                                     stk_error** error);

/* ---- Writing: any process stages rows, and one commits the stages ---- */

typedef struct stk_writer stk_writer;

/** `cancel` also stops every later call. Options:
 *   mode          "insert" (default), "upsert", "update" or "delete" (by key)
 *   buffer_size   size: rows beyond this, or beyond 1GiB, are spilled (256MiB)
 *   lease         duration: how long an uncommitted stage is kept (1d) */
STK_API stk_status stk_writer_new(const stk_table* table, const stk_options* options,
                                  const stk_cancel* cancel, stk_writer** out, stk_error** error);
/** Adds a batch, a struct array whose columns are matched by name. Releases both structs before it
 * returns, even on failure. After a failure every call fails in the same way. */
STK_API stk_status stk_writer_write(stk_writer* writer, struct ArrowSchema* schema,
                                    struct ArrowArray* batch, stk_error** error);
/** Makes the rows durable, though not yet visible, and gives opaque bytes that name them. */
STK_API stk_status stk_writer_stage(stk_writer* writer, stk_bytes** out, stk_error** error);
/** Discards rows that were not staged. */
STK_API void stk_writer_free(stk_writer* writer);

/** A list of stages. */
typedef struct stk_stages stk_stages;

STK_API stk_status stk_stages_new(stk_stages** out, stk_error** error);
STK_API stk_status stk_stages_add(stk_stages* stages, const uint8_t* bytes, size_t size,
                                  stk_error** error);
STK_API void stk_stages_free(stk_stages* stages);

/** What a change to a table did. */
typedef struct stk_commit stk_commit;

/** The table's version after it. */
STK_API int64_t stk_commit_version(const stk_commit* commit);
/** 1 if it had been committed before, so that nothing changed now. */
STK_API int32_t stk_commit_was_repeated(const stk_commit* commit);
STK_API int64_t stk_commit_rows_inserted(const stk_commit* commit);
STK_API int64_t stk_commit_rows_updated(const stk_commit* commit);
STK_API int64_t stk_commit_rows_deleted(const stk_commit* commit);
STK_API void stk_commit_free(stk_commit* commit);

/** Publishes all the stages or none. Options:
 *   writer_id, epoch   a commit whose epoch is not above that writer's highest changes nothing
 *   overwrite          flag: remove every row first, in the same commit */
STK_API stk_status stk_table_commit(const stk_table* table, const stk_stages* stages,
                                    const stk_options* options, const stk_cancel* cancel,
                                    stk_commit** out, stk_error** error);
/** Frees the storage of stages that will not be committed. It never harms a committed one. */
STK_API stk_status stk_table_abort(const stk_table* table, const stk_stages* stages,
                                   const stk_cancel* cancel, stk_error** error);
/** Deletes the rows that pass `filter`, which here must not be NULL. Options: writer_id, epoch. */
STK_API stk_status stk_table_delete(const stk_table* table, const stk_filter* filter,
                                    const stk_options* options, const stk_cancel* cancel,
                                    stk_commit** out, stk_error** error);

/* ---- Upkeep. Reports are JSON objects. ---- */

/** Applies one change, or a JSON array of them, as one commit:
 *   {"action": "add-column", "name": "c", "type": "int64"}
 *   {"action": "drop-column", "name": "c"}
 *   {"action": "rename-column", "name": "c", "new_name": "d"}
 *   {"action": "add-range", "range": {"lower": [..], "upper": [..], "hash": [..]}}
 *   {"action": "drop-range", "range": {"lower": [..], "upper": [..]}}
 *   {"action": "split-tablet", "id": "7"}, with an optional "at": [range values]
 *   {"action": "add-node", "node": {"host": "w1", "location": "/rack1", "uri": "/mnt/w1"}}
 *   {"action": "remove-node", "host": "w1"} */
STK_API stk_status stk_table_alter(const stk_table* table, const char* changes, size_t changes_size,
                                   const stk_cancel* cancel, stk_commit** out, stk_error** error);
/** snapshots: [{version, time, operation, rows, rows_inserted, rows_updated, rows_deleted}], oldest
 * first, and holds: [{name, version, expires}]. */
STK_API stk_status stk_table_history(const stk_table* table, const stk_cancel* cancel,
                                     stk_bytes** out, stk_error** error);
/** Keeps a snapshot and all later ones from expiring, replacing any hold of that name. Reports
 * name, version and expires. Options: snapshot (default: the newest), lifetime (7d). */
STK_API stk_status stk_table_hold(const stk_table* table, const char* name, size_t name_size,
                                  const stk_options* options, const stk_cancel* cancel,
                                  stk_bytes** out, stk_error** error);
STK_API stk_status stk_table_release_hold(const stk_table* table, const char* name,
                                          size_t name_size, const stk_cancel* cancel,
                                          stk_error** error);
/** Rewrites overlapping, small and partly deleted files. No options yet. */
STK_API stk_status stk_table_compact(const stk_table* table, const stk_options* options,
                                     const stk_cancel* cancel, stk_bytes** out, stk_error** error);
/** Checks every replica, and replaces missing or damaged ones from a good one. No options yet. */
STK_API stk_status stk_table_repair(const stk_table* table, const stk_options* options,
                                    const stk_cancel* cancel, stk_bytes** out, stk_error** error);
/** Forgets old snapshots and removes the files that nothing names. Options:
 *   older_than   duration: since the snapshot was superseded (7d) */
STK_API stk_status stk_table_expire(const stk_table* table, const stk_options* options,
                                    const stk_cancel* cancel, stk_bytes** out, stk_error** error);
/** Removes the table, its history and its replicas for good. */
STK_API stk_status stk_table_drop(const stk_table* table, const stk_cancel* cancel,
                                  stk_error** error);

#ifdef __cplusplus
}
#endif

#endif /* SCANTOKEN_SCANTOKEN_H */
