//! Plan a table scan into small, serializable [`Token`]s, and read each one anywhere as Arrow
//! batches.
//!
//! ```
//! use std::sync::Arc;
//!
//! use scantoken::arrow_array::{Int64Array, RecordBatch};
//! use scantoken::{Client, CommitConfig, ScanConfig, Token, WriterConfig, column};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("t");
//! # let path = path.to_str().unwrap();
//! let client = Client::new()?;
//! let spec = r#"{"columns": [{"name": "id", "type": "int64"}], "primary_key": ["id"]}"#;
//! let table = client.create_table(path, spec)?;
//! let mut writer = table.writer(&WriterConfig::new())?;
//! let ids = Arc::new(Int64Array::from_iter_values(0..10));
//! writer.write(&RecordBatch::try_from_iter([("id", ids as _)])?)?;
//! table.commit(&[writer.stage()?], &CommitConfig::new())?;
//!
//! let scan = table.scan(&ScanConfig::new().filter(column("id").gt_eq(7)))?;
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
//! [`Cancel`]. The [`sys`] crate says how the native library is found.
//!
//! All that names an arrow-rs type needs the default feature `arrow-60`. Without it the crate
//! depends on no Arrow library, and rows pass through the Arrow C interfaces to and from any:
//! see [`Scanner::export_stream`] and [`Writer::write_raw`].

#![warn(missing_docs)]

#[cfg(feature = "arrow-60")]
mod arrow;
mod cancel;
mod client;
mod config;
mod error;
mod ffi;
mod filter;
mod options;
mod scan;
mod scanner;
#[cfg(feature = "serde")]
mod serde_impls;
mod stream;
mod table;
mod token;
mod upkeep;
mod value;
mod write;

pub use cancel::Cancel;
pub use client::Client;
pub use config::*;
pub use error::{Error, ErrorKind, Result};
pub use filter::{Column, Filter, column};
pub use scan::Scan;
pub use scanner::Scanner;
pub use scantoken_sys as sys;
pub use stream::{Offset, Stream};
pub use table::{Capability, Table};
pub use token::Token;
pub use value::Value;
pub use write::{Commit, Stage, Writer};
#[cfg(feature = "arrow-60")]
pub use {arrow_array, arrow_schema};

/// The version of the native library, such as "1.0.0".
pub fn version() -> Result<&'static str> {
    ffi::load()?;
    // SAFETY: the text is static.
    Ok(unsafe { ffi::text(ffi::get!(stk_version())) })
}
