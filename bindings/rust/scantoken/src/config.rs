//! Typed builders for the options of each call. The native library checks the values.

use std::time::{Duration, SystemTime};

use crate::options::Options;
use crate::{Filter, Offset};

/// A state of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Snapshot {
    /// Whichever is newest when it is needed: for a scan, when each token is opened.
    Latest,
    /// That version.
    Version(u64),
    /// The version that was newest then.
    Time(SystemTime),
}

/// How top-level text and binary columns are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StringLayout {
    /// `Utf8` and `Binary`.
    Plain,
    /// `Utf8View` and `BinaryView`.
    View,
    /// Dictionaries with `Int32` keys.
    Dictionary,
}

/// Which replica a scanner tries first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReplicaSelection {
    /// One on its own host, else in its own location, else any.
    Closest,
    /// The leader.
    Leader,
}

/// What written rows do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WriteMode {
    /// Add rows; a key that exists fails the commit.
    Insert,
    /// Add or change rows.
    Upsert,
    /// Change rows that exist.
    Update,
    /// Remove the rows with these keys.
    Delete,
}

/// Defines a builder. A setter's name is its option's key, unless one follows `as`.
macro_rules! config {
    (
        $(#[$doc:meta])* $name:ident { $($(#[$condition:meta])* $field:ident: $field_type:ty),* }
        $($(#[$setter_doc:meta])* $setter:ident($type:ty) $(as $key:literal)?;)*
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default)]
        #[must_use]
        pub struct $name {
            pub(crate) options: Options,
            $($(#[$condition])* pub(crate) $field: $field_type,)*
        }

        impl $name {
            /// The defaults.
            pub fn new() -> Self {
                Self::default()
            }

            /// Adds any option by the name that the C header gives it.
            pub fn option(mut self, key: &str, value: &str) -> Self {
                self.options = self.options.with(key, value);
                self
            }

            $(
                $(#[$setter_doc])*
                pub fn $setter(mut self, value: $type) -> Self {
                    self.options = self.options.with([$($key,)? stringify!($setter)][0], value);
                    self
                }
            )*
        }
    };
}

config! {
    /// This process's environment. None of it enters a token.
    ClientConfig {}
    /// This process's host, for reading the closest replica.
    host(&str);
    /// This process's location, such as "/rack1".
    location(&str);
    /// Adds a folder or S3 prefix. Given any, nothing outside them is opened.
    allow_root(&str);
    /// Caps the bytes of batches and buffers that are alive at once.
    memory_limit(u64);
    /// Threads for planning and upkeep.
    threads(u64);
    /// The URL of an S3 service other than AWS's.
    s3_endpoint(&str) as "s3.endpoint";
    /// The S3 region.
    s3_region(&str) as "s3.region";
    /// Without keys, the usual AWS credential chain applies.
    s3_access_key(&str) as "s3.access_key";
    /// The secret of the access key.
    s3_secret_key(&str) as "s3.secret_key";
    /// For temporary credentials.
    s3_session_token(&str) as "s3.session_token";
    /// Sends no credentials.
    s3_anonymous(bool) as "s3.anonymous";
    /// How often a failed request is repeated.
    s3_retries(u64) as "s3.retries";
    /// How long one request may stall.
    s3_timeout(Duration) as "s3.timeout";
}

impl ClientConfig {
    /// What a token places under `from` is found under `to` here.
    pub fn remap(self, from: &str, to: &str) -> Self {
        self.option("remap", &format!("{from}={to}"))
    }
}

config! {
    /// How to open a table.
    TableConfig { #[cfg(feature = "arrow-60")] schema: Option<arrow_schema::SchemaRef> }
    /// "parquet", "orc" or "tablets", in place of detecting it.
    format(&str);
    /// Adds one more file or folder to a table of files.
    path(&str);
    /// How long a stream waits on a half-written file.
    settle_time(Duration);
    /// The version or time that this handle reads by default.
    snapshot(Snapshot);
}

impl TableConfig {
    /// Takes the columns from the first file, and not from all.
    pub fn schema_of_first_file(self) -> Self {
        self.option("schema", "first")
    }

    /// Declares a partition column's type, such as "int32", in place of the inferred one.
    pub fn partition_type(self, column: &str, type_name: &str) -> Self {
        self.option("partition_type", &format!("{column}={type_name}"))
    }
}

config! {
    /// How to make a table.
    CreateConfig {}
    /// By default "tablets".
    format(&str);
}

config! {
    /// The output types to give a table's schema in, as a [`ScanConfig`] would.
    SchemaConfig {}
    /// How text and binary columns are laid out.
    strings(StringLayout);
    /// Converts to types that every engine holds.
    portable_types(bool);
}

config! {
    /// What a scan or stream reads.
    ScanConfig { filter: Option<Filter> }
    /// The least primary key, or a prefix of one, as a JSON array.
    lower_key(&str);
    /// The primary key to stop before, likewise.
    upper_key(&str);
    /// In place of pinning the newest snapshot now.
    snapshot(Snapshot);
    /// Reads in key order, so that a scanner can give a checkpoint.
    fault_tolerant(bool);
    /// Rows for each token, after the filter.
    limit(u64);
    /// Stored bytes for each token.
    split_size(u64);
    /// The most bytes in a serialized token.
    max_token_size(u64);
    /// The most rows in a batch.
    batch_rows(u64);
    /// The most bytes in a batch, unless one row is larger.
    batch_bytes(u64);
    /// Which replica a scanner tries first.
    replica_selection(ReplicaSelection);
    /// How text and binary columns are laid out.
    strings(StringLayout);
    /// Converts to types that every engine holds: signed integers, microseconds and so on.
    portable_types(bool);
    /// Any text, carried in the tokens for tracing.
    query_id(&str);
}

impl ScanConfig {
    /// Adds columns to return, named as in a filter. With none, batches only count rows.
    pub fn columns<I: IntoIterator<Item: AsRef<str>>>(self, names: I) -> Self {
        let names = names.into_iter();
        names.fold(self.option("columns", ""), |config, name| {
            config.option("columns", name.as_ref())
        })
    }

    /// Adds hosts to spread files over, as hints.
    pub fn workers<I: IntoIterator<Item: AsRef<str>>>(self, hosts: I) -> Self {
        let hosts = hosts.into_iter();
        hosts.fold(self, |config, host| config.option("workers", host.as_ref()))
    }

    /// Returns only the rows that pass `filter`, and any filter given before.
    pub fn filter(mut self, filter: Filter) -> Self {
        self.filter = Some(match self.filter {
            Some(earlier) => earlier & filter,
            None => filter,
        });
        self
    }
}

config! {
    /// Where a stream begins and keeps its state.
    StreamConfig {}
    /// Yields only what comes after this state, and not all that the table holds.
    start(Snapshot);
    /// A folder for the log of files seen, which a table of files needs.
    state_dir(&str);
    /// The name of a hold that keeps unread history from expiring.
    hold(&str);
    /// How long the hold lasts after each commit.
    hold_lifetime(Duration);
    /// The stored offset, on a restart, so that the stream has the schema that it began with.
    resume(&Offset);
}

config! {
    /// How far a stream's next offset may lie past its start.
    OffsetLimits {}
    /// Rows between the two.
    max_rows(u64);
    /// Bytes between the two.
    max_bytes(u64);
    /// Files between the two.
    max_files(u64);
    /// An offset not to pass.
    ceiling(&Offset);
}

config! {
    /// How rows are staged.
    WriterConfig {}
    /// What the rows do; by default they are inserted.
    mode(WriteMode);
    /// Bytes of rows to hold before spilling.
    buffer_size(u64);
    /// How long an uncommitted stage is kept.
    lease(Duration);
}

config! {
    /// How a change is committed.
    CommitConfig {}
    /// Removes every row first, in the same commit.
    overwrite(bool);
}

config! {
    /// How a delete by filter is committed.
    DeleteConfig {}
}

macro_rules! idempotent {
    ($($name:ident)*) => {$(
        impl $name {
            /// Makes the commit change nothing unless `epoch` is above that writer's highest.
            pub fn idempotent(self, writer_id: &str, epoch: u64) -> Self {
                self.option("writer_id", writer_id).option("epoch", &epoch.to_string())
            }
        }
    )*};
}

idempotent!(CommitConfig DeleteConfig);

config! {
    /// What a hold keeps, and for how long.
    HoldConfig {}
    /// The oldest snapshot to keep; by default the newest.
    snapshot(Snapshot);
    /// How long the hold lasts.
    lifetime(Duration);
}

config! {
    /// How to compact a table. It has no options yet.
    CompactConfig {}
}

config! {
    /// How to repair a table. It has no options yet.
    RepairConfig {}
}

config! {
    /// Which snapshots expire.
    ExpireConfig {}
    /// How long ago a snapshot must have been superseded.
    older_than(Duration);
}
