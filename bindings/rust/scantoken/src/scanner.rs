use std::collections::BTreeMap;
use std::sync::Arc;

use arrow_array::ffi::{FFI_ArrowArray, from_ffi_and_data_type};
use arrow_array::{RecordBatch, RecordBatchOptions, RecordBatchReader, make_array};
use arrow_schema::{ArrowError, DataType, SchemaRef};
use scantoken_sys as sys;

use crate::ffi::{self, Handle, call, get, schema, try_make};
use crate::{Error, ErrorKind, Result, Token};

/// A token being read, on the thread that asks for each batch.
///
/// After an error it gives that error for ever, so that a failed scan never looks finished: stop
/// at the first. [`Error::within`] finds the typed error in what the iterator gives.
///
/// It may move to another thread, but not be shared:
///
/// ```compile_fail,E0277
/// fn shared(_: impl Sync) {}
/// fn share(scanner: scantoken::Scanner) { shared(scanner) }
/// ```
///
/// Nor can it be closed while it is being read:
///
/// ```compile_fail,E0505
/// fn close_early(mut scanner: scantoken::Scanner) {
///     for _batch in &mut scanner { drop(scanner); }
/// }
/// ```
#[derive(Debug)]
pub struct Scanner {
    handle: Handle<sys::stk_scanner>,
    schema: SchemaRef,
    /// Set if a batch left the library but could not be imported, so that its rows are missing.
    lost_batch: Result<()>,
}

impl Scanner {
    pub(crate) fn new(handle: Handle<sys::stk_scanner>) -> Result<Self> {
        // SAFETY: the handle is live.
        let schema = unsafe { schema!(stk_scanner_schema(handle.raw())) }?;
        Ok(Self {
            handle,
            schema,
            lost_batch: Ok(()),
        })
    }

    /// The next batch, or `None` at the end.
    pub fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        self.next_rows(u64::MAX)
    }

    /// The next batch, of at most `max_rows` rows, which must not be 0; or `None` at the end.
    pub fn next_rows(&mut self, max_rows: u64) -> Result<Option<RecordBatch>> {
        self.lost_batch.clone()?;
        if max_rows == 0 {
            return Err(Error::new(ErrorKind::InvalidArgument, "max_rows is 0"));
        }
        let max_rows = i64::try_from(max_rows).unwrap_or(i64::MAX);
        let mut array = FFI_ArrowArray::empty();
        // SAFETY: the handle is live, and ours alone.
        unsafe {
            call!(stk_scanner_next(
                self.handle.raw(),
                max_rows,
                (&raw mut array).cast()
            ))
        }?;
        if array.is_released() {
            return Ok(None);
        }
        let batch = self
            .import(array)
            .map_err(|error| Error::new(ErrorKind::Corrupt, error));
        batch
            .map(Some)
            .inspect_err(|error| self.lost_batch = Err(error.clone()))
    }

    fn import(&self, array: FFI_ArrowArray) -> Result<RecordBatch, ArrowError> {
        // SAFETY: the library gives valid arrays of the scanner's schema.
        let rows = unsafe {
            from_ffi_and_data_type(array, DataType::Struct(self.schema.fields().clone()))
        }?;
        let columns = rows.child_data().iter().cloned().map(make_array).collect();
        let options = RecordBatchOptions::new().with_row_count(Some(rows.len()));
        RecordBatch::try_new_with_options(Arc::clone(&self.schema), columns, &options)
    }

    /// A token for exactly the rows not yet given, or `None` if none is left. It works after an
    /// error or a cancellation too.
    pub fn checkpoint(&self) -> Result<Option<Token>> {
        self.lost_batch.clone()?;
        // SAFETY: the handle is live, and no other thread has it.
        Ok(unsafe { try_make!(stk_scanner_checkpoint(self.handle.raw())) }?.map(Token::new))
    }

    /// How far it has come, from 0 to 1.
    pub fn progress(&self) -> f64 {
        // SAFETY: the handle is live, and no other thread has it.
        unsafe { get!(stk_scanner_progress(self.handle.raw())) }
    }

    /// What it has read and skipped so far, such as "rows_returned" and "bytes_read".
    pub fn counters(&self) -> BTreeMap<&'static str, u64> {
        // SAFETY: the names are static, and no other thread has the handle.
        unsafe {
            let counter = |index| {
                (
                    ffi::text(get!(stk_counter_name(index))),
                    get!(stk_scanner_counter(self.handle.raw(), index)).unsigned_abs(),
                )
            };
            (0..get!(stk_counter_count())).map(counter).collect()
        }
    }
}

impl Iterator for Scanner {
    type Item = Result<RecordBatch, ArrowError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_batch().map_err(Into::into).transpose()
    }
}

impl RecordBatchReader for Scanner {
    fn schema(&self) -> SchemaRef {
        Arc::clone(&self.schema)
    }
}
