//! Raw declarations of the scantoken C API, whose header documents them. Most programs want the
//! safe `scantoken` crate.
//!
//! [`api`] loads the library from the first of these that applies:
//!
//! 1. the file that the variable `SCANTOKEN_LIBRARY` names;
//! 2. where pkg-config found it when this crate was built, if it is still there;
//! 3. the system's search path.

#![allow(non_camel_case_types)]

mod api;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use api::*;
use libloading::Library;

/// The library's functions, or why it cannot be loaded and what to do. It is never unloaded.
pub fn api() -> Result<&'static Api, &'static str> {
    static API: OnceLock<Result<Api, String>> = OnceLock::new();
    API.get_or_init(|| load(&library_path()))
        .as_ref()
        .map_err(String::as_str)
}

fn library_path() -> PathBuf {
    let installed = option_env!("SCANTOKEN_INSTALLED_LIBRARY").map(PathBuf::from);
    std::env::var_os("SCANTOKEN_LIBRARY")
        .map(PathBuf::from)
        .or(installed.filter(|path| path.exists()))
        .unwrap_or_else(|| "libscantoken.so.1".into())
}

fn load(path: &Path) -> Result<Api, String> {
    let explain = |why: String| {
        format!(
            "cannot use {}: {why}. Install scantoken {} or a later 1.x, and either set \
             SCANTOKEN_LIBRARY to its lib/libscantoken.so.1 or build again with its lib/pkgconfig \
             in PKG_CONFIG_PATH",
            path.display(),
            env!("CARGO_PKG_VERSION")
        )
    };
    let cause = |error: libloading::Error| explain(error.source().unwrap_or(&error).to_string());

    // SAFETY: loading runs the library's initializers, as linking to it would. The version function
    // has this type in every release, and the others are only looked up in a fitting one.
    unsafe {
        let library = Box::leak(Box::new(Library::new(path).map_err(cause)?));
        let version = library
            .get::<extern "C" fn() -> u32>("stk_version_number")
            .map_err(cause)?();
        let (major, minor) = (version / 1_000_000, version / 1000 % 1000);
        if major != STK_VERSION_NUMBER / 1_000_000 || version / 1000 < STK_VERSION_NUMBER / 1000 {
            return Err(explain(format!("it is version {major}.{minor}")));
        }
        Api::resolve(library).map_err(cause)
    }
}
