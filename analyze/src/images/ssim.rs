//! Structural similarity, after Wang, Bovik, Sheikh and Simoncelli (2004), with an 11-pixel Gaussian window.

use std::sync::LazyLock;

use super::tile::{Halfway, PADDED, Padded, SIDE, Tile, along_rows, boxed, down_columns, gaussian};

/// Pixels this near the image's edge are left out.
pub(super) const RADIUS: usize = 5;
const C1: f32 = (0.01 * 255.0) * (0.01 * 255.0);
const C2: f32 = (0.03 * 255.0) * (0.03 * 255.0);
/// Centring keeps squares small, so that variances survive in an `f32`.
const CENTRE: f32 = 128.0;

static WINDOW: LazyLock<Vec<f32>> = LazyLock::new(|| gaussian(1.5, RADIUS as i32));

pub(super) struct Ssim {
    /// The two images, the sum of their squares, and the square of their difference.
    sources: [Box<Padded>; 4],
    halfway: [Box<Halfway>; 4],
}

impl Ssim {
    pub fn new() -> Self {
        Self { sources: [(); 4].map(|()| boxed(0.0)), halfway: [(); 4].map(|()| boxed([0.0; SIDE])) }
    }

    /// The sum of 1 minus the similarity, over the tile's pixels and channels.
    #[inline(always)]
    pub fn loss(&mut self, tile: Tile, reference: &[[u8; 4]], actual: &[[u8; 4]]) -> f64 {
        let inner = |start: usize, end: usize| {
            RADIUS.saturating_sub(start)..end.saturating_sub(RADIUS + start).min(SIDE)
        };
        let (columns, rows, window) = (inner(tile.x, tile.width), inner(tile.y, tile.height), &**WINDOW);
        let (reference, actual) = (&reference[..PADDED * PADDED], &actual[..PADDED * PADDED]);
        let mut losses = [0.0; SIDE];
        for channel in 0..3 {
            let [a, b, squares, gaps] = &mut self.sources;
            let value =
                |pixel: [u8; 4]| (u32::from_le_bytes(pixel) >> (8 * channel) & 0xff) as i32 as f32 - CENTRE;
            for (index, (&x, &y)) in reference.iter().zip(actual).enumerate() {
                let (x, y) = (value(x), value(y));
                (a[index], b[index], squares[index], gaps[index]) = (x, y, x * x + y * y, (x - y) * (x - y));
            }
            for (source, halfway) in self.sources.iter().zip(&mut self.halfway) {
                along_rows(source, window, RADIUS, halfway);
            }
            let [a, b, squares, gaps] = &self.halfway;
            for y in rows.clone() {
                let (a, b) = (down_columns(a, window, y), down_columns(b, window, y));
                let (squares, gaps) = (down_columns(squares, window, y), down_columns(gaps, window, y));
                for x in 0..SIDE {
                    // Each factor is written as 1 minus a gap, so that equal pixels lose exactly nothing.
                    let (mean_gap, mean_a, mean_b) =
                        ((a[x] - b[x]) * (a[x] - b[x]), a[x] + CENTRE, b[x] + CENTRE);
                    let luminance = 1.0 - mean_gap / (mean_a * mean_a + mean_b * mean_b + C1);
                    let structure =
                        1.0 - (gaps[x] - mean_gap) / (squares[x] - a[x] * a[x] - b[x] * b[x] + C2);
                    losses[x] += 1.0 - luminance * structure;
                }
            }
        }
        losses.get(columns).unwrap_or(&[]).iter().map(|&loss| f64::from(loss)).sum()
    }
}
