//! The thread that hashes passwords and talks to the store.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};

use super::{Account, AccountStore};
use crate::LoggedOn;
use crate::handshake::Logon;
use crate::messages::Save;

const PASSWORD_CHARS: std::ops::RangeInclusive<usize> = 8..=256;
const MAX_NAME_CHARS: usize = 24;
const RETRY_AFTER: Duration = Duration::from_secs(1);

pub(super) enum Job {
    Check(Logon),
    /// The saves of some whole ticks, so that both sides of a trade are written together.
    Save(Vec<Save>),
    /// On a standby: the server has an account of this name.
    Expect(String),
}

pub(super) enum Denial {
    WrongGuess,
    Other(String),
}

pub(super) type Verdict = Result<LoggedOn, Denial>;

pub(super) struct Keeper {
    pub store: Arc<dyn AccountStore>,
    /// A server that was paused and replaced must not write over its successor's saves.
    pub is_replaced: Box<dyn Fn() -> bool + Send>,
    pub unsaved: BTreeMap<String, String>,
    pub is_failing: bool,
    /// The first account that was expected in vain.
    pub lacked: Arc<OnceLock<String>>,
}

fn deny<T>(reason: impl Into<String>) -> Result<T, Denial> {
    Err(Denial::Other(reason.into()))
}

/// The cause is for the server's log, and not for strangers.
fn broken(cause: impl std::fmt::Display) -> Denial {
    tracing::error!("an account cannot be checked: {cause}");
    Denial::Other("the server cannot read its accounts; tell whoever runs it".to_owned())
}

fn hash(password: &str) -> Result<String, Denial> {
    Ok(Argon2::default().hash_password(password.as_bytes()).map_err(broken)?.to_string())
}

impl Keeper {
    pub fn run(mut self, jobs: Receiver<Job>, verdicts: Sender<Verdict>) {
        loop {
            let first = match jobs.recv_timeout(RETRY_AFTER) {
                Err(RecvTimeoutError::Disconnected) => break,
                first => first.ok(),
            };
            for job in first.into_iter().chain(jobs.try_iter().take(1000)) {
                match job {
                    Job::Check(logon) => _ = verdicts.send(self.check(&logon)),
                    Job::Expect(name) if matches!(self.store.find(&name), Ok(None)) => {
                        _ = self.lacked.set(name)
                    }
                    Job::Expect(_) => {}
                    Job::Save(saves) => {
                        self.unsaved.extend(saves.into_iter().map(|save| (save.account, save.data)))
                    }
                }
            }
            self.write();
        }
        self.write();
        if !self.unsaved.is_empty() && !(self.is_replaced)() {
            tracing::error!("the latest changes to {} accounts were not saved", self.unsaved.len());
        }
    }

    fn write(&mut self) {
        if self.unsaved.is_empty() || (self.is_replaced)() {
            return;
        }
        let outcome = self.store.save(&self.unsaved);
        match &outcome {
            Ok(()) => self.unsaved.clear(),
            Err(_) if self.is_failing => {}
            Err(error) => {
                tracing::error!("accounts cannot be saved, and that is tried again every second: {error}")
            }
        }
        self.is_failing = outcome.is_err();
    }

    fn check(&self, logon: &Logon) -> Verdict {
        let Account { name, inactive, saved, .. } =
            if logon.is_new { self.register(logon)? } else { self.find(logon)? };
        match inactive {
            Some(reason) => deny(format!("this account is inactive: {reason}")),
            None => Ok(LoggedOn { saved: self.unsaved.get(&name).cloned().or(saved), account: name }),
        }
    }

    fn register(&self, Logon { account: name, password, .. }: &Logon) -> Result<Account, Denial> {
        let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric());
        if !is_plain || name.len() > MAX_NAME_CHARS {
            return deny(format!(
                "an account's name is up to {MAX_NAME_CHARS} ASCII letters and digits, with a letter first"
            ));
        }
        if !PASSWORD_CHARS.contains(&password.chars().count()) {
            return deny(format!(
                "a password has {} to {} characters",
                PASSWORD_CHARS.start(),
                PASSWORD_CHARS.end()
            ));
        }
        let account = Account { name: name.clone(), password_hash: hash(password)?, ..Account::default() };
        match self.store.insert(&account).map_err(broken)? {
            true => Ok(account),
            false => deny("that name is taken; choose another, or log on"),
        }
    }

    fn find(&self, logon: &Logon) -> Result<Account, Denial> {
        let Some(account) = self.store.find(&logon.account).map_err(broken)? else {
            // An unknown name takes as long as a wrong password.
            hash(&logon.password)?;
            return Err(Denial::WrongGuess);
        };
        let stored = PasswordHash::new(&account.password_hash).map_err(broken)?;
        Argon2::default()
            .verify_password(logon.password.as_bytes(), &stored)
            .map_err(|_| Denial::WrongGuess)?;
        Ok(account)
    }
}
