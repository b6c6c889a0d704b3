//! Counts deaths in the squares of a grid over the level, seen from above.

use std::collections::BTreeMap;

use serde::Serialize;

const CELLS_ACROSS: f64 = 32.0;

/// One grid for all bugs, so that their maps can be held side by side.
#[derive(Serialize)]
pub(super) struct Grid {
    /// Which coordinate runs down the page. The ground is likely the plane across which the deaths spread most.
    down: usize,
    axis: char,
    low: [f64; 2],
    high: [f64; 2],
    cell: f64,
    columns: u32,
    rows: u32,
}

#[derive(Serialize)]
pub(super) struct Cell {
    column: u32,
    row: u32,
    count: u64,
    /// From 0 to 1, by its share of the fullest.
    heat: f64,
    /// Its middle, in the game's own coordinates.
    at: [f64; 2],
}

impl Grid {
    pub fn around(points: &[[f32; 3]]) -> Option<Self> {
        let range_of = |axis: usize| {
            let numbers = points.iter().map(|point| f64::from(point[axis]));
            numbers.clone().reduce(f64::min).zip(numbers.reduce(f64::max))
        };
        let [x, y, z] = [range_of(0)?, range_of(1)?, range_of(2)?];
        let span = |(low, high): (f64, f64)| high - low;
        let (down, axis, along) = if span(z) > span(y) { (2, 'z', z) } else { (1, 'y', y) };
        let is_tiled = points.iter().flatten().all(|number| number.fract() == 0.0);
        let cell = Some(span(x).max(span(along)) / CELLS_ACROSS).filter(|&cell| cell > 0.0).unwrap_or(1.0);
        let cell = if is_tiled { cell.ceil() } else { cell };
        let [columns, rows] = [x, along].map(|range| (span(range) / cell).round() as u32 + 1);
        Some(Self { down, axis, low: [x.0, along.0], high: [x.1, along.1], cell, columns, rows })
    }

    pub fn cells(&self, points: &[[f32; 3]]) -> Vec<Cell> {
        let index = |number: f32, low: f64| ((f64::from(number) - low) / self.cell).round() as u32;
        let mut counts: BTreeMap<_, u64> = BTreeMap::new();
        for point in points {
            *counts
                .entry((index(point[0], self.low[0]), index(point[self.down], self.low[1])))
                .or_default() += 1;
        }
        let most = counts.values().copied().max().unwrap_or(1) as f64;
        let cell = |((column, row), count): ((u32, u32), u64)| Cell {
            column,
            row,
            count,
            heat: (count as f64 / most).sqrt(),
            at: [self.low[0] + f64::from(column) * self.cell, self.low[1] + f64::from(row) * self.cell],
        };
        counts.into_iter().map(cell).collect()
    }
}
