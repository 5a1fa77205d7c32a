use scantoken_sys as sys;

use crate::Result;
use crate::ffi::{Handle, call, chars};

/// A constant in a filter. It is converted exactly to its column's type.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// SQL's `NULL`.
    Null,
    /// A boolean.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// Its exact binary value, so `0.1` is not the decimal 0.1.
    Float(f64),
    /// An exact number of any size, such as "-12.50".
    Decimal(String),
    /// Text.
    Text(String),
    /// Bytes.
    Binary(Vec<u8>),
    /// Days since 1970-01-01.
    Date(i32),
    /// An instant.
    Timestamp {
        /// Since 1970-01-01 00:00 UTC.
        seconds: i64,
        /// From 0 to 999,999,999 more.
        nanoseconds: u32,
    },
}

macro_rules! value_from {
    ($($variant:ident($($type:ty),*) by $convert:path;)*) => {$($(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant($convert(value))
            }
        }
    )*)*};
}

fn digits(number: impl ToString) -> String {
    number.to_string()
}

value_from! {
    Bool(bool) by Into::into;
    Int(i8, i16, i32, i64, u8, u16, u32) by Into::into;
    Float(f32, f64) by Into::into;
    Decimal(u64, i128) by digits;
    Text(&str, String) by Into::into;
    Binary(&[u8], Vec<u8>) by Into::into;
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl Value {
    pub(crate) fn add_to(&self, values: &Handle<sys::stk_values>) -> Result<()> {
        let list = values.raw();
        // SAFETY: the list is live, and each pointer is given with its own size.
        unsafe {
            match self {
                Self::Null => call!(stk_values_add_null(list)),
                Self::Bool(value) => call!(stk_values_add_bool(list, i32::from(*value))),
                Self::Int(value) => call!(stk_values_add_int64(list, *value)),
                Self::Float(value) => call!(stk_values_add_double(list, *value)),
                Self::Decimal(text) => call!(stk_values_add_decimal(list, chars(text), text.len())),
                Self::Text(text) => call!(stk_values_add_text(list, chars(text), text.len())),
                Self::Binary(bytes) => {
                    call!(stk_values_add_binary(list, bytes.as_ptr(), bytes.len()))
                }
                Self::Date(days) => call!(stk_values_add_date(list, *days)),
                Self::Timestamp {
                    seconds,
                    nanoseconds,
                } => call!(stk_values_add_timestamp(
                    list,
                    *seconds,
                    i32::try_from(*nanoseconds).unwrap_or(i32::MAX)
                )),
            }
        }
    }
}
