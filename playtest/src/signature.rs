//! What makes two crashes the same one.

use afteraction_core::events::broken_invariant;
use afteraction_format::Crash;

#[derive(Clone, PartialEq, Eq, serde::Serialize)]
pub(crate) enum Signature {
    /// With its name.
    Invariant(String),
    /// With its location, and its message without the numbers, which are mostly indexes and ticks.
    Panic(Option<String>, String),
}

pub(crate) fn without_numbers(text: &str) -> String {
    text.chars().filter(|c| !c.is_ascii_digit() && !".-".contains(*c)).collect()
}

impl Signature {
    pub fn of(crash: &Crash) -> Self {
        match broken_invariant(&crash.message).filter(|_| crash.location.is_none()) {
            Some(name) => Self::Invariant(name.to_owned()),
            None => Self::Panic(crash.location.clone(), without_numbers(&crash.message)),
        }
    }

    pub fn is_invariant(&self) -> bool {
        matches!(self, Self::Invariant(_))
    }
}
