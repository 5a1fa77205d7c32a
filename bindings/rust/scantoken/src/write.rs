use scantoken_sys as sys;

use crate::ffi::{Handle, call, get, make};
use crate::{CommitConfig, DeleteConfig, Filter, Result, Table, WriterConfig};

/// Opaque bytes that name rows which are durable but not yet visible. Any process can commit them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stage(Vec<u8>);

impl Stage {
    /// The serialized form.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

/// From received bytes, which the commit checks.
impl From<Vec<u8>> for Stage {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }
}

impl From<Stage> for Vec<u8> {
    fn from(stage: Stage) -> Self {
        stage.0
    }
}

impl AsRef<[u8]> for Stage {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// Turns rows into a [`Stage`]. Dropping it discards them. After an error it keeps failing, so a
/// stage never lacks rows.
#[derive(Debug)]
pub struct Writer {
    handle: Handle<sys::stk_writer>,
    /// Set if a batch could not even be handed to the library.
    pub(crate) lost_batch: Result<()>,
}

impl Writer {
    /// Adds rows from any Arrow library: a struct array, whose columns are matched by name.
    ///
    /// # Safety
    ///
    /// The pointers are to valid structs of the Arrow C data interface, and `schema` describes
    /// `batch`. Both are released when this returns, even on failure.
    pub unsafe fn write_raw(
        &mut self,
        schema: *mut sys::ArrowSchema,
        batch: *mut sys::ArrowArray,
    ) -> Result<()> {
        // SAFETY: the handle is ours alone, and the caller vouches for the rest.
        let written = unsafe { call!(stk_writer_write(self.handle.raw(), schema, batch)) };
        self.lost_batch.clone().and(written)
    }

    /// Makes the rows durable, for [`Table::commit`].
    pub fn stage(self) -> Result<Stage> {
        self.lost_batch?;
        // SAFETY: the handle is live, and ours alone.
        Ok(Stage(
            unsafe { make!(stk_writer_stage(self.handle.raw())) }?.into_vec(),
        ))
    }
}

/// What a change to a table did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Commit {
    /// The table's version after it.
    pub version: u64,
    /// It had been committed before, so nothing changed now.
    pub repeated: bool,
    /// Rows with new keys.
    pub rows_inserted: u64,
    /// Rows replaced.
    pub rows_updated: u64,
    /// Rows removed.
    pub rows_deleted: u64,
}

impl Commit {
    pub(crate) fn new(handle: Handle<sys::stk_commit>) -> Self {
        // SAFETY: the handle is live.
        unsafe {
            Self {
                version: get!(stk_commit_version(handle.raw())).unsigned_abs(),
                repeated: get!(stk_commit_was_repeated(handle.raw())) != 0,
                rows_inserted: get!(stk_commit_rows_inserted(handle.raw())).unsigned_abs(),
                rows_updated: get!(stk_commit_rows_updated(handle.raw())).unsigned_abs(),
                rows_deleted: get!(stk_commit_rows_deleted(handle.raw())).unsigned_abs(),
            }
        }
    }
}

fn list_of(stages: &[Stage]) -> Result<Handle<sys::stk_stages>> {
    // SAFETY: each pointer is given with its size.
    unsafe {
        let list = make!(stk_stages_new())?;
        for Stage(bytes) in stages {
            call!(stk_stages_add(list.raw(), bytes.as_ptr(), bytes.len()))?;
        }
        Ok(list)
    }
}

impl Table {
    /// Starts staging rows.
    pub fn writer(&self, config: &WriterConfig) -> Result<Writer> {
        let options = config.options.build()?;
        // SAFETY: the handles are live.
        let handle =
            unsafe { make!(stk_writer_new(self.0.raw(), options.raw(), self.0.cancel())) }?;
        Ok(Writer {
            handle,
            lost_batch: Ok(()),
        })
    }

    /// Publishes all of `stages` or none.
    pub fn commit(&self, stages: &[Stage], config: &CommitConfig) -> Result<Commit> {
        let (stages, options) = (list_of(stages)?, config.options.build()?);
        // SAFETY: the handles are live.
        unsafe {
            make!(stk_table_commit(
                self.0.raw(),
                stages.raw(),
                options.raw(),
                self.0.cancel()
            ))
        }
        .map(Commit::new)
    }

    /// Frees the storage of stages that will not be committed. It never harms a committed one.
    pub fn abort(&self, stages: &[Stage]) -> Result<()> {
        // SAFETY: the handles are live until the call returns.
        unsafe {
            call!(stk_table_abort(
                self.0.raw(),
                list_of(stages)?.raw(),
                self.0.cancel()
            ))
        }
    }

    /// Deletes the rows that pass `filter`.
    pub fn delete(&self, filter: &Filter, config: &DeleteConfig) -> Result<Commit> {
        let (filter, options) = (filter.build()?, config.options.build()?);
        // SAFETY: the handles are live.
        unsafe {
            make!(stk_table_delete(
                self.0.raw(),
                filter.raw(),
                options.raw(),
                self.0.cancel()
            ))
        }
        .map(Commit::new)
    }
}
