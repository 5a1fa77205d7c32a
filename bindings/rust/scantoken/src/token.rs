use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use scantoken_sys as sys;

use crate::ffi::{self, Handle, chars, get, make};
use crate::{Error, Result};

/// One part of a scan, which any process can read. It prints and parses as one line of base64.
#[derive(Clone)]
pub struct Token(Arc<Handle<sys::stk_token>>);

impl Token {
    pub(crate) fn new(handle: Handle<sys::stk_token>) -> Self {
        Self(Arc::new(handle))
    }

    pub(crate) fn raw(&self) -> *const sys::stk_token {
        self.0.raw()
    }

    /// From untrusted bytes, which are copied and verified.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        // SAFETY: the pointer is given with its size.
        unsafe { make!(stk_token_parse(bytes.as_ptr(), bytes.len())) }.map(Self::new)
    }

    /// The serialized form.
    pub fn as_bytes(&self) -> &[u8] {
        // SAFETY: the data lives as long as the handle.
        unsafe {
            std::slice::from_raw_parts(
                get!(stk_token_data(self.raw())),
                get!(stk_token_size(self.raw())),
            )
        }
    }

    /// A hash of the contents.
    pub fn id(&self) -> &str {
        // SAFETY: the text lives as long as the handle.
        unsafe { ffi::text(get!(stk_token_id(self.raw()))) }
    }

    /// The id of the planned token that this one was split, narrowed or resumed from, or its own.
    pub fn root_id(&self) -> &str {
        // SAFETY: the text lives as long as the handle.
        unsafe { ffi::text(get!(stk_token_root_id(self.raw()))) }
    }

    /// The hosts to run it on, best first.
    pub fn hosts(&self) -> Vec<&str> {
        // SAFETY: the texts live as long as the handle.
        unsafe {
            (0..get!(stk_token_host_count(self.raw())))
                .map(|index| ffi::text(get!(stk_token_host(self.raw(), index))))
                .collect()
        }
    }

    /// Rows after pruning.
    pub fn estimated_rows(&self) -> u64 {
        // SAFETY: the handle is live.
        unsafe { get!(stk_token_estimated_rows(self.raw())) }.unsigned_abs()
    }

    /// Decoded bytes after pruning.
    pub fn estimated_bytes(&self) -> u64 {
        // SAFETY: the handle is live.
        unsafe { get!(stk_token_estimated_bytes(self.raw())) }.unsigned_abs()
    }

    /// Whether its scanner can give a [checkpoint](crate::Scanner::checkpoint).
    pub fn can_resume(&self) -> bool {
        // SAFETY: the handle is live.
        unsafe { get!(stk_token_can_resume(self.raw())) != 0 }
    }

    /// All that it says, as JSON.
    pub fn inspect(&self) -> Result<String> {
        // SAFETY: the handle is live.
        unsafe { make!(stk_token_inspect(self.raw())) }.map(Handle::into_string)
    }

    fn text(&self) -> Result<String> {
        // SAFETY: the handle is live.
        unsafe { make!(stk_token_text(self.raw())) }.map(Handle::into_string)
    }
}

impl FromStr for Token {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // SAFETY: the text is given with its size.
        unsafe { make!(stk_token_parse_text(chars(text), text.len())) }.map(Self::new)
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text().map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Token").field(&self.id()).finish()
    }
}

impl AsRef<[u8]> for Token {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl PartialEq for Token {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Token {}

impl Hash for Token {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id().hash(state);
    }
}
