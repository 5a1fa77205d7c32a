use std::fmt;

use scantoken_sys as sys;

/// The result of a call to the library.
pub type Result<T, E = Error> = std::result::Result<T, E>;

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident = $status:ident,)*) => {
        /// Why a call failed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ErrorKind {
            $($(#[$doc])* $kind,)*
            /// The native library is missing or too old.
            LibraryUnavailable,
            /// A status from a newer native library. A later release may give it a variant.
            Other(i32),
        }

        impl ErrorKind {
            pub(crate) fn of(status: sys::stk_status) -> Self {
                match status {
                    $(sys::$status => Self::$kind,)*
                    _ => Self::Other(status),
                }
            }
        }

        /// The status's name in the C API, such as `INVALID_TOKEN`.
        impl fmt::Display for ErrorKind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Self::$kind => f.write_str(stringify!($status).trim_start_matches("STK_")),)*
                    Self::LibraryUnavailable => f.write_str("LIBRARY_UNAVAILABLE"),
                    Self::Other(status) => write!(f, "STATUS_{status}"),
                }
            }
        }
    };
}

kinds! {
    /// An argument, option or filter is wrong.
    InvalidArgument = STK_INVALID_ARGUMENT,
    /// A table, file or hold does not exist.
    NotFound = STK_NOT_FOUND,
    /// A table or key exists already.
    AlreadyExists = STK_ALREADY_EXISTS,
    /// The table's format cannot do this.
    Unsupported = STK_UNSUPPORTED,
    /// An input is past a documented limit.
    LimitExceeded = STK_LIMIT_EXCEEDED,
    /// Storage or the allowed roots refuse access.
    PermissionDenied = STK_PERMISSION_DENIED,
    /// The token is damaged.
    InvalidToken = STK_INVALID_TOKEN,
    /// The table's data is damaged.
    Corrupt = STK_CORRUPT,
    /// The token or table needs a newer native library.
    NeedsUpgrade = STK_NEEDS_UPGRADE,
    /// What was planned has changed: plan again.
    Stale = STK_STALE,
    /// The snapshot is no longer kept: plan again.
    Expired = STK_EXPIRED,
    /// Storage failed: retry.
    Io = STK_IO,
    /// Other writers kept winning: retry.
    Conflict = STK_CONFLICT,
    /// Memory, or the client's cap on it, ran out.
    OutOfMemory = STK_OUT_OF_MEMORY,
    /// The commit may have happened: repeat it, and delete nothing.
    OutcomeUnknown = STK_OUTCOME_UNKNOWN,
    /// A [`Cancel`](crate::Cancel) was requested.
    Cancelled = STK_CANCELLED,
    /// A bug in the library.
    Internal = STK_INTERNAL,
}

/// A failure, with a message that names its cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl ToString) -> Self {
        Self {
            kind,
            message: message.to_string(),
        }
    }

    /// Why the call failed.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The cause and what to do, without the kind.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind, self.message)
    }
}

impl std::error::Error for Error {}
