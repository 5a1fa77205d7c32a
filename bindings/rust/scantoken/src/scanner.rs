use std::collections::BTreeMap;

use scantoken_sys as sys;

use crate::ffi::{self, Handle, call, get, try_make};
use crate::{Result, Token};

/// A token being read, on the thread that asks for each batch.
///
/// After an error it gives that error for ever, so that a failed scan never looks finished: stop
/// at the first. `Error::downcast_from` finds the typed error in what the iterator gives.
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
    pub(crate) handle: Handle<sys::stk_scanner>,
    #[cfg(feature = "arrow-60")]
    pub(crate) schema: arrow_schema::SchemaRef,
    /// Set if a batch left the library but could not be imported, so that its rows are missing.
    pub(crate) lost_batch: Result<()>,
}

impl Scanner {
    pub(crate) fn new(handle: Handle<sys::stk_scanner>) -> Result<Self> {
        Ok(Self {
            #[cfg(feature = "arrow-60")]
            schema: crate::arrow::schema_of_scanner(&handle)?,
            handle,
            lost_batch: Ok(()),
        })
    }

    /// Fills `out` with an Arrow C stream of the rows not yet given, for any Arrow library to
    /// import. The stream reads from this scanner, so checkpoints and counters follow it, and it
    /// stays valid when the scanner is dropped. Its error text begins with the status's name.
    ///
    /// # Safety
    ///
    /// `out` is valid for writing an `ArrowArrayStream`. The stream and this scanner are never in
    /// use on two threads at once.
    pub unsafe fn export_stream(&mut self, out: *mut sys::ArrowArrayStream) -> Result<()> {
        self.lost_batch.clone()?;
        // SAFETY: the handle is ours alone, and the caller vouches for `out`.
        unsafe { call!(stk_scanner_arrow_stream(self.handle.raw(), out)) }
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
