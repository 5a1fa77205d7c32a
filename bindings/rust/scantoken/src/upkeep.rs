use crate::ffi::{Handle, call, chars, make};
use crate::{Commit, CompactConfig, ExpireConfig, HoldConfig, RepairConfig, Result, Table};

macro_rules! chores {
    ($($(#[$doc:meta])* $method:ident($config:ty) $function:ident,)*) => {$(
        $(#[$doc])*
        pub fn $method(&self, config: &$config) -> Result<String> {
            let options = config.options.build()?;
            // SAFETY: the handles are live.
            unsafe { make!($function(self.0.raw(), options.raw(), self.0.cancel())) }.map(Handle::into_string)
        }
    )*};
}

/// The upkeep of a `tablets` table. Reports are JSON.
impl Table {
    /// Applies a JSON change such as `{"action": "drop-column", "name": "c"}`, or an array of
    /// them, as one commit.
    pub fn alter(&self, changes: &str) -> Result<Commit> {
        // SAFETY: the handles are live, and the text is given with its size.
        unsafe {
            make!(stk_table_alter(
                self.0.raw(),
                chars(changes),
                changes.len(),
                self.0.cancel()
            ))
        }
        .map(Commit::new)
    }

    /// The snapshots and holds.
    pub fn history(&self) -> Result<String> {
        // SAFETY: the handles are live.
        unsafe { make!(stk_table_history(self.0.raw(), self.0.cancel())) }.map(Handle::into_string)
    }

    /// Keeps a snapshot and all later ones from expiring, replacing any hold of that name.
    pub fn hold(&self, name: &str, config: &HoldConfig) -> Result<String> {
        let options = config.options.build()?;
        // SAFETY: the handles are live, and the name is given with its size.
        unsafe {
            make!(stk_table_hold(
                self.0.raw(),
                chars(name),
                name.len(),
                options.raw(),
                self.0.cancel()
            ))
        }
        .map(Handle::into_string)
    }

    /// Ends a hold.
    pub fn release_hold(&self, name: &str) -> Result<()> {
        // SAFETY: the handles are live, and the name is given with its size.
        unsafe {
            call!(stk_table_release_hold(
                self.0.raw(),
                chars(name),
                name.len(),
                self.0.cancel()
            ))
        }
    }

    chores! {
        /// Rewrites overlapping, small and partly deleted files.
        compact(CompactConfig) stk_table_compact,
        /// Replaces missing or damaged replicas from good ones.
        repair(RepairConfig) stk_table_repair,
        /// Forgets old snapshots, and removes the files that nothing names.
        expire(ExpireConfig) stk_table_expire,
    }

    /// Removes the table, its history and its replicas for good.
    pub fn drop_table(self) -> Result<()> {
        // SAFETY: the handles are live.
        unsafe { call!(stk_table_drop(self.0.raw(), self.0.cancel())) }
    }
}
