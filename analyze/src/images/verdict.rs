//! What comparing two images found.

use std::collections::BTreeMap;
use std::fmt;

use afteraction_capture::{Image, ObjectIds};
use serde::Serialize;

use super::error_map::ErrorMap;
use super::masks::Cover;
use super::metrics::{Metrics, Sums};
use super::squares::Region;

/// A pixel counts towards an object's change from this FLIP error on.
const NOTICED: f32 = 0.1;

/// One figure against its limit.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Gate {
    /// `flip_mean`, `flip_region`, `detail`, `changed_pixels`, or one of these after `alpha_`.
    pub name: String,
    /// The figure.
    pub value: f64,
    /// The most that passes.
    pub limit: f64,
}

impl Gate {
    /// Whether the figure is within its limit.
    pub fn passed(&self) -> bool {
        self.value <= self.limit
    }
}

/// How two images of one size differ. It displays as a verdict.
#[derive(Clone, Serialize)]
#[non_exhaustive]
pub struct ImageVerdict {
    /// Whether every gate passed.
    pub passed: bool,
    /// What the verdict rests on. `detail` and those of alpha are there only if they have a change to measure.
    pub gates: Vec<Gate>,
    /// The metrics.
    pub metrics: Metrics,
    /// The 16-pixel square that has changed most.
    pub worst_region: Region,
    /// How many pixels differ at all in colour.
    pub changed_pixels: u64,
    /// How many of those lie on a smoothed edge.
    pub antialiased_pixels: u64,
    /// How many pixels differ in alpha, whether or not that is compared.
    pub changed_alpha_pixels: u64,
    /// How many pixels masks have left out.
    pub masked_pixels: u64,
    /// A shift, or a mistake in describing the frame, that would explain a failure.
    pub hint: Option<String>,
    /// How the files differ beside their pixels: in colour profile, or in bits a channel.
    pub notes: Vec<String>,
    #[serde(skip)]
    pub(super) with_alpha: bool,
    #[serde(skip)]
    pub(super) cover: Cover,
    #[serde(skip)]
    pub(super) sums: Sums,
    #[serde(skip)]
    pub(super) errors: ErrorMap,
}

impl Metrics {
    /// The metrics of several pairs, such as a rig's views, as if they were one. There are none for no pairs.
    pub fn pooled<'a>(verdicts: impl IntoIterator<Item = &'a ImageVerdict>) -> Option<Self> {
        verdicts
            .into_iter()
            .map(|verdict| verdict.sums)
            .reduce(|all, more| all.merge(&more))
            .map(|sums| sums.metrics())
    }
}

impl ImageVerdict {
    fn picture(&self, pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Image {
        Image::from_fn(self.errors.width as u32, self.errors.height as u32, pixel)
            .expect("the compared images had this size")
    }

    /// The FLIP error of each pixel, from black through purple and orange to pale yellow.
    pub fn heat_map(&self) -> Image {
        const STOPS: [[f32; 3]; 5] = [
            [0.0, 0.0, 4.0],
            [80.0, 18.0, 123.0],
            [182.0, 54.0, 121.0],
            [251.0, 136.0, 97.0],
            [252.0, 253.0, 191.0],
        ];
        self.picture(|x, y| {
            let place = self.errors.at(x as usize, y as usize).clamp(0.0, 0.999) * 4.0;
            let (low, high) = (STOPS[place as usize], STOPS[place as usize + 1]);
            std::array::from_fn(
                |c| if c < 3 { (low[c] + (high[c] - low[c]) * place.fract()) as u8 } else { 255 },
            )
        })
    }

    /// The reference, faded, with changed pixels in red and those on smoothed edges in yellow.
    ///
    /// # Panics
    /// If these are not the images that were compared.
    pub fn difference_image(&self, reference: &Image, actual: &Image) -> Image {
        self.picture(|x, y| {
            let index = y as usize * self.errors.width + x as usize;
            let [r, g, b, _] = reference.pixels()[index].map(u16::from);
            let faded = 192 + ((r + 2 * g + b) / 16) as u8;
            let channels = ..if self.with_alpha { 4 } else { 3 };
            let has_changed = reference.pixel_16(index)[channels] != actual.pixel_16(index)[channels];
            match has_changed && !self.cover.hides(index) {
                false => [faded, faded, faded, 255],
                true if super::antialiasing::is_antialiased(reference, actual, index) => [255, 200, 0, 255],
                true => [230, 0, 30, 255],
            }
        })
    }

    /// The objects that look different, each with the share of its pixels that do, the most changed first.
    pub fn changed_objects(&self, reference: &ObjectIds, actual: &ObjectIds) -> Vec<(String, f64)> {
        let mut counts: BTreeMap<&str, [u32; 2]> = BTreeMap::new();
        let places = (0..self.errors.height).flat_map(|y| (0..self.errors.width).map(move |x| (x, y)));
        for ((before, after), (x, y)) in reference.objects().zip(actual.objects()).zip(places) {
            for name in before.into_iter().chain(after.filter(|_| after != before)) {
                let [changed, all] = counts.entry(name).or_default();
                (*changed, *all) = (*changed + u32::from(self.errors.at(x, y) >= NOTICED), *all + 1);
            }
        }
        // One that has come or gone explains why its neighbours look different too.
        let is_in_both = |name: &str| {
            [reference, actual].iter().all(|ids| ids.objects().any(|object| object == Some(name)))
        };
        let changed = counts.into_iter().filter(|(_, [changed, _])| *changed > 0);
        let mut ranked: Vec<_> = changed
            .map(|(name, [changed, all])| (is_in_both(name), name, f64::from(changed) / f64::from(all)))
            .collect();
        ranked.sort_by(|a, b| a.0.cmp(&b.0).then(b.2.total_cmp(&a.2)));
        ranked.into_iter().map(|(_, name, share)| (name.to_owned(), share)).collect()
    }
}

impl fmt::Display for ImageVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = |number: f64| (number * 1e4).round() / 1e4;
        let failed: Vec<&Gate> = self.gates.iter().filter(|gate| !gate.passed()).collect();
        // Whatever FLIP sees has detail too, which then says nothing new.
        let is_news = |gate: &&&Gate| {
            !gate.name.ends_with("detail") || failed.iter().all(|it| it.name.ends_with("detail"))
        };
        for Gate { name, value, limit } in failed.iter().filter(is_news) {
            write!(
                f,
                "{name} is {}, which is {} over its limit of {limit}; ",
                short(*value),
                short(value - limit)
            )?;
        }
        write!(
            f,
            "{} pixels changed, {} of them anti-aliased",
            self.changed_pixels, self.antialiased_pixels
        )?;
        if self.changed_alpha_pixels > 0 {
            let ignored = if self.with_alpha { "" } else { ", which is ignored" };
            write!(f, ", and alpha differs in {} pixels{ignored}", self.changed_alpha_pixels)?;
        }
        if self.changed_pixels > 0 || self.with_alpha && self.changed_alpha_pixels > 0 {
            write!(f, ", worst at x {}, y {}", self.worst_region.x, self.worst_region.y)?;
        }
        if self.masked_pixels > 0 {
            write!(f, "; {} pixels are masked", self.masked_pixels)?;
        }
        self.hint.iter().try_for_each(|hint| write!(f, "; hint: {hint}"))?;
        self.notes.iter().try_for_each(|note| write!(f, "; note: {note}"))
    }
}

impl fmt::Debug for ImageVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ImageVerdict")
            .field("gates", &self.gates)
            .field("metrics", &self.metrics)
            .finish_non_exhaustive()
    }
}
