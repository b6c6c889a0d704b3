//! A line of a script, in whichever format it was.

use std::time::Duration;

use afteraction_core::Value;
use afteraction_store::scale_decimal;
use anyhow::{Context, Result};

use crate::numbers::Spelling;

pub(super) enum When {
    Tick(u64),
    Time(Duration),
}

/// A time without its `s`.
pub(super) fn without_unit(text: &str) -> &str {
    text.trim().trim_end_matches('s').trim_end()
}

impl When {
    pub fn from_seconds(text: &str, spelling: Spelling) -> Result<Self> {
        let number = spelling.plain(without_unit(text))?.unwrap_or_default();
        // Exponents are rare enough to go through a float.
        let from_float = || Duration::try_from_secs_f64(number.parse().ok()?).ok();
        let time = scale_decimal(&number, 1_000_000_000).map(Duration::from_nanos).or_else(from_float);
        time.map(Self::Time).with_context(|| {
            format!("the time {text:?} is not a number of seconds from 0 up; write it like 1.25")
        })
    }
}

/// One line of a script, before the game's types are consulted.
pub(super) struct Row {
    pub line: usize,
    pub when: When,
    pub type_name: Option<String>,
    pub actor: Option<String>,
    pub peer: u32,
    /// Ways to read its value, the most literal first.
    pub readings: Vec<Value>,
}
