//! The optional blocks that say more of the state between keyframes than its hashes do.

mod digests;
mod hashes;
mod paths;
mod values;

use afteraction_core::limits::MAX_TYPES;
pub use digests::{FieldDigests, PartDigests, Subject, windows};
pub use hashes::OrderFreeHashes;
pub use values::{Held, PartValues};

use crate::error::{FormatError, Result, ensure, within};
use crate::frame::Span;
use crate::ticks::MAX_TICKS_PER_BLOCK;
use crate::wire::Reader;

/// The id of the hash that is a sum over a value's leaves.
const HASH_SUM_OF_LEAVES: u8 = 2;

fn check_hash_id(input: &mut Reader<'_>) -> Result<()> {
    match input.byte()? {
        HASH_SUM_OF_LEAVES => Ok(()),
        id => Err(FormatError::Unsupported { what: format!("state hash {id}") }),
    }
}

fn tick_count(span: Span) -> Result<usize> {
    ensure(span.first_tick < 1 << 63, "its ticks are out of range")?;
    within(span.ticks as usize, MAX_TICKS_PER_BLOCK, "ticks in one block")
}

fn read_index(input: &mut Reader<'_>) -> Result<usize> {
    input.count(MAX_TYPES, "parts or message types")
}
