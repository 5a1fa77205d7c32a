//! What every call to the C API goes through.

use std::ffi::{CStr, c_char};
use std::ptr::{self, NonNull};

use scantoken_sys as sys;

use crate::{Error, ErrorKind, Result};

pub(crate) fn load() -> Result<&'static sys::Api> {
    sys::api().map_err(|why| Error::new(ErrorKind::LibraryUnavailable, why))
}

/// For use once a handle exists, which proves that the library was loaded.
pub(crate) fn loaded() -> &'static sys::Api {
    sys::api().expect("a handle exists")
}

/// Calls a function that cannot fail. Unsafe, as are the two below: the arguments must be live
/// handles and valid pointers.
macro_rules! get {
    ($function:ident($($argument:expr),*)) => {
        ($crate::ffi::loaded().$function)($($argument),*)
    };
}

/// Calls a function that can fail, supplying its last argument.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {{
        let mut error = std::ptr::null_mut();
        let status = ($crate::ffi::load()?.$function)($($argument,)* &mut error);
        $crate::ffi::check(status, error)
    }};
}

/// Calls a function whose output is a handle, and gives it, or `None` for NULL.
macro_rules! try_make {
    ($function:ident($($argument:expr),*)) => {{
        let mut out = std::ptr::null_mut();
        $crate::ffi::call!($function($($argument,)* &mut out)).map(|()| $crate::ffi::Handle::new(out))
    }};
}

/// The same, for an output that is never NULL on success.
macro_rules! make {
    ($($call:tt)*) => {
        $crate::ffi::try_make!($($call)*).map(|handle| handle.expect("success sets the output"))
    };
}

pub(crate) use {call, get, make, try_make};

/// Takes over `error`, which a call gave together with `status`.
pub(crate) unsafe fn check(status: sys::stk_status, error: *mut sys::stk_error) -> Result<()> {
    if status == sys::STK_OK {
        return Ok(());
    }
    // SAFETY: the error is ours, and its text is copied before it is freed.
    unsafe {
        let _owner = Handle::new(error);
        Err(Error::new(
            ErrorKind::of(status),
            text(get!(stk_error_message(error))),
        ))
    }
}

/// `pointer` is the library's UTF-8, and stays valid for `'a`.
pub(crate) unsafe fn text<'a>(pointer: *const c_char) -> &'a str {
    // SAFETY: as the caller promises.
    unsafe { CStr::from_ptr(pointer) }
        .to_str()
        .unwrap_or_default()
}

/// A type of handle.
pub(crate) trait Free {
    unsafe fn free(pointer: *mut Self);
}

/// A type of handle that threads may share once it is built.
pub(crate) trait Shared {}

macro_rules! handles {
    ($($name:ident $free:ident $($shared:ident)?,)*) => {$(
        impl Free for sys::$name {
            unsafe fn free(pointer: *mut Self) {
                // SAFETY: the caller owns the handle.
                unsafe { get!($free(pointer)) }
            }
        }
        $(impl $shared for sys::$name {})?
    )*};
}

handles! {
    stk_bytes stk_bytes_free,
    stk_cancel stk_cancel_free Shared,
    stk_client stk_client_free Shared,
    stk_commit stk_commit_free,
    stk_error stk_error_free,
    stk_filter stk_filter_free,
    stk_options stk_options_free,
    stk_scan stk_scan_free Shared,
    stk_scanner stk_scanner_free,
    stk_stages stk_stages_free,
    stk_stream stk_stream_free Shared,
    stk_table stk_table_free Shared,
    stk_token stk_token_free Shared,
    stk_token_list stk_token_list_free,
    stk_values stk_values_free,
    stk_writer stk_writer_free,
}

/// Owns a handle, and frees it once.
pub(crate) struct Handle<T: Free>(NonNull<T>);

impl<T: Free> std::fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

// SAFETY: the library keeps nothing per thread, so any handle may move.
unsafe impl<T: Free> Send for Handle<T> {}
// SAFETY: the header takes these handles as `const` everywhere but in their free function.
unsafe impl<T: Free + Shared> Sync for Handle<T> {}

impl<T: Free> Handle<T> {
    /// `pointer` is NULL or a handle that nothing else owns.
    pub(crate) unsafe fn new(pointer: *mut T) -> Option<Self> {
        NonNull::new(pointer).map(Self)
    }

    pub(crate) fn raw(&self) -> *mut T {
        self.0.as_ptr()
    }

    pub(crate) fn raw_or_null(handle: Option<&Self>) -> *const T {
        handle.map_or(ptr::null(), |handle| handle.raw())
    }
}

impl<T: Free> Drop for Handle<T> {
    fn drop(&mut self) {
        // SAFETY: this is the only owner, and no call outlasts its borrow of it.
        unsafe { T::free(self.raw()) }
    }
}

impl Handle<sys::stk_bytes> {
    pub(crate) fn into_vec(self) -> Vec<u8> {
        // SAFETY: the data is never NULL, and lives as long as the handle.
        unsafe {
            let data = get!(stk_bytes_data(self.raw())).cast();
            std::slice::from_raw_parts(data, get!(stk_bytes_size(self.raw()))).to_vec()
        }
    }

    pub(crate) fn into_string(self) -> String {
        String::from_utf8_lossy(&self.into_vec()).into_owned()
    }
}

/// The first half of the pointer and size that the C API takes for text.
pub(crate) fn chars(text: &str) -> *const c_char {
    text.as_ptr().cast()
}
