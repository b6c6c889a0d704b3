//! The causes of one stream's messages: how far back each is, or where in its tick.
//!
//! A handler that sends a thousand messages gives them a thousand distances, and one place.

use crate::error::Result;
use crate::numbers::{self, PLACES_OF_CAUSES};
use crate::wire::{Budget, Payload, Reader};

/// Turns distances into places, which count from 1, and back. 0 is no cause in both.
fn mirrored(column: &[u32], offsets: &[u32]) -> Vec<u32> {
    let mirror = |(&number, &offset): (&u32, &u32)| {
        if number == 0 { 0 } else { offset.wrapping_add(1).wrapping_sub(number) }
    };
    column.iter().zip(offsets).map(mirror).collect()
}

fn changes(column: &[u32]) -> usize {
    column.iter().zip(column.iter().skip(1)).filter(|(one, next)| one != next).count()
}

pub(super) fn write(out: &mut Payload, distances: &[u32], offsets: &[u32]) -> Result<()> {
    let places = mirrored(distances, offsets);
    let are_within_ticks =
        distances.iter().zip(offsets).fold(true, |all, (distance, offset)| all & (distance <= offset));
    if are_within_ticks && changes(&places) < changes(distances) {
        out.byte(PLACES_OF_CAUSES);
        return numbers::write(out, &places, None);
    }
    numbers::write(out, distances, None)
}

pub(super) fn read(input: &mut Reader<'_>, budget: &mut Budget, offsets: &[u32]) -> Result<Vec<u32>> {
    let are_places = !offsets.is_empty() && numbers::take_encoding(input, PLACES_OF_CAUSES);
    let column = numbers::read(input, budget, offsets.len(), None)?;
    Ok(if are_places { mirrored(&column, offsets) } else { column })
}
