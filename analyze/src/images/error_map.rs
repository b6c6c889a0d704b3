//! The FLIP error of every pixel, kept only for tiles that have any.

use serde::Serialize;

use super::tile::{Plane, SIDE};

/// The worst region is a square of this side, at a multiple of `CELL`.
const WINDOW: usize = 16;
const CELL: usize = 4;

/// A rectangle of pixels, from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Region {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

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

    /// The window with the highest mean, and that mean.
    pub fn worst_window(&self) -> (Region, f64) {
        const SPAN: usize = WINDOW / CELL;
        let (across, per_tile) = (self.width.div_ceil(SIDE), SIDE / CELL);
        let stride = across * per_tile;
        let mut cells = vec![0.0; stride * self.height.div_ceil(SIDE) * per_tile];
        for (index, tile) in
            self.tiles.iter().enumerate().filter_map(|(index, tile)| Some((index, tile.as_ref()?)))
        {
            for (y, row) in tile.iter().enumerate() {
                let cells =
                    &mut cells[(index / across * per_tile + y / CELL) * stride + index % across * per_tile..];
                cells
                    .iter_mut()
                    .zip(row.as_chunks::<CELL>().0)
                    .for_each(|(cell, errors)| *cell += errors.iter().sum::<f32>());
            }
        }
        let starts = |length: usize| 0..=length.div_ceil(CELL).saturating_sub(SPAN);
        let (mut worst, mut columns) = ((0.0, 0, 0), vec![0.0; stride]);
        for y in starts(self.height) {
            columns.fill(0.0);
            cells[y * stride..]
                .chunks(stride)
                .take(SPAN)
                .for_each(|row| columns.iter_mut().zip(row).for_each(|(sum, cell)| *sum += cell));
            for (x, window) in starts(self.width).zip(columns.windows(SPAN)) {
                let sum: f32 = window.iter().sum();
                worst = if sum > worst.0 { (sum, x * CELL, y * CELL) } else { worst };
            }
        }
        let (width, height) = (WINDOW.min(self.width), WINDOW.min(self.height));
        let (x, y) = (worst.1.min(self.width - width) as u32, worst.2.min(self.height - height) as u32);
        (
            Region { x, y, width: width as u32, height: height as u32 },
            f64::from(worst.0) / (width * height) as f64,
        )
    }
}
