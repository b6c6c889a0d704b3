//! Accounts, which are checked before a client reaches the game.
//!
//! Invariant: a password and its hash never come near a bus, and so never into a recording.

mod desk;
mod keeper;
#[cfg(feature = "sqlite")]
mod sqlite;

use std::collections::BTreeMap;
use std::io;

pub(crate) use desk::Desk;
#[cfg(feature = "sqlite")]
pub use sqlite::Sqlite;

/// An account, as it is stored.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Account {
    /// In the letter case that it was registered with.
    pub name: String,
    /// An Argon2id hash with its salt and cost, in the PHC format.
    pub password_hash: String,
    /// Why it may not log on, if it may not. Its owner is told.
    pub inactive: Option<String>,
    /// What the game has last saved for it.
    pub saved: Option<String>,
}

/// Where accounts are kept: `Sqlite`, with the feature `sqlite`, or a database of your own.
///
/// It is called on a thread of its own, so it may wait.
pub trait AccountStore: Send + Sync + 'static {
    /// The account of this name, in any letter case.
    fn find(&self, name: &str) -> io::Result<Option<Account>>;

    /// Adds an account, or returns false if its name is taken in any letter case.
    fn insert(&self, account: &Account) -> io::Result<bool>;

    /// Replaces what some accounts keep, by their names: for all of them, or for none.
    fn save(&self, data: &BTreeMap<String, String>) -> io::Result<()>;
}

impl std::fmt::Debug for Account {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Account")
            .field("name", &self.name)
            .field("inactive", &self.inactive)
            .finish_non_exhaustive()
    }
}
