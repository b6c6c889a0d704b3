//! Changes that are sharp but too small for FLIP, which judges a picture from a distance: one character of a HUD, say.

use afteraction_capture::Image;

use super::squares::{CELL, Cells, Region};

/// A pixel counts by how much more than this many levels it has changed.
const NOISE: u8 = 6;

fn worst_square(
    [reference, actual]: [&Image; 2],
    error: impl Fn(usize) -> f32,
    is_row_equal: impl Fn(std::ops::Range<usize>) -> bool,
) -> (Region, f64) {
    let (width, height) = (reference.width() as usize, actual.height() as usize);
    let mut cells = Cells::new(width, height);
    for y in 0..height {
        let row = y * width..(y + 1) * width;
        if !is_row_equal(row.clone()) {
            let cell = |start: usize| (start..row.end.min(start + CELL)).map(&error).sum();
            cells.add(0, y, row.clone().step_by(CELL).map(cell));
        }
    }
    cells.worst_square()
}

/// The square whose pixels have changed by the most levels beyond noise, and their sum.
pub(super) fn sharpest_change(reference: &Image, actual: &Image) -> (Region, f64) {
    let (a, b) = (reference.pixels(), actual.pixels());
    let excess = |index: usize| {
        let gap = |channel: usize| a[index][channel].abs_diff(b[index][channel]);
        f32::from(gap(0).max(gap(1)).max(gap(2)).saturating_sub(NOISE))
    };
    worst_square([reference, actual], excess, |row| a[row.clone()] == b[row])
}

/// The square with the most changed pixels, for changes that no 8-bit measure sees.
pub(super) fn densest_change(reference: &Image, actual: &Image) -> Region {
    let changed = |index: usize| f32::from(reference.pixel_16(index) != actual.pixel_16(index));
    worst_square([reference, actual], changed, |_| false).0
}
