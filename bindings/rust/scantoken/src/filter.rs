use std::ops::{BitAnd, BitOr, Not};
use std::str::FromStr;
use std::sync::Arc;

use scantoken_sys as sys;

use crate::ffi::{Handle, chars, make};
use crate::{Error, Result, Value};

/// A condition on rows, built from [`column()`] and `&`, `|` and `!`, or parsed from text.
///
/// ```
/// use scantoken::{Filter, column};
///
/// let built = column("total").gt(100) & column("note").is_not_null();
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
    #[cfg(feature = "arrow-60")]
    InArray(Column, arrow_array::ArrayRef),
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
        // SAFETY: every handle is live until its call returns.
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
                #[cfg(feature = "arrow-60")]
                Node::InArray(column, array) => {
                    column.build(sys::STK_OP_IN, &crate::arrow::values_of(array)?)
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
        eq STK_OP_EQUAL "=",
        not_eq STK_OP_NOT_EQUAL "<>",
        lt STK_OP_LESS "<",
        lt_eq STK_OP_LESS_EQUAL "<=",
        gt STK_OP_GREATER ">",
        gt_eq STK_OP_GREATER_EQUAL ">=",
        null_safe_eq STK_OP_NULL_SAFE_EQUAL "<=>",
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
    #[cfg(feature = "arrow-60")]
    pub fn is_in_array(&self, array: arrow_array::ArrayRef) -> Filter {
        Filter(Node::InArray(self.clone(), array))
    }

    /// SQL's `IS NULL`.
    pub fn is_null(&self) -> Filter {
        self.test(sys::STK_OP_IS_NULL, [])
    }

    /// SQL's `IS NOT NULL`.
    pub fn is_not_null(&self) -> Filter {
        !self.is_null()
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
