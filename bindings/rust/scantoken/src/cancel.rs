use std::sync::Arc;

use scantoken_sys as sys;

use crate::Result;
use crate::ffi::{Free, Handle, get, make};

/// A request to stop, which any thread may make and which never resets.
///
/// Attach it with `with_cancel` on a [`Client`](crate::Client), [`Table`](crate::Table) or
/// [`Stream`](crate::Stream). All that is then made from that handle heeds it too.
#[derive(Clone, Debug)]
pub struct Cancel(Arc<Handle<sys::stk_cancel>>);

impl Cancel {
    /// One that has not been requested.
    pub fn new() -> Result<Self> {
        // SAFETY: there are no arguments.
        Ok(Self(Arc::new(unsafe { make!(stk_cancel_new()) }?)))
    }

    /// Makes calls in progress, and all later ones, fail as cancelled.
    pub fn request(&self) {
        // SAFETY: the handle is live.
        unsafe { get!(stk_cancel_request(self.0.raw())) }
    }
}

/// A shared handle, and the cancellation that calls on it heed.
pub(crate) struct Cancellable<T: Free> {
    handle: Arc<Handle<T>>,
    cancel: Option<Cancel>,
}

impl<T: Free> Cancellable<T> {
    pub(crate) fn new(handle: Handle<T>) -> Self {
        Self {
            handle: Arc::new(handle),
            cancel: None,
        }
    }

    pub(crate) fn with(&self, cancel: &Cancel) -> Self {
        Self {
            handle: Arc::clone(&self.handle),
            cancel: Some(cancel.clone()),
        }
    }

    /// `handle`, heeding the same cancellation as this.
    pub(crate) fn child<U: Free>(&self, handle: Handle<U>) -> Cancellable<U> {
        Cancellable {
            handle: Arc::new(handle),
            cancel: self.cancel.clone(),
        }
    }

    pub(crate) fn raw(&self) -> *const T {
        self.handle.raw()
    }

    pub(crate) fn cancel(&self) -> *const sys::stk_cancel {
        Handle::raw_or_null(self.cancel.as_ref().map(|cancel| &*cancel.0))
    }
}

impl<T: Free> Clone for Cancellable<T> {
    fn clone(&self) -> Self {
        Self {
            handle: Arc::clone(&self.handle),
            cancel: self.cancel.clone(),
        }
    }
}

impl<T: Free> std::fmt::Debug for Cancellable<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.handle.fmt(f)
    }
}
