//! A case: a folder with a `case.toml`, what it plays, and its references.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use afteraction_analyze::{ImageComparison, JointTolerance, Region};
use afteraction_capture::RigSpec;
use afteraction_exchange::{TextEncoding, parse_toml, read_text};
use afteraction_store::{Position, file_name};
use serde::{Deserialize, Deserializer};

use crate::error::{CaseError, Result};

pub(crate) const CASE_FILE: &str = "case.toml";

/// A case, as its `case.toml` describes it.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// Its folder's path below the folder of all cases.
    #[serde(skip)]
    pub name: String,
    /// Where it is.
    #[serde(skip)]
    pub folder: PathBuf,
    /// What it is about.
    #[serde(default)]
    pub description: String,
    pub(crate) inputs: Option<PathBuf>,
    /// Of the script and the rules, and of this file if it is not UTF-8.
    #[serde(default)]
    pub(crate) encoding: TextEncoding,
    pub(crate) recording: Option<PathBuf>,
    pub(crate) ticks: Option<At>,
    pub(crate) seed: Option<u64>,
    #[serde(default)]
    pub(crate) set: toml::Table,
    #[serde(default = "default_size")]
    pub(crate) size: [u32; 2],
    #[serde(default = "default_timeout_s")]
    pub(crate) timeout_s: u32,
    #[serde(default = "yes")]
    pub(crate) messages: bool,
    pub(crate) rules: Option<PathBuf>,
    #[serde(default, rename = "capture")]
    pub(crate) captures: Vec<CaptureSpec>,
    #[serde(default, rename = "assert")]
    pub(crate) assertions: Vec<Assertion>,
}

fn default_size() -> [u32; 2] {
    [640, 400]
}

fn default_timeout_s() -> u32 {
    300
}

fn yes() -> bool {
    true
}

/// A position, written as a number or as text.
#[derive(Clone, Debug)]
pub(crate) struct At(pub Position);

impl<'de> Deserialize<'de> for At {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let value = toml::Value::deserialize(deserializer)?;
        let text = value.as_str().map(str::to_owned).or(value.as_integer().map(|tick| tick.to_string()));
        text.unwrap_or_else(|| value.type_str().to_owned())
            .parse()
            .map(Self)
            .map_err(serde::de::Error::custom)
    }
}

fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Vec<At>, D::Error> {
    match toml::Value::deserialize(deserializer)? {
        toml::Value::Array(many) => many.into_iter().map(At::deserialize).collect(),
        one => At::deserialize(one).map(|at| vec![at]),
    }
    .map_err(|error| serde::de::Error::custom(error.message()))
}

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
    #[serde(default)]
    exact: bool,
    #[serde(default)]
    alpha: bool,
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

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Assertion {
    pub at: At,
    pub path: String,
    equals: Option<serde_json::Value>,
    #[serde(default, deserialize_with = "json_in_text")]
    equals_json: Option<serde_json::Value>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    #[serde(default)]
    pub tolerance: f64,
}

fn json_in_text<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> std::result::Result<Option<serde_json::Value>, D::Error> {
    String::deserialize(deserializer)?.parse().map(Some).map_err(serde::de::Error::custom)
}

impl Assertion {
    pub fn equals(&self) -> Option<&serde_json::Value> {
        self.equals.as_ref().or(self.equals_json.as_ref())
    }
}

impl CaptureSpec {
    pub fn kind(&self) -> &str {
        self.kind.as_deref().unwrap_or("screenshot")
    }

    pub fn comparison(&self) -> ImageComparison {
        let mut comparison = ImageComparison::new().exact(self.exact).alpha(self.alpha);
        comparison = self.flip_mean.into_iter().fold(comparison, ImageComparison::flip_mean);
        comparison = self.flip_region.into_iter().fold(comparison, ImageComparison::flip_region);
        comparison = self
            .masks
            .iter()
            .fold(comparison, |all, &[x, y, width, height]| all.mask(Region { x, y, width, height }));
        self.mask_objects.iter().fold(comparison, |all, path| all.mask_object(path))
    }

    fn check(&self, size: [u32; 2]) -> std::result::Result<(), &'static str> {
        let covers_all =
            |&[x, y, width, height]: &[u32; 4]| [x, y] == [0, 0] && width >= size[0] && height >= size[1];
        let has_trigger = !self.at.is_empty() || self.every.is_some() || self.on_message.is_some();
        let has_picture_keys = self.exact
            || self.alpha
            || self.object_ids
            || self.rig.is_some()
            || self.flip_mean.or(self.flip_region).or(self.budget_ms).is_some()
            || self.masks.len() + self.mask_objects.len() > 0;
        match self.kind() {
            _ if self.masks.iter().any(covers_all) => Err("a mask covers the whole picture; make it smaller"),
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
            _ => self.rig.as_ref().map_or(Ok(()), RigSpec::check),
        }
    }
}

/// The key is plain ASCII, so it can be read whatever the rest of the file is in. Any fault shows when that is read.
fn declared_encoding(path: &Path) -> TextEncoding {
    #[derive(Deserialize)]
    struct Declaration {
        encoding: TextEncoding,
    }
    let bytes = std::fs::read(path).unwrap_or_default();
    let is_utf8 = str::from_utf8(&bytes).is_ok();
    let declared = toml::from_str::<Declaration>(&String::from_utf8_lossy(&bytes)).ok().filter(|_| !is_utf8);
    declared.map(|declaration| declaration.encoding).unwrap_or_default()
}

impl Case {
    pub(crate) fn load(folder: &Path, name: String) -> Result<Self> {
        let path = folder.join(CASE_FILE);
        let text = read_text(&path, declared_encoding(&path))?;
        let invalid = |problem: String| CaseError::Invalid { path: path.clone(), problem };
        let case: Self = parse_toml(&text, &path)?;
        case.check().map_err(invalid)?;
        Ok(Self { name, folder: folder.to_owned(), ..case })
    }

    fn check(&self) -> std::result::Result<(), String> {
        let mut names = BTreeSet::new();
        for capture in &self.captures {
            let checked = if names.insert(capture.name.to_lowercase()) {
                capture.check(self.size)
            } else {
                Err("another has the same name")
            };
            checked.map_err(|problem| format!("the capture {:?}: {problem}", capture.name))?;
        }
        let is_vacuous =
            |assertion: &Assertion| assertion.equals().is_none() && assertion.min.or(assertion.max).is_none();
        let problem = match &self.recording {
            Some(_) if self.inputs.is_some() || self.ticks.is_some() || self.seed.is_some() => {
                "a `recording` brings its own inputs, ticks and seed; remove those keys"
            }
            None if self.inputs.is_none() && self.ticks.is_none() => {
                "give it a `recording`, `inputs` or `ticks` to run"
            }
            _ if self.assertions.iter().any(is_vacuous) => "give each assertion `equals`, `min` or `max`",
            _ if !self.messages && self.captures.is_empty() && self.assertions.is_empty() => {
                "it checks nothing; add a capture or an assertion"
            }
            _ if self.size.iter().any(|side| !(1..=8192).contains(side)) => {
                "keep each side of `size` from 1 to 8192"
            }
            _ => return Ok(()),
        };
        Err(problem.to_owned())
    }
}
