//! The gates that two images must pass to count as the same.

use afteraction_capture::{Image, ImageError, ObjectIds};

use super::detail::{densest_change, sharpest_change};
use super::error_map::ErrorMap;
use super::hints::hint;
use super::masks::Masks;
use super::measure::measure;
use super::metrics::Sums;
use super::squares::Region;
use super::verdict::{Gate, ImageVerdict};

/// Driver noise stays near 0.05 in both, and a fault that a person would see is over 0.2 in the square.
const FLIP_MEAN: f64 = 0.08;
const FLIP_REGION: f64 = 0.12;
/// Two drivers' texture filters differ by half of this, and two digits of 10 pixels by several times it.
const DETAIL: f64 = 36.0;

/// How two images are compared. The default needs no tuning.
///
/// A mean misses a small object, and a count of pixels misses a broad shift. So the default gates on FLIP both over the
/// whole image and in its worst 16-pixel square. FLIP misses a changed character, so a third gate counts levels.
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
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ImageComparison {
    flip_mean: Option<f64>,
    flip_region: Option<f64>,
    detail: Option<f64>,
    is_exact: bool,
    with_alpha: Option<bool>,
    masks: Masks,
}

/// How the colours of two images came out, or their alpha.
struct Judged {
    gates: Vec<Gate>,
    sums: Sums,
    errors: ErrorMap,
    /// None if no measure sees a change.
    worst_region: Option<Region>,
}

impl Judged {
    fn passed(&self) -> bool {
        self.gates.iter().all(Gate::passed)
    }
}

fn alpha_as_grey(image: &Image) -> Image {
    let mut grey = image.clone();
    grey.pixels_mut().iter_mut().for_each(|pixel| *pixel = [pixel[3]; 4]);
    grey
}

fn count_changed_alpha(reference: &Image, actual: &Image) -> u64 {
    let count = if reference.has_16_bits() || actual.has_16_bits() {
        let differs = |&index: &usize| reference.pixel_16(index)[3] != actual.pixel_16(index)[3];
        (0..actual.pixels().len()).filter(differs).count()
    } else {
        reference.pixels().iter().zip(actual.pixels()).filter(|(a, b)| a[3] != b[3]).count()
    };
    count as u64
}

/// What sets the two files apart, beside their pixels.
fn notes(reference: &Image, actual: &Image) -> Vec<String> {
    let profiles = match (reference.color_profile(), actual.color_profile()) {
        (a, b) if a == b => None,
        (Some(_), Some(_)) => Some("their colour profiles differ"),
        (Some(_), None) => Some("their colour profiles differ, since only the reference has one"),
        (None, _) => Some("their colour profiles differ, since only the actual image has one"),
    };
    let profiles = profiles.map(|text| format!("{text}, so equal values may not look alike"));
    let [reference_bits, actual_bits] =
        [reference, actual].map(|image| if image.has_16_bits() { 16 } else { 8 });
    let depths = (reference_bits != actual_bits).then(|| {
        format!("the reference has {reference_bits} bits a channel, and the actual image {actual_bits}")
    });
    profiles.into_iter().chain(depths).collect()
}

impl ImageComparison {
    /// The default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the limit of the mean FLIP error, from 0.08.
    pub fn flip_mean(self, limit: f64) -> Self {
        Self { flip_mean: Some(limit), ..self }
    }

    /// Sets the limit of the mean FLIP error in the worst region, from 0.12.
    ///
    /// A higher one allows local changes, so [`detail`](Self::detail) then applies only if it is set too.
    pub fn flip_region(self, limit: f64) -> Self {
        Self { flip_region: Some(limit), ..self }
    }

    /// Sets by how many levels in all the pixels of a region may change, past 6 each, from 36.
    pub fn detail(self, limit: f64) -> Self {
        Self { detail: Some(limit), ..self }
    }

    /// Fails on any changed pixel.
    pub fn exact(self, is_exact: bool) -> Self {
        Self { is_exact, ..self }
    }

    /// Alpha is held to the same limits, as a grey image. Turn that off for captures whose alpha means nothing.
    pub fn alpha(self, with_alpha: bool) -> Self {
        Self { with_alpha: Some(with_alpha), ..self }
    }

    /// Counts a rectangle as unchanged.
    pub fn mask(mut self, region: Region) -> Self {
        self.masks.rectangles.push(region);
        self
    }

