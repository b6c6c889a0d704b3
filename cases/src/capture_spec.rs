//! A case's `[[capture]]`. One that could never fail is refused.

use std::collections::BTreeMap;

use afteraction_analyze::{ImageComparison, JointTolerance, Region};
use afteraction_capture::RigSpec;
use afteraction_store::file_name;
use serde::{Deserialize, Deserializer};

use crate::moment::{At, one_or_many};

pub(crate) const BAD_TOLERANCE: &str = "`tolerance` must be a finite number from 0";

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CaptureSpec {
    pub name: String,
    pub kind: Option<String>,
    #[serde(default, deserialize_with = "one_or_many")]
    pub at: Vec<At>,
    pub every: Option<std::num::NonZeroU64>,
    pub on_message: Option<String>,
    pub rig: Option<RigSpec>,
    #[serde(default)]
    pub object_ids: bool,
    flip_mean: Option<f64>,
    flip_region: Option<f64>,
    detail: Option<u16>,
    #[serde(default)]
    exact: bool,
    #[serde(default, deserialize_with = "is_compared")]
    alpha: Option<bool>,
    #[serde(default)]
    masks: Vec<[u32; 4]>,
    #[serde(default)]
    pub mask_objects: Vec<String>,
    #[serde(default)]
    pub tolerance: f64,
    pub budget_ms: Option<f64>,
    pub character: Option<String>,
    #[serde(default)]
    pub tolerances: BTreeMap<String, JointTolerance>,
}

fn is_compared<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<bool>, D::Error> {
    match toml::Value::deserialize(deserializer)? {
        toml::Value::Boolean(is_compared) => Ok(Some(is_compared)),
        toml::Value::String(how) if how.eq_ignore_ascii_case("compare") => Ok(Some(true)),
        toml::Value::String(how) if how.eq_ignore_ascii_case("ignore") => Ok(Some(false)),
        _ => Err(serde::de::Error::custom("`alpha` is \"compare\" or \"ignore\"")),
    }
}

pub(crate) fn is_amount(number: f64) -> bool {
    number.is_finite() && number >= 0.0
}

impl CaptureSpec {
    pub fn kind(&self) -> &str {
        self.kind.as_deref().unwrap_or("screenshot")
    }

    pub fn comparison(&self) -> ImageComparison {
        let mut comparison = ImageComparison::new().exact(self.exact);
        comparison = self.alpha.into_iter().fold(comparison, ImageComparison::alpha);
        comparison = self.flip_mean.into_iter().fold(comparison, ImageComparison::flip_mean);
        comparison = self.flip_region.into_iter().fold(comparison, ImageComparison::flip_region);
        comparison = self.detail.map(f64::from).into_iter().fold(comparison, ImageComparison::detail);
        comparison = self.rectangles().fold(comparison, ImageComparison::mask);
        self.mask_objects.iter().fold(comparison, |all, path| all.mask_object(path))
    }

    fn rectangles(&self) -> impl Iterator<Item = Region> {
        self.masks.iter().map(|&[x, y, width, height]| Region { x, y, width, height })
    }

    /// `size` is that of the case's pictures.
    pub fn check(&self, size: [u32; 2]) -> Result<(), String> {
        self.check_keys().and_then(|()| self.check_limits())?;
        let masked = self.rectangles().fold(ImageComparison::new(), ImageComparison::mask);
        masked.check_masks(size, &[]).map_err(|error| error.to_string())
    }

    fn check_limits(&self) -> Result<(), &'static str> {
        let flip = [self.flip_mean, self.flip_region];
        if !is_amount(self.tolerance) {
            Err(BAD_TOLERANCE)
        } else if !self.budget_ms.is_none_or(is_amount) {
            Err("`budget_ms` must be a finite number from 0")
        } else if flip.iter().flatten().any(|limit| !(0.0..=1.0).contains(limit)) {
            Err("`flip_mean` and `flip_region` go from 0 to 1")
        } else if flip == [Some(1.0); 2] && !self.exact && self.detail.is_none() {
            Err("with `flip_mean` and `flip_region` at 1, no picture can fail; lower one")
        } else {
            Ok(())
        }
    }

    fn check_keys(&self) -> Result<(), &'static str> {
        let has_trigger = !self.at.is_empty() || self.every.is_some() || self.on_message.is_some();
        let has_picture_keys = self.exact
            || self.alpha == Some(true)
            || self.object_ids
            || self.rig.is_some()
            || self.detail.is_some()
            || self.flip_mean.or(self.flip_region).or(self.budget_ms).is_some()
            || self.masks.len() + self.mask_objects.len() > 0;
        match self.kind() {
            _ if file_name(&self.name) != self.name => Err("keep its name to letters, digits, - and _"),
            "poses" if has_trigger => {
                Err("poses are taken in every tick; remove `at`, `every` and `on_message`")
            }
            "poses" if self.tolerance != 0.0 || has_picture_keys => {
                Err("poses take only `character`, and `tolerances` such as { \"*\" = { degrees = 1 } }")
            }
            "poses" => Ok(()),
            _ if self.character.is_some() || !self.tolerances.is_empty() => {
                Err("`character` and `tolerances` need kind = \"poses\"")
            }
            _ if !has_trigger => Err("say when, with `at`, `every` or `on_message`"),
            "frame_times" if self.budget_ms.is_none() => Err("give it a `budget_ms`"),
            kind if kind != "frame_times" && self.budget_ms.is_some() => {
                Err("`budget_ms` is checked only with kind = \"frame_times\"")
            }
            _ => self.rig.as_ref().map_or(Ok(()), RigSpec::check),
        }
    }
}
