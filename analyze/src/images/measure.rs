//! Takes the metrics of two images, tile by tile on all cores, skipping the filters where they are equal.

use afteraction_capture::Image;
use rayon::prelude::*;

use super::antialiasing;
use super::error_map::ErrorMap;
use super::flip::Flip;
use super::metrics::Sums;
use super::ssim::{self, Ssim};
use super::tile::{MARGIN, Plane, SIDE, Tile};

/// A metric that the benchmark times alone.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Alone {
    Ssim,
    Flip,
}

/// One metric of two images of one size.
pub fn metric_alone(reference: &Image, actual: &Image, alone: Alone) -> Option<f64> {
    let metrics = measure(reference, actual, Some(alone)).0.metrics();
    if alone == Alone::Ssim { metrics.ssim } else { Some(metrics.flip_mean) }
}

pub(super) fn measure(reference: &Image, actual: &Image, alone: Option<Alone>) -> (Sums, ErrorMap) {
    let (width, height) = (reference.width() as usize, reference.height() as usize);
    let tiles: Vec<Tile> = (0..height)
        .step_by(SIDE)
        .flat_map(|y| (0..width).step_by(SIDE).map(move |x| Tile { x, y, width, height }))
        .collect();
    let simd = pulp::Arch::new();
    let one = |filters: &mut Option<(Ssim, Flip)>, &tile: &Tile| {
        simd.dispatch(TileWork { tile, reference, actual, filters, alone })
    };
    let (sums, tiles): (Vec<Sums>, Vec<_>) = tiles.par_iter().with_min_len(16).map_init(|| None, one).unzip();
    // Adding in order gives the same figures on any number of threads.
    let mut sums = sums.iter().fold(Sums::default(), Sums::merge);
    sums.ssim_samples =
        (3 * width.saturating_sub(2 * ssim::RADIUS) * height.saturating_sub(2 * ssim::RADIUS)) as f64;
    (sums, ErrorMap { width, height, tiles })
}

struct TileWork<'a> {
    tile: Tile,
    reference: &'a Image,
    actual: &'a Image,
    alone: Option<Alone>,
    /// Made when first needed.
    filters: &'a mut Option<(Ssim, Flip)>,
}

impl pulp::WithSimd for TileWork<'_> {
    type Output = (Sums, Option<Box<Plane>>);

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) -> Self::Output {
        let Self { tile, reference, actual, filters, alone } = self;
        let (mut sums, (columns, rows)) = (Sums::default(), tile.area(0));
        let indexes = || rows.clone().flat_map(|y| columns.clone().map(move |x| y * tile.width + x));
        let has_16_bits = reference.has_16_bits() || actual.has_16_bits();
        if has_16_bits {
            indexes().for_each(|index| sums.add_pixel_16(reference.pixel_16(index), actual.pixel_16(index)));
        } else {
            for (a, b) in tile.rows(reference, 0).zip(tile.rows(actual, 0)) {
                sums.add_row(a, b);
            }
        }
        if tile.rows(reference, MARGIN).eq(tile.rows(actual, MARGIN)) {
            return (sums, None);
        }
        for index in indexes().take_while(|_| alone.is_none()) {
            let ([ar, ag, ab, _], [br, bg, bb, _]) = (reference.pixels()[index], actual.pixels()[index]);
            let (a, b) = ([ar, ag, ab], [br, bg, bb]);
            if a != b {
                if !has_16_bits {
                    sums.add_changed_pixel(a.map(f64::from), b.map(f64::from));
                }
                sums.antialiased += f64::from(antialiasing::is_antialiased(reference, actual, index));
            }
        }
        let (ssim, flip) = filters.get_or_insert_with(|| (Ssim::new(), Flip::new()));
        let (reference, actual) = (tile.padded(reference), tile.padded(actual));
        if alone != Some(Alone::Flip) {
            sums.ssim_loss = ssim.loss(tile, &reference, &actual);
        }
        if alone == Some(Alone::Ssim) {
            return (sums, None);
        }
        let mut errors = flip.errors(&reference, &actual);
        for (y, row) in errors.iter_mut().enumerate() {
            row[if y < rows.len() { columns.len() } else { 0 }..].fill(0.0);
            sums.flip += f64::from(row.iter().sum::<f32>());
        }
        (sums, Some(errors))
    }
}
