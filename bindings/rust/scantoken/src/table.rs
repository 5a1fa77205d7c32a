use scantoken_sys as sys;

use crate::cancel::Cancellable;
use crate::ffi::{self, Handle, call, get, make};
use crate::{Cancel, Filter, Result, Scan, ScanConfig, Stream, StreamConfig};

/// Something that a table may be able to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u32)]
pub enum Capability {
    /// [`Table::scan`].
    Scan = sys::STK_CAN_SCAN,
    /// [`Table::stream`].
    Stream = sys::STK_CAN_STREAM,
    /// [`Table::writer`], commits and upkeep.
    Write = sys::STK_CAN_WRITE,
    /// [`Table::delete`].
    Delete = sys::STK_CAN_DELETE,
    /// Reading an earlier [`Snapshot`](crate::Snapshot).
    TimeTravel = sys::STK_CAN_TIME_TRAVEL,
}

/// A data set. A table of files is the files that it had when opened; a `tablets` table follows
/// later commits.
#[derive(Clone, Debug)]
pub struct Table(pub(crate) Cancellable<sys::stk_table>);

impl Table {
    /// The same table, whose calls, streams and writers heed `cancel`.
    #[must_use]
    pub fn with_cancel(&self, cancel: &Cancel) -> Self {
        Self(self.0.with(cancel))
    }

    /// "parquet", "orc" or "tablets".
    pub fn format(&self) -> &str {
        // SAFETY: the text lives as long as the handle.
        unsafe { ffi::text(get!(stk_table_format(self.0.raw()))) }
    }

    /// Whether the table can do this.
    pub fn can(&self, capability: Capability) -> bool {
        // SAFETY: the handle is live.
        unsafe { get!(stk_table_capabilities(self.0.raw())) & capability as u32 != 0 }
    }

    /// The schema and layout, as JSON.
    pub fn describe(&self) -> Result<String> {
        // SAFETY: the handles are live.
        unsafe { make!(stk_table_describe(self.0.raw(), self.0.cancel())) }.map(Handle::into_string)
    }

    /// Succeeds if a scan would accept `filter`.
    pub fn check_filter(&self, filter: &Filter) -> Result<()> {
        // SAFETY: the handles are live until the call returns.
        unsafe {
            call!(stk_table_check_filter(
                self.0.raw(),
                filter.build()?.raw(),
                self.0.cancel()
            ))
        }
    }

    /// Plans a scan.
    pub fn scan(&self, config: &ScanConfig) -> Result<Scan> {
        let options = config.options.build()?;
        let filter = config.filter.as_ref().map(Filter::build).transpose()?;
        let filter = Handle::raw_or_null(filter.as_ref());
        // SAFETY: the handles are live.
        unsafe {
            make!(stk_scan_new(
                self.0.raw(),
                options.raw(),
                filter,
                self.0.cancel()
            ))
        }
        .map(Scan::new)
    }

    /// Starts a streaming query, each of whose steps is a scan by `scan`.
    pub fn stream(&self, scan: &ScanConfig, config: &StreamConfig) -> Result<Stream> {
        let options = scan.options.join(&config.options).build()?;
        let filter = scan.filter.as_ref().map(Filter::build).transpose()?;
        let filter = Handle::raw_or_null(filter.as_ref());
        // SAFETY: the handles are live.
        let stream = unsafe {
            make!(stk_stream_new(
                self.0.raw(),
                options.raw(),
                filter,
                self.0.cancel()
            ))
        }?;
        Ok(Stream(self.0.child(stream)))
    }
}
