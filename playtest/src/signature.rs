//! What makes two crashes the same one.

use afteraction_core::events::broken_invariant;
use afteraction_format::Crash;

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Signature {
    /// With its name.
    Invariant(String),
    /// With its location, and its message without the numbers, which are mostly indexes and ticks.
    Panic(Option<String>, String),
}

impl Signature {
    pub fn of(crash: &Crash) -> Self {
        let words = crash.message.chars().filter(|c| !c.is_ascii_digit() && !".-".contains(*c));
        match broken_invariant(&crash.message).filter(|_| crash.location.is_none()) {
            Some(name) => Self::Invariant(name.to_owned()),
            None => Self::Panic(crash.location.clone(), words.collect()),
        }
    }

    pub fn is_invariant(&self) -> bool {
        matches!(self, Self::Invariant(_))
    }
}
