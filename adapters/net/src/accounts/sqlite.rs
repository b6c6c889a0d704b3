//! Accounts in an SQLite file.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use afteraction_store::{Destination, ReplayError, create_folder_of};
use rusqlite::{Connection, OpenFlags, OptionalExtension, Row, TransactionBehavior};

use super::{Account, AccountStore};

const TABLE: &str = "CREATE TABLE IF NOT EXISTS accounts (
    name TEXT PRIMARY KEY COLLATE NOCASE, password_hash TEXT NOT NULL, inactive TEXT, saved TEXT)";
const SELECT: &str = "SELECT name, password_hash, inactive, saved FROM accounts";

/// Accounts in a file, which is made with the first of them and which only its owner can read.
#[derive(Clone, Debug)]
pub struct Sqlite {
    file: PathBuf,
}

fn account(row: &Row<'_>) -> rusqlite::Result<Account> {
    Ok(Account { name: row.get(0)?, password_hash: row.get(1)?, inactive: row.get(2)?, saved: row.get(3)? })
}

impl Sqlite {
    /// Fails if there is such a file, and it holds something else.
    pub fn open(file: impl AsRef<Path>) -> io::Result<Self> {
        let store = Self { file: std::path::absolute(file)? };
        store.find("")?;
        Ok(store)
    }

    /// All accounts, by name.
    pub fn list(&self) -> io::Result<Vec<Account>> {
        self.with(|database| {
            database.prepare(&format!("{SELECT} ORDER BY name"))?.query_map([], account)?.collect()
        })
    }

    /// Keeps an account from logging on, for a reason that its owner is told, or with none lets it again.
    /// Returns false if there is no such account.
    pub fn set_inactive(&self, name: &str, reason: Option<&str>) -> io::Result<bool> {
        let change = "UPDATE accounts SET inactive = ?2 WHERE name = ?1";
        Ok(self.with(|database| database.execute(change, (name, reason)))? > 0)
    }

    fn with<T>(&self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> io::Result<T> {
        let opened = match self.file.try_exists()? {
            true => Connection::open_with_flags(&self.file, OpenFlags::SQLITE_OPEN_READ_WRITE),
            false => Connection::open_in_memory(),
        };
        let done = opened.and_then(|mut database| {
            database.execute(TABLE, [])?;
            work(&mut database)
        });
        done.map_err(|cause| {
            io::Error::other(format!("the accounts in {:?} cannot be used: {cause}", self.file))
        })
    }
}

impl AccountStore for Sqlite {
    fn find(&self, name: &str) -> io::Result<Option<Account>> {
        self.with(|database| {
            database.query_row(&format!("{SELECT} WHERE name = ?1"), [name], account).optional()
        })
    }

    fn insert(&self, Account { name, password_hash, inactive, saved }: &Account) -> io::Result<bool> {
        if !self.file.exists() {
            match create_folder_of(&self.file).and_then(|()| Destination::new(&self.file).private().write(""))
            {
                Ok(()) | Err(ReplayError::Exists { .. }) => {}
                Err(error) => return Err(io::Error::other(error)),
            }
        }
        let add = "INSERT OR IGNORE INTO accounts VALUES (?1, ?2, ?3, ?4)";
        Ok(self.with(|database| database.execute(add, (name, password_hash, inactive, saved)))? > 0)
    }

    fn save(&self, data: &BTreeMap<String, String>) -> io::Result<()> {
        self.with(|database| {
            let all = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
            for (name, saved) in data {
                if all.execute("UPDATE accounts SET saved = ?2 WHERE name = ?1", (name, saved))? == 0 {
                    tracing::error!(
                        "nothing is saved for {name:?}, since {:?} has no such account",
                        self.file
                    );
                }
            }
            all.commit()
        })
    }
}
