use std::ptr;

use scantoken_sys as sys;

use crate::cancel::Cancellable;
use crate::ffi::{chars, get, make, try_make};
use crate::options::Options;
use crate::{
    Cancel, ClientConfig, CreateConfig, Filter, Result, Scanner, Table, TableConfig, Token,
};

/// This process's way to tables and tokens.
#[derive(Clone, Debug)]
pub struct Client(Cancellable<sys::stk_client>);

impl Client {
    /// A client with the default config.
    pub fn new() -> Result<Self> {
        Self::with_config(&ClientConfig::new())
    }

    /// A client with its own credentials, roots, remaps or limits.
    pub fn with_config(config: &ClientConfig) -> Result<Self> {
        // SAFETY: the options are live until the call returns.
        Ok(Self(Cancellable::new(unsafe {
            make!(stk_client_new(config.options.build()?.raw()))
        }?)))
    }

    /// The same client, whose calls, tables and scanners heed `cancel`.
    #[must_use]
    pub fn with_cancel(&self, cancel: &Cancel) -> Self {
        Self(self.0.with(cancel))
    }

    /// Opens the table at a path or URI, detecting its format.
    pub fn open_table(&self, uri: &str) -> Result<Table> {
        self.open_table_with_config(uri, &TableConfig::new())
    }

    /// Opens the table at a path or URI.
    pub fn open_table_with_config(&self, uri: &str, config: &TableConfig) -> Result<Table> {
        let options = config.options.build()?;
        let schema = ptr::null_mut();
        #[cfg(feature = "arrow-60")]
        let mut exported = config.export_schema()?;
        #[cfg(feature = "arrow-60")]
        let schema = exported
            .as_mut()
            .map_or(schema, |own| ptr::from_mut(own).cast());
        // SAFETY: the handles are live, and the library takes over the schema.
        let table = unsafe {
            make!(stk_table_open(
                self.0.raw(),
                chars(uri),
                uri.len(),
                options.raw(),
                schema,
                self.0.cancel()
            ))
        }?;
        Ok(Table(self.0.child(table)))
    }

    /// Makes an empty `tablets` table from a JSON spec.
    pub fn create_table(&self, uri: &str, spec: &str) -> Result<Table> {
        self.create_table_with_config(uri, spec, &CreateConfig::new())
    }

    /// Makes an empty table from a JSON spec.
    pub fn create_table_with_config(
        &self,
        uri: &str,
        spec: &str,
        config: &CreateConfig,
    ) -> Result<Table> {
        let options = config.options.build()?;
        // SAFETY: the handles are live, and each text is given with its size.
        let table = unsafe {
            make!(stk_table_create(
                self.0.raw(),
                chars(uri),
                uri.len(),
                chars(spec),
                spec.len(),
                options.raw(),
                self.0.cancel()
            ))
        }?;
        Ok(Table(self.0.child(table)))
    }

    /// Starts reading a token.
    pub fn open(&self, token: &Token) -> Result<Scanner> {
        // SAFETY: the handles are live.
        Scanner::new(unsafe {
            make!(stk_scanner_open(self.0.raw(), token.raw(), self.0.cancel()))
        }?)
    }

    /// Cuts a token into at most `parts` disjoint tokens of near-equal size.
    pub fn split(&self, token: &Token, parts: u64) -> Result<Vec<Token>> {
        self.split_with(token, &Options::default().with("parts", parts))
    }

    /// Cuts a token into disjoint tokens that each read about `bytes` from storage.
    pub fn split_by_size(&self, token: &Token, bytes: u64) -> Result<Vec<Token>> {
        self.split_with(token, &Options::default().with("size", bytes))
    }

    fn split_with(&self, token: &Token, options: &Options) -> Result<Vec<Token>> {
        let options = options.build()?;
        // SAFETY: the handles are live.
        unsafe {
            let list = make!(stk_token_split(
                self.0.raw(),
                token.raw(),
                options.raw(),
                self.0.cancel()
            ))?;
            (0..get!(stk_token_list_count(list.raw())))
                .map(|index| make!(stk_token_list_get(list.raw(), index)).map(Token::new))
                .collect()
        }
    }

    /// The token with one more filter, or `None` if no row can match.
    pub fn narrow(&self, token: &Token, filter: &Filter) -> Result<Option<Token>> {
        let filter = filter.build()?;
        // SAFETY: the handles are live.
        let narrowed = unsafe {
            try_make!(stk_token_narrow(
                self.0.raw(),
                token.raw(),
                filter.raw(),
                self.0.cancel()
            ))
        }?;
        Ok(narrowed.map(Token::new))
    }
}
