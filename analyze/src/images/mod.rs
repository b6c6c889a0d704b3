//! Compares two images, tile by tile on all cores, skipping the filters where they are equal.

mod antialiasing;
mod color;
mod error_map;
mod flip;
mod hints;
mod metrics;
mod ssim;
mod tile;
mod verdict;

use std::borrow::Cow;

use afteraction_capture::{Image, ImageError, ObjectIds};
use error_map::ErrorMap;
pub use error_map::Region;
use flip::Flip;
pub use metrics::Metrics;
use metrics::Sums;
use rayon::prelude::*;
use ssim::Ssim;
use tile::{MARGIN, Plane, SIDE, Tile};
pub use verdict::{Gate, ImageVerdict};

/// How two images are compared. The default needs no tuning.
///
/// A mean misses a small object, and a count of pixels misses a broad shift. So the default gates on
/// FLIP both over the whole image and in its worst 16-pixel square. Driver noise stays near 0.05 in
/// both, and a fault that a person would see is over 0.2 in the square.
///
/// ```
/// use afteraction::{Image, ImageComparison};
///
/// let reference = Image::from_fn(64, 64, |_, _| [0, 0, 0, 255])?;
/// let actual = Image::from_fn(64, 64, |x, y| if x < 16 && y < 16 { [255; 4] } else { [0, 0, 0, 255] })?;
/// let verdict = ImageComparison::new().run(&reference, &actual)?;
/// assert!(!verdict.passed && verdict.changed_pixels == 256);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct ImageComparison {
    flip_mean: f64,
    flip_region: f64,
    is_exact: bool,
    with_alpha: bool,
    masks: Vec<Region>,
    masked_objects: Vec<String>,
}

impl Default for ImageComparison {
    fn default() -> Self {
        Self {
            flip_mean: 0.08,
            flip_region: 0.12,
            is_exact: false,
            with_alpha: false,
            masks: Vec::new(),
            masked_objects: Vec::new(),
        }
    }
}

impl ImageComparison {
    /// The default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the limit of the mean FLIP error, from 0.08.
    pub fn flip_mean(self, limit: f64) -> Self {
        Self { flip_mean: limit, ..self }
    }

    /// Sets the limit of the mean FLIP error in the worst region, from 0.12.
    pub fn flip_region(self, limit: f64) -> Self {
        Self { flip_region: limit, ..self }
    }

    /// Fails on any changed pixel.
    pub fn exact(self, is_exact: bool) -> Self {
        Self { is_exact, ..self }
    }

    /// Holds alpha to the same limits, as a grey image.
    pub fn alpha(self, with_alpha: bool) -> Self {
        Self { with_alpha, ..self }
    }

    /// Counts a rectangle as unchanged.
    pub fn mask(mut self, region: Region) -> Self {
        self.masks.push(region);
        self
    }

    /// Counts an object and its parts as unchanged, wherever either image has them. It needs
    /// [`run_with_objects`](Self::run_with_objects).
    pub fn mask_object(mut self, path: &str) -> Self {
        self.masked_objects.push(path.to_owned());
        self
    }

    /// Compares two images.
    ///
    /// # Errors
    /// If their sizes differ.
    pub fn run(&self, reference: &Image, actual: &Image) -> Result<ImageVerdict, ImageError> {
        self.run_with_objects(reference, actual, &[])
    }

    /// Like [`run`](Self::run), with the object ids of either image or both.
    pub fn run_with_objects(
        &self,
        reference: &Image,
        actual: &Image,
        objects: &[&ObjectIds],
    ) -> Result<ImageVerdict, ImageError> {
        let size = |image: &Image| [image.width(), image.height()];
        if size(actual) != size(reference) {
            return Err(ImageError::UnequalSizes { reference: size(reference), actual: size(actual) });
        }
        if let Some(ids) = objects.iter().map(|ids| size(ids.image())).find(|&ids| ids != size(actual)) {
            return Err(ImageError::ObjectIdSize { ids, picture: size(actual) });
        }
        let actual = self.masked(reference, actual, objects);
        let (sums, errors) = measure(reference, &actual, None);
        let (worst_region, worst) = errors.worst_window();
        let mut gates = self.gates("", &sums, worst);
        if self.with_alpha {
            let grey = |image: &Image| {
                let mut grey = image.clone();
                grey.pixels_mut().iter_mut().for_each(|pixel| *pixel = [pixel[3]; 4]);
                grey
            };
            let (sums, errors) = measure(&grey(reference), &grey(&actual), None);
            gates.extend(self.gates("alpha_", &sums, errors.worst_window().1));
        }
        let passed = gates.iter().all(Gate::passed);
        let hint = if passed { None } else { hints::hint(reference, &actual) };
        let (changed_pixels, antialiased_pixels) = (sums.changed as u64, sums.antialiased as u64);
        Ok(ImageVerdict {
            passed,
            gates,
            metrics: sums.metrics(),
            worst_region,
            changed_pixels,
            antialiased_pixels,
            hint,
            sums,
            errors,
        })
    }

    fn gates(&self, prefix: &str, sums: &Sums, worst: f64) -> Vec<Gate> {
        let gate = |name: &str, value, limit| Gate { name: format!("{prefix}{name}"), value, limit };
        match self.is_exact {
            true => vec![gate("changed_pixels", sums.changed, 0.0)],
            false => vec![
                gate("flip_mean", sums.flip / sums.pixels, self.flip_mean),
                gate("flip_region", worst, self.flip_region),
            ],
        }
    }

    /// The actual image with the reference's pixels under every mask.
    fn masked<'a>(&self, reference: &Image, actual: &'a Image, objects: &[&ObjectIds]) -> Cow<'a, Image> {
        let (mut masked, width, height) = (Cow::Borrowed(actual), actual.width(), actual.height());
        let mut cover = |Region { x, y, width: across, height: down }| {
            let columns = x.min(width) as usize..x.saturating_add(across).min(width) as usize;
            for start in (y..y.saturating_add(down).min(height)).map(|y| y as usize * width as usize) {
                masked.to_mut().pixels_mut()[start..][columns.clone()]
                    .copy_from_slice(&reference.pixels()[start..][columns.clone()]);
            }
        };
        self.masks.iter().copied().for_each(&mut cover);
        let is_under = |name: &str, path: &String| {
            name.strip_prefix(&**path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        for (name, index) in objects
            .iter()
            .filter(|_| !self.masked_objects.is_empty())
            .flat_map(|ids| ids.objects().zip(0u32..))
        {
            if name.is_some_and(|name| self.masked_objects.iter().any(|path| is_under(name, path))) {
                // The colour image is smoothed, so an object reaches a pixel past its ids.
                cover(Region {
                    x: (index % width).saturating_sub(1),
                    y: (index / width).saturating_sub(1),
                    width: 3,
                    height: 3,
                });
            }
        }
        masked
    }
}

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

fn measure(reference: &Image, actual: &Image, alone: Option<Alone>) -> (Sums, ErrorMap) {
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
        for (a, b) in tile.rows(reference, 0).zip(tile.rows(actual, 0)) {
            sums.add_row(a, b);
        }
        if tile.rows(reference, MARGIN).eq(tile.rows(actual, MARGIN)) {
            return (sums, None);
        }
        for index in rows
            .clone()
            .filter(|_| alone.is_none())
            .flat_map(|y| columns.clone().map(move |x| y * tile.width + x))
        {
            let (a, b) = (reference.pixels()[index], actual.pixels()[index]);
            if a[..3] != b[..3] {
                sums.add_changed_pixel(a, b);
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
