//! What a Parquet export says of itself in its metadata, so that it can be imported exactly.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub(crate) const KEY: &str = "afteraction";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Remarks {
    /// The length of a tick, as seconds over ticks.
    pub step: Option<(u32, u32)>,
    /// The columns of text in which a cell is JSON, if it reads as that.
    pub mixed: BTreeSet<String>,
    /// For each message type, its own names for the columns that it shares under another.
    pub spellings: BTreeMap<String, BTreeMap<String, String>>,
}
