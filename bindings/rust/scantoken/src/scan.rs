use std::sync::Arc;

use scantoken_sys as sys;

use crate::ffi::{Handle, get, make};
use crate::{Result, Token};

/// A planned read. Without a limit, its tokens return each matching row exactly once.
#[derive(Clone, Debug)]
pub struct Scan(pub(crate) Arc<Handle<sys::stk_scan>>);

impl Scan {
    pub(crate) fn new(handle: Handle<sys::stk_scan>) -> Self {
        Self(Arc::new(handle))
    }

    /// Rows after pruning.
    pub fn estimated_rows(&self) -> u64 {
        // SAFETY: the handle is live.
        unsafe { get!(stk_scan_estimated_rows(self.0.raw())) }.unsigned_abs()
    }

    /// Decoded bytes after pruning.
    pub fn estimated_bytes(&self) -> u64 {
        // SAFETY: the handle is live.
        unsafe { get!(stk_scan_estimated_bytes(self.0.raw())) }.unsigned_abs()
    }

    /// One token, serialized now.
    pub fn token(&self, index: usize) -> Result<Token> {
        // SAFETY: the handle is live, and the library checks the index.
        unsafe { make!(stk_scan_token(self.0.raw(), index)) }.map(Token::new)
    }

    /// All tokens, each serialized when it is reached.
    pub fn tokens(&self) -> impl ExactSizeIterator<Item = Result<Token>> + use<> {
        let scan = self.clone();
        // SAFETY: the handle is live.
        (0..unsafe { get!(stk_scan_token_count(self.0.raw())) }).map(move |index| scan.token(index))
    }

    /// What each step of planning pruned, as JSON.
    pub fn explain(&self) -> Result<String> {
        // SAFETY: the handle is live.
        unsafe { make!(stk_scan_explain(self.0.raw())) }.map(Handle::into_string)
    }
}
