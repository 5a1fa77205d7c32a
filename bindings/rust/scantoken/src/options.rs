//! Options as the C API takes them: keys and values, both text.

use std::time::{Duration, SystemTime};

use chrono::DateTime;
use scantoken_sys as sys;

use crate::ffi::{Handle, call, chars, make};
use crate::{Offset, ReplicaSelection, Result, Snapshot, StringLayout, WriteMode};

#[derive(Clone, Default)]
pub(crate) struct Options(Vec<(String, String)>);

impl Options {
    pub(crate) fn with(mut self, key: &str, value: impl OptionValue) -> Self {
        self.0.push((key.into(), value.text()));
        self
    }

    pub(crate) fn join(&self, other: &Self) -> Self {
        Self([self.0.as_slice(), &other.0].concat())
    }

    pub(crate) fn build(&self) -> Result<Handle<sys::stk_options>> {
        // SAFETY: each pointer is given with its own size.
        unsafe {
            let options = make!(stk_options_new())?;
            for (key, value) in &self.0 {
                call!(stk_options_add(
                    options.raw(),
                    chars(key),
                    key.len(),
                    chars(value),
                    value.len()
                ))?;
            }
            Ok(options)
        }
    }
}

/// Shows only the keys, since a value may be a secret.
impl std::fmt::Debug for Options {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list()
            .entries(self.0.iter().map(|(key, _)| key))
            .finish()
    }
}

pub(crate) trait OptionValue {
    fn text(self) -> String;
}

macro_rules! option_values {
    ($($type:ty => |$value:ident| $text:expr,)*) => {$(
        impl OptionValue for $type {
            fn text(self) -> String {
                let $value = self;
                $text
            }
        }
    )*};
}

option_values! {
    &str => |text| text.into(),
    bool => |flag| flag.to_string(),
    u64 => |number| number.to_string(),
    Duration => |duration| format!("{}ms", duration.as_micros().div_ceil(1000)),
    &Offset => |offset| offset.to_string(),
    StringLayout => |layout| format!("{layout:?}"),
    ReplicaSelection => |selection| format!("{selection:?}"),
    WriteMode => |mode| format!("{mode:?}"),
    Snapshot => |snapshot| match snapshot {
        Snapshot::Latest => "latest".into(),
        Snapshot::Version(version) => version.to_string(),
        Snapshot::Time(time) => {
            let since_1970 = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
            let utc = i64::try_from(since_1970.as_micros()).ok().and_then(DateTime::from_timestamp_micros);
            utc.map_or_else(|| format!("{time:?}"), |utc| utc.naive_utc().to_string())
        }
    },
}
