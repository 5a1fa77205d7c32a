//! What `scantoken.h` declares. `tests/header.rs` has a C compiler compare the two.

use std::ffi::c_char;

pub type stk_status = i32;
pub type stk_operator = i32;

pub const STK_VERSION_NUMBER: u32 = 1_000_000;
pub const STK_OK: stk_status = 0;
pub const STK_INVALID_ARGUMENT: stk_status = 1;
pub const STK_NOT_FOUND: stk_status = 2;
pub const STK_ALREADY_EXISTS: stk_status = 3;
pub const STK_UNSUPPORTED: stk_status = 4;
pub const STK_LIMIT_EXCEEDED: stk_status = 5;
pub const STK_PERMISSION_DENIED: stk_status = 6;
pub const STK_INVALID_TOKEN: stk_status = 7;
pub const STK_CORRUPT: stk_status = 8;
pub const STK_NEEDS_UPGRADE: stk_status = 9;
pub const STK_STALE: stk_status = 10;
pub const STK_EXPIRED: stk_status = 11;
pub const STK_IO: stk_status = 12;
pub const STK_CONFLICT: stk_status = 13;
pub const STK_OUT_OF_MEMORY: stk_status = 14;
pub const STK_OUTCOME_UNKNOWN: stk_status = 15;
pub const STK_CANCELLED: stk_status = 16;
pub const STK_INTERNAL: stk_status = 17;
pub const STK_OP_EQUAL: stk_operator = 1;
pub const STK_OP_NOT_EQUAL: stk_operator = 2;
pub const STK_OP_LESS: stk_operator = 3;
pub const STK_OP_LESS_EQUAL: stk_operator = 4;
pub const STK_OP_GREATER: stk_operator = 5;
pub const STK_OP_GREATER_EQUAL: stk_operator = 6;
pub const STK_OP_NULL_SAFE_EQUAL: stk_operator = 7;
pub const STK_OP_IN: stk_operator = 8;
pub const STK_OP_BETWEEN: stk_operator = 9;
pub const STK_OP_IS_NULL: stk_operator = 10;
pub const STK_OP_LIKE: stk_operator = 11;
pub const STK_OP_STARTS_WITH: stk_operator = 12;
pub const STK_CAN_SCAN: u32 = 1;
pub const STK_CAN_STREAM: u32 = 2;
pub const STK_CAN_WRITE: u32 = 4;
pub const STK_CAN_DELETE: u32 = 8;
pub const STK_CAN_TIME_TRAVEL: u32 = 16;

macro_rules! opaque {
    ($($name:ident)*) => {$(
        #[repr(C)]
        pub struct $name {
            _private: [u8; 0],
            _not_send_sync_or_unpin: std::marker::PhantomData<(*mut u8, std::marker::PhantomPinned)>,
        }
    )*};
}

opaque! {
    stk_error stk_bytes stk_cancel stk_options stk_values stk_filter stk_client stk_table stk_scan
    stk_token stk_token_list stk_scanner stk_stream stk_writer stk_stages stk_commit
}

// Cast a pointer to your Arrow library's struct of the same name.
opaque! { ArrowSchema ArrowArray ArrowArrayStream }

