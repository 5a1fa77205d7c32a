//! Plan a table scan into small, serializable [`Token`]s, and read each one anywhere as Arrow
//! batches.
//!
//! ```
//! use std::sync::Arc;
//!
//! use scantoken::arrow_array::{Int64Array, RecordBatch};
//! use scantoken::{Client, CommitConfig, ScanConfig, Token, WriteConfig, column};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("t");
//! # let path = path.to_str().unwrap();
//! let client = Client::new()?;
//! let spec = r#"{"columns": [{"name": "id", "type": "int64"}], "primary_key": ["id"]}"#;
//! let table = client.create_table(path, spec)?;
//! let mut writer = table.writer(&WriteConfig::new())?;
//! writer.write(&RecordBatch::try_from_iter([("id", Arc::new(Int64Array::from_iter_values(0..10)) as _)])?)?;
//! table.commit(&[writer.stage()?], &CommitConfig::new())?;
//!
//! let scan = table.scan(&ScanConfig::new().filter(column("id").at_least(7)))?;
//! let mut rows = 0;
//! for token in scan.tokens() {
//!     let text = token?.to_string();
//!     // In any other process:
//!     for batch in client.open(&text.parse::<Token>()?)? {
//!         rows += batch?.num_rows();
//!     }
//! }
//! assert_eq!(rows, 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every handle owns what it needs, so none borrows another and all are `Send`. All but
//! [`Scanner`] and [`Writer`] are also `Sync` and cheap to clone. Calls block; to stop them, see
//! [`Cancel`]. The [`scantoken_sys`] crate says how the native library is found.

#![warn(missing_docs)]

mod cancel;
mod client;
mod config;
mod error;
mod ffi;
mod filter;
mod scan;
mod scanner;
#[cfg(feature = "serde")]
mod serde_impls;
mod stream;
mod table;
mod token;
mod upkeep;
mod write;

pub use arrow_array;
pub use arrow_schema;
pub use cancel::Cancel;
pub use client::Client;
pub use config::*;
pub use error::{Error, ErrorKind, Result};
pub use filter::{Column, Filter, Value, column};
pub use scan::Scan;
pub use scanner::Scanner;
pub use stream::{Offset, Stream};
pub use table::{Capability, Table};
pub use token::Token;
pub use write::{Commit, Stage, Writer};

/// The version of the native library, such as "1.0.0".
pub fn version() -> Result<&'static str> {
    ffi::load()?;
    // SAFETY: the text is static.
    Ok(unsafe { ffi::text(ffi::get!(stk_version())) })
}