    /// Counts an object and its parts as unchanged, wherever either image has them. It needs
    /// [`run_with_objects`](Self::run_with_objects).
    pub fn mask_object(mut self, path: &str) -> Self {
        self.masks.objects.push(path.to_owned());
        self
    }

    /// Says whether the masks suit a picture of this size, with these object ids.
    pub fn check_masks(&self, size: [u32; 2], objects: &[&ObjectIds]) -> Result<(), ImageError> {
        self.masks.cover(size, objects).map(drop)
    }

    /// Compares two images.
    ///
    /// # Errors
    /// If their sizes differ, a mask lies outside them, or masks cover them.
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
        let notes = notes(reference, actual);
        let cover = self.masks.cover(size(actual), objects)?;
        let masked = cover.apply(reference, actual);
        let actual = masked.as_ref().unwrap_or(actual);

        let masked_pixels = cover.count();
        let mut judged = self.judge([reference, actual], masked_pixels, "");
        let hint = if judged.passed() { None } else { hint(reference, actual, judged.sums.changed as usize) };
        let changed_alpha_pixels = count_changed_alpha(reference, actual);
        if self.with_alpha.unwrap_or(changed_alpha_pixels > 0) {
            self.add_alpha(&mut judged, [reference, actual], masked_pixels, changed_alpha_pixels);
        }
        let has_fine_changes = reference.has_16_bits() || actual.has_16_bits();
        let fine_region = || has_fine_changes.then(|| densest_change(reference, actual));
        let corner = Region { x: 0, y: 0, width: actual.width().min(16), height: actual.height().min(16) };
        Ok(ImageVerdict {
            passed: judged.passed(),
            gates: judged.gates,
            metrics: judged.sums.metrics(),
            worst_region: judged.worst_region.or_else(fine_region).unwrap_or(corner),
            changed_pixels: judged.sums.changed as u64,
            antialiased_pixels: judged.sums.antialiased as u64,
            changed_alpha_pixels,
            masked_pixels,
            hint,
            notes,
            with_alpha: self.with_alpha != Some(false),
            cover,
            sums: judged.sums,
            errors: judged.errors,
        })
    }

    fn add_alpha(
        &self,
        colours: &mut Judged,
        [reference, actual]: [&Image; 2],
        masked_pixels: u64,
        changed_pixels: u64,
    ) {
        let mut alpha =
            self.judge([&alpha_as_grey(reference), &alpha_as_grey(actual)], masked_pixels, "alpha_");
        if self.is_exact {
            // The grey images have only 8 bits.
            alpha.gates[0].value = changed_pixels as f64;
        }
        if colours.passed() && !alpha.passed() || colours.worst_region.is_none() {
            colours.worst_region = alpha.worst_region;
        }
        colours.gates.extend(alpha.gates);
        colours.errors.raise_to(alpha.errors);
    }

    fn judge(&self, [reference, actual]: [&Image; 2], masked_pixels: u64, prefix: &str) -> Judged {
        let (sums, errors) = measure(reference, actual, None);
        let (flip_square, flip_region) = errors.worst_square();
        let mut worst_region = (flip_region > 0.0).then_some(flip_square);
        let gate = |name: &str, value, limit| Gate { name: format!("{prefix}{name}"), value, limit };
        if self.is_exact {
            return Judged {
                gates: vec![gate("changed_pixels", sums.changed, 0.0)],
                sums,
                errors,
                worst_region,
            };
        }
        let region_limit = self.flip_region.unwrap_or(FLIP_REGION);
        let mut gates = vec![
            gate(
                "flip_mean",
                sums.flip / (sums.pixels - masked_pixels as f64),
                self.flip_mean.unwrap_or(FLIP_MEAN),
            ),
            gate("flip_region", flip_region, region_limit),
        ];
        let detail_limit = self.detail.or((region_limit <= FLIP_REGION).then_some(DETAIL));
        if let Some(limit) = detail_limit.filter(|_| sums.changed > 0.0) {
            let (square, levels) = sharpest_change(reference, actual);
            if levels > limit && flip_region <= region_limit {
                worst_region = Some(square);
            }
            gates.push(gate("detail", levels, limit));
        }
        Judged { gates, sums, errors, worst_region }
    }
}
