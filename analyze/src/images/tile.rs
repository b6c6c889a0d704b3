//! Square pieces of an image with a margin around them, and separable filters over those.
//!
//! Everything here is inlined into a caller that has chosen the SIMD level, and loops have fixed
//! lengths, so the compiler vectorizes them without any `unsafe`.

use std::ops::Range;

use afteraction_capture::Image;

pub(super) const SIDE: usize = 64;
/// The reach of the widest filter.
pub(super) const MARGIN: usize = 10;
pub(super) const PADDED: usize = SIDE + 2 * MARGIN;

pub(super) type Row = [f32; SIDE];
/// One number for each pixel of a tile.
pub(super) type Plane = [Row; SIDE];
/// One for each pixel of a tile and its margin.
pub(super) type Padded = [f32; PADDED * PADDED];
/// A padded plane that has been filtered along its rows.
pub(super) type Halfway = [Row; PADDED];

#[derive(Clone, Copy)]
pub(super) struct Tile {
    pub x: usize,
    pub y: usize,
    /// The size of the whole image.
    pub width: usize,
    pub height: usize,
}

impl Tile {
    /// Its columns and rows within the image, reaching out by `margin`.
    pub fn area(self, margin: usize) -> (Range<usize>, Range<usize>) {
        let around =
            |start: usize, end: usize| start.saturating_sub(margin)..(start + SIDE + margin).min(end);
        (around(self.x, self.width), around(self.y, self.height))
    }

    pub fn rows(self, image: &Image, margin: usize) -> impl Iterator<Item = &[[u8; 4]]> {
        let (columns, rows) = self.area(margin);
        rows.map(move |y| &image.pixels()[y * self.width..][columns.clone()])
    }

    /// Its pixels with their margin, in which the image's edge is repeated.
    pub fn padded(self, image: &Image) -> Vec<[u8; 4]> {
        let (columns, _) = self.area(MARGIN);
        let mut pixels = Vec::with_capacity(PADDED * PADDED);
        for y in (self.y..self.y + PADDED).map(|y| y.saturating_sub(MARGIN).min(self.height - 1)) {
            let (row, start) = (&image.pixels()[y * self.width..][columns.clone()], pixels.len());
            pixels.resize(start + MARGIN - (self.x - columns.start), row[0]);
            pixels.extend_from_slice(row);
            pixels.resize(start + PADDED, row[row.len() - 1]);
        }
        pixels
    }
}

/// A bell curve over `-radius..=radius` that sums to 1.
pub(super) fn gaussian(sigma: f64, radius: i32) -> Vec<f32> {
    let weights = || (-radius..=radius).map(|x| (-f64::from(x * x) / (2.0 * sigma * sigma)).exp());
    let sum: f64 = weights().sum();
    weights().map(|weight| (weight / sum) as f32).collect()
}

#[inline(always)]
fn weighted_sum<'a>(kernel: &[f32], row_at: impl Fn(usize) -> &'a Row) -> Row {
    let mut sum = [0.0; SIDE];
    for (tap, &weight) in kernel.iter().enumerate() {
        let row = row_at(tap);
        for x in 0..SIDE {
            sum[x] += weight * row[x];
        }
    }
    sum
}

/// Only the rows that a following filter of `reach` needs are filled in.
#[inline(always)]
pub(super) fn along_rows(source: &Padded, kernel: &[f32], reach: usize, target: &mut Halfway) {
    for (y, row) in target.iter_mut().enumerate().take(PADDED - MARGIN + reach).skip(MARGIN - reach) {
        let start = y * PADDED + MARGIN - kernel.len() / 2;
        *row = weighted_sum(
            kernel,
            #[inline(always)]
            |tap| source[start + tap..].first_chunk().expect("the margin covers the kernel"),
        );
    }
}

#[inline(always)]
pub(super) fn down_columns(source: &Halfway, kernel: &[f32], y: usize) -> Row {
    weighted_sum(
        kernel,
        #[inline(always)]
        |tap| &source[y + MARGIN - kernel.len() / 2 + tap],
    )
}

/// A zeroed array on the heap, since a worker's stack is small.
pub(super) fn boxed<T: Clone, const N: usize>(zero: T) -> Box<[T; N]> {
    vec![zero; N].into_boxed_slice().try_into().ok().expect("the length is N")
}
