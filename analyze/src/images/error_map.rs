//! The FLIP error of every pixel, kept only for tiles that have any.

use super::squares::{CELL, Cells, Region};
use super::tile::{Plane, SIDE};

#[derive(Clone)]
pub(super) struct ErrorMap {
    pub width: usize,
    pub height: usize,
    /// Row by row. Pixels past the image's edge are 0.
    pub tiles: Vec<Option<Box<Plane>>>,
}

impl ErrorMap {
    pub fn at(&self, x: usize, y: usize) -> f32 {
        self.tiles[y / SIDE * self.width.div_ceil(SIDE) + x / SIDE]
            .as_ref()
            .map_or(0.0, |tile| tile[y % SIDE][x % SIDE])
    }

    /// Keeps the higher error of each pixel.
    pub fn raise_to(&mut self, other: Self) {
        for (own, other) in self.tiles.iter_mut().zip(other.tiles) {
            match (own.as_mut(), other) {
                (Some(own), Some(other)) => {
                    let pairs = own.as_flattened_mut().iter_mut().zip(other.as_flattened());
                    pairs.for_each(|(own, other)| *own = own.max(*other));
                }
                (None, other) => *own = other,
                (_, None) => {}
            }
        }
    }

    /// The square with the highest mean, and that mean.
    pub fn worst_square(&self) -> (Region, f64) {
        let mut cells = Cells::new(self.width, self.height);
        let across = self.width.div_ceil(SIDE);
        for (index, tile) in self.tiles.iter().enumerate() {
            let (left, top) = (index % across * SIDE, index / across * SIDE);
            for (row, y) in tile.iter().flat_map(|tile| tile.iter()).zip(top..self.height) {
                let errors = row.as_chunks::<CELL>().0.iter().map(|errors| errors.iter().sum::<f32>());
                cells.add(left, y, errors);
            }
        }
        let (square, sum) = cells.worst_square();
        (square, sum / f64::from(square.width * square.height))
    }
}
