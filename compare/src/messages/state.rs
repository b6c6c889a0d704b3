//! What the comparing of messages keeps from one tick to the next.

use afteraction_core::registry::Omissions;
use afteraction_core::text::join;
use rustc_hash::FxHashMap;

use super::side::{Side, TypeTable};
use crate::rules::{PEER, Tolerance};
use crate::terms::Terms;
use crate::types::Typing;

/// One number that two types of fixed numbers both have.
pub(super) struct NumberPair {
    pub shapes: [u32; 2],
    pub tolerance: Tolerance,
    pub tally: usize,
}

pub(crate) struct Messages {
    pub sides: [Side; 2],
    pub is_present: [bool; 2],
    pub types: TypeTable,
    /// For two streams, how to compare their messages straight from the columns, if that can be done.
    pub(super) plans: FxHashMap<[u16; 2], Option<Vec<NumberPair>>>,
    /// What either side left out when it was recorded.
    pub omitted: Omissions,
    /// Whether the bus's own messages are in the counts.
    pub counts_all: bool,
}

/// Whether two messages differ in who put them in. A log need not say which of its messages are inputs.
pub(super) fn are_other_peers(terms: &Terms, type_name: &str, [a, b]: [Option<u32>; 2]) -> bool {
    let is_known =
        matches!(terms.types.typing, Typing::Declared | Typing::Growing) || a.is_some() && b.is_some();
    a != b && is_known && !terms.rules.ignores(&join(type_name, PEER))
}
