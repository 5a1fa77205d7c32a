//! Schemas and batches as arrow-rs types.

use std::sync::Arc;

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi_and_data_type, to_ffi};
use arrow_array::{
    Array, RecordBatch, RecordBatchOptions, RecordBatchReader, StructArray, make_array,
};
use arrow_schema::{ArrowError, DataType, Schema, SchemaRef};
use scantoken_sys as sys;

use crate::ffi::{Handle, call, make};
use crate::{
    Error, ErrorKind, Result, Scan, Scanner, SchemaConfig, Stream, Table, TableConfig, Token,
    Writer,
};

/// Calls a function whose output is a schema.
macro_rules! schema {
    ($function:ident($($argument:expr),*)) => {{
        let mut out = FFI_ArrowSchema::empty();
        call!($function($($argument,)* (&raw mut out).cast()))
            .and_then(|()| Schema::try_from(&out).map(Arc::new).map_err(unsupported))
    }};
}

fn unsupported(error: ArrowError) -> Error {
    Error::new(ErrorKind::Unsupported, error)
}

fn export(array: &dyn Array) -> Result<(FFI_ArrowArray, FFI_ArrowSchema)> {
    to_ffi(&array.to_data()).map_err(unsupported)
}

pub(crate) fn values_of(array: &dyn Array) -> Result<Handle<sys::stk_values>> {
    let (mut array, mut schema) = export(array)?;
    // SAFETY: the list is live, and the library takes over the two structs.
    unsafe {
        let values = make!(stk_values_new())?;
        call!(stk_values_add_array(
            values.raw(),
            (&raw mut schema).cast(),
            (&raw mut array).cast()
        ))?;
        Ok(values)
    }
}

pub(crate) fn schema_of_scanner(handle: &Handle<sys::stk_scanner>) -> Result<SchemaRef> {
    // SAFETY: the handle is live.
    unsafe { schema!(stk_scanner_schema(handle.raw())) }
}

impl Error {
    /// The error inside one that a [`Scanner`] gave as an iterator.
    pub fn downcast_from(error: &ArrowError) -> Option<&Self> {
        match error {
            ArrowError::ExternalError(inner) => inner.downcast_ref(),
            _ => None,
        }
    }
}

impl From<Error> for ArrowError {
    fn from(error: Error) -> Self {
        Self::ExternalError(Box::new(error))
    }
}

impl TableConfig {
    /// Gives a table of files its columns, so that pruned partitions are never opened.
    pub fn schema(mut self, schema: SchemaRef) -> Self {
        self.schema = Some(schema);
        self
    }

    pub(crate) fn export_schema(&self) -> Result<Option<FFI_ArrowSchema>> {
        let schema = self.schema.as_deref().map(FFI_ArrowSchema::try_from);
        schema.transpose().map_err(unsupported)
    }
}

impl Table {
    /// All columns, in the table's own types.
    pub fn schema(&self) -> Result<SchemaRef> {
        self.schema_with_config(&SchemaConfig::new())
    }

    /// All columns, as a scan with these output types would give them.
    pub fn schema_with_config(&self, config: &SchemaConfig) -> Result<SchemaRef> {
        let options = config.options.build()?;
        // SAFETY: the handles are live.
        unsafe {
            schema!(stk_table_schema(
                self.0.raw(),
                options.raw(),
                self.0.cancel()
            ))
        }
    }
}

impl Scan {
    /// The schema of every batch of every token.
    pub fn schema(&self) -> Result<SchemaRef> {
        // SAFETY: the handle is live.
        unsafe { schema!(stk_scan_schema(self.0.raw())) }
    }
}

impl Stream {
    /// The schema of every batch.
    pub fn schema(&self) -> Result<SchemaRef> {
        // SAFETY: the handle is live.
        unsafe { schema!(stk_stream_schema(self.0.raw())) }
    }
}

impl Token {
    /// The schema of its batches.
    pub fn schema(&self) -> Result<SchemaRef> {
        // SAFETY: the handle is live.
        unsafe { schema!(stk_token_schema(self.raw())) }
    }
}

impl Writer {
    /// Adds rows, whose columns are matched by name.
    pub fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        let exported = export(&StructArray::from(batch.clone()));
        let (mut array, mut schema) =
            exported.inspect_err(|error| self.lost_batch = Err(error.clone()))?;
        // SAFETY: arrow-rs made the two structs, and drops only what is not released.
        unsafe { self.write_raw((&raw mut schema).cast(), (&raw mut array).cast()) }
    }
}

impl Scanner {
    /// The schema of every batch.
    pub fn schema(&self) -> SchemaRef {
        Arc::clone(&self.schema)
    }

    /// The next batch, or `None` at the end.
    pub fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        self.next_batch_at_most(u64::MAX)
    }

    /// The next batch, of at most `max_rows` rows, which must not be 0; or `None` at the end.
    pub fn next_batch_at_most(&mut self, max_rows: u64) -> Result<Option<RecordBatch>> {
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
}

impl Iterator for Scanner {
    type Item = Result<RecordBatch, ArrowError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_batch().map_err(Into::into).transpose()
    }
}

impl RecordBatchReader for Scanner {
    fn schema(&self) -> SchemaRef {
        Scanner::schema(self)
    }
}