macro_rules! functions {
    ($(fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        /// The functions of a loaded library.
        #[derive(Debug)]
        #[non_exhaustive]
        pub struct Api {
            $(pub $name: unsafe extern "C" fn($($argument: $type),*) $(-> $result)?,)*
        }

        impl Api {
            /// The caller never unloads `library`, which is a scantoken of this major version.
            pub(crate) unsafe fn resolve(library: &libloading::Library) -> Result<Self, libloading::Error> {
                // SAFETY: each type is the one that the header gives its function.
                unsafe { Ok(Self { $($name: *library.get(stringify!($name))?,)* }) }
            }
        }
    };
}

functions! {
    fn stk_version_number() -> u32;
    fn stk_version() -> *const c_char;
    fn stk_status_name(status: stk_status) -> *const c_char;
    fn stk_error_status(error: *const stk_error) -> stk_status;
    fn stk_error_message(error: *const stk_error) -> *const c_char;
    fn stk_error_free(error: *mut stk_error);
    fn stk_bytes_data(bytes: *const stk_bytes) -> *const c_char;
    fn stk_bytes_size(bytes: *const stk_bytes) -> usize;
    fn stk_bytes_free(bytes: *mut stk_bytes);
    fn stk_cancel_new(out: *mut *mut stk_cancel, error: *mut *mut stk_error) -> stk_status;
    fn stk_cancel_request(cancel: *const stk_cancel);
    fn stk_cancel_free(cancel: *mut stk_cancel);
    fn stk_options_new(out: *mut *mut stk_options, error: *mut *mut stk_error) -> stk_status;
    fn stk_options_add(
        options: *mut stk_options, key: *const c_char, key_size: usize, value: *const c_char,
        value_size: usize, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_options_free(options: *mut stk_options);
    fn stk_values_new(out: *mut *mut stk_values, error: *mut *mut stk_error) -> stk_status;
    fn stk_values_add_null(values: *mut stk_values, error: *mut *mut stk_error) -> stk_status;
    fn stk_values_add_bool(
        values: *mut stk_values, value: i32, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_values_add_int64(
        values: *mut stk_values, value: i64, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_values_add_double(
        values: *mut stk_values, value: f64, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_values_add_decimal(
        values: *mut stk_values, text: *const c_char, size: usize, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_values_add_text(
        values: *mut stk_values, text: *const c_char, size: usize, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_values_add_binary(
        values: *mut stk_values, bytes: *const u8, size: usize, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_values_add_date(
        values: *mut stk_values, days: i32, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_values_add_timestamp(
        values: *mut stk_values, seconds: i64, nanoseconds: i32, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_values_add_array(
        values: *mut stk_values, schema: *mut ArrowSchema, array: *mut ArrowArray,
        error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_values_free(values: *mut stk_values);
    fn stk_filter_parse(
        text: *const c_char, size: usize, out: *mut *mut stk_filter, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_filter_predicate(
        column: *const c_char, column_size: usize, op: stk_operator, operands: *const stk_values,
        out: *mut *mut stk_filter, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_filter_and(
        filters: *const *const stk_filter, count: usize, out: *mut *mut stk_filter,
        error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_filter_or(
        filters: *const *const stk_filter, count: usize, out: *mut *mut stk_filter,
        error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_filter_not(
        operand: *const stk_filter, out: *mut *mut stk_filter, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_filter_free(filter: *mut stk_filter);
    fn stk_client_new(
        options: *const stk_options, out: *mut *mut stk_client, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_client_free(client: *mut stk_client);
    fn stk_table_open(
        client: *const stk_client, uri: *const c_char, uri_size: usize, options: *const stk_options,
        schema: *mut ArrowSchema, cancel: *const stk_cancel, out: *mut *mut stk_table,
        error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_table_create(
        client: *const stk_client, uri: *const c_char, uri_size: usize, spec: *const c_char,
        spec_size: usize, options: *const stk_options, cancel: *const stk_cancel,
        out: *mut *mut stk_table, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_table_free(table: *mut stk_table);
    fn stk_table_format(table: *const stk_table) -> *const c_char;
    fn stk_table_capabilities(table: *const stk_table) -> u32;
    fn stk_table_schema(
        table: *const stk_table, options: *const stk_options, cancel: *const stk_cancel,
        out: *mut ArrowSchema, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_table_describe(
        table: *const stk_table, cancel: *const stk_cancel, out: *mut *mut stk_bytes,
        error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_table_check_filter(
        table: *const stk_table, filter: *const stk_filter, cancel: *const stk_cancel,
        error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_scan_new(
        table: *const stk_table, options: *const stk_options, filter: *const stk_filter,
        cancel: *const stk_cancel, out: *mut *mut stk_scan, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_scan_free(scan: *mut stk_scan);
    fn stk_scan_schema(
        scan: *const stk_scan, out: *mut ArrowSchema, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_scan_estimated_rows(scan: *const stk_scan) -> i64;
    fn stk_scan_estimated_bytes(scan: *const stk_scan) -> i64;
    fn stk_scan_token_count(scan: *const stk_scan) -> usize;
    fn stk_scan_token(
        scan: *const stk_scan, index: usize, out: *mut *mut stk_token, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_scan_explain(
        scan: *const stk_scan, out: *mut *mut stk_bytes, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_token_parse(
        bytes: *const u8, size: usize, out: *mut *mut stk_token, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_token_parse_text(
        text: *const c_char, size: usize, out: *mut *mut stk_token, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_token_free(token: *mut stk_token);
    fn stk_token_data(token: *const stk_token) -> *const u8;
    fn stk_token_size(token: *const stk_token) -> usize;
    fn stk_token_id(token: *const stk_token) -> *const c_char;
    fn stk_token_root_id(token: *const stk_token) -> *const c_char;
    fn stk_token_host_count(token: *const stk_token) -> usize;
    fn stk_token_host(token: *const stk_token, index: usize) -> *const c_char;
    fn stk_token_estimated_rows(token: *const stk_token) -> i64;
    fn stk_token_estimated_bytes(token: *const stk_token) -> i64;
    fn stk_token_can_resume(token: *const stk_token) -> i32;
    fn stk_token_text(
        token: *const stk_token, out: *mut *mut stk_bytes, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_token_schema(
        token: *const stk_token, out: *mut ArrowSchema, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_token_inspect(
        token: *const stk_token, out: *mut *mut stk_bytes, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_token_list_count(list: *const stk_token_list) -> usize;
    fn stk_token_list_get(
        list: *const stk_token_list, index: usize, out: *mut *mut stk_token,
        error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_token_list_free(list: *mut stk_token_list);
    fn stk_token_split(
        client: *const stk_client, token: *const stk_token, options: *const stk_options,
        cancel: *const stk_cancel, out: *mut *mut stk_token_list, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_token_narrow(
        client: *const stk_client, token: *const stk_token, filter: *const stk_filter,
        cancel: *const stk_cancel, out: *mut *mut stk_token, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_scanner_open(
        client: *const stk_client, token: *const stk_token, cancel: *const stk_cancel,
        out: *mut *mut stk_scanner, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_scanner_free(scanner: *mut stk_scanner);
    fn stk_scanner_schema(
        scanner: *mut stk_scanner, out: *mut ArrowSchema, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_scanner_next(
        scanner: *mut stk_scanner, max_rows: i64, out: *mut ArrowArray, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_scanner_arrow_stream(
        scanner: *mut stk_scanner, out: *mut ArrowArrayStream, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_scanner_checkpoint(
        scanner: *mut stk_scanner, out: *mut *mut stk_token, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_scanner_progress(scanner: *mut stk_scanner) -> f64;
    fn stk_counter_count() -> usize;
    fn stk_counter_name(index: usize) -> *const c_char;
    fn stk_scanner_counter(scanner: *mut stk_scanner, index: usize) -> i64;
    fn stk_stream_new(
        table: *const stk_table, options: *const stk_options, filter: *const stk_filter,
        cancel: *const stk_cancel, out: *mut *mut stk_stream, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_stream_free(stream: *mut stk_stream);
    fn stk_stream_schema(
        stream: *const stk_stream, out: *mut ArrowSchema, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_stream_initial_offset(
        stream: *const stk_stream, cancel: *const stk_cancel, out: *mut *mut stk_bytes,
        error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_stream_next_offset(
        stream: *const stk_stream, start: *const c_char, start_size: usize,
        options: *const stk_options, cancel: *const stk_cancel, out: *mut *mut stk_bytes,
        error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_stream_scan(
        stream: *const stk_stream, start: *const c_char, start_size: usize, end: *const c_char,
        end_size: usize, cancel: *const stk_cancel, out: *mut *mut stk_scan,
        error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_stream_commit(
        stream: *const stk_stream, offset: *const c_char, offset_size: usize,
        cancel: *const stk_cancel, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_writer_new(
        table: *const stk_table, options: *const stk_options, cancel: *const stk_cancel,
        out: *mut *mut stk_writer, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_writer_write(
        writer: *mut stk_writer, schema: *mut ArrowSchema, batch: *mut ArrowArray,
        error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_writer_stage(
        writer: *mut stk_writer, out: *mut *mut stk_bytes, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_writer_free(writer: *mut stk_writer);
    fn stk_stages_new(out: *mut *mut stk_stages, error: *mut *mut stk_error) -> stk_status;
    fn stk_stages_add(
        stages: *mut stk_stages, bytes: *const u8, size: usize, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_stages_free(stages: *mut stk_stages);
    fn stk_commit_version(commit: *const stk_commit) -> i64;
    fn stk_commit_was_repeated(commit: *const stk_commit) -> i32;
    fn stk_commit_rows_inserted(commit: *const stk_commit) -> i64;
    fn stk_commit_rows_updated(commit: *const stk_commit) -> i64;
    fn stk_commit_rows_deleted(commit: *const stk_commit) -> i64;
    fn stk_commit_free(commit: *mut stk_commit);
    fn stk_table_commit(
        table: *const stk_table, stages: *const stk_stages, options: *const stk_options,
        cancel: *const stk_cancel, out: *mut *mut stk_commit, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_table_abort(
        table: *const stk_table, stages: *const stk_stages, cancel: *const stk_cancel,
        error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_table_delete(
        table: *const stk_table, filter: *const stk_filter, options: *const stk_options,
        cancel: *const stk_cancel, out: *mut *mut stk_commit, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_table_alter(
        table: *const stk_table, changes: *const c_char, changes_size: usize,
        cancel: *const stk_cancel, out: *mut *mut stk_commit, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_table_history(
        table: *const stk_table, cancel: *const stk_cancel, out: *mut *mut stk_bytes,
        error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_table_hold(
        table: *const stk_table, name: *const c_char, name_size: usize, options: *const stk_options,
        cancel: *const stk_cancel, out: *mut *mut stk_bytes, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_table_release_hold(
        table: *const stk_table, name: *const c_char, name_size: usize, cancel: *const stk_cancel,
        error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_table_compact(
        table: *const stk_table, options: *const stk_options, cancel: *const stk_cancel,
        out: *mut *mut stk_bytes, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_table_repair(
        table: *const stk_table, options: *const stk_options, cancel: *const stk_cancel,
        out: *mut *mut stk_bytes, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_table_expire(
        table: *const stk_table, options: *const stk_options, cancel: *const stk_cancel,
        out: *mut *mut stk_bytes, error: *mut *mut stk_error
    ) -> stk_status;
    fn stk_table_drop(
        table: *const stk_table, cancel: *const stk_cancel, error: *mut *mut stk_error
    ) -> stk_status;
}
