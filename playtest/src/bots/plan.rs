//! A plan, as `docs/bots.md` describes its file.

use std::num::NonZeroUsize;
use std::path::Path;

use afteraction_core::text::suggest;
use afteraction_exchange::{ExchangeError, line_at, parse_toml};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::Deserialize;
use toml::Spanned;

use super::behaviour::BrainMaker;
use super::numbers::{Point, Positive};
use super::registry::Bots;
use crate::error::Result;

const MAX_COUNT: usize = 100_000;
const EXPLORE: &str = "explore";
const DEFAULT_BEHAVIOURS: [&str; 3] = ["stand", "spiral", "jump"];

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "Corners")]
pub(super) struct Zone {
    pub min: Vec3,
    pub max: Vec3,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Corners {
    min: Point,
    max: Point,
    #[serde(rename = "name")]
    _for_readers: Option<String>,
}

impl TryFrom<Corners> for Zone {
    type Error = &'static str;

    fn try_from(
        Corners { min: Point(min), max: Point(max), .. }: Corners,
    ) -> std::result::Result<Self, Self::Error> {
        min.cmple(max)
            .all()
            .then_some(Self { min, max })
            .ok_or("a box's `min` is over its `max`; swap those numbers")
    }
}

impl Zone {
    pub fn contains(&self, point: Vec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    pub fn around(point: Vec3) -> Self {
        Self { min: point, max: point }
    }

    pub fn joined(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// What both cover. Where that is nothing, `min` is over `max`.
    pub fn within(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// Seen from above, and never negative.
    pub fn ground(&self) -> Vec2 {
        (self.max - self.min).xz().max(Vec2::ZERO)
    }

    pub fn grown(&self, margin: Vec3) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Goal {
    pub name: String,
    pub at: Point,
    radius: Option<Positive>,
    seconds: Option<Positive>,
}

impl Goal {
    pub fn radius(&self) -> f32 {
        self.radius.map_or(1.0, |radius| radius.0)
    }

    /// How long an explorer searches for it.
    pub fn seconds(&self) -> f32 {
        self.seconds.map_or(600.0, |seconds| seconds.0)
    }
}

#[derive(Default, Deserialize)]
struct WaveTable {
    #[serde(alias = "behavior")]
    behaviour: String,
    seconds: Option<Positive>,
    spacing: Option<Positive>,
    count: Option<NonZeroUsize>,
    batch: Option<NonZeroUsize>,
    #[serde(flatten)]
    own: toml::Table,
}

/// The bots of one `[[bots]]` table.
pub(super) struct Wave {
    pub behaviour: String,
    /// None for explorers.
    pub brain: Option<BrainMaker>,
    pub seconds: f32,
    pub spacing: Option<f32>,
    pub count: Option<usize>,
    pub batch: usize,
}

/// What bots do, and where.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Plan {
    /// That of the game and of the bots.
    pub seed: u64,
    pub(super) cell: Option<Positive>,
    seam: Option<Positive>,
    pub(super) start: Option<Point>,
    #[serde(rename = "area")]
    pub(super) areas: Vec<Zone>,
    #[serde(rename = "exit")]
    pub(super) exits: Vec<Zone>,
    #[serde(rename = "drop")]
    pub(super) drops: Vec<Zone>,
    #[serde(rename = "goal")]
    pub(super) goals: Vec<Goal>,
    spacing: Option<Positive>,
    batch: Option<NonZeroUsize>,
    bots: Vec<Spanned<WaveTable>>,
    #[serde(skip)]
    pub(super) waves: Vec<Wave>,
    /// Its keys and values, whatever its comments and line ends.
    #[serde(skip)]
    pub(super) table: toml::Table,
}

impl Plan {
    /// An empty text gives the default plan. `path` is for errors.
    pub fn parse(text: &str, path: &Path, bots: &Bots) -> Result<Self> {
        let mut plan: Self = parse_toml(text, path)?;
        plan.table = parse_toml(text, path)?;
        let mut tables = std::mem::take(&mut plan.bots);
        if tables.is_empty() {
            let table = |name: &str| {
                Spanned::new(0..0, WaveTable { behaviour: name.to_owned(), ..WaveTable::default() })
            };
            tables.extend(DEFAULT_BEHAVIOURS.map(table));
        }
        for table in tables {
            let line = line_at(text, table.span().start);
            let invalid = |problem| ExchangeError::Invalid {
                path: path.to_owned(),
                problem: format!("line {line}: {problem}"),
            };
            plan.waves.push(plan.wave(table.into_inner(), bots).map_err(invalid)?);
        }
        Ok(plan)
    }

    /// The narrowest crack, or strip of floor, that is sure to be seen.
    pub(super) fn seam(&self) -> f32 {
        self.seam.map_or(0.05, |seam| seam.0)
    }

    fn wave(&self, table: WaveTable, bots: &Bots) -> std::result::Result<Wave, String> {
        if table.count.is_some_and(|count| count.get() > MAX_COUNT) {
            return Err(format!("`count` is over {MAX_COUNT}; use several seeds instead"));
        }
        let name = table.behaviour;
        let brain = match (bots.behaviours.get(&name), table.own.keys().next()) {
            (Some(read), _) => {
                Some(read(table.own).map_err(|error| format!("for {name:?}, {}", error.message()))?)
            }
            (None, None) if name == EXPLORE => None,
            (None, Some(key)) if name == EXPLORE => {
                return Err(format!("an explorer has no `{key}`; remove it"));
            }
            (None, _) => {
                let known = bots.behaviours.keys().map(String::as_str).chain([EXPLORE]);
                return Err(format!("there is no behaviour {name:?}; {}", suggest(&name, known)));
            }
        };
        let default_seconds = match &*name {
            "stand" => 1.0,
            "jump" => 5.0,
            EXPLORE => 300.0,
            _ => 10.0,
        };
        Ok(Wave {
            seconds: table.seconds.map_or(default_seconds, |seconds| seconds.0),
            spacing: table.spacing.or(self.spacing).map(|spacing| spacing.0),
            count: table.count.map(NonZeroUsize::get).or(brain.is_none().then_some(4)),
            batch: table.batch.or(self.batch).map_or(16, NonZeroUsize::get),
            behaviour: name,
            brain,
        })
    }
}
