use std::ops::{BitAnd, BitOr, Not};
use std::str::FromStr;
use std::sync::Arc;

use arrow_array::ArrayRef;
use scantoken_sys as sys;

use crate::ffi::{self, Handle, call, chars, make};
use crate::{Error, Result};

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
        nanoseconds: i32,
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
    fn add_to(&self, values: &Handle<sys::stk_values>) -> Result<()> {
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
                } => call!(stk_values_add_timestamp(list, *seconds, *nanoseconds)),
            }
        }
    }
}

/// A condition on rows, built from [`column`] and `&`, `|` and `!`, or parsed from text.
///
/// ```
/// use scantoken::{Filter, column};
///
/// let built = column("total").above(100) & !column("note").is_null();
/// let parsed: Filter = "total > 100 AND note IS NOT NULL".parse()?;
/// # Ok::<(), scantoken::Error>(())
/// ```
///
/// Building cannot fail: a fault is reported by the call that is given the filter.
#[derive(Clone, Debug)]
#[must_use]
pub struct Filter(Node);

#[derive(Clone, Debug)]
enum Node {
    Text(Arc<str>),
    Test(Column, sys::stk_operator, Arc<[Value]>),
    InArray(Column, ArrayRef),
    All(Vec<Filter>),
    Any(Vec<Filter>),
    Not(Box<Filter>),
}

impl Filter {
    /// Passes the rows that pass all of `filters`; every row if there are none.
    pub fn all(filters: impl IntoIterator<Item = Self>) -> Self {
        Self(Node::All(filters.into_iter().collect()))
    }

    /// Passes the rows that pass any of `filters`; no row if there are none.
    pub fn any(filters: impl IntoIterator<Item = Self>) -> Self {
        Self(Node::Any(filters.into_iter().collect()))
    }

    pub(crate) fn build(&self) -> Result<Handle<sys::stk_filter>> {
        // SAFETY: every handle is live until its call returns, and the library takes over the two
        // Arrow structs, leaving them released.
        unsafe {
            match &self.0 {
                Node::Text(text) => make!(stk_filter_parse(chars(text), text.len())),
                Node::Test(column, operator, operands) => {
                    let values = make!(stk_values_new())?;
                    operands
                        .iter()
                        .try_for_each(|value| value.add_to(&values))?;
                    column.build(*operator, &values)
                }
                Node::InArray(column, array) => {
                    let values = make!(stk_values_new())?;
                    let (mut array, mut schema) = ffi::export(array)?;
                    call!(stk_values_add_array(
                        values.raw(),
                        (&raw mut schema).cast(),
                        (&raw mut array).cast()
                    ))?;
                    column.build(sys::STK_OP_IN, &values)
                }
                Node::All(filters) | Node::Any(filters) => {
                    let built = filters
                        .iter()
                        .map(Self::build)
                        .collect::<Result<Vec<_>>>()?;
                    let raw: Vec<_> = built
                        .iter()
                        .map(|filter| filter.raw().cast_const())
                        .collect();
                    match self.0 {
                        Node::All(_) => make!(stk_filter_and(raw.as_ptr(), raw.len())),
                        _ => make!(stk_filter_or(raw.as_ptr(), raw.len())),
                    }
                }
                Node::Not(filter) => make!(stk_filter_not(filter.build()?.raw())),
            }
        }
    }
}

impl FromStr for Filter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let filter = Self(Node::Text(text.into()));
        filter.build()?;
        Ok(filter)
    }
}

/// A chain stays flat, however long it grows.
macro_rules! connective {
    ($trait:ident $method:ident $node:ident) => {
        impl $trait for Filter {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                let mut chain = match self.0 {
                    Node::$node(chain) => chain,
                    _ => vec![self],
                };
                match other.0 {
                    Node::$node(more) => chain.extend(more),
                    _ => chain.push(other),
                }
                Self(Node::$node(chain))
            }
        }
    };
}

connective!(BitAnd bitand All);
connective!(BitOr bitor Any);

impl Not for Filter {
    type Output = Self;

    fn not(self) -> Self {
        match self.0 {
            Node::Not(filter) => *filter,
            _ => Self(Node::Not(Box::new(self))),
        }
    }
}

/// A column to test.
#[derive(Clone, Debug)]
pub struct Column(Arc<str>);

/// The column `name`, written as in filter text: `a.b` is a struct field, and `"a.b"` a column.
pub fn column(name: &str) -> Column {
    Column(name.into())
}

macro_rules! comparisons {
    ($($method:ident $operator:ident $sql:literal,)*) => {$(
        #[doc = concat!("SQL's `", $sql, "`.")]
        pub fn $method(&self, value: impl Into<Value>) -> Filter {
            self.test(sys::$operator, [value.into()])
        }
    )*};
}

impl Column {
    comparisons! {
        equals STK_OP_EQUAL "=",
        differs_from STK_OP_NOT_EQUAL "<>",
        below STK_OP_LESS "<",
        at_most STK_OP_LESS_EQUAL "<=",
        above STK_OP_GREATER ">",
        at_least STK_OP_GREATER_EQUAL ">=",
        null_safe_equals STK_OP_NULL_SAFE_EQUAL "<=>",
        like STK_OP_LIKE "LIKE",
    }

    /// Begins with `prefix`, in which no character is special.
    pub fn starts_with(&self, prefix: impl Into<Value>) -> Filter {
        self.test(sys::STK_OP_STARTS_WITH, [prefix.into()])
    }

    /// From `least` to `most`, both included.
    pub fn between(&self, least: impl Into<Value>, most: impl Into<Value>) -> Filter {
        self.test(sys::STK_OP_BETWEEN, [least.into(), most.into()])
    }

    /// SQL's `IN`.
    pub fn is_in<I: IntoIterator<Item: Into<Value>>>(&self, values: I) -> Filter {
        self.test(sys::STK_OP_IN, values.into_iter().map(Into::into))
    }

    /// `IN` the rows of an array, such as the keys of a join.
    pub fn is_in_array(&self, array: ArrayRef) -> Filter {
        Filter(Node::InArray(self.clone(), array))
    }

    /// SQL's `IS NULL`.
    pub fn is_null(&self) -> Filter {
        self.test(sys::STK_OP_IS_NULL, [])
    }

    fn test(
        &self,
        operator: sys::stk_operator,
        operands: impl IntoIterator<Item = Value>,
    ) -> Filter {
        Filter(Node::Test(
            self.clone(),
            operator,
            operands.into_iter().collect(),
        ))
    }

    fn build(
        &self,
        operator: sys::stk_operator,
        operands: &Handle<sys::stk_values>,
    ) -> Result<Handle<sys::stk_filter>> {
        // SAFETY: the list is live, and the name is given with its size.
        unsafe {
            make!(stk_filter_predicate(
                chars(&self.0),
                self.0.len(),
                operator,
                operands.raw()
            ))
        }
    }
}
