//! Finds the square of a picture in which some error adds up to the most.

use serde::Serialize;

/// A square has this side, and starts at a multiple of `CELL`.
const SQUARE: usize = 16;
pub(super) const CELL: usize = 4;
const SPAN: usize = SQUARE / CELL;

/// A rectangle of pixels, from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Region {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

/// The sum of an error in each cell of a picture.
pub(super) struct Cells {
    width: usize,
    height: usize,
    across: usize,
    sums: Vec<f32>,
}

impl Cells {
    pub fn new(width: usize, height: usize) -> Self {
        let across = width.div_ceil(CELL).max(SPAN);
        Self { width, height, across, sums: vec![0.0; across * height.div_ceil(CELL)] }
    }

    /// Adds to the cells from that of a pixel to the right.
    pub fn add(&mut self, x: usize, y: usize, errors: impl Iterator<Item = f32>) {
        let row = &mut self.sums[y / CELL * self.across..][..self.across];
        row[x / CELL..].iter_mut().zip(errors).for_each(|(sum, error)| *sum += error);
    }

    /// The square with the highest sum, and that sum.
    pub fn worst_square(&self) -> (Region, f64) {
        let (mut worst, mut left, mut top) = (0.0, 0, 0);
        let mut columns = vec![0.0; self.across];
        for y in 0..=self.height.div_ceil(CELL).saturating_sub(SPAN) {
            columns.fill(0.0);
            for row in self.sums[y * self.across..].chunks(self.across).take(SPAN) {
                columns.iter_mut().zip(row).for_each(|(sum, cell)| *sum += cell);
            }
            for (x, square) in columns.windows(SPAN).enumerate() {
                let sum: f32 = square.iter().sum();
                if sum > worst {
                    (worst, left, top) = (sum, x * CELL, y * CELL);
                }
            }
        }
        let (width, height) = (SQUARE.min(self.width), SQUARE.min(self.height));
        let (x, y) = (left.min(self.width - width), top.min(self.height - height));
        let [x, y, width, height] = [x, y, width, height].map(|pixels| pixels as u32);
        (Region { x, y, width, height }, f64::from(worst))
    }
}
