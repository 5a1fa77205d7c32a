use std::fmt;

use scantoken_sys as sys;

use crate::cancel::Cancellable;
use crate::ffi::{call, chars, make};
use crate::{Cancel, OffsetLimits, Result, Scan};

/// A position in a stream: one line of text, to be stored as it is. Equal positions are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Offset(String);

impl Offset {
    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// From stored text, which the stream checks when it is used.
impl From<String> for Offset {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl From<&str> for Offset {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<Offset> for String {
    fn from(offset: Offset) -> Self {
        offset.0
    }
}

impl AsRef<str> for Offset {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Offset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A streaming query: a sequence of scans between offsets.
#[derive(Clone, Debug)]
pub struct Stream(pub(crate) Cancellable<sys::stk_stream>);

impl Stream {
    /// The same stream, whose calls heed `cancel`.
    #[must_use]
    pub fn with_cancel(&self, cancel: &Cancel) -> Self {
        Self(self.0.with(cancel))
    }

    /// Where the stream begins. Store it: asking again later may give a later one.
    pub fn initial_offset(&self) -> Result<Offset> {
        // SAFETY: the handles are live.
        let text = unsafe { make!(stk_stream_initial_offset(self.0.raw(), self.0.cancel())) }?;
        Ok(Offset(text.into_string()))
    }

    /// As far past `start` as `limits` allow; `start` itself if nothing is new.
    pub fn next_offset(&self, Offset(start): &Offset, limits: &OffsetLimits) -> Result<Offset> {
        let limits = limits.options.build()?;
        // SAFETY: the handles are live, and the text is given with its size.
        let text = unsafe {
            make!(stk_stream_next_offset(
                self.0.raw(),
                chars(start),
                start.len(),
                limits.raw(),
                self.0.cancel()
            ))
        }?;
        Ok(Offset(text.into_string()))
    }

    /// Plans the rows after `start` up to `end`, which are the same whenever they are planned.
    pub fn scan(&self, Offset(start): &Offset, Offset(end): &Offset) -> Result<Scan> {
        // SAFETY: the handles are live, and each text is given with its size.
        unsafe {
            make!(stk_stream_scan(
                self.0.raw(),
                chars(start),
                start.len(),
                chars(end),
                end.len(),
                self.0.cancel()
            ))
        }
        .map(Scan::new)
    }

    /// Says that nothing up to `offset` is needed any more.
    pub fn commit(&self, Offset(offset): &Offset) -> Result<()> {
        // SAFETY: the handles are live, and the text is given with its size.
        unsafe {
            call!(stk_stream_commit(
                self.0.raw(),
                chars(offset),
                offset.len(),
                self.0.cancel()
            ))
        }
    }
}
